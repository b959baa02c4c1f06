"""Training: which digits a preset learns from, and keeping the result for next time."""

from model.data import mnist
from model.data.cache import Arrays, cached
from model.data.digits import Digits
from model.data.styles import generate, generate_letters
from model.errors import InputError
from model.features import extract
from model.pca import PCA
from model.progress import Progress, silent, step
from model.settings import Preset
from model.space import Space


def uses_taught(preset: Preset, own_data: bool) -> bool:
    """Whether the user's taught digits belong in a model. If so, add them with `Space.including`."""
    return preset is Preset.DEFAULT and not own_data


def train(preset: Preset, digits: Digits | None = None, progress: Progress = silent) -> Space:
    """Learn from `digits` alone; or else from MNIST's training set and, for `default`, generated styles."""
    if digits is not None and not len(digits):
        raise InputError("there are no digits to train on")

    def learn() -> Arrays:
        progress(0, "Loading digits")
        data = digits or mnist.load_mnist("train")
        letters = data.glyphs[:0]
        if digits is None and preset is Preset.DEFAULT:
            letters = generate_letters()
            data += generate(progress=step(progress, 0.1, 0.3, "Drawing the world's styles"))
        features = extract(preset, data.glyphs, step(progress, 0.3, 0.8, "Measuring strokes"))
        space = Space.fit(preset, data, features, step(progress, 0.8, 1, "Finding principal components"))
        return {
            **({} if digits else vars(data)),
            **({} if preset is Preset.CLASSIC else {"features": features}),
            **vars(space.pca),
            "crowding": space.crowding,
            "letters": extract(preset, letters),
            "mean_image": space.mean_image,
            "eigenimages": space.eigenimages,
        }

    stored = cached("model", [preset, digits.glyphs if digits else mnist.PATH.read_bytes()], learn)
    data = digits or Digits(stored["glyphs"], stored["labels"], stored["origins"])
    features = stored["features"] if "features" in stored else extract(preset, data.glyphs)
    pca = PCA(stored["mean"], stored["components"], stored["variances"])
    return Space(
        preset,
        data,
        features,
        stored["crowding"],
        pca,
        stored["mean_image"],
        stored["eigenimages"],
        stored["letters"],
    )
