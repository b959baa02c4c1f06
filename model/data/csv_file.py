"""CSV files with a digit a row, parsed a chunk at a time on every core."""

import codecs
import gzip
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from model.data.arrays import MAX_ROWS, RowError, check_count, rows_named, to_labels
from model.data.csv_layout import SAMPLE, Layout, cells_of, counts_up, find_layout, number_in
from model.data.framing import to_glyphs
from model.data.greys import Ranges, to_bytes
from model.data.likeness import look_like
from model.data.packed import Packed, Stream, check_unpacked
from model.errors import InputError
from model.parallel import in_batches
from model.progress import Progress
from model.storage.cache import Arrays

# Bytes parsed at a time. Larger chunks leave the cache; smaller ones queue for the GIL.
CHUNK = 1 << 19
# Chunks read, and in memory, at a time. Reading them singly triples the parser's time in page faults.
ROUND = 16
MAX_LINES = 3 * MAX_ROWS
# In bytes: room for the largest digit as `numpy.savetxt` writes it, at up to 27 a pixel.
MAX_LINE = 7_500_000
# Stands between cells once they are told apart, since no cell holds it.
_MARK = "\x1f"


class _Rows(NamedTuple):
    pixels: np.ndarray
    ranges: Ranges
    labels: np.ndarray
    lines: np.ndarray
    """Each row's line in its chunk, from 0."""
    line_count: int


def layout_of(path: Packed) -> Layout:
    with path.open() as (file, _), rows_named(lambda row: f"{path}, line {row + 1}"):
        return find_layout([line.decode(errors="replace") for line in _first_lines(_chunks(path, file))])


