"""Arithmetic on many boxes at once. Corners are (..., 4): left, top, right, bottom."""

import numpy as np

# A box may miss its ink by this share of the height of the writing.
SLACK = 0.1
# Up to so many places, trying every pair is quicker than loading SciPy.
FEW = 200


def padded(corners: np.ndarray, size: np.ndarray | float) -> np.ndarray:
    return corners + SLACK * np.multiply.outer(size, [-1, -1, 1, 1])


def area(corners: np.ndarray) -> np.ndarray:
    return (corners[..., 2:] - corners[..., :2]).clip(0).prod(-1)


def shared_area(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (
        (np.minimum(one[..., 2:], other[..., 2:]) - np.maximum(one[..., :2], other[..., :2])).clip(0).prod(-1)
    )


def overlap(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Intersection over union."""
    shared = shared_area(one, other)
    return shared / (area(one) + area(other) - shared)


def union(corners: np.ndarray) -> np.ndarray:
    """(n, 4) → (4,)"""
    return np.concatenate([corners[:, :2].min(0), corners[:, 2:].max(0)])


def centres(corners: np.ndarray) -> np.ndarray:
    return (corners[..., :2] + corners[..., 2:]) / 2


def nearest(places: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    """(n, count) for each of (n, 2) places, the rows of the nearest others, or of all that there are."""
    count = min(count, len(among))
    if len(among) <= FEW:
        return np.abs((places @ [1, 1j])[:, None] - among @ [1, 1j]).argsort(1)[:, :count]
    from scipy.spatial import KDTree

    return KDTree(among).query(places, count)[1].reshape(len(places), count)


def near_pairs(places: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each place and of each of its nearest others."""
    others = nearest(places, places, count + 1)
    one, rank = np.nonzero(others != np.arange(len(places))[:, None])
    return one, others[one, rank]


def highest(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """(count,) the highest of the values that belong to each row, or 0."""
    result = np.zeros(count)
    np.maximum.at(result, rows, values)
    return result
