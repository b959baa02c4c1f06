"""Exact nearest-neighbour search."""

from dataclasses import dataclass

import numpy as np

from model.parallel import in_batches
from model.progress import Progress, silent

# Points are ruled out a block at a time. Larger blocks are fewer to rank, but more to measure again.
BLOCK = 16
# The products of one tile of points with one batch of queries stay in a core's cache.
QUERIES = 256
TILE_PRODUCTS = 1 << 17


@dataclass(frozen=True, eq=False)
class Nearest:
    """For each of n queries its k nearest points, nearest first; of equally near ones, the earlier."""

    indices: np.ndarray
    """(n, k)"""
    distances: np.ndarray
    """(n, k)"""


class Index:
    """(n, d) points, laid out for search."""

    def __init__(self, points: np.ndarray) -> None:
        self.count, width = points.shape
        # With |p|² as a last column, one product gives |p|² − 2p·q, which ranks as the distance to q does.
        self._table = np.zeros((-(-self.count // BLOCK) * BLOCK, width + 1), np.float32)
        self.points = self._table[: self.count, :-1]
        self.points[:] = points
        self._table[: self.count, -1] = np.einsum("ij,ij->i", self.points, self.points)
        self._largest = self._table[:, -1].max()
        self._table[self.count :, -1] = np.finfo(np.float32).max

    def nearest(self, queries: np.ndarray, k: int, progress: Progress = silent) -> Nearest:
        """The k nearest points to each of (n, d) queries, or all the points if there are fewer."""
        k = min(k, self.count)
        found = in_batches(lambda rows: self._search(queries[rows], k), len(queries), QUERIES, progress)
        indices, squared = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return Nearest(indices, np.sqrt(squared))

    def _search(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        probes = np.ones((len(queries), self._table.shape[1]), np.float32)
        probes[:, :-1] = -2 * queries
        blocks = self._table.reshape(-1, BLOCK, probes.shape[1])
        minima = np.empty((len(blocks), len(queries)), np.float32)
        tile = max(TILE_PRODUCTS // (BLOCK * max(len(queries), 1)), 1)
        for start in range(0, len(blocks), tile):
            products = self._table[start * BLOCK : (start + tile) * BLOCK] @ probes.T
            products.reshape(len(products) // BLOCK, BLOCK, -1).min(1, out=minima[start : start + tile])
        minima = np.ascontiguousarray(minima.T)
        chosen = np.argpartition(minima, min(k + 1, len(blocks) - 1), axis=1)[:, : k + 2]
        chosen.sort(1)
        candidates = (chosen[:, :, None] * BLOCK + np.arange(BLOCK)).reshape(len(queries), -1)
        ranks = (blocks[chosen].reshape(len(queries), -1, probes.shape[1]) @ probes[:, :, None])[..., 0]
        best = np.take_along_axis(candidates, np.argsort(ranks, 1, kind="stable")[:, :k], 1)
        squared = np.square(self.points[best] - queries[:, None]).sum(2)
        order = np.lexsort((best, squared))
        return np.take_along_axis(best, order, 1), np.take_along_axis(squared, order, 1)
