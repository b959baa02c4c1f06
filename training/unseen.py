"""The MNIST digits that the fitted numbers are fitted on."""

import numpy as np

from model.glyphs.digits import Digits, Origin, held_back
from model.method.space import Space
from model.presets import Settings
from model.recognizer import Recognizer


def set_aside(digits: Digits) -> np.ndarray:
    """(n,) the later half of those held back from the networks. The fits take them out of the search too."""
    real = digits.origins == Origin.MNIST
    return held_back(digits) & (real.cumsum() > real.sum() / 2)


def without_set_aside(space: Space, settings: Settings) -> Recognizer:
    """One that can be asked about those digits.

    What is usual, it takes from all the digits that are held back.
    """
    recognizer = Recognizer(space[~set_aside(space.digits)], settings)
    recognizer.usual = Recognizer(space, settings).usual
    return recognizer
