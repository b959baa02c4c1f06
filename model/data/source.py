"""DATA: whatever a user names as digits to train on, test on or teach. The forms are in docs/formats.md."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model.data.arrays import check_count, unpacked
from model.data.binary_files import idx_pair, is_idx, read_idx, read_npz
from model.data.csv_file import read_csv
from model.data.folders import glyph_in, ink_in, label_of
from model.data.inks import Ink, decode, glyphs_of
from model.data.mnist import Part, load_mnist
from model.errors import InputError
from model.glyphs.digits import Digits, Origin
from model.glyphs.stroke_file import STROKE_SUFFIXES, read_batches, read_lines
from model.parallel import in_batches
from model.progress import Progress, silent, step
from model.storage.cache import Arrays
from model.storage.folders import files_in

MNIST, KERAS_MNIST = "mnist", "keras:mnist"

# What the files or folders of each part are called, in a folder that holds both.
_PART_NAMES = {"train": "train(ing)?", "test": "test(ing)?|t10k"}


def load_digits(spec: str, part: Part, progress: Progress = silent) -> Digits:
    """The labelled digits of DATA. `part` chooses among data that has both a training and a test set."""
    return _load(spec, part, True, progress)


def load_glyphs(spec: str, progress: Progress = silent) -> np.ndarray:
    """(n, 28, 28) test digits, which need no labels."""
    return _load(spec, "test", False, progress).glyphs


def load_examples(spec: str, progress: Progress = silent) -> Iterator[tuple[Ink, int]]:
    """Each digit as it was made, with its label, for teaching. One without ink is an error."""
    digits = _load(spec, None, True, progress)
    places: Iterator[tuple[str, Ink]]
    source = _locate(spec, None)[0] if spec not in (MNIST, KERAS_MNIST) else None
    if source and source.is_dir():
        places = ((str(path), ink_in(path)) for path in _pictures(source))
    elif source and _is_stroke_file(source):
        places = ((f"{source}, line {line.number}", decode(line)) for line in read_lines(source))
    else:
        places = ((f"{spec}, digit {number}", glyph) for number, glyph in enumerate(digits.glyphs, 1))
    for row, ((place, ink), glyph, label) in enumerate(
        zip(places, digits.glyphs, digits.labels, strict=False)
    ):
        if not glyph.any():
            raise InputError(f"{place}: there is no ink to learn from")
        progress(row / len(digits), "Teaching")
        yield ink, int(label)


def files_of(spec: str, part: Part) -> list[Path]:
    """The user's files that DATA stands for."""
    if spec in (MNIST, KERAS_MNIST):
        return []
    path, labels = _locate(spec, part)
    return _pictures(path) if path.is_dir() else [path, labels or path]


def _load(spec: str, part: Part | None, labelled: bool, progress: Progress) -> Digits:
    if spec == MNIST:
        return load_mnist(part or "train")
    if spec == KERAS_MNIST:
        from model.data.keras_mnist import load_keras_mnist

        return load_keras_mnist(part or "train", progress)
    path, labels = _locate(spec, part)
    progress = step(progress, 0, 1, f"Loading {path.name}")
    progress(0, "")
    if path.is_dir():
        arrays = _read_folder(path, labelled, progress)
    elif labels or is_idx(_start(path)):
        arrays = read_idx(path, labels, labelled, progress)
    elif _start(path).startswith(b"PK") or path.suffix.lower() == ".npz":
        arrays = read_npz(path, part, labelled, progress)
    elif _is_stroke_file(path):
        arrays = _read_strokes(path, labelled, progress)
    elif b"\0" in _start(path):
        raise InputError(f"{path}: {_why_no_data(path)}")
    else:
        arrays = read_csv(path, labelled, progress)
    return Digits.of(arrays["glyphs"], arrays["labels"], Origin.FILE)


def _locate(spec: str, part: Part | None) -> tuple[Path, Path | None]:
    """The file or folder to read; for IDX images, their labels too."""
    if not spec:
        raise InputError("the name of the data is empty: there is no such file or folder")
    path = Path(spec)
    try:
        if path.is_dir():
            name = _PART_NAMES[part or "train"]
            for entry in sorted(path.iterdir()):
                if entry.is_dir() and re.fullmatch(name, entry.name, re.I):
                    return entry, None
                if entry.is_file() and re.search(f"({name}).images.*ubyte", entry.name, re.I):
                    return idx_pair(entry)
            return path, None
        if (
            not path.exists()
            and len(pair := [*map(Path, spec.split(","))]) == 2
            and all(map(Path.is_file, pair))
        ):
            return pair[0], pair[1]
        if not path.is_file():
            cause = "this is not an ordinary file" if path.exists() else "there is no such file or folder"
            raise InputError(f"{spec}: {cause}")
        return idx_pair(path) if is_idx(_start(path)) else (path, None)
    except OSError as error:
        raise InputError(f"{spec}: {error.strerror}") from error


def _start(path: Path) -> bytes:
    with unpacked(path) as file:
        if not (start := file.read(64)):
            raise InputError(f"{path}: the file is empty")
        return start


def _is_stroke_file(path: Path) -> bool:
    start = _start(path).removeprefix(codecs.BOM_UTF8).lstrip()
    return path.suffix.lower() in STROKE_SUFFIXES or start.startswith(b"{")


def _why_no_data(path: Path) -> str:
    from model.glyphs.pictures import SUFFIXES

    if path.suffix.lower() in SUFFIXES:
        return f"this is a single picture: put it in a folder, as FOLDER/<label>/{path.name}, and give FOLDER"
    if path.suffix.lower() == ".pdf":
        return "a PDF has no labels: save each digit as FOLDER/<label>/<picture>, and give FOLDER"
    return "this is not UTF-8 text (CSV or strokes), an IDX file or an .npz file"


def _pictures(folder: Path) -> list[Path]:
    from model.glyphs.documents import DOCUMENT_SUFFIXES

    # Under a label, a PDF holds digits, and is refused in its turn. Elsewhere it may be the data's manual.
    paths = [
        path
        for path in files_in(folder, DOCUMENT_SUFFIXES)
        if path.suffix.lower() != ".pdf" or path.relative_to(folder).parts[0].isdigit()
    ]
    if not paths:
        raise InputError(f"{folder}: there are no pictures in it; a folder of digits holds <label>/<picture>")
    check_count(folder, len(paths))
    return paths


def _read_folder(folder: Path, labelled: bool, progress: Progress) -> Arrays:
    paths = _pictures(folder)
    labels = [label_of(path, folder) if labelled else 0 for path in paths]
    glyphs = in_batches(lambda one: glyph_in(paths[one.start]), len(paths), 1, progress)
    return {"glyphs": np.array(list(glyphs)), "labels": np.array(labels)}


def _read_strokes(path: Path, labelled: bool, progress: Progress) -> Arrays:
    glyphs: list[np.ndarray] = []
    labels: list[int] = []
    for batch in read_batches(path, lambda line: (decode(line), line.label() if labelled else 0), progress):
        inks, some_labels = zip(*batch, strict=True)
        glyphs.append(glyphs_of(inks))
        labels += some_labels
        check_count(path, len(labels))
    return {"glyphs": np.concatenate(glyphs), "labels": np.array(labels)}
