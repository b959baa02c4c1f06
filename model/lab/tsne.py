"""t-SNE, by openTSNE: a picture of which digits are near which."""

from importlib.util import find_spec

import numpy as np

from model.errors import InputError
from model.keras_process import run_child
from model.method.neighbours import Index
from model.method.vote import TOUCHING
from model.progress import Progress, step
from model.storage.cache import Arrays, cached

TSNE_ABSENT = (
    "t-SNE is not part of this copy of Eigendigit: "
    "to get it, install Eigendigit with Python, on a system that docs/install.md lists for t-SNE."
)

# More digits take longer than a class will wait.
MAX_DIGITS = 5000
PERPLEXITY = 30
# A digit that is not on the map is placed among this many that are.
PLACED_AMONG = 5


def has_tsne() -> bool:
    return find_spec("openTSNE") is not None


def embed(scores: np.ndarray, progress: Progress) -> np.ndarray:
    """(n, 2) places for (n, c) PCA scores. The same scores give the same places."""
    if not has_tsne():
        raise InputError(TSNE_ABSENT)
    if len(np.unique(scores, axis=0)) < 4:
        raise InputError("t-SNE needs at least 4 different digits")

    def run() -> Arrays:
        perplexity = min(PERPLEXITY, (len(scores) - 1) // 3)
        near = Index(scores).nearest(scores, 3 * perplexity + 1)
        # Among copies a digit may not be its own first neighbour, or among them at all.
        others = np.argsort(near.indices == np.arange(len(scores))[:, None], 1, stable=True)[:, :-1]
        return run_child(
            "t-SNE",
            "tsne",
            step(progress, 0, 1, "Running t-SNE"),
            neighbours=np.take_along_axis(near.indices, others, 1),
            distances=np.take_along_axis(near.distances, others, 1).astype(float),
            perplexity=perplexity,
            start=np.pad(scores[:, :2].astype(float), ((0, 0), (0, max(2 - scores.shape[1], 0)))),
        )

    return cached("tsne", [str(scores.shape), scores], run)["places"]


def place_among(index: Index, places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """(n, 2) for new (n, c) scores, the weighted geometric median of their nearest digits' `places`.

    A mean would put a digit whose neighbours lie in two clusters between them, or in a third.
    """
    near = index.nearest(scores, PLACED_AMONG)
    weights = ((near.distances[:, :1] + TOUCHING) / (near.distances + TOUCHING)) ** 2
    around, pulls = places[near.indices], weights
    for _ in range(20):
        middle = np.einsum("nk,nkd->nd", pulls / pulls.sum(1, keepdims=True), around)
        pulls = weights / (np.linalg.norm(around - middle[:, None], axis=2) + 1e-4)
    return middle
