"""The bundled copy of MNIST."""

from typing import Literal

import numpy as np

from model.glyphs.digits import Digits, Origin
from model.storage.files import RESOURCES

PATH = RESOURCES / "mnist.npz"

Part = Literal["train", "test"]

EASIER = "The MNIST digits that networks hold out are easier than most, so the error on them is too low."
"""Goes with any score on those that are `held_back`."""


def load_mnist(part: Part) -> Digits:
    with np.load(PATH) as arrays:
        return Digits.of(arrays[f"x_{part}"], arrays[f"y_{part}"], Origin.MNIST)
