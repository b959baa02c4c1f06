"""A file's bytes, whether it lies bare, is gzipped, or is in a zip archive."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from model.errors import InputError

# Room for the most digits as float32, or as the text of a Kaggle CSV.
MAX_UNPACKED = 4_000_000_000

Stream = IO[bytes] | BufferedIOBase


@dataclass(frozen=True)
class Packed:
    path: Path
    member: str = ""
    """Its name in the zip archive at `path`, if it is in one."""

    def __str__(self) -> str:
        return f"{self.path}, {self.member}" if self.member else str(self.path)

    @contextmanager
    def open(self) -> Iterator[tuple[Stream, Callable[[], float]]]:
        """The unpacked bytes, and a function that tells what share of them has been read."""
        with _faults_of(self), self.path.open("rb") as file:
            if self.member:
                entry = (archive := zipfile.ZipFile(file)).getinfo(self.member)
                check_unpacked(self, entry.file_size)
                # The other methods can't be unpacked a piece at a time.
                if entry.flag_bits & 1 or entry.compress_type not in (
                    zipfile.ZIP_STORED,
                    zipfile.ZIP_DEFLATED,
                ):
                    raise InputError(f"{self}: it has a password, or an unusual compression: unpack it first")
                member = archive.open(entry)
                yield member, lambda: member.tell() / max(entry.file_size, 1)
            else:
                size = max(self.path.stat().st_size, 1)
                stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
                yield stream, lambda: min(file.tell() / size, 1)


def members_of(path: Path) -> list[str]:
    """The files in a zip archive, but the hidden ones."""
    with _faults_of(path), zipfile.ZipFile(path) as archive:
        return [name for name in archive.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]


def check_unpacked(name: object, size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(f"{name}: it unpacks to more than the limit of {MAX_UNPACKED / 1e9:g} GB")


@contextmanager
def _faults_of(name: object) -> Iterator[None]:
    try:
        yield
    except (
        EOFError,
        zlib.error,
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        NotImplementedError,
        UnicodeError,
    ) as error:
        raise InputError(f"{name}: the packed data is cut off or damaged") from error
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
