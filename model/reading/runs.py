"""Candidates → runs of marks with no space between them, each with its share of the possible texts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from model.document.kinds import DIGIT, KINDS, LETTER
from model.reading import fits
from model.reading.candidates import Candidates, is_taught
from model.reading.corners import union
from model.reading.decoder import MARGIN, Decoded, Option, Spelling, Step, decode
from model.reading.formats import SYMBOLS, format_of, gist, shape_of
from model.reading.lines import WAVER, Lines, joining_terms, pairs_of

# A kind with lower odds than this, or than this share of the candidate's best, can't change the text.
LEAST_ODDS = 0.004
# A candidate is plainly a letter with this share of its odds. Less is quicker, and hides more numbers.
PLAIN_LETTER = 0.98
# The log-odds that a table adds for a join within a cell, and for a space between two cells.
CELL_ODDS = 5
# Writing that is not read is pointed out if it has this chance to be a number.
UNREAD = 0.3


@dataclass(frozen=True, eq=False)
class Run:
    """A number or a word."""

    rows: list[int]
    """Among the candidates."""
    kinds: list[str]
    text: str
    """In the symbols of the formats."""
    corners: np.ndarray
    share: float
    """Of the texts that say the same here."""
    numeric: float
    """Of the texts that have a number here."""

    @property
    def is_number(self) -> bool:
        return DIGIT in self.kinds or "½" in self.kinds


@dataclass(frozen=True, eq=False)
class Cells:
    """What a page's tables tell the decoder."""

    numbers: np.ndarray
    """(n,) of each candidate's cell, or 0 outside the tables."""
    boxes: np.ndarray
    """(n,) for a candidate in a comb, the width of its boxes; else 0."""
    shapes: Mapping[int, Counter[str]]
    """For each cell, how often the rest of its column has each `shape_of` a number."""

    def weight(self, row: int, text: str) -> float:
        """A number is likely to be written like the others in its column."""
        shapes = self.shapes.get(self.numbers[row])
        return log((shapes[shape_of(text)] + 1) / (max(shapes.values()) + 1)) if shapes else 0


def runs_of(candidates: Candidates, lines: Lines, cells: Cells | None = None) -> tuple[list[Run], list[Run]]:
    """Those of the likeliest text, in their order; and numbers that may stand where it has nothing."""
    best, shares = decoded(candidates, lines, cells)
    having: dict[int, list[Spelling]] = defaultdict(list)
    for spelling in shares:
        for place in spelling.places:
            having[place].append(spelling)

    def run(spelling: Spelling) -> Run:
        rivals = {each for place in spelling.places for each in having[place]}
        said, rows = gist(spelling.text), lines.order[list(spelling.places)].tolist()
        share = sum(shares[each] for each in rivals if gist(each.text) == said)
        numeric = sum(shares[each] for each in rivals if DIGIT in each.kinds)
        corners = union(candidates.finds.corners[rows])
        return Run(rows, list(spelling.kinds), spelling.text, corners, min(share, 1), min(numeric, 1))

    taken, unread = {place for each in best for place in range(each.places[0], each.places[-1] + 1)}, []
    for spelling in sorted(shares, key=shares.__getitem__, reverse=True):
        if shares[spelling] > UNREAD / 2 and DIGIT in spelling.kinds and taken.isdisjoint(spelling.places):
            taken.update(spelling.places)
            unread.append(run(spelling))
    return [run(each) for each in best if format_of(each.text) != "dots"], [
        each for each in unread if each.numeric > UNREAD
    ]


def decoded(candidates: Candidates, lines: Lines, cells: Cells | None = None) -> Decoded:
    finds, medium = candidates.finds, candidates.medium
    one, other = pairs_of(finds, lines)
    odds = fits.odds(medium, "joined", joining_terms(finds, candidates.likely, lines, one, other))
    plain = _plain_letters(candidates)
    odds = np.where(plain[one] & plain[other], np.sign(odds) * 2 * MARGIN, odds)
    if cells:
        # Raised cents are another number, though they share the cell.
        level = finds.corners[one, 3] - finds.corners[other, 3] < WAVER / 2 * finds.size[one]
        first, second = cells.numbers[one], cells.numbers[other]
        odds += CELL_ODDS * np.where(first == second, (first > 0) & level, -1)
        # In a comb, only an empty box parts a number.
        next_box = 2 * (finds.centres[other, 0] - finds.centres[one, 0] - cells.boxes[one]) < cells.boxes[one]
        odds[(first == second) & (cells.boxes[one] > 0) & next_box] = MARGIN
    places = np.argsort(lines.order)
    pairs = zip(places[one].tolist(), places[other].tolist(), strict=True)
    steps = dict(
        zip(
            pairs,
            map(Step, (-np.logaddexp(0, -odds)).tolist(), (-np.logaddexp(0, odds)).tolist()),
            strict=True,
        )
    )
    for rows, clash in candidates.clashes.items():
        pair = min(places[rows[0]], places[rows[1]]), max(places[rows[0]], places[rows[1]])
        join, space = steps.get(pair, Step(-np.inf, 0))
        steps[pair] = Step(join + clash, space + clash)
    options, order, weights = _options(candidates), lines.order.tolist(), fits.weights()[medium]["formats"]

    def formats(place: int, text: str) -> float:
        return weights[format_of(text)] + (cells.weight(order[place], text) if cells else 0)

    return decode([options[row] for row in order], steps, formats)


def _plain_letters(candidates: Candidates) -> np.ndarray:
    """Which of a word's letters are there changes no number, so that is settled before the search."""
    return candidates.odds[:, KINDS.index(LETTER)] > PLAIN_LETTER * candidates.odds.sum(1)


def _options(candidates: Candidates) -> Sequence[list[Option]]:
    odds, plain = candidates.odds.copy(), _plain_letters(candidates)
    odds[plain] = 0
    odds[plain & candidates.likely, KINDS.index(LETTER)] = np.exp(2 * MARGIN)
    rows, kinds = np.nonzero(odds > LEAST_ODDS * np.maximum(odds.max(1, keepdims=True), 1))
    options: list[list[Option]] = [[] for _ in odds]
    for row, number, weight in zip(
        rows.tolist(), kinds.tolist(), np.log(odds[rows, kinds]).tolist(), strict=True
    ):
        kind, verdict = KINDS[number], candidates.verdicts[row]
        if kind != DIGIT:
            options[row].append(Option(kind, SYMBOLS.get(kind, kind), weight))
        elif verdict:
            options[row].append(Option(kind, str(verdict.label), weight))
    return [sorted(each, key=lambda option: -option.weight) for each in options]


def with_lessons(run: Run, candidates: Candidates) -> list[str]:
    """The run's kinds, with a slash or a bracket that was taught as a 1 for a digit.

    A date keeps its slashes.
    """
    if format_of(run.text) == "date":
        return run.kinds
    verdicts = (candidates.verdicts[row] for row in run.rows)
    return [
        DIGIT if kind in ("/", "(", ")") and verdict and is_taught(verdict) else kind
        for kind, verdict in zip(run.kinds, verdicts, strict=True)
    ]
