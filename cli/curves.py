"""`eigendigit curves`"""

import json
from pathlib import Path

import click

from cli.console import percent, print_table, progress_bar, say
from cli.options import (
    DATA_FORMS,
    ModelChoice,
    csv_option,
    hold_out_option,
    json_option,
    model_options,
    test_option,
)
from model.data.source import files_of
from model.lab import curves as lab
from model.presets import LESSON, PRESETS, Settings
from model.progress import step
from model.storage.output import check_outputs, write_csv
from model.training import train as train_space


@click.command(epilog=DATA_FORMS)
@click.argument("against", type=click.Choice(list(lab.QUANTITIES)))
@model_options
@click.option(
    "--beside",
    type=click.Choice([preset.name for preset in LESSON]),
    multiple=True,
    help="Another preset to measure, with its own k and components. Repeat it for more.",
)
@test_option
@hold_out_option
@json_option
@csv_option
def curves(
    against: str,
    model: ModelChoice,
    beside: tuple[str, ...],
    test: str,
    hold_out: float | None,
    as_json: bool,
    csv: Path | None,
) -> None:
    """Measure how a preset's error changes with one thing.

    Against k or components, it is scored on a tenth of the training digits, which is held out. Against the
    number of training digits it is scored on the test digits; against the rest, on those harmed that much.
    """
    quantity = lab.QUANTITIES[against]
    others = dict.fromkeys(name for name in beside if name != model.settings.preset.name)
    rows = [model.settings, *(Settings.of(PRESETS[name]) for name in others)]
    if csv:
        check_outputs([csv], model.files() + files_of(test, "test"))
    result = []
    with progress_bar() as progress:
        own, data = model.with_test(test, hold_out, progress)
        for number, settings in enumerate(rows):
            report = step(progress, number / len(rows), (number + 1) / len(rows), str(settings.preset))
            space = train_space(settings.preset, own, step(report, 0, 0.2))
            result += lab.trace(quantity, space, settings, data.digits, step(report, 0.2, 1))
    header, *points = table = lab.table(result)
    if csv:
        write_csv(csv, table)
    if as_json:
        say(json.dumps({"points": [dict(zip(header, point, strict=True)) for point in points]}))
        return
    if not quantity.is_setting:
        model.name_the_test(test, hold_out)
    name = model.train and "the rest of " * bool(hold_out) + model.train
    say("\n".join([*lab.summary(result, name, str(data)), ""]))
    columns = [dict(zip(curve.values, curve.error_rates.tolist(), strict=True)) for curve in result]
    values = sorted({value for column in columns for value in column})
    print_table(
        [
            [quantity.label, *(curve.name for curve in result)],
            *([f"{value:,}", *(percent(column.get(value)) for column in columns)] for value in values),
        ]
    )
