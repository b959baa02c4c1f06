"""Reading a drawing or a picture: its text, and the verdict on each digit in it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from model.ink.grouping import Guess, cheapest, guesses, spaces
from model.ink.lines import Line
from model.ink.page import Box, DrawnPage, Page
from model.ink.pieces import Piece, joined
from model.ink.strokes import Drawing
from model.progress import Progress, silent, step
from model.recognizer import Recognizer
from model.verdict import Verdict

if TYPE_CHECKING:
    from PIL.Image import Image

Verdicts = dict[tuple[Hashable, ...], Verdict]
"""By the parts of the piece that was judged."""

# Ink that seems to lie on several lines is one digit in pieces if, as a whole, it is no stranger than this,
# or than its parts.
WHOLE_STRANGENESS = 0.6
# It has at most this many parts, and breaks of at most this share of its size.
MOST_PARTS, WIDEST_BREAK = 6, 0.42
# Two good digits are the rings of an 8, say, only if they are this close.
RINGS = 0.08
# Among digits, an upright mark that is no letter is likelier a sloppy digit: it may be this much stranger.
IN_COMPANY = 1.3

# While a stroke grows, the rest of the drawing needn't be judged again.
_last_drawing: WeakKeyDictionary[Recognizer, Verdicts] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Mark:
    """One digit, or one thing that is not a digit."""

    box: Box
    verdict: Verdict
    ink: "Drawing | Image"
    """What to store when it is taught: its own strokes, or a picture of it alone."""


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    digits: tuple[Mark, ...]
    """One for each digit and `?` of the text, in its order."""


def read_drawing(recognizer: Recognizer, drawing: Drawing, progress: Progress = silent) -> Reading:
    judge = _Judge(recognizer, DrawnPage, _last_drawing.get(recognizer, {}), progress)
    (reading,) = _read([DrawnPage(drawing)], judge)
    _last_drawing[recognizer] = judge.verdicts
    return reading


def read_drawings(recognizer: Recognizer, drawings: Iterable[Drawing]) -> list[Reading]:
    """As `read_drawing` for each, but far quicker, since they share one search."""
    return _read([DrawnPage(drawing) for drawing in drawings], _Judge(recognizer, DrawnPage, {}))


def read_picture(recognizer: Recognizer, picture: "Image", progress: Progress = silent) -> Reading:
    from model.ink.pictured_page import PicturedPage

    progress(0, "Finding the ink")
    page = PicturedPage(picture)
    return _read([page], _Judge(recognizer, PicturedPage, {}, step(progress, 0.5, 1, "Reading")))[0]


class _Judge:
    """Gives verdicts on pieces, in batches and once each."""

    def __init__(
        self, recognizer: Recognizer, medium: type[Page], known: Verdicts, progress: Progress = silent
    ) -> None:
        self._recognizer, self._medium, self._known, self._progress = recognizer, medium, known, progress
        self.verdicts: Verdicts = {}

    def __call__(self, pieces: Sequence[Piece]) -> list[Verdict]:
        self.verdicts |= {
            piece.parts: self._known[piece.parts] for piece in pieces if piece.parts in self._known
        }
        new = [piece for piece in pieces if piece.parts not in self.verdicts]
        for start in range(0, len(new), 512):
            self._progress(start / len(new), "")
            batch = new[start : start + 512]
            verdicts = self._recognizer.explain(self._medium.glyphs(batch))
            self.verdicts.update(zip((piece.parts for piece in batch), verdicts, strict=True))
        return [self.verdicts[piece.parts] for piece in pieces]

    def heard(self, piece: Piece) -> Verdict:
        return self.verdicts[piece.parts]


def _read(pages: Sequence[Page], judge: _Judge) -> list[Reading]:
    plans = [[(line, guesses(line)) for line in _lines(page, judge)] for page in pages]
    judge([guess.piece for plan in plans for _, options in plan for guess in options if guess.sign is None])
    return [_spell(page, plan, judge) for page, plan in zip(pages, plans, strict=True)]


def _lines(page: Page, judge: _Judge) -> list[Line]:
    """The page's lines, unless they are the upper and lower parts of one broken digit."""
    lines = page.lines(judge)
    if not 1 < len(lines) <= MOST_PARTS:
        return lines
    parts = [joined(line.pieces) for line in lines]
    whole = joined(parts)
    gap = max(min(part.gap(other) for other in parts if other is not part) for part in parts) / whole.size
    if gap > WIDEST_BREAK or whole.width > 1.3 * whole.height:
        return lines
    singly = judge([piece for line in lines for piece in line.carriers])
    as_one, *apart = judge([whole, *parts])
    if sum(verdict.accepted and verdict.label != 1 for verdict in singly) > 2 or not as_one.accepted:
        return lines
    if all(part.accepted for part in apart) and (as_one.label == 1 or len(parts) > 2 or gap > RINGS):
        # A column of digits, any of which makes a fair 1.
        return lines
    worst = max(part.strangeness for part in apart)
    return (
        [Line([whole], [whole], whole.height)]
        if as_one.strangeness < max(WHOLE_STRANGENESS, worst)
        else lines
    )


def _spell(page: Page, plan: list[tuple[Line, list[Guess]]], judge: _Judge) -> Reading:
    rows, marks = [], []
    for line, options in plan:
        characters = cheapest(options, line, judge.heard)
        company = sum(judge.heard(guess.piece).accepted for guess in characters if not guess.sign)
        text = ""
        for guess, spaced in zip(characters, spaces(characters, line.height), strict=False):
            if not guess.sign:
                verdict = judge.heard(guess.piece)
                if company and not verdict.accepted and guess.piece.width < guess.piece.height:
                    verdict = replace(
                        verdict,
                        strangeness=verdict.strangeness / IN_COMPANY,
                        as_letter=verdict.as_letter / IN_COMPANY,
                    )
                marks.append(Mark(page.box(guess.piece), verdict, page.ink(guess.piece)))
            text += " " * spaced + (guess.sign or verdict.text)
        rows.append(text)
    return Reading("\n".join(filter(None, rows)), tuple(marks))
