"""`eigendigit evaluate`"""

import json
from dataclasses import asdict
from pathlib import Path

import click

from cli.console import counted, percent, print_table, progress_bar, say
from cli.options import (
    DATA_FORMS,
    OUTPUT,
    ModelChoice,
    csv_name,
    csv_option,
    hold_out_option,
    json_option,
    model_options,
    test_option,
)
from model.data.source import files_of
from model.errors import InputError
from model.glyphs.digits import CLASSES
from model.lab import evaluate as lab
from model.storage.output import check_outputs, write_csv


@click.command(epilog=DATA_FORMS)
@test_option
@hold_out_option
@model_options
@json_option
@csv_option
@click.option(
    "--misread",
    type=OUTPUT,
    metavar="OUT.csv",
    callback=csv_name,
    help="Also list the misread digits, each with its place and its neighbours' labels.",
)
def evaluate(
    test: str,
    hold_out: float | None,
    model: ModelChoice,
    as_json: bool,
    csv: Path | None,
    misread: Path | None,
) -> None:
    """Score the model on labelled digits.

    Each item is one digit and gets its best label. Items that are in the training data are left out.
    For a folder of stroke files, each file gets a score too.
    """
    if outputs := [path for path in (csv, misread) if path]:
        check_outputs(outputs, files_of(test, "test") + model.files())
        if len({path.resolve() for path in outputs}) < len(outputs):
            raise InputError(f"{csv}: --csv and --misread each need a file of their own")
    with progress_bar() as progress:
        own, data = model.with_test(test, hold_out, progress)
        recognizer = model.recognizer(progress, own)
        result = lab.evaluate(recognizer, data.digits, progress, str(data))
    files = result.by_file(data.places)
    if csv:
        write_csv(csv, result.table())
    if misread:
        write_csv(misread, lab.misread_table(recognizer, result, data.places[~result.left_out]))
    if as_json:
        scores = "count", "errors", "seen", "blank", "ties", "accuracy", "precision", "recall"
        report = {name: getattr(result, name) for name in scores} | {
            "confusion": result.confusion.tolist(),
            "files": list(map(asdict, files)),
            "preset": model.settings.preset.name,
            "components": recognizer.components,
            "k": recognizer.k,
            "vote": model.settings.voting,
            "trained_on": model.trained_on(recognizer),
            "tested_on": str(data),
        }
        say(json.dumps(report))
        return
    say(model.describe(recognizer))
    model.name_the_test(test, hold_out)
    _print(result, str(data))
    if files:
        say("")
        rows = [[each.file, each.count, each.errors, percent(each.accuracy)] for each in files]
        print_table([["file", "count", "misread", "accuracy"], *rows], left=1)


def _print(result: lab.Evaluation, test: str) -> None:
    if result.seen:
        say(f"Left out {counted(result.seen, 'digit')} that the model was trained on.")
    if not result.count:
        say(f"Nothing in {test} is left to score.")
        return
    say(
        f"Accuracy {percent(result.accuracy)} on {test}: {result.errors:,} of "
        f"{counted(result.count, 'digit')} misread ({percent(result.errors / result.count)})."
    )
    if result.ties:
        say(f"Among the misread, {result.ties:,} had a tied vote, which goes to the lower digit.")
    if result.blank:
        say(f"Among the misread, {result.blank:,} had no ink.")
    say("")
    scores = zip(result.totals, result.precision, result.recall, result.confusion, strict=True)
    print_table(
        [["digit", "count", "precision", "recall", " read as", *range(CLASSES)]]
        + [
            [digit, count, percent(precision), percent(recall), "", *(cell or "." for cell in row)]
            for digit, (count, precision, recall, row) in enumerate(scores)
        ]
    )
