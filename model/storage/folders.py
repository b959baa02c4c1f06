"""The files in a user's folder."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path

from model.errors import InputError


def telling_folders(paths: Iterable[Path]) -> dict[Path, str]:
    """What to put before each file's name: nothing, or as much of its folder as tells it from a namesake."""
    namesakes = defaultdict[str, set[Path]](set)
    for path in paths:
        namesakes[path.stem.casefold()].add(path)
    told = dict[Path, str]()
    for alike in namesakes.values():
        folders = {path: path.absolute().parent.parts for path in alike}
        shared = len(
            list(takewhile(lambda level: len(set(level)) == 1, zip(*folders.values(), strict=False)))
        )
        told |= {path: "".join(f"{part}/" for part in parts[shared:]) for path, parts in folders.items()}
    return told


def files_in(folder: Path, suffixes: Collection[str], skip: Collection[Path] = ()) -> list[Path]:
    """The files of these kinds at any depth, but the hidden ones, in counting order: 2 before 10."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}") from error

    def visible(names: list[str]) -> list[str]:
        return [name for name in names if not name.startswith((".", "__MACOSX"))]

    def natural(path: Path) -> list[str]:
        return [re.sub(r"\d+", lambda number: number[0].zfill(20), part.lower()) for part in path.parts]

    found, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link may lead back to a folder above it.
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in visible(folders) if Path(parent, name) not in skip)
        found += [path for name in visible(names) if (path := Path(parent, name)).suffix.lower() in suffixes]
    return sorted(sorted(found), key=natural)
