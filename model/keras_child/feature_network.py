"""The network behind the `learned` preset, and how it is taught."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import keras
import numpy as np
from keras import layers

from model.glyphs.digits import ANSWERS
from model.glyphs.frame import SIDE
from model.keras_child.distortion import distort
from model.keras_child.onnx_file import to_onnx
from model.method.directions import stroke_directions
from model.method.pca import PCA
from model.progress import Progress

FEATURES = 128
BATCH = 128
# Besides the label, the features must give this many principal components of the digit's stroke directions.
# Without that each label shrinks to a point: neighbours share no style, and no new shape can be taught.
STYLE_COMPONENTS = 48
STYLE_WEIGHT = 3
# A user's data is gone through this often, within these bounds on the number of batches.
EPOCHS, FEWEST_STEPS, MOST_STEPS = 45, 300, 12_000

Batch = tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]
"""Pictures (n, 28, 28, 1), with their labels (n,) and styles (n, STYLE_COMPONENTS)."""


def convolution(
    x: keras.KerasTensor, channels: int, size: int | tuple[int, int], stride: int, padding: str
) -> keras.KerasTensor:
    x = layers.Conv2D(channels, size, stride, padding, use_bias=False)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.95)(x))


def optimiser(steps: int, rate: float, decay: float) -> keras.Optimizer:
    """One cycle: up to the `rate` in the first tenth of the steps, then down to nothing."""
    warmup = steps // 10
    cycle = keras.optimizers.schedules.CosineDecay(rate / 25, steps - warmup, 0, "cycle", rate, warmup)
    adam = keras.optimizers.AdamW(cycle, weight_decay=decay)
    adam.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return adam


def design() -> tuple[keras.KerasTensor, keras.KerasTensor, keras.KerasTensor]:
    """The network's input, its features, and the logits of its own softmax, which `learned` never uses."""
    glyphs = keras.Input((SIDE, SIDE, 1))
    # Unpadded convolutions spend nothing on the frame's black margin.
    x = convolution(glyphs, 32, 5, 2, "valid")
    x = convolution(x, 48, 3, 1, "valid")
    x = convolution(x, 64, 3, 2, "same")
    x = convolution(x, 96, 3, 1, "same")
    x = convolution(x, 128, 3, 1, "valid")
    x = layers.BatchNormalization(momentum=0.95)(layers.Conv2D(FEATURES, 3, use_bias=False)(x))
    features = layers.UnitNormalization()(layers.Flatten()(x))

    # With weights of unit length a label can only grow surer by gathering its digits, as KNN needs.
    likeness = layers.Dense(ANSWERS, use_bias=False, kernel_constraint=keras.constraints.UnitNorm())(features)
    return glyphs, features, layers.Rescaling(10)(likeness)


def build(steps: int) -> tuple[keras.Model, keras.Model]:
    """The network, and the same with the heads that it is trained through, compiled for so many steps."""
    glyphs, features, logits = design()
    style = layers.Dense(STYLE_COMPONENTS, kernel_constraint=keras.constraints.MaxNorm(2))(features)
    trainee = keras.Model(glyphs, (logits, style))
    trainee.compile(
        optimiser(steps, 0.004, 0.05),
        (keras.losses.SparseCategoricalCrossentropy(from_logits=True), "mean_squared_error"),
        (1, STYLE_WEIGHT * STYLE_COMPONENTS),
    )
    return keras.Model(glyphs, features), trainee


@dataclass(frozen=True, eq=False)
class Examples:
    glyphs: np.ndarray
    labels: np.ndarray
    styles: np.ndarray

    def sample(self, size: int, random: np.random.Generator) -> "Examples":
        rows = random.integers(len(self.labels), size=size)
        return Examples(self.glyphs[rows], self.labels[rows], self.styles[rows])

    def distorted(self, random: np.random.Generator) -> "Examples":
        return Examples(distort(self.glyphs, random), self.labels, self.styles)


def batch_of(*parts: Examples) -> Batch:
    glyphs, labels, styles = map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
    return glyphs[..., None].astype(np.float32), (labels.astype(np.int32), styles)


def styles_of(glyphs: np.ndarray) -> np.ndarray:
    """(n, STYLE_COMPONENTS) scores of stroke directions, with a total variance of about 1."""
    directions = stroke_directions(glyphs)
    pca = PCA.fit(directions)
    scores = pca.project(directions, STYLE_COMPONENTS) / (np.sqrt(pca.variances.sum(), dtype=np.float32) + 1)
    return np.pad(scores, ((0, 0), (0, STYLE_COMPONENTS - scores.shape[1])))


def learn(glyphs: np.ndarray, labels: np.ndarray, progress: Progress) -> bytes:
    """A network trained afresh on these digits alone, as an ONNX file."""
    keras.utils.set_random_seed(0)
    examples = Examples(glyphs, labels, styles_of(glyphs))
    steps = int(np.clip(EPOCHS * len(labels) // BATCH, FEWEST_STEPS, MOST_STEPS))
    network, trainee = build(steps)

    def batches() -> Iterator[Batch]:
        random = np.random.default_rng(0)
        for step in count():
            if step % 10 == 0:
                progress(min(step / steps, 1), "")
            yield batch_of(examples.sample(BATCH, random).distorted(random))

    trainee.fit(batches(), steps_per_epoch=steps, shuffle=False, verbose=0)
    return to_onnx(network)
