"""Training: which digits a preset learns from, and keeping the result for next time."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from model.data import mnist
from model.data.styles import generate, generate_non_digits
from model.errors import InputError
from model.glyphs.digits import Digits, held_back
from model.keras_process import run_keras
from model.method import features
from model.method.pca import PCA
from model.method.space import Space
from model.presets import FeatureKind, Preset
from model.progress import Progress, silent, step
from model.storage.cache import Arrays, cached, digest
from model.storage.files import RESOURCES

SHIPPED_NETWORK = RESOURCES / "features.onnx"
# Its features of MNIST's training digits. They cost 10 MB, and spare a first launch 1.3 s of processor time.
MEASURED = RESOURCES / "mnist_features.npz"


def train(preset: Preset, own: Digits | None = None, progress: Progress = silent) -> Space:
    """Learn from the user's `own` digits alone, or else from the preset's.

    Add taught ones with `with_taught`.
    """
    if own is not None and not len(own):
        raise InputError("there are no digits to train on")
    preset = preset.on(own is not None)
    extract = extractor(preset, own, step(progress, 0, 0.97))
    if own and extract.network:
        progress = step(progress, 0.97, 1)

    def learn() -> Arrays:
        progress(0, "Loading digits")
        report = step(progress, 0, 0.9, "Measuring features")
        digits, rows = (own, extract(own.glyphs, report)) if own else _built_in(preset, extract, report)
        space = Space.fit(
            preset, extract, digits, rows, step(progress, 0.9, 1, "Finding principal components")
        )
        return {
            **({} if own else vars(digits)),
            **({} if np.may_share_memory(rows, digits.glyphs) else {"features": rows}),
            **vars(space.pca),
            "mean_image": space.mean_image,
            "eigenimages": space.eigenimages,
        }

    data = [own.glyphs, own.labels] if own else [mnist.PATH.read_bytes()]
    stored = cached(
        "model", [str((preset.features, preset.styles, preset.non_digits)), extract.network, *data], learn
    )
    digits = own or Digits(stored["glyphs"], stored["labels"], stored["origins"])
    rows = stored["features"] if "features" in stored else extract(digits.glyphs)
    pca = PCA(stored["mean"], stored["components"], stored["variances"])
    return Space(
        preset,
        extract,
        digits,
        rows,
        pca,
        stored["mean_image"],
        stored["eigenimages"],
        drawn=_drawn if own else None,
    )


def extractor(preset: Preset, own: Digits | None, progress: Progress = silent) -> features.Extractor:
    """The preset's features. A network for `own` digits is trained on them alone, which takes minutes."""
    if preset.features is not FeatureKind.NETWORK:
        return {FeatureKind.PIXELS: features.pixels, FeatureKind.DIRECTIONS: features.directions}[
            preset.features
        ]
    if own is None:
        return features.learned(SHIPPED_NETWORK.read_bytes())
    lessons = own[~held_back(own)]

    def learn() -> Arrays:
        report = step(progress, 0, 1, "Training the network")
        return run_keras("features", report, glyphs=lessons.glyphs, labels=lessons.labels)

    return features.learned(cached("network", [lessons.glyphs, lessons.labels], learn)["network"].tobytes())


@cache
def _drawn() -> np.ndarray:
    return generate(300).glyphs


def _measure(real: Digits, extract: features.Extractor, progress: Progress) -> np.ndarray:
    with np.load(MEASURED) as stored:
        if stored["network"] == digest([extract.network]):
            return stored["features"]
    return extract(real.glyphs, progress)


def _built_in(preset: Preset, extract: features.Extractor, progress: Progress) -> tuple[Digits, np.ndarray]:
    """The preset's digits and their features."""

    def drawn() -> list[tuple[Digits, np.ndarray]]:
        sets = [generate] * preset.styles + [generate_non_digits] * preset.non_digits
        return [(digits := make(), extract(digits.glyphs)) for make in sets]

    # Drawing mostly holds the GIL, and unpacking and measuring don't, so they share the cores well.
    with ThreadPoolExecutor(1, "styles") as pool:
        others = pool.submit(drawn)
        real = mnist.load_mnist("train")
        rows, parts = _measure(real, extract, progress), others.result()
    if not parts:
        return real, rows
    sets, their_rows = zip(*parts, strict=True)
    # The small sets first, so that MNIST is copied once.
    return real + sum(sets[1:], sets[0]), np.concatenate([rows, *their_rows])
