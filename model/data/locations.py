"""Which files a name of DATA stands for, and of what kind they are."""

import codecs
import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from model.data.binary_files import idx_pair, is_idx
from model.data.folders import files_of_folder
from model.data.mnist import Part
from model.data.packed import Packed, members_of
from model.errors import InputError
from model.glyphs.stroke_file import STROKE_SUFFIXES

# What the files or folders of each part are called, where both are together.
PART_NAMES = {"train": "train(?:ing)?", "test": "test(?:ing)?|t10k"}

_TABLE = re.compile(r"\.[ct]sv(\.gz)?$", re.I)


class Form(Enum):
    CSV = auto()
    IDX = auto()
    NPZ = auto()
    PICTURES = auto()
    STROKES = auto()


@dataclass(frozen=True)
class Location:
    form: Form
    path: Path
    """The file, or the folder of `files`. Of an IDX pair, the images."""
    files: list[Path]
    """All that is read. Of an IDX pair, the labels come second."""
    member: str = ""
    """The CSV file, if `path` is a zip archive."""


def locate(spec: str, part: Part | None, labelled: bool = True) -> Location:
    if not spec:
        raise InputError("the name of the data is empty: there is no such file or folder")
    path = Path(spec)
    try:
        if path.is_dir():
            return _in_folder(path, part or "train", labelled)
        if (
            not path.exists()
            and len(pair := [*map(Path, spec.split(","))]) == 2
            and all(map(Path.is_file, pair))
        ):
            return Location(Form.IDX, pair[0], pair)
        if not path.is_file():
            cause = "this is not an ordinary file" if path.exists() else "there is no such file or folder"
            raise InputError(f"{spec}: {cause}")
        return _of_file(path, part or "train")
    except OSError as error:
        raise InputError(f"{spec}: {error.strerror}") from error


def _in_folder(folder: Path, part: Part, labelled: bool) -> Location:
    name, entries = PART_NAMES[part], sorted(folder.iterdir())
    for entry in entries:
        if entry.is_dir() and re.fullmatch(name, entry.name, re.I):
            folder = entry
            break
        if entry.is_file() and re.search(f"({name}).images.*ubyte", entry.name, re.I):
            return _of_file(entry, part)
    if files := files_of_folder(folder, labelled):
        return Location(
            Form.STROKES if files[0].suffix.lower() in STROKE_SUFFIXES else Form.PICTURES, folder, files
        )
    if table := _table_among([entry.name for entry in sorted(folder.iterdir())], part, folder):
        return _of_file(folder / table, part)
    raise InputError(
        f"{folder}: there are no pictures, stroke files or CSV files in it; "
        "a folder of pictures holds <label>/<picture>"
    )


def _of_file(path: Path, part: Part) -> Location:
    with Packed(path).open() as (file, _):
        if not (start := file.read(64)):
            raise InputError(f"{path}: the file is empty")
    if is_idx(start):
        images, labels = idx_pair(path)
        return Location(Form.IDX, images, [images, labels] if labels else [images])
    if start.startswith(b"PK") or path.suffix.lower() in (".npz", ".zip"):
        members = members_of(path)
        if not members or any(member.endswith(".npy") for member in members):
            return Location(Form.NPZ, path, [path])
        if member := _table_among(members, part, path):
            return Location(Form.CSV, path, [path], member)
        raise InputError(f"{path}: this zip archive holds no CSV file: unpack it, and give its folder")
    if path.suffix.lower() in STROKE_SUFFIXES or start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(
        b"{"
    ):
        return Location(Form.STROKES, path, [path])
    if b"\0" in start:
        raise InputError(f"{path}: {_why_no_data(path)}")
    return Location(Form.CSV, path, [path])


def _table_among(names: list[str], part: Part, holder: Path) -> str:
    """The only CSV file, or the only one that is named for that part; "" if there is none at all."""
    tables = [name for name in names if _TABLE.search(name) and not re.search(r"^\.|submission", name, re.I)]
    named = [name for name in tables if re.search(f"(?<![a-z])({PART_NAMES[part]})", Path(name).name, re.I)]
    if len(choices := named or tables) > 1:
        listed = ", ".join(map(repr, choices[:4]))
        raise InputError(
            f"{holder}: the {part} digits could be in {listed:.200}: give one of those files itself"
        )
    return choices[0] if choices else ""


def _why_no_data(path: Path) -> str:
    from model.glyphs.pictures import SUFFIXES

    if path.suffix.lower() in SUFFIXES:
        return f"this is a single picture: put it in a folder, as FOLDER/<label>/{path.name}, and give FOLDER"
    if path.suffix.lower() == ".pdf":
        return "a PDF has no labels: save each digit as FOLDER/<label>/<picture>, and give FOLDER"
    return "this is not UTF-8 text (CSV or strokes), an IDX file, an .npz file or a zip archive"
