"""The method: glyph → features → PCA scores → k nearest → vote."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from model.data.digits import CLASSES, Origin
from model.features import extract
from model.neighbours import Index, Nearest
from model.progress import Progress, silent
from model.settings import Preset, Settings
from model.space import Space
from model.verdict import SURE, Neighbour, Verdict


class Recognizer:
    """A trained space, read with one choice of components and k. It never changes, so threads can share it."""

    def __init__(self, space: Space, settings: Settings) -> None:
        self.space = space
        self.settings = settings
        # Tiny data may have fewer of either than the settings ask for.
        self.components = space.pca.count_for(settings.components)
        self.k = min(settings.k, len(space.digits))
        self.index = Index(space.pca.project(space.features, self.components))

    def ready(self) -> "Recognizer":
        """Do now the slow work that the first `explain` would do."""
        self._threshold
        return self

    def classify(self, glyphs: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(n, 28, 28) glyphs → (n,) their best labels. Nothing is refused."""
        return self.labels_by_k(extract(self.space.preset, glyphs), [self.k], progress)[0]

    def labels_by_k(self, features: np.ndarray, ks: Sequence[int], progress: Progress = silent) -> np.ndarray:
        """(len(ks), n) the labels that each k would give, from one search."""
        near = self.index.nearest(self.space.pca.project(features, self.components), max(ks), progress)
        return np.array([self._vote(near, k)[1].argmax(1) for k in ks], np.uint8)

    def _vote(self, near: Nearest, k: int) -> tuple[np.ndarray, np.ndarray]:
        squared = near.distances[:, :k] ** 2
        weights = np.ones_like(squared) if self.space.preset is Preset.CLASSIC else 1 / (squared + 1.0) ** 3
        shares = weights / weights.sum(1, keepdims=True)
        labels = self.space.digits.labels[near.indices[:, :k]]
        return shares, np.einsum("nk,nkc->nc", shares, np.eye(CLASSES)[labels])

    def _measure(self, features: np.ndarray, skip: int = 0) -> tuple[np.ndarray, Nearest, np.ndarray]:
        scores = self.space.pca.project(features, self.components)
        near = self.index.nearest(scores, max(self.k, 3) + skip)
        residual = np.square(features - self.space.pca.mean).sum(1) - np.square(scores).sum(1)
        return scores, near, (near.distances[:, skip : skip + 3] ** 2).mean(1) + residual

    @cached_property
    def _threshold(self) -> float:
        return float(np.quantile(self._measure(self.space.features[::40], 1)[2], 0.997))

    def explain(self, glyphs: np.ndarray) -> list[Verdict]:
        """A verdict, with its reasons, for each of (n, 28, 28) glyphs."""
        if not len(glyphs):
            return []
        scores, near, far = self._measure(extract(self.space.preset, glyphs))
        shares, votes = self._vote(near, self.k)
        digits = self.space.digits
        return [
            Verdict(
                glyphs[i],
                scores[i],
                tuple(
                    Neighbour(
                        digits.glyphs[j],
                        int(digits.labels[j]),
                        float(d),
                        float(s),
                        Origin(digits.origins[j]),
                        int(j),
                    )
                    for j, d, s in zip(near.indices[i], near.distances[i], shares[i], strict=False)
                ),
                votes[i],
                int(votes[i].argmax()),
                int(votes[i].argsort()[-2]) if votes[i].max() < SURE else None,
                float(votes[i].max()),
                float(far[i] / self._threshold),
            )
            for i in range(len(glyphs))
        ]
