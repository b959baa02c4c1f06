"""The bundled copy of MNIST."""

from typing import Literal

import numpy as np

from model.glyphs.digits import Digits, Origin
from model.storage.files import RESOURCES

PATH = RESOURCES / "mnist.npz"

Part = Literal["train", "test"]


def load_mnist(part: Part) -> Digits:
    with np.load(PATH) as arrays:
        return Digits.of(arrays[f"x_{part}"], arrays[f"y_{part}"], Origin.MNIST)
