"""The command line: finding the command, and ending it properly."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from cli.console import BadInput, complain
from model import __version__
from model.errors import InputError

# Each is a module of this package with a click command of the same name.
COMMANDS = "read", "teach", "evaluate", "predict", "tune", "compare", "curves", "export"

INTERRUPTED = 130


class _Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Left to click, it would be announced.
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="Eigendigit", message="%(prog)s %(version)s")
def eigendigit() -> None:
    """Read handwritten digits with PCA + KNN. Without a command, open the window."""


def run() -> int:
    for stream in sys.stdout, sys.stderr:
        # A file's name may not fit the stream's encoding, and on Windows a redirected stream's holds few.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace"
            )
    try:
        # Click would take every argument for a pattern, outputs too. See `cli.patterns`.
        return eigendigit.main(prog_name="eigendigit", standalone_mode=False, windows_expand_args=False) or 0
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        error.show()
    except (InputError, OSError) as error:
        complain(error)
    except MemoryError:
        complain("there is not enough memory for this much data")
    return BadInput.exit_code
