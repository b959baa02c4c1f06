"""The method: glyph → features → PCA scores → k nearest → vote."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from model.data.digits import CLASSES, Origin
from model.features import extract
from model.neighbours import QUERIES, Index, Nearest
from model.parallel import in_batches, map_rows
from model.progress import Progress, silent
from model.refine import tolerant
from model.settings import Preset, Settings
from model.space import Space
from model.trust import Gate, confidence
from model.verdict import SURE, Neighbour, Verdict

# How many digits the search among PCA scores hands to the finer distance. More is slower, and gains little.
SHORTLIST = 48
# If this many at its head agree, the other labels leave the shortlist, which spares most re-ranking.
QUORUM = 16
# Under `default` a vote falls with this power of the distance. More follows the nearest digit alone.
FALL_OFF = 10


class Recognizer:
    """A trained space, read with one choice of components and k. It never changes, so threads share it."""

    def __init__(self, space: Space, settings: Settings) -> None:
        self.space = space
        self.settings = settings
        # Tiny data may have fewer of either than the settings ask for.
        self.components = space.pca.count_for(settings.components)
        self.k = min(settings.k, len(space.digits))
        self.index = Index(space.pca.project(space.features, self.components))
        self._classic = space.preset is Preset.CLASSIC

    def explain(self, glyphs: np.ndarray) -> list[Verdict]:
        """A verdict, with its reasons, for each of (n, 28, 28) glyphs."""
        gate, kept = self._gate, float(self.space.pca.shares[: self.components].sum())

        def work(rows: slice) -> list[Verdict]:
            features = extract(self.space.preset, glyphs[rows])
            scores = self.space.pca.project(features, self.components)
            shortlist = self.index.nearest(scores, max(SHORTLIST, self.k))
            offsets = self.space.offsets(features, shortlist.indices)
            near = shortlist if self._classic else self._refine(features, offsets, shortlist.indices, self.k)
            shares, votes = self._vote(near, self.k)
            labels = votes.argmax(1)
            strangeness = gate.strangeness(shortlist.indices, offsets)
            as_letters = gate.as_letters(features, near.indices[:, 0], strangeness)
            support = tally(self.space.digits.labels[near.indices], closeness(near.distances))
            chances, rivals = confidence(self.space.preset, kept, labels, support, strangeness)
            return [
                Verdict(
                    glyph=glyph,
                    scores=scores[i],
                    neighbours=self._neighbours(near.indices[i], near.distances[i], shares[i]),
                    votes=votes[i],
                    label=int(labels[i]),
                    runner_up=int(rivals[i]) if chances[i] < SURE and support[i, rivals[i]] > 0 else None,
                    confidence=float(chances[i]),
                    strangeness=float(strangeness[i]),
                    as_letter=float(as_letters[i]),
                )
                for i, glyph in enumerate(glyphs[rows])
            ]

        return [verdict for batch in in_batches(work, len(glyphs), QUERIES // 8) for verdict in batch]

    def classify(self, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(n, 28, 28) glyphs → (n,) the labels that `explain` gives, with none refused."""
        return map_rows(
            lambda batch: self.labels_by_k(extract(self.space.preset, batch), [self.k])[0],
            glyphs,
            QUERIES,
            progress,
        )

    def labels_by_k(self, features: np.ndarray, ks: Sequence[int], progress: Progress = silent) -> np.ndarray:
        """(len(ks), n) the labels that each k would give, from one search."""

        def work(batch: np.ndarray) -> np.ndarray:
            scores = self.space.pca.project(batch, self.components)
            near = self.index.nearest(scores, max(ks) if self._classic else max(SHORTLIST, *ks))
            labels = self.space.digits.labels[near.indices]
            # Where the nearest agree, no order and no vote can change the answer.
            answers = labels[:, :1].repeat(len(ks), 1)
            split = ~self._agreed(near.indices, max(ks))
            near = Nearest(near.indices[split], near.distances[split])
            if not self._classic:
                offsets = self.space.offsets(batch[split], near.indices)
                near = self._refine(batch[split], offsets, near.indices, max(ks))
            answers[split] = np.transpose([self._vote(near, k)[1].argmax(1) for k in ks])
            return answers

        return map_rows(work, features, QUERIES, progress).T

    def ready(self) -> "Recognizer":
        """Do now the slow work that the first `explain` would do."""
        self.explain(self.space.digits.glyphs[:1])
        return self

    def _refine(self, features: np.ndarray, offsets: np.ndarray, indices: np.ndarray, k: int) -> Nearest:
        labels = self.space.digits.labels[indices]
        squared = tolerant(features, offsets, labels) * self.space.crowding[indices]
        squared[self._agreed(indices, k)[:, None] & (labels != labels[:, :1])] = np.inf
        order = np.lexsort((indices, squared))
        return Nearest(np.take_along_axis(indices, order, 1), np.sqrt(np.take_along_axis(squared, order, 1)))

    def _agreed(self, shortlist: np.ndarray, k: int) -> np.ndarray:
        """(n,) where the first of a shortlist have one label, and no taught digit stands by to differ."""
        digits = self.space.digits
        labels = digits.labels[shortlist[:, : max(QUORUM, k)]]
        return (labels == labels[:, :1]).all(1) & (digits.origins[shortlist] != Origin.TAUGHT).all(1)

    def _vote(self, near: Nearest, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The shares of the k nearest (n, k) and of each label (n, 10). A tie goes to the lower label."""
        weights = np.ones(near.indices[:, :k].shape) if self._classic else closeness(near.distances[:, :k])
        total = weights.sum(1, keepdims=True)
        return weights / total, tally(self.space.digits.labels[near.indices[:, :k]], weights) / total

    def _neighbours(
        self, indices: np.ndarray, distances: np.ndarray, shares: np.ndarray
    ) -> tuple[Neighbour, ...]:
        digits = self.space.digits
        return tuple(
            Neighbour(
                digits.glyphs[i],
                int(digits.labels[i]),
                distance,
                share,
                Origin(digits.origins[i]),
                int(self._places[i]),
            )
            for i, distance, share in zip(indices.tolist(), distances.tolist(), shares.tolist(), strict=False)
        )

    @cached_property
    def _places(self) -> np.ndarray:
        """Each training digit's place among those of its origin."""
        origins = self.space.digits.origins
        return np.choose(origins, [np.cumsum(origins == origin) - 1 for origin in Origin])

    @cached_property
    def _gate(self) -> Gate:
        return Gate(self.space, self.index, SHORTLIST)


def closeness(distances: np.ndarray) -> np.ndarray:
    """Weights for (n, k) ascending distances: 1 for the nearest. An exact copy takes nearly all."""
    return ((distances[:, :1] + 1e-3) / (distances + 1e-3)).astype(float) ** FALL_OFF


def tally(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(n, k) labels and weights → (n, 10) each label's total."""
    cells = labels + CLASSES * np.arange(len(labels))[:, None]
    return np.bincount(cells.ravel(), weights.ravel(), CLASSES * len(labels)).reshape(-1, CLASSES)
