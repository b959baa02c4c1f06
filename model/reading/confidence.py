"""How often a number like this one is right, with nothing missed; and how often such a word hides none."""

from collections.abc import Sequence
from math import prod

import numpy as np

from model.document.kinds import DIGIT, POINTS
from model.method.logistic import chance, log_chance, log_odds
from model.reading import fits
from model.reading.candidates import Candidates, distances, outvoted, second_opinions
from model.reading.fits import Terms
from model.reading.formats import OTHER, format_of
from model.reading.runs import Run


def confidences(runs: Sequence[Run], candidates: Candidates) -> np.ndarray:
    """For each run: that a number is right, or that a word is no number.

    A number is never surer than the votes on its digits, and one that has no format, or is cut off, is at
    best a toss-up.
    """
    terms = confidence_terms(runs, candidates)
    right, wordy = (chance(fits.odds(candidates.medium, question, terms)) for question in ("right", "word"))
    whole = [format_of(run.text) != OTHER and set(run.rows).isdisjoint(candidates.cut) for run in runs]
    most = np.minimum([_votes(run, candidates) for run in runs], np.where(whole, 1, 1 / 2))
    # Digits that are turned or mirrored pass for letters.
    upright = [candidates.finds.turns[run.rows, 0].mean() for run in runs]
    return np.where(
        [is_word(run) for run in runs], np.minimum(wordy, np.sqrt(upright)), np.minimum(right, most)
    )


def is_word(run: Run) -> bool:
    return "a" in run.text and not run.is_number


def confidence_terms(runs: Sequence[Run], candidates: Candidates) -> Terms:
    finds, verdicts = candidates.finds, candidates.verdicts
    rows = np.array([row for run in runs for row in run.rows], int)
    kinds = np.array([kind for run in runs for kind in run.kinds], str)
    counts = np.array([len(run.rows) for run in runs], int)
    firsts, digits, points = counts.cumsum() - counts, kinds == DIGIT, np.isin(kinds, POINTS)

    def least(values: np.ndarray, among: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(np.where(among, values[rows], 1), firsts)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[rows], firsts) / counts

    share = log_odds(np.array([run.share for run in runs]))
    votes = log_odds(np.array([_votes(run, candidates) for run in runs]))
    opinion = log_odds(least(second_opinions(finds, verdicts), digits))
    upright = finds.presence @ finds.turns[:, 0] / (finds.presence.sum() + 1e-9)
    # A number is wrong if any one thing in it is, so the weakest of these counts for most.
    weakest = -np.logaddexp.reduce([-share, -votes, -opinion])
    return {
        "base": np.ones(len(runs)),
        "weakest": weakest,
        "share": share,
        "votes": votes,
        "second opinion": opinion,
        "number here": log_odds(np.array([run.numeric for run in runs])),
        "faintest mark": log_odds(least(finds.peak, ~points)),
        "faintest point": least(finds.peak, points),
        "goes on from the left": 1 - finds.starts[rows[firsts]],
        "marks": np.log(counts),
        "alone": counts == 1,
        "printed": mean(finds.printed),
        "outvoted": mean(outvoted(verdicts)),
        "distance": mean(distances(verdicts)),
        "upright": log_chance(mean(finds.turns[:, 0])),
        "page upright": np.full(len(runs), log_chance(upright)),
    }


def _votes(run: Run, candidates: Candidates) -> float:
    verdicts = (
        candidates.verdicts[row] for row, kind in zip(run.rows, run.kinds, strict=True) if kind == DIGIT
    )
    return prod(each.confidence for each in verdicts if each)
