"""Train the finder on generated pages."""

from functools import lru_cache

import keras
import numpy as np
from keras import layers, ops

from model.glyphs.digits import ANSWERS
from model.keras_child.feature_network import convolution, optimiser
from model.reading import finder
from training import patches
from training.pages.chance import Chance
from training.runs import Run

STEPS = 45_000
# A patch takes nearly as long to draw as to learn from, so each is used again, these many steps later.
NEW_PATCHES, AGAIN = 4, (0, 401, 1103)


def build(steps: int) -> tuple[keras.Model, keras.Model]:
    """The finder, and the same with one more head, compiled."""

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
    start[finder.CENTRE] = start[finder.SMALLER] = start[finder.RULES] = -4
    said = layers.Conv2D(finder.CHANNELS, 1)(cells)
    network = keras.Model(picture, said)
    network.layers[-1].bias.assign(start)
    # Having to name the digits teaches it where one ends and the next begins. This head is not shipped.
    trainee = keras.Model(picture, layers.Concatenate()([said, layers.Conv2D(ANSWERS, 1)(cells)]))
    trainee.compile(optimiser(steps, 0.004, 0.03), loss)
    return network, trainee


def loss(target: keras.KerasTensor, said: keras.KerasTensor) -> keras.KerasTensor:
    """For each cell, in units that make the whole about 1 for an average character."""

    def binary(truth: int | slice, channel: int | slice) -> keras.KerasTensor:
        return ops.binary_crossentropy(target[..., truth], said[..., channel], from_logits=True)

    def choice(truth: int, channels: slice) -> keras.KerasTensor:
        labels = ops.cast(target[..., truth], "int32")
        return ops.sparse_categorical_crossentropy(labels, said[..., channels], from_logits=True)

    centres = ops.sum(binary(patches.HEAT, finder.CENTRE) * target[..., patches.CARE], -1)
    misfit = ops.abs(target[..., patches.GEOMETRY] - said[..., finder.OFFSET.start : finder.SIZE + 1])
    upright = ops.cast(target[..., patches.TURNS] == 0, "float32")
    characters = (
        ops.sum(misfit * np.array([0.5, 0.5, 1.5, 1.5, 1], np.float32), -1)
        + 0.9 * choice(patches.TURNS, finder.TURNS)
        + (0.6 + 2 * upright) * choice(patches.KIND, finder.KIND)
        + upright
        * (
            1.4 * binary(patches.STARTS, finder.STARTS)
            + 0.6 * choice(patches.LABEL, slice(finder.CHANNELS, None))
        )
    )
    tiny = binary(patches.TINY, finder.SMALLER)
    ruled = ops.max(target[..., patches.RULES], -1)
    rules = ops.sum(binary(patches.RULES, finder.RULES), -1) + 0.4 * ruled * binary(
        patches.PAPER, finder.PAPER
    )
    return 20 * (centres + 0.08 * tiny + 0.3 * rules + 0.7 * target[..., patches.WEIGHT] * characters)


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
