"""`eigendigit teach`"""

import click

from cli.console import counted, progress_bar, say
from cli.options import DATA_FORMS
from cli.patterns import every_match
from model.data.taught import add_batches, load, read_together
from model.errors import InputError
from model.lab.vetting import objection_to
from model.presets import PRESETS
from model.storage import taught as store


@click.command(epilog=DATA_FORMS.replace("DATA is", "FILE is any DATA:"))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, callback=every_match)
@click.option("--force", is_flag=True, help="Teach them even if the model contradicts most of their labels.")
def teach(files: tuple[str, ...], force: bool) -> None:
    """Add labelled digits to your taught digits.

    If any file has a fault, nothing is added. A digit that was taught before only gets its new label.
    """
    with progress_bar() as progress:
        batches = read_together(files, progress)
        if not force and (objection := objection_to(batches, progress=progress)):
            raise InputError(f"{objection} Nothing was taught. If the labels are right, add --force")
        change = add_batches(batches)
        # Their glyphs are at hand now, and would take the next command as long again to make.
        load(progress)
    relabelled = f", and relabelled {len(change.before):,}" if change.before else ""
    say(f"Taught {counted(len(change.added), 'new digit')}{relabelled}.")
    say(f"Your taught digits are kept in {store.path()}.")
    users = ", ".join(name for name, preset in PRESETS.items() if preset.styles)
    say(f"These presets use them, unless you give --train: {users}.")
