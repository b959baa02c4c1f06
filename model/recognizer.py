"""The method: glyph → features → PCA scores → k nearest → vote."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from model.glyphs.digits import NO_DIGIT, Origin
from model.method.confidence import Usual, confidence
from model.method.explanation import EXAMPLES, deciding_ink
from model.method.neighbours import Index, Nearest
from model.method.space import Space
from model.method.verdict import Neighbour, Verdict
from model.method.vote import Vote
from model.presets import Settings
from model.progress import Progress, silent, step

# Glyphs classified at a time. More share more of the search, and take more memory.
ROUND = 32_768
# At least this share of drawn digits is near enough to count as digits. More lets in more scribbles.
DRAWN = 0.8


class Recognizer:
    """A trained space, read with one choice of settings. It never changes, so threads share it."""

    def __init__(self, space: Space, settings: Settings) -> None:
        self.space = space
        self.settings = settings
        # Tiny data may have fewer of either than the settings ask for.
        self.components = space.pca.count_for(settings.components)
        self.k = min(settings.k, len(space.digits))
        self.falloff = space.preset.falloff_for(settings.voting)
        self.index = Index(space.pca.project(space.features, self.components))

    def scores(self, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(n, 28, 28) glyphs → (n, components)."""
        return self.space.pca.project(self.space.extract(glyphs, progress), self.components)

    def vote(self, near: Nearest, k: int) -> Vote:
        space, rows = self.space, near.indices[:, :k]
        counts = 1 if space.weights is None else space.weights[rows]
        return Vote.of(space.digits.labels[rows], near.distances[:, :k], self.falloff, counts)

    def explain(self, glyphs: np.ndarray) -> list[Verdict]:
        """A verdict, with its reasons, for each of (n, 28, 28) glyphs."""
        return self.explain_scores(self.scores(glyphs), glyphs)

    def explain_scores(self, scores: np.ndarray, glyphs: np.ndarray) -> list[Verdict]:
        """The scores decide. The glyphs are the pictures that they stand for."""
        near = self.index.nearest(scores, self.k)
        vote = self.vote(near, self.k)
        labels = self._best_digits(vote, scores).tolist()
        chances = confidence(self.space.preset.features, vote, self.usual).tolist()
        neighbours = map(
            self._neighbours, near.indices.tolist(), near.distances.tolist(), vote.shares.tolist()
        )
        limits = [self._limit] * len(glyphs)
        return list(map(Verdict, glyphs, scores, neighbours, vote.totals, labels, chances, limits))

    def rival(self, verdict: Verdict, digit: int | None = None) -> Neighbour | None:
        """The nearest example of that `digit`, or else of any but the verdict's own, if there is one.

        It has a share of the vote only if it is one of the k.
        """

        def wanted(labels: np.ndarray) -> np.ndarray:
            return (labels != verdict.label) & (labels != NO_DIGIT) if digit is None else labels == digit

        voters = wanted(np.array([each.label for each in verdict.neighbours]))
        if voters.any():
            return verdict.neighbours[voters.argmax()]
        near = self.index.nearest_among(verdict.scores, wanted(self.space.digits.labels), 1)
        if not near.indices.size:
            return None
        return self._neighbours(near.indices[0].tolist(), near.distances[0].tolist(), [0.0])[0]

    def deciding_ink(self, verdict: Verdict, answer: int, rival: int) -> np.ndarray:
        """(28, 28) from 1, where the glyph's ink speaks for the label `answer`, to −1, for `rival`."""

        def examples(label: int) -> np.ndarray:
            near = self.index.nearest_among(verdict.scores, self.space.digits.labels == label, EXAMPLES)
            return self.index.points[near.indices[0]]

        return deciding_ink(verdict.glyph, self.scores, examples(answer), examples(rival))

    def classify(self, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(n, 28, 28) glyphs → (n,) the labels that `explain` gives, with none refused."""
        labels = np.empty(len(glyphs), int)
        for start in range(0, len(glyphs), ROUND):
            rows = slice(start, min(start + ROUND, len(glyphs)))
            report = step(progress, start / len(glyphs), rows.stop / len(glyphs))
            scores = self.scores(glyphs[rows], step(report, 0, 0.5))
            labels[rows] = self.labels_by_k(scores, [self.k], step(report, 0.5, 1))[0]
        return labels

    def labels_by_k(self, scores: np.ndarray, ks: Sequence[int], progress: Progress = silent) -> np.ndarray:
        """(len(ks), n) the labels that each k would give, from one search."""
        near = self.index.nearest(scores, max(ks), progress)
        return np.array([self._best_digits(self.vote(near, k), scores) for k in ks])

    def ready(self) -> "Recognizer":
        """Do now the slow work that the first `explain` would do."""
        self.explain(self.space.digits.glyphs[:1])
        return self

    @cached_property
    def usual(self) -> Usual:
        return Usual.of(self.space, self.index)

    @cached_property
    def _limit(self) -> float:
        """A user's examples may lie close together and far from any drawing, as blurred 8×8 ones do."""
        distance = self.usual.distance
        if self.space.drawn:
            distances = self.index.nearest(self.scores(self.space.drawn()), 1).distances
            distance = max(distance, float(np.quantile(distances, DRAWN)))
        return self.space.preset.reach * distance

    def _best_digits(self, vote: Vote, scores: np.ndarray) -> np.ndarray:
        """For where a digit must be named: if only non-digits voted, that of the nearest digit."""
        winners = vote.winners
        if (none := winners == NO_DIGIT).any():
            labels, index = self._digits_alone
            winners[none] = labels[index.nearest(scores[none], 1).indices[:, 0]]
        return winners

    @cached_property
    def _digits_alone(self) -> tuple[np.ndarray, Index]:
        labels = self.space.digits.labels
        return labels[labels != NO_DIGIT], Index(self.index.points[labels != NO_DIGIT])

    def _neighbours(
        self, rows: list[int], distances: list[float], shares: list[float]
    ) -> tuple[Neighbour, ...]:
        glyphs, labels, origins = vars(self.space.digits).values()
        places, points = self.space.places, self.index.points
        return tuple(
            Neighbour(
                glyphs[i], int(labels[i]), distance, share, Origin(origins[i]), int(places[i]), points[i]
            )
            for i, distance, share in zip(rows, distances, shares, strict=True)
        )
