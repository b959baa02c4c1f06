"""`eigendigit evaluate`"""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import click
from click.core import ParameterSource

from cli.console import counted, percent, print_table, progress_bar, say
from cli.options import (
    DATA_FORMS,
    OUTPUT,
    ModelChoice,
    csv_name,
    csv_option,
    json_option,
    model_options,
    test_option,
)
from model.data.source import KERAS_MNIST, MNIST, files_of, load_data
from model.errors import InputError
from model.glyphs.digits import CLASSES
from model.lab import evaluate as lab
from model.storage.output import check_outputs, write_csv


def _share(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 < (share := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) < 1:
            return share
    raise InputError(f"--hold-out is {text}, but must be a share between 0 and 1, such as 0.2 or 20%")


@click.command(epilog=DATA_FORMS)
@test_option
@click.option(
    "--hold-out",
    metavar="SHARE",
    callback=_share,
    help="Test on this share of each label in --train's DATA, such as 0.2, and train on the rest.",
)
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
    named = click.get_current_context().get_parameter_source("test") is not ParameterSource.DEFAULT
    if hold_out and (named or model.train is None):
        raise InputError("--hold-out takes the test digits from --train DATA: give that, and no --test")
    if outputs := [path for path in (csv, misread) if path]:
        check_outputs(outputs, files_of(test, "test") + model.files())
        if len({path.resolve() for path in outputs}) < len(outputs):
            raise InputError(f"{csv}: --csv and --misread each need a file of their own")
    with progress_bar() as progress:
        own = (
            load_data(model.train, "train", progress).hold_out(hold_out) if hold_out and model.train else None
        )
        data = own.test if own and own.test else load_data(test, "test", progress)
        recognizer = model.recognizer(progress, own.digits if own else None)
        result = lab.evaluate(recognizer, data.digits, progress)
    files = result.by_file(data.places)
    if csv:
        write_csv(csv, result.table())
    if misread:
        write_csv(misread, lab.misread_table(recognizer, result, data.places[~result.left_out]))
    if as_json:
        scores = "count", "errors", "seen", "blank", "accuracy", "precision", "recall"
        report = {name: getattr(result, name) for name in scores} | {
            "confusion": result.confusion.tolist(),
            "files": list(map(asdict, files)),
            "preset": model.settings.preset.name,
            "components": recognizer.components,
            "k": recognizer.k,
            "trained_on": model.trained_on(recognizer),
            "tested_on": str(data),
        }
        say(json.dumps(report))
        return
    say(model.describe(recognizer))
    if not (named or hold_out) and model.train not in (None, MNIST, KERAS_MNIST):
        say(
            "Testing on MNIST's test set. To test on a share of your own digits, add --hold-out 0.2."
            if test == MNIST
            else "Testing on the test set that it holds. For MNIST's, add --test mnist."
        )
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
