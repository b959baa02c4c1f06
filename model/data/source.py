"""DATA: whatever a user names as digits to train on, test on or teach. The forms are in docs/formats.md."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.data import upright
from model.data.arrays import MAX_ROWS, check_count
from model.data.binary_files import npz_arrays, read_idx, read_npz
from model.data.csv_file import layout_of, read_csv
from model.data.data_set import DataSet, Places
from model.data.folders import glyph_in, ink_in, label_of
from model.data.inks import Ink, decode, glyphs_of
from model.data.locations import PART_NAMES, Form, Location, locate
from model.data.mnist import Part, load_mnist
from model.data.packed import Packed
from model.errors import InputError
from model.glyphs.digits import Digits, Origin
from model.glyphs.stroke_file import read_batches, read_lines
from model.parallel import in_batches
from model.progress import Progress, silent, step

MNIST, KERAS_MNIST = "mnist", "keras:mnist"
# A message names at most this many faulty files of a folder.
NAMED_FAULTS = 5


def load_data(spec: str, part: Part | None, progress: Progress = silent) -> DataSet:
    """The labelled digits of DATA. `part` chooses among data that has both a training and a test set."""
    return _load(spec, part, True, progress)


def load_digits(spec: str, part: Part, progress: Progress = silent) -> Digits:
    return load_data(spec, part, progress).digits


def load_questions(spec: str, progress: Progress = silent) -> DataSet:
    """Test digits, which need no labels."""
    return _load(spec, "test", False, progress)


def load_with_test(spec: str, progress: Progress = silent) -> DataSet:
    """Training digits with their own test set, if they have one."""
    place = own_test_set(spec)
    data = load_data(spec, "train", step(progress, 0, 0.8 if place else 1))
    if not place:
        return data
    data, test = upright.together(data, load_data(place, "test", step(progress, 0.8, 1)))
    return replace(data, test=replace(test, part="the test set of " * (place == spec)))


def own_test_set(spec: str) -> str:
    """Where the labelled test digits of the user's DATA are: in itself, in a file beside it, or nowhere."""
    if spec in (MNIST, KERAS_MNIST):
        return ""
    return spec if _holds_test_set(spec) else _test_beside(spec)


def _holds_test_set(spec: str) -> bool:
    train = locate(spec, "train")
    if train.form is Form.NPZ:
        return all(npz_arrays(train.path, "test"))
    with suppress(InputError):
        test = locate(spec, "test")
        # A folder with no "test" folder in it stands for its own test set.
        return test != train and not (test.path.is_dir() and test.path == Path(spec)) and _is_labelled(test)
    return False


def examples_of(data: DataSet, progress: Progress = silent) -> Iterator[tuple[Ink, np.ndarray, int]]:
    """Each digit as it was made, with its glyph and its label, for teaching. One without ink is an error."""
    spec, digits = data.spec, data.digits
    places: Iterator[tuple[str, Ink]]
    source = locate(spec, None) if spec not in (MNIST, KERAS_MNIST) else None
    if source and source.form is Form.PICTURES:
        places = ((str(path), ink_in(path)) for path in source.files)
    elif source and source.form is Form.STROKES:
        lines = (line for path in source.files for line in read_lines(path))
        places = ((f"{line.path}, line {line.number}", decode(line)) for line in lines)
    else:
        places = ((f"{spec}, digit {number}", glyph) for number, glyph in enumerate(digits.glyphs, 1))
    for row, ((place, ink), glyph, label) in enumerate(
        zip(places, digits.glyphs, digits.labels, strict=False)
    ):
        if not glyph.any():
            raise InputError(f"{place}: there is no ink to learn from")
        progress(row / len(digits), "Teaching")
        yield ink, glyph, int(label)


def files_of(spec: str, part: Part, labelled: bool = True) -> list[Path]:
    """The user's files that DATA stands for."""
    return [] if spec in (MNIST, KERAS_MNIST) else locate(spec, part, labelled).files