def read_csv(path: Packed, labelled: bool, progress: Progress) -> Arrays:
    """The file's "glyphs" and "labels"; the labels are all 0 unless `labelled`."""
    # A bytearray grows in place, where joining the chunks' arrays would need twice the memory.
    pixels = bytearray()
    ranges, labels, lines = [], [], []
    layout = layout_of(path)
    line, counted = 1 + layout.skip, False
    if labelled and layout.label is None:
        cause = "there is no label column, so these digits can only be given to `predict`"
        raise InputError(f"{path}, line {line - layout.named}: {cause}")
    with path.open() as (file, share_read), rows_named(lambda row: f"{path}, line {line + row}"):
        chunks = _chunks(path, file)
        batch = [memoryview(b"\n".join(_first_lines(chunks)[layout.skip :])), *islice(chunks, ROUND - 1)]
        while batch:
            for rows in _parse_all(batch, layout, labelled):
                pixels += rows.pixels.ravel().data
                ranges.append(rows.ranges)
                labels.append(rows.labels)
                lines.append(line + rows.lines)
                line += rows.line_count
            check_count(path, len(pixels) // len(layout.pixels))
            progress(done := share_read(), "")
            if line > done * MAX_ROWS and not counted:
                _check_length(path, layout, progress)
                counted = True
            batch = list(islice(chunks, ROUND))
    if not pixels:
        raise InputError(f"{path}: there is a header, but no digits")
    with rows_named(lambda row: f"{path}, line {np.concatenate(lines)[row]}"):
        glyphs = to_glyphs(np.frombuffer(pixels, np.uint8).reshape(-1, len(layout.pixels)), ranges)
    arrays = {"glyphs": glyphs, "labels": np.concatenate(labels)}
    if labelled and layout.guessed:
        _check_guess(path, layout, **arrays)
    return arrays


def _first_lines(chunks: Iterator[memoryview]) -> list[bytes]:
    """Enough to settle the layout, and an empty one. A chunk may hold just one."""
    text = b""
    for chunk in islice(chunks, ROUND):
        text += _unix(chunk)
        if text.count(b"\n") > SAMPLE or len(text) > 2 * MAX_LINE:
            break
    return text.removeprefix(codecs.BOM_UTF8).split(b"\n")


def _check_guess(path: Packed, layout: Layout, glyphs: np.ndarray, labels: np.ndarray) -> None:
    """Refuse labels that no header vouches for, if they seem to be something else."""
    if not layout.named and not labels.any() and 0 < glyphs[:, -1, -1].max() <= 9:
        raise InputError(f'{path}: the label seems to be in the last column: name it "label" in a header')
    # One of each digit, in order, counts up too.
    if counts_up(labels) and not look_like(glyphs, labels):
        raise InputError(
            f"{path}: there seems to be no label column, only row numbers ({labels[0]} to {labels[-1]}); "
            'if those are the labels, name their column "label" in a header'
        )


def _check_length(path: Packed, layout: Layout, progress: Progress) -> None:
    """Count a file that looks to be past the limits: far quicker than parsing, and it takes no memory."""
    lines = rows = 0
    with path.open() as (file, share_read):
        for chunk in _chunks(path, file):
            ends = np.flatnonzero(np.frombuffer(_unix(chunk), np.uint8) == ord("\n"))
            # A digit takes two bytes a pixel at least, and an empty row one.
            rows += int((np.diff(ends, prepend=-1) >= 2 * len(layout.pixels)).sum())
            # One of them may be the header.
            check_count(path, rows - 1)
            if (lines := lines + len(ends)) > MAX_LINES:
                raise InputError(f"{path}: there are more lines than the limit of {MAX_LINES:,}")
            progress(share_read(), "")


def _chunks(path: Packed, file: Stream) -> Iterator[memoryview]:
    """The file in pieces of whole lines."""
    rest = b""
    while block := file.read(ROUND * CHUNK):
        if b"\0" in block:
            raise InputError(f"{path}: this is not UTF-8 text, as a CSV file must be")
        if isinstance(file, gzip.GzipFile):
            check_unpacked(path, file.tell())
        start = 0
        while end := _chunk_end(block, start):
            piece = memoryview(block)[start:end]
            _check_line(path, len(rest) + len(piece))
            yield memoryview(rest + piece) if rest else piece
            start, rest = end, b""
        rest += block[start:]
        _check_line(path, len(rest))
    if rest:
        yield memoryview(rest + b"\n")


def _check_line(path: Packed, length: int) -> None:
    if length > MAX_LINE:
        raise InputError(f"{path}: a line is longer than the limit of {MAX_LINE / 1e6:g} MB")


def _chunk_end(block: bytes, start: int) -> int:
    """Just after the last line that fits in a chunk, or else the first that does not. 0 if no line ends."""
    stop = min(start + CHUNK, len(block))
    # A carriage return at the end of a stretch may be half of a line end.
    if end := block.rfind(b"\n", start, stop) + 1 or block.rfind(b"\r", start, stop - 1) + 1:
        return end
    return block.find(b"\n", start) + 1 or block.find(b"\r", start, len(block) - 1) + 1


def _unix(chunk: memoryview) -> bytes:
    """With each line ended by a line feed alone."""
    text = bytes(chunk)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _parse_all(chunks: list[memoryview], layout: Layout, labelled: bool) -> Iterator[_Rows]:
    return in_batches(lambda one: _parse(_unix(chunks[one.start]), layout, labelled), len(chunks), 1)


def _parse(chunk: bytes, layout: Layout, labelled: bool) -> _Rows:
    """A `RowError` counts the chunk's lines from 0."""
    label = [layout.label] if labelled and layout.label is not None else []
    count = len(layout.pixels)
    if (table := _plain_table(chunk, layout)) is not None:
        # Pixels nearly always stand side by side, in order, and a slice is far quicker than a gather.
        run = range(layout.pixels[0], layout.pixels[0] + count)
        pixels = table[:, run.start : run.stop] if layout.pixels == list(run) else table[:, layout.pixels]
        labels, lines, line_count = table[:, label], np.arange(len(table)), len(table)
    else:
        table, lines = _any_table(chunk, layout, layout.pixels + label)
        pixels, labels, line_count = table[:, :count], table[:, count:], chunk.count(b"\n")
    try:
        labels = to_labels(labels[:, 0]) if label else np.zeros(len(table), np.uint8)
        return _Rows(*to_bytes(pixels), labels, lines, line_count)
    except RowError as error:
        raise RowError(lines[error.row], str(error)) from None


def _plain_table(chunk: bytes, layout: Layout) -> np.ndarray | None:
    """(rows, width) uint8, if the chunk is nothing but full rows of whole numbers up to 255.

    Each byte is worked out as if it were the separator that ends a number, and then the real ones are picked.
    `loadtxt` holds the GIL, and on two cores would add 0.4 s to the 1 s of a whole Kaggle submission.
    """
    separator = layout.separator.encode()
    if 0 not in (layout.label, min(layout.pixels)):
        # An index soon passes 255.
        chunk = b"".join(b"0" + line[line.find(separator) :] for line in chunk.splitlines(keepends=True))
    text = np.frombuffer(b"\n\n\n\n" + chunk, np.uint8)
    digits = text - np.uint8(ord("0"))
    is_digit = digits < 10
    ends = ~is_digit[4:]
    places = np.flatnonzero(ends)
    row_ends = places[layout.width - 1 :: layout.width]
    if (
        len(places) != len(row_ends) * layout.width
        or (text[4:][row_ends] != ord("\n")).any()
        or np.count_nonzero(text == ord(separator)) != len(places) - len(row_ends)
    ):
        return None
    digits *= is_digit.view(np.uint8)
    below_100 = digits[2:-2] * np.uint8(10) + digits[3:-1]
    hundreds = digits[1:-3] * is_digit[2:-2].view(np.uint8)
    pairs = is_digit[1:] & is_digit[:-1]
    empty, too_long = ends > is_digit[3:-1], pairs[2:] & pairs[:-2]
    too_large = (hundreds + (below_100 > 55).view(np.uint8) > 2) & ends
    if empty.any() or too_long.any() or too_large.any():
        return None
    return (hundreds * np.uint8(100) + below_100).take(places).reshape(-1, layout.width)


def _any_table(chunk: bytes, layout: Layout, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """These columns as floats, and each row's line."""
    separator = layout.separator
    texts = enumerate(chunk.decode(errors="replace").split("\n"))
    rows = {number: _marked(line, separator) for number, line in texts if line.strip(separator + ' \t"')}
    if not rows:
        return np.empty((0, len(columns))), np.empty(0, int)
    if any(line.count(_MARK) != layout.width - 1 for line in rows.values()):
        raise _fault(rows, layout, columns)
    try:
        points = [line.replace(",", ".") for line in rows.values()]
        table = np.loadtxt(points, delimiter=_MARK, comments=None, usecols=columns, ndmin=2)
    except ValueError:
        raise _fault(rows, layout, columns) from None
    return table, np.array(list(rows))


def _marked(line: str, separator: str) -> str:
    line = line.strip(" ").rstrip(separator + " \t")
    if '"' in line or (separator == " " and "  " in line):
        return _MARK.join(cells_of(line, separator))
    return line.replace(separator, _MARK)


def _fault(rows: dict[int, str], layout: Layout, columns: list[int]) -> RowError:
    """The first thing that is wrong with rows that can't be parsed."""
    for number, line in rows.items():
        if len(cells := line.split(_MARK)) != layout.width:
            return RowError(number, f"the row must have {layout.width} values, but has {len(cells):,}")
        for place, column in enumerate(columns):
            if number_in(cells[column]) is None:
                name = "the label" if column == layout.label else f"pixel {place}"
                return RowError(number, f"{name} is {cells[column].strip()[:40]!r}, which is not a number")
    return RowError(min(rows), "from here on, a number is written in other digits than 0 to 9")
