"""`eigendigit tune`"""

import json
import re
from pathlib import Path

import click

from cli.console import counted, percent, print_table, progress_bar, say
from cli.options import (
    DATA_FORMS,
    ModelChoice,
    csv_option,
    json_option,
    preset_option,
    train_option,
    vote_option,
)
from model.lab import tune as lab
from model.presets import Preset, Settings, Voting
from model.storage.output import check_outputs, write_csv

# From the 256 colours that every terminal has: white to deep blue. The darker half takes white text.
SHADES = 231, 195, 153, 117, 75, 32, 26, 20
# A range has no use for more values than there are pixels.
MAX_VALUES = 784


def _values(context: click.Context, option: click.Parameter, text: str) -> list[float]:
    values: set[float] = set()
    for part in text.split(","):
        if span := re.fullmatch(r"\s*(\d{1,9})(?:-|\.\.)(\d{1,9})(?::([1-9]\d{0,8}))?\s*", part):
            numbers = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
            if not 0 < len(numbers) <= MAX_VALUES:
                raise click.BadParameter(f"{part} must run upwards, through at most {MAX_VALUES} values")
            values.update(numbers)
        elif re.fullmatch(r"\s*\d{1,9}\s*", part):
            values.add(int(part))
        elif option.name == "components" and re.fullmatch(r"\s*0?\.\d+\s*", part):
            values.add(float(part))
        else:
            raise click.BadParameter(f"{part!r} is neither a whole number nor a range such as 2-12 or 5-80:5")
    return sorted(values)


@click.command(epilog=DATA_FORMS)
@train_option
@preset_option
@click.option(
    "--components",
    default="5-80:5",
    callback=_values,
    metavar="LIST",
    show_default=True,
    help="The counts of components to try; below 1, shares of the variance.",
)
@click.option(
    "-k", "ks", default="1-12", callback=_values, metavar="LIST", show_default=True, help="The ks to try."
)
@vote_option
@click.option(
    "--folds",
    type=click.IntRange(2, lab.MAX_FOLDS),
    default=lab.Grid.folds,
    show_default=True,
    metavar="N",
    help="How many parts the digits are dealt into.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, lab.MAX_SEED),
    default=lab.Grid.seed,
    show_default=True,
    metavar="N",
    help="Decides the deal.",
)
@click.option("--rows", type=click.IntRange(2), metavar="N", help="Use a random sample of N digits.")
@json_option
@csv_option
def tune(
    train: str | None,
    preset: Preset,
    components: list[float],
    ks: list[int],
    voting: Voting | None,
    folds: int,
    seed: int,
    rows: int | None,
    as_json: bool,
    csv: Path | None,
) -> None:
    """Cross-validate k against components.

    Prints the accuracy of each pair as a heat map. A LIST is a number, a range FIRST-LAST or
    FIRST-LAST:STEP, or several of those with commas: 1,3,5-25:5.
    """
    # Settings refuse what is out of range, and the lists are sorted.
    Settings(preset, components[-1], ks[-1])
    model = ModelChoice(train, Settings(preset, components[0], ks[0]))
    if csv:
        check_outputs([csv], model.files())
    with progress_bar() as progress:
        result = lab.tune(
            model.space(progress), lab.Grid(ks, components, folds, seed, rows, voting), progress
        )
    if csv:
        write_csv(csv, result.table())
    if as_json:
        say(json.dumps(_report(result)))
    else:
        _print(result)


def _report(result: lab.Tuning) -> dict[str, object]:
    grid, best = result.grid, result.settings_at(*result.best_cell)
    header, *rows = result.table()
    return {
        "preset": result.preset.name,
        "vote": best.voting,
        "count": result.count,
        "seen": result.seen,
        "folds": grid.folds,
        "seed": grid.seed,
        "best": {
            "components": best.components,
            "k": best.k,
            "accuracy": round(result.accuracy[result.best_cell], 8),
        },
        "cells": [dict(zip(header, row, strict=True)) for row in rows],
    }


def _print(result: lab.Tuning) -> None:
    grid, accuracy, heat, best = result.grid, result.accuracy, result.heat, result.best_cell
    settings = result.settings_at(*best)

    def shaded(text: str, shade: int) -> str:
        return click.style(text, fg=231 if 2 * shade > len(SHADES) else 16, bg=SHADES[shade])

    def cell(row: int, column: int) -> str:
        text = f"{'*' if (row, column) == best else ' '}{100 * accuracy[row, column]:.2f}"
        return shaded(text, round(heat[row, column] * (len(SHADES) - 1)))

    say(
        f"Accuracy (%) of the {result.preset} preset{settings.vote_note}: {grid.folds}-fold cross-validation "
        f"on {counted(result.count, 'digit')}, seed {grid.seed}."
    )
    say(result.unscored and f"{result.unscored}\n")
    print_table(
        [
            ["components", *(f"k={k}" for k in grid.ks)],
            *(
                [components, *(cell(row, column) for row in range(len(grid.ks)))]
                for column, components in enumerate(grid.components)
            ),
        ]
    )
    scale = enumerate(result.scale(len(SHADES)))
    say("\nScale: " + "".join(shaded(f" {100 * level:.2f} ", shade) for shade, level in scale))
    vote = f" --vote {settings.voting}" * settings.other_vote
    say(f"* Best: {percent(accuracy[best])}, with --components {settings.components:g} -k {settings.k}{vote}")
