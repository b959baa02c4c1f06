"""The file of taught digits, each kept as the text of its ink. The format is in docs/formats.md.

Every function may be called from any thread, and raises `InputError` if the file is damaged or can't be
written. Each change is one SQLite transaction, so a kill, a full disk or a second copy loses nothing.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from model.errors import InputError
from model.progress import Progress
from model.storage.files import FOLDERS

VERSION = 1
_SCHEMA = """CREATE TABLE digits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label INTEGER NOT NULL CHECK (label BETWEEN 0 AND 9),
    sha256 TEXT NOT NULL UNIQUE,
    ink TEXT NOT NULL
)"""

# Glyphs are cached for this many ids together. Larger blocks are fewer files, but more to redraw on a change.
BLOCK = 256
# How long to wait for another running copy to finish its change.
WAIT_SECONDS = 60

_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


class Row(NamedTuple):
    id: int
    label: int
    sha256: str
    ink: str


@dataclass(frozen=True)
class Change:
    """What `undo` needs."""

    added: list[int]
    """The ids of the new digits."""
    before: list[Row]
    """The digits that were relabelled or deleted, as they were."""

    def __len__(self) -> int:
        return len(self.added) + len(self.before)


def path() -> Path:
    return FOLDERS.user_data_path / "taught.sqlite"


def add(labels: dict[str, int]) -> Change:
    """Store each ink with its label, or none of them. Ink that was taught before only gets the new label."""
    change = Change([], [])
    with _transaction() as database:
        for ink, label in labels.items():
            sha256 = checksum(ink)
            known = database.execute("SELECT * FROM digits WHERE sha256 = ?", [sha256]).fetchone()
            if not known:
                new = database.execute("INSERT INTO digits VALUES (NULL, ?, ?, ?)", [label, sha256, ink])
                change.added.append(new.lastrowid or 0)
            elif (row := Row(*known)).label != label:
                database.execute("UPDATE digits SET label = ? WHERE id = ?", [label, row.id])
                change.before.append(row)
    return change


def relabel(ids: Iterable[int], label: int) -> Change:
    return _alter(ids, "UPDATE digits SET label = ? WHERE label != ? AND id = ?", int(label), int(label))


def delete(ids: Iterable[int]) -> Change:
    return _alter(ids, "DELETE FROM digits WHERE id = ?")


def undo(change: Change) -> Change:
    """Take a change back. To undo the result is to make the change again."""
    with _transaction() as database:
        # By checksum too: another running copy may since have taught the same ink, under a new id.
        keys = [(number, "") for number in change.added] + [(row.id, row.sha256) for row in change.before]
        query = "SELECT * FROM digits WHERE id = ? OR sha256 = ?"
        now = {row[0]: Row(*row) for key in keys for row in database.execute(query, key)}
        database.executemany("DELETE FROM digits WHERE id = ?", zip(now))
        database.executemany("INSERT INTO digits VALUES (?, ?, ?, ?)", change.before)
    return Change([row.id for row in change.before if row.id not in now], list(now.values()))


def checksum(ink: str) -> str:
    return hashlib.sha256(ink.encode()).hexdigest()


def _alter(ids: Iterable[int], statement: str, *values: int) -> Change:
    change = Change([], [])
    with _transaction() as database:
        for number in set(map(int, ids)):
            known = database.execute("SELECT * FROM digits WHERE id = ?", [number]).fetchone()
            if database.execute(statement, [*values, number]).rowcount:
                change.before.append(Row(*known))
    return change


def blocks(progress: Progress) -> Iterator[list[Row]]:
    """All the rows, a block at a time, with no lock held between blocks."""
    if not os.path.lexists(path()):
        return
    with _connection() as database:
        with database:
            database.execute("BEGIN")
            if _is_new(database):
                return
        firsts = database.execute(f"SELECT DISTINCT id - id % {BLOCK} FROM digits ORDER BY id").fetchall()
        for done, (first,) in enumerate(firsts):
            progress(done / len(firsts), "Loading taught digits")
            query = f"SELECT * FROM digits WHERE id >= ?1 AND id < ?1 + {BLOCK} ORDER BY id"
            yield list(map(Row._make, database.execute(query, [first])))


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    with _connection() as database, database:
        database.execute("BEGIN IMMEDIATE")
        if _is_new(database):
            database.execute(_SCHEMA)
            database.execute(f"PRAGMA user_version = {VERSION}")
        yield database


@contextmanager
def _connection() -> Iterator[sqlite3.Connection]:
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path(), WAIT_SECONDS, isolation_level=None)) as database:
            # Not every SQLite wipes what is deleted, and a deleted digit is the user's handwriting.
            database.execute("PRAGMA secure_delete = ON")
            yield database
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        if isinstance(error, OSError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise InputError(f"{path()}: the taught digits can't be used or changed now: {error}") from error
        raise InputError(
            f"{path()}: the taught digits are damaged ({error}). The file is left as it is: "
            "restore it from a backup, or move it away to start afresh"
        ) from error


def _is_new(database: sqlite3.Connection) -> bool:
    """Whether nothing was ever stored. Raises unless the file is new, or whole and of this version."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise InputError(f"{path()}: a newer Eigendigit wrote these taught digits. The file is left as it is")
    if not path().stat().st_size:
        return True
    if version != VERSION or database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("the database is malformed")
    for number, label, sha256, ink in database.execute("SELECT * FROM digits"):
        if label not in range(10) or checksum(str(ink)) != sha256:
            raise sqlite3.DatabaseError(f"digit {number} is not as it was stored")
    return False
