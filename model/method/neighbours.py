"""Exact nearest-neighbour search.

The points are grouped in cells. A query's own cell gives it a radius that holds k points, and it then looks
only into the cells that this radius can reach. How well the cells are chosen decides the speed, and never
the result.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.parallel import in_batches, map_rows
from model.progress import Progress, silent

# The products of one tile of points with one batch of queries stay in a core's cache.
QUERIES = 2048
TILE = 256
# Up to this many queries, as while a number is drawn, go through their cells one by one.
FEW = 16
# Gathering more than this share of the points takes longer than going through all of them.
SCATTERED = 0.35
# k-means places the cells, in so many rounds, on so many points for each. More rule out little more.
ROUNDS, SAMPLE = 3, 24
# A first radius is taken among at least this many times k points. Fewer leave it wide.
AROUND = 8
# Candidates that are ranked at a time, unless k is large. It bounds the memory for masses of equal points.
CANDIDATES = 1 << 16
# A search among some of the points sifts them on this many axes. More rule out more, and take longer.
HEAD = 16
# Of the squared lengths involved, what float32's products may be off by.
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
        self.points = points = np.ascontiguousarray(points, np.float32)
        self.count = len(points)
        centres = _k_means(points, math.isqrt(self.count))
        used, cells, self._sizes = np.unique(_cells(points, centres), return_inverse=True, return_counts=True)
        self._centres = _ranked(centres[used])
        self._order = np.argsort(cells.astype(np.uint16), kind="stable")
        self._table = _ranked(points[self._order])
        self._largest = self._table[:, -1].max()
        self._starts = np.append(0, self._sizes.cumsum())

        exact = centres[used].astype(float)  # float32 would lose the distance between close centres.
        squares = np.vecdot(exact, exact)
        self._apart = np.sqrt((squares[:, None] + squares - 2 * exact @ exact.T).clip(0)).astype(np.float32)
        # Entry (i, j): the least by which centre j outranks centre i, for any point of cell j.
        self._leads = np.column_stack(list(map(self._leads_of, range(len(used)))))

    def nearest(self, queries: np.ndarray, k: int, progress: Progress = silent) -> Nearest:
        """The k nearest points to each of (n, d) queries, or all the points if there are fewer."""
        k, queries = min(k, self.count), np.asarray(queries, np.float32)
        # Queries from one cell reach much the same cells, so they go into one batch.
        homes = _cells(queries, self._centres[:, :-1])
        order, keys = np.argsort(homes), np.empty((len(queries), k), np.int64)

        def search(batch: slice) -> None:
            rows = order[batch]
            keys[rows] = self._search(queries[rows], homes[rows], k)

        if len(queries):
            list(in_batches(search, len(queries), QUERIES, progress))
        return _unpacked(keys)

    def nearest_among(self, query: np.ndarray, allowed: np.ndarray, k: int) -> Nearest:
        """As `nearest` for one (d,) query, among the points that the (n,) mask allows.

        Those may all be far off, where cells rule out little. The distance on the first few axes does.
        """
        queries, k = np.asarray(query[None], np.float32), min(k, int(np.count_nonzero(allowed)))

        def nearest_of(rows: np.ndarray) -> Nearest:
            return _unpacked(np.sort(self._keys(queries, np.zeros_like(rows), rows))[None, :k])

        head = queries[:, :HEAD]
        least = np.where(allowed, _probes(head)[0] @ self._heads + np.vecdot(head, head), np.inf)
        radius = nearest_of(np.argpartition(least, k - 1)[:k]).distances.max(initial=0)
        slack = ROUNDING * (self._largest + query @ query)
        return nearest_of(np.flatnonzero(least <= radius**2 + 4 * slack))

    @cached_property
    def _heads(self) -> np.ndarray:
        return np.ascontiguousarray(_ranked(self.points[:, :HEAD]).T)

    def _search(self, queries: np.ndarray, homes: np.ndarray, k: int) -> np.ndarray:
        """(n, k) the lowest `_keys` of queries that are sorted by their home cells."""
        probes, squares = _probes(queries), np.vecdot(queries, queries)
        slack = ROUNDING * (self._largest + squares)
        bounds = self._bounds(probes, homes, k) + 2 * slack

        # The gap between two centres' ranks changes by at most twice their distance for each unit moved.
        ranks = probes @ self._centres.T
        gaps = ranks - ranks[np.arange(len(homes)), homes, None] + self._leads[homes]
        radii = np.sqrt((bounds + squares).clip(0))
        reached = gaps <= 2 * radii[:, None] * self._apart[homes] + 4 * slack[:, None]

        best = np.full((len(queries), k), np.iinfo(np.int64).max)
        for askers, points in self._candidates(probes, bounds, reached, max(CANDIDATES, 2 * best.size)):
            best = _lowest(best, askers, self._keys(queries, askers, self._order[points]))
        return best

    def _bounds(self, probes: np.ndarray, homes: np.ndarray, k: int) -> np.ndarray:
        """(n,) the k-th lowest rank in each probe's home cell; if that is small, in those around it too."""
        bounds = np.empty(len(probes), np.float32)
        for home, first, count in zip(*np.unique(homes, return_index=True, return_counts=True), strict=True):
            points = self._table[self._starts[home] : self._starts[home + 1]]
            if len(points) < AROUND * k:
                cells = np.argsort(self._apart[home])
                enough = self._sizes[cells].cumsum().searchsorted(AROUND * k) + 1
                points = self._table[self._rows(cells[:enough])]
            size = QUERIES * TILE // len(points) + 1
            for start in range(first, first + count, size):
                some = slice(start, min(start + size, first + count))
                bounds[some] = np.partition(probes[some] @ points.T, k - 1)[:, k - 1]
        return bounds

    def _candidates(
        self, probes: np.ndarray, bounds: np.ndarray, reached: np.ndarray, most: int
    ) -> Iterator[np.ndarray]:
        """(2, m) pairs of a probe and a row of the table within its bound: all, about `most` at a time."""
        found, count = [], 0
        for askers, rows, points in self._tiles(reached):
            near, asker = np.divmod(np.flatnonzero(points @ probes[askers].T <= bounds[askers]), len(askers))
            found.append((askers[asker], rows[near]))
            if (count := count + len(near)) > most:
                yield np.hstack(found)
                found, count = [], 0
        if found:
            yield np.hstack(found)

    def _tiles(self, reached: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Some queries, with rows of the table and their contents, until all that is `reached` is met."""
        if len(reached) <= FEW:
            for query, cells in enumerate(reached):
                if self._sizes @ cells > SCATTERED * self.count:
                    yield np.array([query]), np.arange(self.count), self._table
                    continue
                rows = self._rows(np.flatnonzero(cells))
                yield np.array([query]), rows, self._table.take(rows, 0)
            return
        for cell in np.flatnonzero(reached.any(0)):
            askers, (first, end) = np.flatnonzero(reached[:, cell]), self._starts[cell : cell + 2].tolist()
            for start in range(first, end, TILE):
                stop = min(start + TILE, end)
                yield askers, np.arange(start, stop), self._table[start:stop]

    def _rows(self, cells: np.ndarray) -> np.ndarray:
        sizes = self._sizes[cells]
        return np.repeat(self._starts[cells + 1] - sizes.cumsum(), sizes) + np.arange(sizes.sum())

    def _leads_of(self, cell: int) -> np.ndarray:
        points = self._table[self._starts[cell] : self._starts[cell + 1], :-1]
        offsets = self._centres - self._centres[cell]
        return offsets[:, -1] - 2 * (points @ offsets[:, :-1].T).max(0)

    def _keys(self, queries: np.ndarray, askers: np.ndarray, indices: np.ndarray) -> np.ndarray:
        """Integers that sort by distance, then index. Subtracting makes equal points tie exactly."""
        squared = np.empty(len(indices), np.float32)
        for start in range(0, len(indices), QUERIES):
            some = slice(start, start + QUERIES)
            offsets = self.points.take(indices[some], 0)
            offsets -= queries.take(askers[some], 0)
            squared[some] = np.einsum("nd,nd->n", offsets, offsets)
        # Floats from 0 up sort as their bits do.
        return squared.view(np.int32).astype(np.int64) << 32 | indices


def _unpacked(keys: np.ndarray) -> Nearest:
    return Nearest(keys & 0xFFFFFFFF, np.sqrt((keys >> 32).astype(np.int32).view(np.float32)))


def _ranked(points: np.ndarray) -> np.ndarray:
    """With |p|² as a last column, one product with a probe gives p's rank: |p − q|², less |q|²."""
    return np.column_stack([points, np.einsum("nd,nd->n", points, points)])


def _probes(queries: np.ndarray) -> np.ndarray:
    return np.concatenate([-2 * queries, np.ones_like(queries[:, :1])], 1)


def _cells(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(n,) the nearest centre to each point."""
    table = _ranked(centres).T
    return map_rows(lambda some: (_probes(some) @ table).argmin(1), points, QUERIES)


def _k_means(points: np.ndarray, count: int) -> np.ndarray:
    sample = points[np.linspace(0, len(points) - 1, min(count * SAMPLE, len(points)), dtype=int)]
    centres = sample[:: max(len(sample) // count, 1)]
    for _ in range(ROUNDS):
        cells = _cells(sample, centres)
        sizes = np.unique(cells, return_counts=True)[1]
        sums = np.add.reduceat(sample[np.argsort(cells)], sizes.cumsum() - sizes)
        centres = sums / sizes[:, None].astype(np.float32)
    return centres


def _lowest(best: np.ndarray, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """(n, k) the lowest of each row of `best` and of the new `keys` for that row, in order."""
    count, k = best.shape
    rows = np.concatenate([np.arange(count).repeat(k), rows]).astype(np.uint16)
    keys = np.concatenate([best.ravel(), keys])
    # Two sorts, of which the second is a radix sort, take a fifth of `lexsort`'s time.
    order = np.argsort(keys)
    order = order[np.argsort(rows[order], kind="stable")]
    sizes = np.bincount(rows)
    return keys[order[(sizes.cumsum() - sizes)[:, None] + np.arange(k)]]
