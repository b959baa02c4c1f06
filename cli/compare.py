"""`eigendigit compare`"""

import json
from dataclasses import asdict
from pathlib import Path

import click

from cli.console import percent, print_table, progress_bar, say
from cli.options import (
    DATA_FORMS,
    ModelChoice,
    csv_option,
    json_option,
    model_options,
    taught_if_whole,
    test_option,
)
from model.data import taught
from model.data.source import files_of
from model.errors import InputError
from model.lab import compare as lab
from model.storage.output import check_outputs, write_csv

TAUGHT = "taught"


@click.command(epilog=DATA_FORMS)
@test_option
@model_options
@click.option(
    "--epochs",
    type=click.IntRange(1, lab.MAX_EPOCHS),
    default=lab.MAX_EPOCHS,
    metavar="N",
    help="Cut each Keras model short after N passes through the training data.  "
    "[default: when it stops improving]",
)
@json_option
@csv_option
def compare(test: str, model: ModelChoice, epochs: int, as_json: bool, csv: Path | None) -> None:
    """Set each preset beside three Keras models.

    All take the same test. On all of MNIST the convnet trains for minutes, and results are cached.
    --components and -k change the row of the --preset. With --test taught, your taught digits are the test,
    and are left out of training.
    """
    if csv:
        check_outputs([csv], model.files() + ([] if test == TAUGHT else files_of(test, "test")))
    with progress_bar() as progress:
        if test == TAUGHT:
            own, digits = model.digits(progress), taught.load(progress).digits
        else:
            own, data = model.with_test(test, None, progress)
            digits = data.digits
        if not digits:
            raise InputError("--test taught: no digits have been taught yet")
        mine = taught_if_whole(progress) if model.train is None else None
        result = lab.compare(own, digits, mine, model.settings, epochs, progress)
    if csv:
        write_csv(csv, result.table())
    if as_json:
        say(json.dumps(asdict(result) | {"epochs": epochs}))
    else:
        _print(result)
    if result.note:
        say(result.note, err=True)


def _print(result: lab.Comparison) -> None:
    say("\n".join([*result.summary(), ""]))
    rows = [
        [
            score.model,
            score.description,
            percent(score.error_rate),
            lab.duration(score.training_seconds),
            lab.duration(score.seconds_per_digit),
        ]
        for score in result.models
    ]
    print_table([["model", "", "error", "training", "one digit"], *rows], left=2)
