"""What commands show: progress, messages and tables."""

import errno
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from model.progress import Progress, silent


class BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows progress on standard error if that is a terminal, and clears it away at the end."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    # By default it would start a thread, and make a lock that other processes can share.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    with tqdm(
        total=1, leave=False, miniters=0, bar_format="{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
    ) as bar:

        def show(done: float, stage: str) -> None:
            if stage and stage != bar.desc:
                bar.set_description_str(stage, refresh=False)
            bar.update(min(done, 1) - bar.n)

        yield show


def say(text: str, *, err: bool = False) -> None:
    """Print a line, above the progress bar if there is one."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm.external_write_mode():
            _echo(text, err)
    else:
        _echo(text, err)


def _echo(text: str, err: bool) -> None:
    try:
        click.echo(text, err=err)
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "The pipe is closed") from error
        raise


def complain(error: object) -> None:
    say(f"Error: {error}", err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None, places: int = 2) -> str:
    return "-" if share is None else f"{share:.{places}%}"


def print_table(rows: Sequence[Sequence[object]], left: int = 0) -> None:
    """Print a header and its rows, the first `left` columns flush left. Cells may have a `click.style`."""
    cells = [[(str(cell), len(click.unstyle(str(cell)))) for cell in row] for row in rows]
    widths = [max(length for _, length in column) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(
            text + " " * (width - length) if column < left else " " * (width - length) + text
            for column, ((text, length), width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        say(line if number else click.style(line, bold=True))
