"""How often a vote like this one is right. training/confidence.py fits the numbers."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from model.glyphs.digits import CLASSES
from model.method.logistic import chance
from model.method.neighbours import Index
from model.method.space import Space
from model.method.vote import TOUCHING, Vote
from model.presets import FeatureKind
from model.storage.files import RESOURCES

WEIGHTS = RESOURCES / "confidence.json"
# So many training digits, each with so many neighbours, show what is usual. More are steadier, and slower.
PROBES, AROUND = 1000, 8


@dataclass(frozen=True)
class Usual:
    """How digits stand among each other in one model. The same vote means less where they mingle."""

    distance: float
    """To the nearest other one, for 99 digits in 100 at most."""
    dissent: float
    """The share of a digit's neighbours that have another label."""

    @classmethod
    def of(cls, space: Space, index: Index) -> "Usual":
        rows = np.flatnonzero(space.testable) if space.testable.any() else np.arange(index.count)
        rows = rows[:: -(-len(rows) // PROBES)]
        near, labels = index.nearest(index.points[rows], AROUND + 1), space.digits.labels
        # Each finds itself, and any copies of itself.
        others = near.distances > TOUCHING
        nearest = np.where(others, near.distances, np.inf).min(1)[others.any(1)]
        differing = (others & (labels[near.indices] != labels[rows, None])).sum()
        distance = np.quantile(nearest, 0.99, method="higher") if len(nearest) else np.inf
        return cls(float(distance), (differing + 1) / (others.sum() + 2))


def evidence(vote: Vote, usual: Usual) -> np.ndarray:
    """(n, terms) what the confidence is a logistic function of: five measures, and their products."""
    k = vote.shares.shape[1]
    best = vote.totals[:, :CLASSES].max(1)
    rival = np.sort(vote.totals)[:, -2]
    measures = np.broadcast_arrays(
        1.0,
        np.log((best + 0.5 / k) / (1 - best + 0.5 / k)),
        best - rival,
        np.log((vote.distances[:, 0] / usual.distance).clip(0.25, 2)),
        np.log(k),
        np.log(np.clip(usual.dissent, 0.004, 0.8)),
    )
    rows, columns = np.triu_indices(len(measures))
    table = np.transpose(measures)
    return table[:, rows] * table[:, columns]


def confidence(features: FeatureKind, vote: Vote, usual: Usual) -> np.ndarray:
    """(n,) the chance that the winning digit is right. Of those that tie, each can have only its part."""
    right = chance(evidence(vote, usual) @ _weights()[features.value])
    digits = vote.totals[:, :CLASSES]
    return np.minimum(right, 1 / (digits == digits.max(1, keepdims=True)).sum(1))


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: np.array(weights) for name, weights in json.loads(WEIGHTS.read_bytes()).items()}
