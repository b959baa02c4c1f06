"""Which files a name of DATA stands for, and of what kind they are."""

import codecs
import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from model.data.arrays import MIN_SIDE, check_count
from model.data.binary_files import idx_pair, is_idx, npz_arrays
from model.data.folders import has_label, pictures_among
from model.data.inks import KINDS
from model.data.mnist import Part
from model.data.packed import Packed, members_of
from model.errors import InputError
from model.glyphs.stroke_file import STROKE_SUFFIXES, SUFFIX, read_lines
from model.storage.folders import files_in

# What the files or folders of each part are called, where both are together.
PART_NAMES = {"train": "train(?:ing)?", "test": "test(?:ing)?|t10k"}

_PARTS: list[Part | None] = ["train", "test", None]
_VALIDATION = "val|valid|validation|dev"
_TABLE = re.compile(r"\.[ct]sv(\.gz)?$", re.I)
_NPZ = re.compile(r"\.npz$", re.I)
# Bytes of a CSV file that show whether its rows are long enough for digits.
_GLANCE = 1 << 16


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
    if not (meanings := _meanings(folder, part, labelled)):
        raise InputError(
            f"{folder}: there are no pictures, stroke files or CSV files in it; "
            "a folder of pictures holds <label>/<picture>"
        )
    if len(meanings) > 1:
        # If none holds digits, the first is loaded, and its fault is named.
        meanings = [each for each in meanings if _holds_digits(each, labelled)] or meanings[:1]
    _refuse_a_choice(folder, [_words_for(each, folder) for each in meanings])
    (meaning,) = meanings
    if meaning.form in (Form.PICTURES, Form.STROKES):
        check_count(folder, len(meaning.files))
        return meaning
    return _of_file(meaning.path, part)


def _meanings(folder: Path, part: Part, labelled: bool) -> list[Location]:
    """All that a folder could stand for, by the names of what is in it."""
    from model.glyphs.documents import DOCUMENT_SUFFIXES

    entries = sorted(folder.iterdir())

    def folders(name: str) -> list[Path]:
        return [entry for entry in entries if re.fullmatch(name, entry.name, re.I) and entry.is_dir()]

    def within(parts: list[Path]) -> list[Location]:
        return [meaning for each in parts for meaning in _meanings(each, part, labelled)]

    other: Part = "test" if part == "train" else "train"
    own, others = folders(PART_NAMES[part]), folders(PART_NAMES[other])
    apart = own + others + folders(_VALIDATION) if own or others else []
    names = [entry.name for entry in entries if entry.is_file()]
    names = [name for name in names if not (own and _is_named_for(other, name))]
    found = within(own) + _arrays_among(names, folder, part)

    files = files_in(folder, {*DOCUMENT_SUFFIXES, *STROKE_SUFFIXES}, skip=apart)
    strokes = [path for path in files if path.suffix.lower() in STROKE_SUFFIXES]
    loose = [
        Location(Form.PICTURES, folder, pictures_among(files, folder)),
        Location(Form.STROKES, folder, strokes),
    ]
    # Beside both parts, a picture without a label is no third.
    loose = [each for each in loose if each.files and (not (own and others) or _holds_digits(each, True))]
    # The other part's folder may just be one more of those that hold the loose files.
    if not found or any(_holds_digits(each, labelled) for each in loose):
        loose += within(others)
    return found + loose


def _arrays_among(names: list[str], folder: Path, part: Part) -> list[Location]:
    """The IDX, CSV and .npz files for that part. A gzipped copy of an IDX file is the same file."""
    idx = [name for name in names if re.search(f"({PART_NAMES[part]}).images.*ubyte", name, re.I)]
    idx = [name for name in idx if not (name.endswith(".gz") and name[:-3] in idx)]
    tables = _for_part([name for name in names if _TABLE.search(name) or _NPZ.search(name)], part)
    forms = {name: Form.NPZ if _NPZ.search(name) else Form.CSV for name in tables}
    return [Location(forms.get(name, Form.IDX), folder / name, [folder / name]) for name in idx + tables]


def _holds_digits(source: Location, labelled: bool) -> bool:
    """Whether it may, and is not a plot, a list of file names or a note on the data."""
    match source.form:
        case Form.PICTURES:
            return not labelled or any(has_label(path, source.path) for path in source.files)
        case Form.STROKES:
            return any(map(_may_hold_drawings, source.files))
        case Form.NPZ:
            return any(npz_arrays(source.path, part)[0] for part in _PARTS)
        case Form.CSV:
            with Packed(source.path).open() as (file, _):
                lines = file.read(_GLANCE).splitlines()
            return any(len(re.findall(rb"\d+", line)) >= MIN_SIDE**2 for line in lines)
    return True


def _may_hold_drawings(path: Path) -> bool:
    try:
        return any(kind in next(read_lines(path)).fields for kind in KINDS)
    except InputError:
        return path.suffix.lower() == SUFFIX


def _words_for(source: Location, folder: Path) -> str:
    more = f" (with {len(source.files) - 1:,} more)" * (len(source.files) > 1)
    return repr(source.files[0].relative_to(folder).as_posix()[-80:]) + more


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
        if tables := _for_part([member for member in members if _TABLE.search(member)], part):
            _refuse_a_choice(path, list(map(repr, tables)))
            return Location(Form.CSV, path, [path], tables[0])
        raise InputError(f"{path}: this zip archive holds no CSV file: unpack it, and give its folder")
    if path.suffix.lower() in STROKE_SUFFIXES or start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(
        b"{"
    ):
        return Location(Form.STROKES, path, [path])
    if b"\0" in start:
        raise InputError(f"{path}: {_why_no_data(path)}")
    return Location(Form.CSV, path, [path])


def _for_part(names: list[str], part: Part) -> list[str]:
    """Those that are named for that part, or else all, but hidden files and a sample submission."""
    names = [name for name in names if not re.search(r"^\.|submission", name, re.I)]
    return [name for name in names if _is_named_for(part, name)] or names


def _is_named_for(part: Part, name: str) -> bool:
    return bool(re.search(f"(?<![a-z])({PART_NAMES[part]})", Path(name).name, re.I))


def _refuse_a_choice(holder: Path, choices: list[str]) -> None:
    if len(choices) > 1:
        listed = ", ".join(choices[:4])
        raise InputError(
            f"{holder}: the digits could be in {listed:.400}: give one of those itself, or move the rest away"
        )


def _why_no_data(path: Path) -> str:
    from model.glyphs.pictures import SUFFIXES

    if path.suffix.lower() in SUFFIXES:
        return f"this is a single picture: put it in a folder, as FOLDER/<label>/{path.name}, and give FOLDER"
    if path.suffix.lower() == ".pdf":
        return "a PDF has no labels: save each digit as FOLDER/<label>/<picture>, and give FOLDER"
    return "this is not UTF-8 text (CSV or strokes), an IDX file, an .npz file or a zip archive"
