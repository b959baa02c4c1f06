"""Files that a user asks for: whole or not at all, never over an input, and safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from model.errors import InputError
from model.storage.files import atomic_write

# What a spreadsheet would run or work out. After the minus of "-4" or "-3.5 ?" there is nothing to work out.
_FORMULA = re.compile(r"(?!-[\d.,?\s]*\Z)\s*[-=+@\t\r]")


def check_outputs(paths: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before the work is done, places where its results could not go or would destroy an input."""
    taken = set(map(_identity, inputs)) - {None}
    for path in paths:
        with _unwritable(path):
            if not path.resolve().parent.is_dir():
                raise InputError(f"{path}: can't be written: there is no folder {path.parent}")
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: can't be written: it is not an ordinary file")
        if _identity(path) in taken:
            raise InputError(f"{path}: this is an input too; write the result to another file")


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """`atomic_write`, with a failure told as an `InputError`."""
    check_outputs([path])
    with _unwritable(path), atomic_write(path) as file:
        yield file


def without_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


@contextmanager
def csv_rows(path: Path) -> Iterator[Callable[[Iterable[object]], object]]:
    """Gives a function that writes one row."""

    def safe(cell: object) -> object:
        return without_formula(cell) if isinstance(cell, str) else cell

    with saving(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text)
        yield lambda row: writer.writerow(map(safe, row))
        text.detach()


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    with csv_rows(path) as write:
        for row in rows:
            write(row)


@contextmanager
def _unwritable(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # No file is a pipe here: this is standard output, closed while the file was open.
        raise
    except OSError as error:
        raise InputError(f"{path}: can't be written: {error.strerror or error}") from error


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
