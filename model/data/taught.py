"""The digits that the user has taught: from ink to `storage.taught`, and from there to glyphs."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from model.data import upright
from model.data.data_set import DataSet
from model.data.inks import Ink, decode, encode, glyphs_of
from model.data.source import examples_of, load_data
from model.errors import InputError
from model.glyphs.digits import Digits, Origin
from model.glyphs.frame import SIDE
from model.glyphs.stroke_file import SUFFIX, Line, read_lines, write_lines
from model.parallel import in_batches
from model.progress import Progress, silent
from model.storage import taught as store
from model.storage.cache import Arrays, cached, digest
from model.storage.files import RESOURCES
from model.storage.output import check_outputs

# Glyphs by the checksum of their ink, so that teaching one digit draws only that one.
_drawn: dict[str, np.ndarray] = {}


@dataclass(frozen=True, eq=False)
class Taught:
    ids: list[int]
    """Each digit's lasting name in the store. Oldest first."""
    digits: Digits


@dataclass(frozen=True, eq=False)
class Batch:
    """Digits that are ready to be stored."""

    name: str
    labels: dict[str, int]
    """By the text of each one's ink."""
    exported: bool = False
    """Whether they were taught before, with these labels, and then exported."""
    from_numbers: bool = False
    """Whether they came as a table or an array, whose layout may have been mistaken."""


def load(progress: Progress = silent) -> Taught:
    """It leaves the glyphs in the cache, so that the next process need not draw them."""
    ids, labels, glyphs = [], [], []
    for rows in store.blocks(progress):
        glyphs += list(_glyphs_of_block(rows))
        ids += [row.id for row in rows]
        labels += [row.label for row in rows]
    stack = np.array(glyphs, np.uint8).reshape(-1, SIDE, SIDE)
    return Taught(ids, Digits.of(stack, np.array(labels), Origin.TAUGHT))


def add(examples: Iterable[tuple[Ink, int]]) -> store.Change:
    """Store each (ink, label), or none of them. Ink that was taught before only gets the new label."""
    return store.add(_by_text(examples))


def read_batch(spec: str, progress: Progress = silent) -> Batch:
    """The labelled digits of DATA."""
    return read_together([spec], progress)[0]


def read_together(specs: Sequence[str], progress: Progress = silent) -> list[Batch]:
    sets = [load_data(spec, None, progress) for spec in specs if not _is_export(Path(spec), progress)]
    batches = {data.spec: _batch_of(data, progress) for data in upright.together(*sets)}
    return [batches.get(spec) or _exported(spec) for spec in specs]


def _batch_of(data: DataSet, progress: Progress) -> Batch:
    labels = {}
    for ink, glyph, label in examples_of(data, progress):
        labels[text := _text_of(ink)] = label
        _drawn[store.checksum(text)] = glyph
    return Batch(data.spec, labels, from_numbers=data.transposed is not False)


def _exported(spec: str) -> Batch:
    """Taken as they are: whatever could be stored must come back, even ink too faint to give a glyph."""
    lessons = ((decode(line), line.label()) for line in read_lines(Path(spec)))
    return Batch(spec, _by_text(lessons), exported=True)


def add_batches(batches: Iterable[Batch]) -> store.Change:
    """Store them all, or none."""
    return store.add({ink: label for batch in batches for ink, label in batch.labels.items()})


def export(target: Path, progress: Progress = silent) -> None:
    """Write them all to a stroke file (`.jsonl`), which `read_batch` reads again without loss."""
    check_outputs([target], [store.path()])
    rows = (row for block in store.blocks(progress) for row in block)
    write_lines(target, ({"label": row.label, "taught_as": row.label, **json.loads(row.ink)} for row in rows))


def glyphs_in(texts: Iterable[str]) -> np.ndarray:
    """(n, 28, 28), a glyph for the text of each ink."""
    keyed = [(store.checksum(text), text) for text in texts]
    new = [(key, text) for key, text in keyed if key not in _drawn]

    def ink(one: slice) -> Ink:
        # Strokes are quickest drawn together, and pictures are too large to hold together.
        made = decode(Line(store.path(), one.stop, json.loads(new[one.start][1])))
        return made if isinstance(made, list | np.ndarray) else glyphs_of([made])[0]

    if new:
        _drawn.update(
            zip((key for key, _ in new), glyphs_of(list(in_batches(ink, len(new), 1))), strict=True)
        )
    return np.array([_drawn[key] for key, _ in keyed], np.uint8).reshape(-1, SIDE, SIDE)


def _glyphs_of_block(rows: list[store.Row]) -> np.ndarray:
    def make() -> Arrays:
        return {"glyphs": glyphs_in(row.ink for row in rows)}

    checksums = [row.sha256 for row in rows]
    glyphs = cached("taught", [_finder(), "".join(checksums)], make)["glyphs"]
    _drawn.update(zip(checksums, glyphs, strict=True))
    return glyphs


@cache
def _finder() -> str:
    """Stands for the network that finds the digit in a picture."""
    return digest([(RESOURCES / "finder.onnx").read_bytes()])


def _is_export(path: Path, progress: Progress) -> bool:
    # Any fault is for the loading of DATA to report.
    with suppress(InputError, OSError):
        if path.suffix.lower() == SUFFIX and path.is_file():
            for line in read_lines(path):
                progress(0, f"Loading {path.name}")
                if line.fields.get("taught_as") != line.label():
                    return False
            return True
    return False


def _by_text(examples: Iterable[tuple[Ink, int]]) -> dict[str, int]:
    return {_text_of(ink): int(label) for ink, label in examples}


def _text_of(ink: Ink) -> str:
    # One digit that could not be loaded again would shut off all the others, so it is tried first.
    decode(Line(Path("the digit to teach"), 1, fields := encode(ink)))
    return json.dumps(fields, separators=(",", ":"))
