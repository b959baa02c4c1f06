"""The vote of the k nearest examples."""

from dataclasses import dataclass

import numpy as np

from model.glyphs.digits import ANSWERS, CLASSES, NO_DIGIT

# Added to every distance, so that an exact copy takes nearly all of a weighted vote without dividing by 0.
TOUCHING = 1e-3


@dataclass(frozen=True, eq=False)
class Vote:
    """For each of n glyphs."""

    distances: np.ndarray
    """(n, k) to its neighbours, nearest first."""
    shares: np.ndarray
    """(n, k) each neighbour's; they add up to 1."""
    totals: np.ndarray
    """(n, 11) the share of each digit, and last that of "?"."""

    @classmethod
    def of(
        cls, labels: np.ndarray, distances: np.ndarray, falloff: float, counts: np.ndarray | int = 1
    ) -> "Vote":
        """From the neighbours' (n, k) labels and distances, and how many times each one `counts`.

        A vote falls with the distance to the power of `falloff`.
        """
        weights = counts * ((distances[:, :1] + TOUCHING) / (distances + TOUCHING)).astype(float) ** falloff
        cells = labels + ANSWERS * np.arange(len(labels))[:, None]
        totals = np.bincount(cells.ravel(), weights.ravel(), ANSWERS * len(labels)).reshape(-1, ANSWERS)
        whole = weights.sum(1, keepdims=True)
        return cls(distances, weights / whole, totals / whole)

    @property
    def tied(self) -> np.ndarray:
        """(n,) whether several digits have most votes."""
        second, first = np.sort(self.totals[:, :CLASSES])[:, -2:].T
        return (first == second) & (first > 0)

    @property
    def winners(self) -> np.ndarray:
        """(n,) the digit with most votes, and of several the lowest; `NO_DIGIT` where no digit has any."""
        digits = self.totals[:, :CLASSES]
        return np.where(digits.any(1), digits.argmax(1), NO_DIGIT)