def _load(spec: str, part: Part | None, labelled: bool, progress: Progress) -> DataSet:
    if spec == MNIST:
        return DataSet(spec, load_mnist(part or "train"))
    if spec == KERAS_MNIST:
        from model.data.keras_mnist import load_keras_mnist

        return DataSet(spec, load_keras_mnist(part or "train", progress))
    source = locate(spec, part, labelled)
    progress = step(progress, 0, 1, f"Loading {source.path.name}")
    progress(0, "")
    if source.form in (Form.PICTURES, Form.STROKES):
        read = _read_pictures if source.form is Form.PICTURES else _read_strokes
        glyphs, labels, counts = read(source, labelled, progress)
        return DataSet(spec, Digits.of(glyphs, np.array(labels), Origin.FILE), _places(source, counts))
    if source.form is Form.IDX:
        arrays = read_idx(source.path, source.files[1] if source.files[1:] else None, labelled, progress)
    elif source.form is Form.NPZ:
        arrays = read_npz(source.path, part, labelled, progress)
    else:
        arrays = read_csv(Packed(source.path, source.member), labelled, progress)
    return upright.alone(DataSet(spec, Digits.of(arrays["glyphs"], arrays["labels"], Origin.FILE)))


def _test_beside(spec: str) -> str:
    """The labelled file that is named as this one is, but with "test" or "t10k" for "train"."""
    if not (path := Path(spec)).is_file():
        return ""
    before, *after = re.split(PART_NAMES["train"], path.name, maxsplit=1, flags=re.I)
    with suppress(InputError, OSError):
        for other in sorted(path.parent.iterdir()) if after else ():
            name = f"{re.escape(before)}({PART_NAMES['test']}){re.escape(after[0])}"
            if re.fullmatch(name, other.name, re.I) and _is_labelled(locate(str(other), "test")):
                return str(other)
    return ""


def _is_labelled(source: Location) -> bool:
    """Kaggle's test digits are not."""
    match source.form:
        case Form.CSV:
            return layout_of(Packed(source.path, source.member)).label is not None
        case Form.IDX:
            return len(source.files) == 2
        case Form.NPZ:
            return all(npz_arrays(source.path, "test")) or all(npz_arrays(source.path, None))
        case Form.PICTURES:
            return any(path.parent != source.path for path in source.files)
        case Form.STROKES:
            return "label" in next(read_lines(source.files[0])).fields


def _places(source: Location, counts: list[int]) -> Places | None:
    """From how many digits each file of a folder has."""
    if not source.path.is_dir():
        return None
    files = np.repeat(np.arange(len(counts)), counts)
    numbers = np.arange(len(files)) - (np.cumsum(counts) - counts)[files] + 1
    names = [path.relative_to(source.path).as_posix() for path in source.files]
    return Places(names, files, numbers, by_writer=source.form is Form.STROKES)


def _read_pictures(
    source: Location, labelled: bool, progress: Progress
) -> tuple[np.ndarray, list[int], list[int]]:
    paths = source.files
    labels = [label_of(path, source.path) if labelled else 0 for path in paths]
    glyphs = in_batches(lambda one: glyph_in(paths[one.start]), len(paths), 1, progress)
    return np.array(list(glyphs)), labels, [1] * len(paths)


def _read_strokes(
    source: Location, labelled: bool, progress: Progress
) -> tuple[np.ndarray, list[int], list[int]]:
    glyphs: list[np.ndarray] = []
    labels: list[int] = []
    ends, faults = [0], []
    for done, path in enumerate(source.files):
        report = step(progress, done / len(source.files), (done + 1) / len(source.files))
        report(0, "")
        try:
            for batch in read_batches(
                path, lambda line: (decode(line), line.label() if labelled else 0), report
            ):
                inks, some_labels = zip(*batch, strict=True)
                glyphs.append(glyphs_of(inks))
                labels += some_labels
                if len(labels) > MAX_ROWS:
                    break
        except InputError as error:
            faults.append(str(error))
        check_count(source.path, len(labels))
        ends.append(len(labels))
    if faults:
        # All at once, or a class's files would be mended one attempt at a time.
        count = [f"{len(faults):,} of the {len(source.files):,} files can't be used."] * (len(faults) > 1)
        more = [f"…and {len(faults) - NAMED_FAULTS:,} more."] * (len(faults) > NAMED_FAULTS)
        raise InputError("\n".join([*count, *faults[:NAMED_FAULTS], *more]))
    return np.concatenate(glyphs), labels, np.diff(ends).tolist()
