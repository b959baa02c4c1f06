"""KNN's decision regions in a plane: the vote at each cell of a grid."""

from dataclasses import dataclass

import numpy as np

from model.method.neighbours import Index, Nearest
from model.method.vote import Vote
from model.parallel import in_batches
from model.progress import Progress, silent

# Cells are searched a square tile at a time. Larger tiles are fewer, but rule out fewer points.
TILE = 20


@dataclass(frozen=True, eq=False)
class Regions:
    """The nearest points to each cell. The search is the slow part, and any k up to its depth shares it."""

    shape: tuple[int, int]
    near: Nearest

    @classmethod
    def of(
        cls, points: np.ndarray, xs: np.ndarray, ys: np.ndarray, depth: int, progress: Progress = silent
    ) -> "Regions":
        """For (2, n) points, on the grid with a column at each of `xs` and a row at each of `ys`."""
        depth = min(depth, points.shape[1])
        cells = np.stack(np.meshgrid(xs, ys), -1)
        indices, distances = (np.empty((len(ys), len(xs), depth), kind) for kind in (np.int32, np.float32))
        corners = [(top, left) for top in range(0, len(ys), TILE) for left in range(0, len(xs), TILE)]

        def search(batch: slice) -> None:
            top, left = corners[batch.start]
            tile = slice(top, top + TILE), slice(left, left + TILE)
            middle = cells[tile].mean((0, 1))
            queries = (cells[tile] - middle).reshape(-1, 2).astype(np.float32)
            offsets = points - middle.astype(points.dtype)[:, None]
            squared = np.einsum("dn,dn->n", offsets, offsets)
            # No cell's neighbour is further from the middle than the middle's own, plus the tile's diagonal.
            reach = np.partition(squared, depth - 1)[depth - 1] ** 0.5 + 2 * np.hypot(*queries[0])
            close = np.flatnonzero(squared <= 1.001 * reach**2)
            near = Index(offsets[:, close].T).nearest(queries, depth)
            indices[tile] = close[near.indices].reshape(indices[tile].shape)
            distances[tile] = near.distances.reshape(distances[tile].shape)

        for _ in in_batches(search, len(corners), 1, progress):
            pass
        return cls((len(ys), len(xs)), Nearest(indices.reshape(-1, depth), distances.reshape(-1, depth)))

    def winners(self, labels: np.ndarray, counts: np.ndarray, k: int, falloff: float) -> np.ndarray:
        """(rows, columns) each cell's winning label, from the points' labels and how much each `counts`."""

        def vote(cells: slice) -> np.ndarray:
            rows = self.near.indices[cells, :k]
            return Vote.of(labels[rows], self.near.distances[cells, :k], falloff, counts[rows]).totals.argmax(
                1
            )

        parts = in_batches(vote, len(self.near.indices), 4096)
        return np.concatenate(list(parts)).astype(np.uint8).reshape(self.shape)
