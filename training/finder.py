"""Train the finder on generated pages."""

from functools import lru_cache

import keras
import numpy as np
from keras import layers, ops

from model.glyphs.digits import CLASSES
from model.keras_child.feature_network import convolution, optimiser
from model.reading import finder
from training import patches
from training.pages.chance import Chance
from training.runs import Run

STEPS = 50_000
# A patch takes longer to draw than to learn from, so each is used again, these many steps later.
NEW_PATCHES, AGAIN = 2, (0, 701, 1601, 2503, 3511, 4603)
# Of a patch's cells, at most so many are taught what their character is.
MOST_CELLS = 320

Said = dict[str, keras.KerasTensor]


def build(steps: int) -> tuple[keras.Model, keras.Model]:
    """The finder, which is also what is trained, compiled for so many steps."""

    def block(x: keras.KerasTensor, channels: int, stride: int = 1, size: int = 3) -> keras.KerasTensor:
        return convolution(x, channels, size, stride, "same")

    def merged(fine: keras.KerasTensor, coarse: keras.KerasTensor) -> keras.KerasTensor:
        channels = fine.shape[-1]
        return block(layers.Add()([fine, layers.UpSampling2D()(block(coarse, channels, size=1))]), channels)

    picture = keras.Input((None, None, 1))
    quarter = block(block(block(picture, 16, 2, 5), 32, 2), 32)
    eighth = block(block(quarter, 64, 2), 64)
    eighth = layers.Add()([eighth, block(eighth, 64)])
    sixteenth = block(eighth, 96, 2)
    for _ in range(2):
        # Wide, since a sign or a letter is known by its neighbours on the line.
        wide = convolution(block(sixteenth, 96), 96, (1, 5), 1, "same")
        sixteenth = layers.Add()([sixteenth, wide])
    eighth = merged(eighth, sixteenth)
    cells = block(merged(quarter, eighth), 64, size=1)
    # What a character is comes straight from the coarser layer, past the narrow one that says where it is.
    cells = layers.ReLU()(layers.Add()([cells, layers.UpSampling2D()(layers.Conv2D(64, 1)(eighth))]))
    start = np.zeros(finder.CHANNELS)
    for rare in "centre", "near", "smaller", "rules":
        start[finder.AT[rare]] = -4
    network = keras.Model(picture, layers.Conv2D(finder.CHANNELS, 1)(cells))
    network.layers[-1].bias.assign(start)
    network.compile(optimiser(steps, 0.004, 0.03), loss)
    return network, network


def loss(target: keras.KerasTensor, output: keras.KerasTensor) -> keras.KerasTensor:
    """For each patch, in units that make the whole about 1 for an average character."""
    target, output = (ops.reshape(each, (each.shape[0], -1, each.shape[-1])) for each in (target, output))
    weights, rows = ops.top_k(target[..., patches.WEIGHT], MOST_CELLS, sorted=False)
    centres = (ops.take_along_axis(each, rows[..., None], 1) for each in (target, output))
    total = ops.sum(_of_places(target, _named(output)), 1) + 0.7 * ops.sum(
        weights * _of_characters(*centres), 1
    )
    return 20 * total / target.shape[1]


def _of_places(target: keras.KerasTensor, said: Said) -> keras.KerasTensor:
    """For every cell."""
    care, rules = target[..., patches.CARE], target[..., patches.RULES]
    near = ops.cast(target[..., patches.WEIGHT, None] > 0, "float32")
    return (
        _binary(target[..., patches.HEAT], said["centre"], care)
        + 0.15 * _binary(near, said["near"], ops.min(care, -1, keepdims=True))
        + 0.08 * _binary(target[..., patches.TINY, None], said["smaller"])
        + 0.3 * _binary(rules, said["rules"])
        + 0.12 * _binary(target[..., patches.PAPER, None], said["paper"], ops.max(rules, -1, keepdims=True))
    )


def _of_characters(target: keras.KerasTensor, output: keras.KerasTensor) -> keras.KerasTensor:
    """For the cells at the characters' centres."""
    said = _named(output)

    def choice(labels: keras.KerasTensor, name: str) -> keras.KerasTensor:
        return ops.sparse_categorical_crossentropy(ops.cast(labels, "int32"), said[name], from_logits=True)

    geometry = ops.concatenate([0.5 * said["offset"], 1.8 * said["extent"], said["size"]], -1)
    misfit = ops.abs(target[..., patches.GEOMETRY] * ops.array([0.5, 0.5, 1.8, 1.8, 1]) - geometry)
    upright = ops.cast(target[..., patches.TURNS] == 0, "float32")
    digit = ops.cast(target[..., patches.LABEL] < CLASSES, "float32")
    return (
        ops.sum(misfit, -1)
        + 0.1 * _binary(target[..., patches.PRINTED, None], said["printed"])
        + 0.7 * choice(target[..., patches.TURNS], "turns")
        + (0.5 + 2 * upright) * choice(target[..., patches.KIND], "kinds")
        + 1.5 * upright * _binary(target[..., patches.STARTS, None], said["starts"])
        + 0.8 * upright * digit * choice(digit * target[..., patches.LABEL], "digits")
    )


def _named(output: keras.KerasTensor) -> Said:
    starts = [channels.start for channels in finder.AT.values()]
    return dict(zip(finder.AT, ops.split(output, starts[1:], -1), strict=True))


def _binary(
    truth: keras.KerasTensor, odds: keras.KerasTensor, care: keras.KerasTensor = 1
) -> keras.KerasTensor:
    """The cross-entropy, summed over the channels."""
    return ops.sum(care * (ops.softplus(odds) - truth * odds), -1)


def main() -> None:
    run = Run.from_command_line(__doc__, STEPS, finder.FILE)

    @lru_cache(2 * max(AGAIN) + 20)
    def drawn(step: int) -> list[patches.Patch]:
        return [patches.patch(Chance(run.seed, step, number)) for number in range(NEW_PATCHES)]

    def batch(step: int) -> tuple[np.ndarray, np.ndarray]:
        some = [each for delay in AGAIN for each in drawn(step + max(AGAIN) - delay)]
        return np.array([each.pixels for each in some], np.float32), np.array(
            [each.target for each in some], np.float32
        )

    run.fit(*build(run.steps), batch)
