"""Exact nearest-neighbour search."""

from dataclasses import dataclass

import numpy as np

from model.parallel import in_batches
from model.progress import Progress, silent

# The products of one tile of points with one batch of queries stay in a core's cache.
QUERIES = 512
TILE = 256
# Points are ruled out a block at a time. Larger blocks are fewer to rank, but more to measure again.
BLOCKS = (4, 8, 16, 32, 64)
# Up to this many queries, as while a digit is drawn, a plain pass beats setting up a matrix product.
FEW = 5
# Runners-up that are kept in sight, so that float32's rounding can't lose a neighbour.
SPARE = 2
ROUNDING = 2e-6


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
        self._table = np.zeros((self.count + -self.count % TILE, width + 1), np.float32)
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
        if self.count <= k + SPARE or not len(queries):
            return self._measure(queries, np.tile(np.arange(self.count), (len(queries), 1)), k)
        candidates, ranks = self._candidates(queries, k + SPARE)
        indices, squared = self._measure(queries, candidates, k)
        # Where even the spares tie with the k-th, points out of sight may too: measure all that come close.
        bounds = ranks[:, k - 1] + ROUNDING * (self._largest + np.einsum("ij,ij->i", queries, queries))
        for row in np.flatnonzero(ranks[:, -1] <= bounds):
            close = np.flatnonzero(self._table @ np.append(-2 * queries[row], np.float32(1)) <= bounds[row])
            indices[row], squared[row] = self._measure(
                queries[row, None], np.union1d(close, indices[row])[None], k
            )
        return indices, squared

    def _candidates(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The k points that rank first for each query, and their ranks in ascending order."""
        probes = np.ones((len(queries), self._table.shape[1]), np.float32)
        probes[:, :-1] = -2 * queries
        # The k nearest points lie in the k blocks with the lowest minima.
        members, ranks = (self._best_blocks_of_few if len(queries) <= FEW else self._best_blocks)(probes, k)
        best = np.arange(len(queries))[:, None], _lowest(ranks, k)
        return members[best], np.sort(ranks[best])

    def _best_blocks(self, probes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The points in each query's k best blocks, and their ranks. Only the minima of the rest are kept."""
        count, width = probes.shape
        size = min(BLOCKS, key=lambda size: 4 * self.count / size + k * size * width)
        blocks = self._table.reshape(-1, size, width)
        minima = np.empty((count, len(blocks)), np.float32)
        tile = TILE * (QUERIES // count)
        for start in range(0, len(self._table), tile):
            products = (self._table[start : start + tile] @ probes.T).reshape(-1, size, count)
            minima[:, start // size : (start + tile) // size] = products.min(1).T
        chosen = _lowest(minima, k)
        ranks = [
            blocks[chosen[at : at + 16]] @ probes[at : at + 16, None, :, None] for at in range(0, count, 16)
        ]
        return (chosen[..., None] * size + np.arange(size)).reshape(count, -1), np.concatenate(ranks).reshape(
            count, -1
        )

    def _best_blocks_of_few(self, probes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The same, keeping every rank. Blocks are interleaved, which is quickest to reduce here."""
        count, width = probes.shape
        tiles = self._table.reshape(-1, 1, TILE, width)
        ranks = (tiles @ probes[:, :, None]).swapaxes(0, 1).reshape(count, 16, -1)
        members = (_lowest(ranks.min(1), k)[..., None] + np.arange(16) * ranks.shape[2]).reshape(count, -1)
        return members, ranks.reshape(count, -1)[np.arange(count)[:, None], members]

    def _measure(self, queries: np.ndarray, candidates: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest of each query's candidates by subtraction, so that equal points tie exactly."""
        offsets = self.points[candidates]
        offsets -= queries[:, None]
        squared = np.einsum("nkd,nkd->nk", offsets, offsets)
        # Floats from 0 up sort as their bits do, so one integer sort orders by distance, then index.
        keys = np.sort(squared.view(np.int32).astype(np.int64) << 32 | candidates)[:, :k]
        return keys & 0xFFFFFFFF, (keys >> 32).astype(np.int32).view(np.float32)


def _lowest(values: np.ndarray, k: int) -> np.ndarray:
    """The columns of the k lowest values in each row, in no order."""
    return np.argpartition(values, min(k, values.shape[1]) - 1)[:, :k]
