"""A finer distance, by which `default` re-ranks the shortlist that it finds among the PCA scores."""

import numpy as np

from model.features import DIRECTIONS, GRID
from model.parallel import in_batches
from model.pca import PCA

# A difference is half forgiven where a bend, or the variation among like digits, has this squared size.
# Less forgives more, until a 4 can bend into a 9.
BENDING, VARYING = 5_000, 80_000
# Distances to a digit shrink with this power of its elbow room. More lets outliers capture their neighbours.
ROOM_POWER = 0.35
# Elbow room is measured on this many components, to this many digits, in cells of at most this many.
ROOM_COMPONENTS = 48
ROOM_NEIGHBOURS = 4
CELL = 1024
# A taught digit's crowding falls from the upper bound to the lower as what the components can't explain of it
# grows past NOVEL times the usual. Lower bounds reach further, into other digits too.
NEWCOMER_CROWDING = (0.33, 0.85)
NOVEL = 1.4

# A bend shifts one of 4×4 soft patches of the grid, down or across.
_STEP = np.transpose(np.gradient(np.eye(GRID), axis=0))
_SLOPES = np.stack([np.kron(_STEP, np.eye(GRID)), np.kron(np.eye(GRID), _STEP)], dtype=np.float32)
_BUMPS = np.exp(-(((np.arange(GRID) - np.linspace(0, GRID - 1, 4)[:, None]) / 1.3) ** 2) / 2)
_PATCHES = np.kron(_BUMPS, _BUMPS).round(4).astype(np.float32)


def tolerant(features: np.ndarray, offsets: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Squared distances (n, s) from (n, d) features to their shortlists, at `offsets` (n, s, d) from them.

    Two kinds of difference count for less: those that bending the glyph a little would make (a tangent
    distance), and those in which shortlisted digits of one label differ from each other (a local
    Mahalanobis distance). Woodbury's identity keeps the work to s×s matrices.
    """
    count, width = features.shape
    planes = features.astype(np.float32).reshape(count, 1, DIRECTIONS, GRID * GRID)
    bends = ((planes @ _SLOPES)[:, :, None] * _PATCHES[:, None]).reshape(count, 2 * len(_PATCHES), width)
    along = bends @ offsets.mT
    gram = offsets @ offsets.mT - along.mT @ _yielding(bends @ bends.mT, BENDING) @ along

    alike = (labels[:, :, None] == labels[:, None, :]).astype(np.float32)
    centring = np.eye(labels.shape[1], dtype=np.float32) - alike / alike.sum(2, keepdims=True)
    along = centring @ gram
    forgiven = along * (_yielding(along @ centring, VARYING) @ along)
    return (np.einsum("nii->ni", gram) - forgiven.sum(1)).clip(0)


def _yielding(products: np.ndarray, stiffness: float) -> np.ndarray:
    """How freely an offset may move along directions that have these products with each other."""
    return np.linalg.inv(products + stiffness * np.eye(products.shape[1], dtype=np.float32))


def crowding(pca: PCA, features: np.ndarray) -> np.ndarray:
    """(n,) a factor, about 1, for squared distances to each digit: above 1 in a crowd, below 1 out alone.

    Without it, typical digits are everybody's neighbours, and outvote the rare styles that match better.
    """
    scores = pca.project(features, ROOM_COMPONENTS)
    cells = _cells(scores, np.arange(len(scores)))

    def measure(batch: slice) -> np.ndarray:
        rows = cells[batch.start]
        points = scores[rows]
        norms = np.einsum("ij,ij->i", points, points)
        ranks = (-2 * points) @ points.T + norms
        count = min(ROOM_NEIGHBOURS + 1, len(rows))
        ranks.partition(count - 1)
        around = (ranks[:, :count] + norms[:, None]).sum(1) / ROOM_NEIGHBOURS
        return around + _residuals(pca, features[rows], points)

    room = np.empty(len(scores), np.float32)
    room[np.concatenate(cells)] = np.concatenate(list(in_batches(measure, len(cells), 1))).clip(1)
    return (np.median(room) / room).clip(0.1, 10) ** ROOM_POWER


def newcomers_crowding(pca: PCA, features: np.ndarray) -> np.ndarray:
    """`crowding` for digits added after training: a wholly new shape is alone, so it reaches far."""
    usual = pca.variances[ROOM_COMPONENTS:].sum()
    residuals = _residuals(pca, features, pca.project(features, ROOM_COMPONENTS)).clip(1)
    return ((NOVEL * usual / residuals) ** 1.5).clip(*NEWCOMER_CROWDING).astype(np.float32)


def _residuals(pca: PCA, features: np.ndarray, scores: np.ndarray) -> np.ndarray:
    offsets = features - pca.mean
    return np.vecdot(offsets, offsets) - np.vecdot(scores, scores)


def _cells(points: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Halve `rows` across their widest direction, again and again, so that the work stays near linear."""
    if len(rows) <= CELL:
        return [rows]
    widest = PCA.fit(points[rows[:: len(rows) // 400]]).components[0]
    halves = np.array_split(rows[np.argsort(points[rows] @ widest)], 2)
    return [cell for half in halves for cell in _cells(points, half)]
