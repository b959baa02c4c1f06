"""`eigendigit export`"""

from pathlib import Path

import click

from cli.console import counted, progress_bar, say
from cli.options import DATA_FORMS, OUTPUT, ModelChoice, model_options, test_option
from model.data.source import files_of
from model.lab.export import export_model
from model.storage.output import check_outputs


@click.command(epilog=DATA_FORMS)
@click.option("-o", "--output", type=OUTPUT, metavar="OUT.npz", required=True, help="Where to write it.")
@test_option
@model_options
def export(output: Path, test: str, model: ModelChoice) -> None:
    """Write the model as NumPy arrays, for a notebook.

    The file has the PCA, the scores and labels of every example that is searched, and the scores, labels
    and answers of the test digits.
    """
    check_outputs([output], files_of(test, "test") + model.files())
    with progress_bar() as progress:
        own, data = model.with_test(test, None, progress)
        digits, recognizer = data.digits, model.recognizer(progress, own)
        count = export_model(recognizer, digits, output, progress)
    say(model.describe(recognizer))
    if count < len(digits):
        say(f"Left out {counted(len(digits) - count, 'test digit')}, being blank or in the training data.")
    say(f"Wrote the model and {counted(count, 'test digit')} to {output}.")
