"""`eigendigit predict`"""

from pathlib import Path

import click

from cli.console import BadInput, counted, progress_bar, say
from cli.options import DATA_FORMS, OUTPUT, ModelChoice, model_options
from cli.patterns import only_match
from model.lab.submission import SeenInTraining, write_submission


@click.command(epilog=DATA_FORMS)
@click.argument("data", callback=only_match)
@click.option("-o", "--output", type=OUTPUT, metavar="OUT.csv", required=True, help="Where to write it.")
@model_options
def predict(data: str, output: Path, model: ModelChoice) -> None:
    """Write a Kaggle submission: ImageId,Label.

    DATA needs no labels. For Kaggle's Digit Recognizer:

        eigendigit predict test.csv --train train.csv -o submission.csv
    """
    with progress_bar() as progress:
        try:
            recognizer, count = write_submission(data, model.train, model.recognizer, output, progress)
        except SeenInTraining as error:
            raise BadInput(f"{error} (--train train.csv)") from error
    say(model.describe(recognizer))
    say(f"Wrote {counted(count, 'label')} to {output}.")
