"""openTSNE's steps. In the window's process, its SciPy and scikit-learn made each collection last 120 ms."""

import os

import numpy as np

from model.parallel import WORKERS
from model.progress import Progress
from model.storage.cache import Arrays

# openTSNE's own defaults: steps in which clusters gather, and steps in which they unfold.
EARLY_STEPS, LATER_STEPS = 250, 500
REPORT_EVERY = 10


def unfold(given: Arrays, progress: Progress) -> Arrays:
    """(n, 2) `places`, from a `start`, a `perplexity`, and each digit's `neighbours` and `distances`."""
    # Its threads would spin while they wait for each other, which on a busy computer starves the one at work.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    from openTSNE import TSNE, affinity, initialization, nearest_neighbors

    shares = iter(np.linspace(0, 1, (EARLY_STEPS + LATER_STEPS) // REPORT_EVERY + 1)[1:].tolist())
    graph = nearest_neighbors.PrecomputedNeighbors(given["neighbours"], given["distances"])
    places = TSNE(
        early_exaggeration_iter=EARLY_STEPS,
        n_iter=LATER_STEPS,
        negative_gradient_method="bh",
        n_jobs=WORKERS,
        callbacks=lambda *_: progress(next(shares), "Running t-SNE"),
        callbacks_every_iters=REPORT_EVERY,
    ).fit(
        affinities=affinity.PerplexityBasedNN(knn_index=graph, perplexity=int(given["perplexity"])),
        initialization=initialization.jitter(initialization.rescale(given["start"]), random_state=0),
    )
    return {"places": np.array(places, np.float32)}
