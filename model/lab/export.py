"""The model as arrays, for a notebook. The names are in docs/lab.md."""

from pathlib import Path

import numpy as np

from model.glyphs.digits import Digits, public_labels
from model.lab.evaluate import evaluate
from model.progress import Progress, silent, step
from model.recognizer import Recognizer
from model.storage.output import saving


def export_model(recognizer: Recognizer, test: Digits, path: Path, progress: Progress = silent) -> int:
    """Write an `.npz`. Returns how many `test` digits are in it: all with ink that the model has not seen."""
    space, count = recognizer.space, recognizer.components
    result = evaluate(recognizer, test[test.glyphs.max((1, 2)) > 0], step(progress, 0, 0.8))
    progress(0.8, "Writing the model")
    arrays = {
        "scores": recognizer.index.points,
        "labels": public_labels(space.digits.labels),
        "weights": np.ones(len(space.digits)) if space.weights is None else space.weights,
        "mean": space.pca.mean,
        "components": space.pca.components[:count],
        "variances": space.pca.variances[:count],
        "eigenimages": space.eigenimages[:count],
        "k": np.array(recognizer.k),
        "falloff": np.array(recognizer.falloff),
        "test_scores": recognizer.scores(result.digits.glyphs),
        "test_labels": public_labels(result.digits.labels),
        "test_answers": public_labels(result.answers),
    }
    with saving(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]
    return result.count
