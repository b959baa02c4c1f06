"""A drawing's groups of strokes as candidates."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from model.document.reading import Mark
from model.glyphs.strokes import Drawing, rasterise
from model.method.logistic import log_odds
from model.method.verdict import Verdict
from model.reading import fits
from model.reading.candidates import Candidates, odds_of, outvoted
from model.reading.corners import (
    area,
    highest,
    near_pairs,
    shared_area,
)
from model.reading.finder import Finds
from model.reading.fits import DRAWING, Terms
from model.reading.grouping import chosen_groups
from model.reading.groups import Groups
from model.reading.strokes import COMPANY
from model.recognizer import Recognizer

# While a stroke grows, the rest of the drawing needn't be voted on again.
_last_votes: WeakKeyDictionary[Recognizer, dict[tuple[bytes, ...], Verdict]] = WeakKeyDictionary()

Judge = Callable[[Sequence[Drawing]], list[Verdict]]


def candidates_of(groups: Groups, verdicts: Sequence[Verdict], judge: Judge) -> Candidates:
    (chosen, finds, own), inks = chosen_groups(groups, verdicts), groups.inks
    odds = odds_of(DRAWING, finds, own, fits.odds(DRAWING, "there", presence_terms(finds, own)))

    def marks(some: Sequence[Sequence[int]]) -> list[Mark]:
        joined = [[stroke for row in rows for stroke in inks[chosen[row]]] for rows in some]
        return list(map(mark_of, joined, judge(joined)))

    return Candidates(DRAWING, finds, own, odds, {}, marks, odds.sum(1) > 1)


def mark_of(ink: Drawing, verdict: Verdict) -> Mark:
    points = np.concatenate(ink)
    (left, top), (width, height) = points.min(0).tolist(), np.ptp(points, axis=0).tolist()
    return Mark((left, top, width, height), verdict, ink)


def presence_terms(finds: Finds, verdicts: Sequence[Verdict]) -> Terms:
    """Whether a group is writing, and no ring, rule or slip of the pen."""
    one, other = near_pairs(finds.centres, COMPANY)
    widths, heights = finds.extents.T / finds.size
    held = shared_area(finds.corners[one], finds.corners[other]) / area(finds.corners[other])
    level = (1 - 2 * np.abs(finds.centres[one, 1] - finds.centres[other, 1]) / finds.extents[other, 1]).clip(
        0
    )
    return {
        "base": np.ones(len(finds)),
        "presence": log_odds(finds.presence),
        "one character": log_odds(finds.peak),
        "height": heights.clip(0, 1),
        "wide": np.log(widths.clip(1)),
        "flat": (1 - heights / widths).clip(0),
        "holds writing": highest(one, held * finds.presence[other], len(finds)),
        "level with writing": highest(one, level * (1 - held) * finds.presence[other], len(finds)),
        "outvoted": outvoted(verdicts),
    }


def judge_for(recognizer: Recognizer) -> Judge:
    """Gives a verdict on each of some inks, and votes on none twice."""
    known = _last_votes.get(recognizer, {})
    used = _last_votes[recognizer] = {}

    def judge(inks: Sequence[Drawing]) -> list[Verdict]:
        keys = [tuple(stroke.tobytes() for stroke in ink) for ink in inks]
        used.update({key: known[key] for key in keys if key in known})
        if new := {key: ink for key, ink in zip(keys, inks, strict=True) if key not in used}:
            used.update(zip(new, recognizer.explain(rasterise(list(new.values()))), strict=True))
        return [used[key] for key in keys]

    return judge
