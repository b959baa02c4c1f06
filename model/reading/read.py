"""Reading: the finder says where the characters are, and the vote says which digit each is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import degrees, exp, log
from statistics import fmean
from weakref import WeakKeyDictionary

import numpy as np
from PIL.Image import Image

from model.glyphs.digits import Origin
from model.glyphs.strokes import Drawing, rasterise
from model.method.verdict import Verdict
from model.progress import Progress, silent, step
from model.reading.boxes import around
from model.reading.characters import Character
from model.reading.doubt import confidence
from model.reading.drawn import DrawnPage
from model.reading.kinds import CROSSED_OUT, DIGIT, POINTS, SIGNS, WORD
from model.reading.numbers import Run
from model.reading.page import Page
from model.reading.pictured import PicturedPage, grey_of
from model.reading.reading import Box, Cell, Mark, Number, Reading, Table
from model.reading.tables.layout import Layout
from model.recognizer import Recognizer

# A page that slopes by more degrees than this is set straight, and looked at again.
LEAST_TILT = 9
# A page is tried another way up if the finder gives that this chance.
WORTH_TURNING = 0.12
# The log-odds that a picture comes the right way up.
UPRIGHT = 3
# The user has the last word: where taught digits cast this much of the vote, the mark is a digit.
TAUGHT_SHARE = 0.6
# A mark that the vote says is no digit is the finder's likeliest sign, if that has this chance.
SECOND_GUESS = 0.3
# The finder takes one drawn letter for at most this many marks.
LETTER_PARTS = 3
# Against a reading that is sure, the whole must be within this share of the usual distance to a non-digit.
NEAR_LETTER = 0.7

# While a stroke grows, the rest of the drawing needn't be voted on again.
_last_drawing: WeakKeyDictionary[Recognizer, dict[tuple[bytes, ...], Verdict]] = WeakKeyDictionary()


def read_drawing(recognizer: Recognizer, drawing: Drawing, growing: bool = False) -> Reading:
    """While the last stroke is `growing`, the reading is quicker, and may differ from the final one."""
    page = DrawnPage(drawing, growing)
    inks, known = page.inks(), _last_drawing.get(recognizer, {})
    keys = [tuple(stroke.tobytes() for stroke in ink) for ink in inks]
    new = {key: ink for key, ink in zip(keys, inks, strict=True) if key not in known}
    known = known | dict(zip(new, recognizer.explain(rasterise(list(new.values()))), strict=True))
    _last_drawing[recognizer] = {key: known[key] for key in keys}
    return _or_one_letter(recognizer, page, spell(page, zip(inks, (known[key] for key in keys), strict=True)))


def read_drawings(recognizer: Recognizer, drawings: Iterable[Drawing]) -> list[Reading]:
    """As `read_drawing` for each, but quicker, since they share one search."""
    pages = list(map(DrawnPage, drawings))
    inks = [ink for page in pages for ink in page.inks()]
    judged = zip(inks, recognizer.explain(rasterise(inks)), strict=True)
    return [_or_one_letter(recognizer, page, spell(page, judged)) for page in pages]


def read_picture(
    recognizer: Recognizer,
    picture: Image,
    progress: Progress = silent,
    *,
    turned: int | None = None,
    region: Box | None = None,
) -> Reading:
    """`turned` says by how many degrees clockwise to turn it. With a `region`, only that part is read."""
    grey = grey_of(picture)
    page_at = partial(PicturedPage, grey, region=region)
    first = page_at(turned or 0, step(progress, 0, 0.8, "Finding the writing"))
    pages = [first]
    # One digit alone doesn't show which way is up.
    if first.count > 1 and turned is None:
        others = [quarters for quarters in (1, 2, 3) if first.turns[quarters] > WORTH_TURNING]
        pages += [page_at(90 * quarters, step(progress, 0.8, 0.9, "Turning")) for quarters in others]
    readings = [read_page(recognizer, page) for page in pages]
    most = max(page.count for page in pages)
    odds = [_upright_odds(page, reading, most) for page, reading in zip(pages, readings, strict=True)]
    best = int(np.argmax(odds))
    page, reading = pages[best], readings[best]
    slope = page.fan.angle
    # Turning a long strip would take many times its own pixels.
    if abs(degrees(slope)) > LEAST_TILT and abs(slope) * max(grey.size) < 3 * min(grey.size):
        straight = page_at(page.degrees - degrees(slope), step(progress, 0.9, 1, "Straightening"))
        reading = max(reading, read_page(recognizer, straight), key=_marks_likely_right)
    right_way = 1 / sum(exp(each - odds[best]) for each in odds)
    return replace(reading.less_sure(right_way), turned=int(page.degrees))


def spell(page: Page, judged: Iterator[tuple[Drawing | np.ndarray, Verdict]]) -> Reading:
    """The page's reading, with an ink and its verdict from `judged` for each of its characters."""

    alone = len(page.characters) == 1

    def number(run: Run) -> Number:
        inks, verdicts = zip(*islice(judged, len(run)), strict=True)
        kinds = [_kind(each, verdict, alone) for each, verdict in zip(run, verdicts, strict=True)]
        marks = tuple(map(Mark, (page.box(each.corners) for each in run), verdicts, inks, kinds))
        named = [replace(each, kind=kind) for each, kind in zip(run, kinds, strict=True)]
        return Number(marks, confidence(named, marks))

    numbers = {run: number(run) for line in page.lines for run in line}
    lines = tuple(tuple(numbers[run] for run in line) for line in page.lines)
    tables = tuple(_table(page, layout, numbers) for layout in page.tables)
    return Reading(lines, len(page.unread) > 0, tables=tables)


