"""`python -m benchmarks [SECTION...]`: measure, and print Markdown tables."""

import compileall
import os
import platform
import subprocess
import sys
import sysconfig

import click

from benchmarks.processes import new_user
from model.storage.files import ROOT

# Each is a module here with a `main()`.
SECTIONS = [
    "accuracy",
    "photos",
    "tables",
    "documents",
    "kaggle",
    "kaggle_learned",
    "search",
    "launch",
    "window",
    "checking",
    "lab",
    "tune",
    "commands",
    "scale",
    "teaching",
]


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
def main(sections: tuple[str, ...]) -> None:
    """Measure Eigendigit beside its peers: the given sections, or all of them."""
    # Without bytecode a peer would lose seconds to imports, which its users don't.
    for folder in sysconfig.get_path("platlib"), ROOT / "model", ROOT / "gui", ROOT / "cli":
        compileall.compile_dir(folder, quiet=2, workers=0)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)

    # A process for each section, so that none inherits another's memory, threads or Qt application.
    with new_user() as environment:
        failed = [
            section
            for section in sections or SECTIONS
            if subprocess.call(
                [sys.executable, "-c", f"from benchmarks.{section} import main; main()"],
                cwd=ROOT,
                env=environment,
            )
        ]
    if failed:
        raise click.ClickException(f"these sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
