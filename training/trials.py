"""Generated pictures and drawings as the reader sees them, beside what is truly written on them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image
from scipy.optimize import linear_sum_assignment

from model.document.kinds import DIGIT, FILLER, LETTER
from model.glyphs.strokes import rasterise
from model.method.verdict import Verdict
from model.reading import drawn, pictured
from model.reading.candidates import Candidates, digit_terms
from model.reading.corners import area, overlap, padded, shared_area
from model.reading.finder import Finds
from model.reading.fits import Terms
from model.reading.formats import SYMBOLS
from model.reading.grouping import chosen_groups, grouping_terms
from model.reading.groups import Groups
from model.reading.pyramid import find
from model.reading.runs import Run
from model.reading.strokes import Strokes
from model.recognizer import Recognizer
from training.pages.canvas import canvas
from training.pages.chance import Chance
from training.pages.hands import Character
from training.pages.page import sheet, snippet

SEED, SHAPE = 1000, (224, 448)
# The finder learns from the least that can be read. Writing in people's photos is about this high, in pixels,
HEIGHTS = 22, 48
# and what is smaller or fainter than this says nothing of how well they are read.
SMALLEST, FAINTEST = 15, 0.3
# The finder is shown many handwritten words. Paper that is read for its numbers has this share as many.
WORDS = 0.2
# A find is a character if their boxes overlap this much.
SAME = 0.35
NOTHING = -1

Lesson = tuple[Terms, np.ndarray, np.ndarray]
"""Terms, the answers, and which of them count."""


@dataclass(frozen=True, eq=False)
class Truth:
    characters: list[Character]

    @cached_property
    def corners(self) -> np.ndarray:
        return np.array([each.ink.corners() for each in self.characters]).reshape(-1, 4)

    @cached_property
    def numbers(self) -> np.ndarray:
        """For each character, the number or word that it is part of; and last, `NOTHING`."""
        numbers = np.cumsum([each.starts and not each.in_a_sum for each in self.characters], dtype=int)
        return np.append(
            np.where([each.kind == FILLER for each in self.characters], NOTHING, numbers), NOTHING
        ).astype(int)

    def kinds(self, owners: np.ndarray) -> np.ndarray:
        return np.array([*(each.kind for each in self.characters), ""])[owners]

    def text(self, number: int) -> str:
        """In the symbols of the formats."""
        text = ""
        for row in np.flatnonzero(self.numbers == number):
            character = self.characters[row]
            symbol = SYMBOLS.get(character.kind, character.text)
            text += symbol * (character.kind not in SYMBOLS or not text.endswith(symbol))
        return text


@dataclass(frozen=True, eq=False)
class Trial:
    candidates: Candidates
    truth: Truth
    owners: np.ndarray
    """For each candidate, the character that it is, or `NOTHING`."""
    whole: np.ndarray
    """For each candidate, whether it is clear of the numbers that are cut off or illegible."""

    @property
    def numbers(self) -> np.ndarray:
        return self.truth.numbers[self.owners]

    def texts_seen(self) -> list[str]:
        return [self.truth.text(each) for each in np.unique(self.numbers[self.whole]) if each != NOTHING]

    def texts_under(self, run: Run) -> list[str]:
        """The one number that it is a reading of; how wide a blank makes a space is a matter of taste."""
        numbers = [each for each in np.unique(self.numbers[run.rows]).tolist() if each != NOTHING]
        return list(map(self.truth.text, numbers))


@dataclass(frozen=True, eq=False)
class Pictured:
    finds: Finds
    verdicts: list[Verdict | None]
    truth: Truth
    owners: np.ndarray
    whole: np.ndarray

    @property
    def kinds(self) -> np.ndarray:
        return self.truth.kinds(self.owners)

    def presence(self) -> Lesson:
        """Each find is judged with the true ones that it overlaps given: the pseudo-likelihood."""
        real, (one, other) = self.owners != NOTHING, pictured.overlapping(self.finds)
        clashes = {
            name: np.bincount(one, values * real[other], len(real))
            + np.bincount(other, values * real[one], len(real))
            for name, values in pictured.clash_terms(self.finds, one, other).items()
        }
        return {**pictured.presence_terms(self.finds, self.verdicts), **clashes}, real, self.whole

    def trial(self) -> Trial:
        return Trial(
            pictured.weighed(self.finds, self.verdicts, lambda _: []), self.truth, self.owners, self.whole
        )


@dataclass(frozen=True, eq=False)
class Drawn:
    groups: Groups
    verdicts: list[Verdict]
    truth: Truth
    owners: np.ndarray
    """For each group, the character of its first stroke, or `NOTHING`."""
    exact: np.ndarray
    """For each group, whether it has all the strokes of one thing, and no others."""

    def grouping(self) -> Lesson:
        return grouping_terms(self.groups, self.verdicts), self.exact, np.ones(len(self.exact), bool)

    @cached_property
    def _chosen(self) -> tuple[np.ndarray, Finds, list[Verdict]]:
        return chosen_groups(self.groups, self.verdicts)

    def presence(self) -> Lesson:
        rows, finds, verdicts = self._chosen
        return drawn.presence_terms(finds, verdicts), self.owners[rows] != NOTHING, np.ones(len(rows), bool)

    def digits(self) -> Lesson:
        rows, finds, verdicts = self._chosen
        kinds = self.truth.kinds(self.owners[rows])
        return digit_terms(finds, verdicts), kinds == DIGIT, (kinds != "") & self.exact[rows]

    def trial(self) -> Trial:
        rows = self._chosen[0]
        candidates = drawn.candidates_of(self.groups, self.verdicts, lambda _: [])
        return Trial(candidates, self.truth, self.owners[rows], np.ones(len(rows), bool))


def pictures(recognizer: Recognizer, count: int) -> list[Pictured]:
    return [
        each for number in range(count) if len((each := _picture(recognizer, Chance(SEED, number))).finds)
    ]


def _picture(recognizer: Recognizer, chance: Chance) -> Pictured:
    """A few hold no writing, or are the wrong way round."""
    page = (snippet if chance(0.55) else sheet)(
        chance, SHAPE, readable=chance(0.92), unseen=True, usual=HEIGHTS
    )
    grey = Image.fromarray(page.pixels)
    finds = find(grey).finds
    # What is read from turned writing is wrong, whatever it says.
    truth = Truth(
        [replace(each, text="9?") if page.turns and each.kind == DIGIT else each for each in page.characters]
    )
    sizes = np.array([each.size for each in truth.characters])
    fit = overlap(padded(finds.corners, finds.size)[:, None], padded(truth.corners, sizes))
    rows, columns = linear_sum_assignment((fit > SAME) * (fit + finds.presence[:, None]), maximize=True)
    owners = np.full(len(finds), NOTHING)
    owners[rows] = np.where(fit[rows, columns] > SAME, columns, NOTHING)
    strengths = np.array([each.ink.darkness * min(each.ink.pen or 1, 1) for each in truth.characters])
    shown = shared_area(truth.corners, np.array([0, 0, *grey.size])) / area(truth.corners)
    cut = np.isin(
        truth.numbers[:-1], truth.numbers[:-1][(shown < 0.85) | (sizes < SMALLEST) | (strengths < FAINTEST)]
    )
    words = np.unique(
        truth.numbers[:-1][[each.kind == LETTER and not each.printed for each in truth.characters]]
    )
    cut |= np.isin(truth.numbers[:-1], [each for each in words if not chance(WORDS)])
    whole = fit[:, cut].sum(1) == 0
    return Pictured(finds, pictured.verdicts_on(recognizer, grey, finds), truth, owners, whole)


def drawings(recognizer: Recognizer, count: int) -> list[Drawn]:
    return [_drawing(recognizer, Chance(SEED + 1, number)) for number in range(count)]


def _drawing(recognizer: Recognizer, chance: Chance) -> Drawn:
    writing = canvas(chance)
    inks = [each.ink for each in writing.characters] + writing.others
    things = np.repeat(np.arange(len(inks)), [len(ink.paths) for ink in inks])
    groups = Groups.of(Strokes.of([path.astype(float) for ink in inks for path in ink.paths]))
    things = things[groups.strokes.origins]
    firsts = things[[rows[0] for rows in groups.rows]]
    exact = [
        rows == tuple(np.flatnonzero(things == first))
        for rows, first in zip(groups.rows, firsts, strict=True)
    ]
    owners = np.where(firsts < len(writing.characters), firsts, NOTHING)
    return Drawn(
        groups, recognizer.explain(rasterise(groups.inks)), Truth(writing.characters), owners, np.array(exact)
    )