def _table(page: Page, layout: Layout, numbers: dict[Run, Number]) -> Table:
    unread = layout.unsure | set(layout.grid.spots(page.unread))

    def cell(row: int, column: int) -> Cell:
        runs, corners = layout.cells.get((row, column), []), layout.grid.around(row, column)
        written = tuple(numbers[run] for run in runs if run not in layout.notes)
        box = page.box((corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max()))
        return Cell(box, written, (row, column) in unread or len(written) < len(runs))

    rows, columns = layout.grid.shape
    return tuple(tuple(cell(row, column) for column in range(columns)) for row in range(rows))


def read_page(recognizer: Recognizer, page: PicturedPage) -> Reading:
    glyphs = page.inks()
    return spell(page, zip(glyphs, recognizer.explain(glyphs), strict=True))


def _or_one_letter(recognizer: Recognizer, page: DrawnPage, reading: Reading) -> Reading:
    """A K can pass for 1 and something.

    If the whole is close to a non-digit, it is one.
    """
    if page.whole and 1 < len(reading.marks) <= LETTER_PARTS:
        (verdict,) = recognizer.explain(rasterise([page.whole]))
        near = recognizer.usual.distance * (1 if reading.doubtful else NEAR_LETTER)
        if verdict.outvoted and verdict.neighbours[0].distance < near:
            return Reading.of_one(Mark(around(mark.box for mark in reading.marks), verdict, page.whole))
    return reading


def _kind(character: Character, verdict: Verdict, alone: bool) -> str:
    """What a mark is, once the vote is known too."""
    if character.kind == DIGIT and verdict.outvoted and not alone:
        sign = max(SIGNS, key=lambda sign: character.chances.get(sign, 0))
        return sign if character.chances.get(sign, 0) > SECOND_GUESS else DIGIT
    # Any stroke is like a 1, so a taught 1 says nothing of a slash or a bracket.
    if character.kind in (WORD, CROSSED_OUT, *POINTS) or verdict.text in "?1":
        return character.kind
    lessons = (
        each for each in verdict.neighbours if each.origin is Origin.TAUGHT and each.label == verdict.label
    )
    return DIGIT if sum(each.share for each in lessons) > TAUGHT_SHARE else character.kind


def _marks_likely_right(reading: Reading) -> float:
    return sum(len(number.marks) * number.confidence for number in reading.numbers)


def _upright_odds(page: PicturedPage, reading: Reading, most: int) -> float:
    """The right way up, the finder and the vote are surer, and see nearer to the `most` characters."""
    votes = fmean([log(0.05 + mark.voted * mark.verdict.confidence) for mark in reading.digits] or [0])
    found = log((page.count + 0.1) / (most + 0.1))
    return UPRIGHT * (not page.degrees) + most**0.5 * (2 * log(page.turns[0] + 0.01) + votes + found)
