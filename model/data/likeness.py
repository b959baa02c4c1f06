"""How one set of digits resembles another, judged with no model: which way it lies, and whether it fits."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from model.data.mnist import load_mnist
from model.data.paper import ground_of
from model.errors import InputError
from model.glyphs.digits import NO_DIGIT, Digits, Origin
from model.glyphs.frame import SIDE

# The most digits of each origin to compare with, and the most to compare. More are surer, and slower.
EXAMPLES, SAMPLE = 2000, 100
# Fewer digits than this show neither which way their file lies, nor how much its digits vary.
FEWEST = 20
# Fewer kinds of digit may be one writer's wide zeros or backhand ones, which fit better another way round.
FEWEST_KINDS = 4
# The share that is wider than tall is at most 0.35 of upright digits, and 0.86 or more of transposed ones.
WIDE_SHARE = 0.65
# The share that fits better another way round is at most 0.3 of upright digits, and 0.84 or more of others.
BETTER_SHARE = 0.75
# The median likeness to MNIST's: over 0.8 for handwriting, 0.72 under heavy noise, at most 0.66 for junk.
LIKE = 0.69
# Fewer odd digits than this may be chance.
FEWEST_ODD = 5
# Digits that are used with transposed ones stay as they are only if they fit this much better so.
CLEARLY = 0.05

TEST_DATA = "the test data"
TRANSPOSED = "transposed, with rows and columns swapped"
WAYS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "turned a quarter clockwise": lambda glyphs: np.rot90(glyphs, 1, (1, 2)),
    "turned upside down": lambda glyphs: np.rot90(glyphs, 2, (1, 2)),
    "turned a quarter anticlockwise": lambda glyphs: np.rot90(glyphs, 3, (1, 2)),
    "mirrored left to right": lambda glyphs: glyphs[:, :, ::-1],
    "mirrored top to bottom, as when y points up": lambda glyphs: glyphs[:, ::-1],
    TRANSPOSED: lambda glyphs: glyphs.swapaxes(1, 2),
    "turned and mirrored": lambda glyphs: glyphs[:, ::-1, ::-1].swapaxes(1, 2),
}
"""How (n, side, side) pictures may lie, and what sets them upright."""

_CAUSES = (
    "Their pixels may have been standardised one by one, or be in another order than row by row; "
    "each digit may be a column, not a row; they may have frames, glare or heavy noise; "
    "or they may be no digits. Give plain greys, a digit a row"
)
# Where a sketch takes its greys, in radii of the ink from its centre of mass, and how much it blurs them.
_GRID, _BLUR = np.linspace(-2, 2, 12, dtype=np.float32), 0.2


class _Examples(NamedTuple):
    sketches: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, digits: Digits) -> "_Examples":
        """Each origin is sampled apart, so that MNIST does not crowd out the taught digits."""
        origins = ((digits.origins == each) & (digits.labels != NO_DIGIT) for each in Origin)
        rows = np.concatenate([_some(np.flatnonzero(origin), EXAMPLES) for origin in origins])
        return cls(_sketches(digits.glyphs[rows]), digits.labels[rows])

    def likeness(self, sketches: np.ndarray) -> np.ndarray:
        """(n, examples) cosines."""
        return np.tensordot(sketches, self.sketches, ((1, 2), (1, 2)))

    def least_usual(self) -> float:
        """How like its nearest other one is, for 19 examples in 20 at least. Copies don't count."""
        likeness = self.likeness(_some(self.sketches, SAMPLE))
        return float(np.quantile(np.where(likeness < 0.999, likeness, 0).max(1), 0.05))


def are_transposed(glyphs: np.ndarray) -> bool:
    """Whether (n, 28, 28) glyphs clearly have their rows and columns swapped, as EMNIST's do."""
    sample = _inked_sample(glyphs)
    _, (heights, widths) = _moments(sample)
    # Upright digits are mostly taller than wide, so few files wait for MNIST to load.
    if len(sample) < FEWEST or np.mean(widths > heights) < WIDE_SHARE:
        return False
    return _way_of(_sketches(sample), _mnist()) == TRANSPOSED


def may_be_transposed(glyphs: np.ndarray, upright: Digits) -> bool:
    """Whether glyphs lie as the `upright` digits did, which came with them and were transposed."""
    examples, sketches = _Examples.of(upright), _sketches(_inked_sample(glyphs))
    as_they_are, swapped = (examples.likeness(way).max(1) for way in (sketches, sketches.swapaxes(1, 2)))
    return bool((as_they_are - swapped).sum() <= CLEARLY * len(sketches) ** 0.5)


def look_like(glyphs: np.ndarray, labels: np.ndarray) -> bool:
    """Whether most of a few glyphs are nearest to an example of their own label."""
    nearest = _mnist().likeness(_sketches(glyphs)).argmax(1)
    return bool(np.mean(_mnist().labels[nearest] == labels) > 0.5)


def check_like(trained: Digits, test: Digits, name: str = TEST_DATA) -> None:
    """Taught digits are as their user wants them, however odd."""
    if Origin.TAUGHT not in test.origins and (fault := unlikeness(trained, test.glyphs)):
        raise InputError(f"{name}: {fault}")


def unlikeness(trained: Digits, glyphs: np.ndarray) -> str:
    """Why a model of the `trained` digits would misread most of the glyphs, or "" if it need not."""
    examples, sketches = _Examples.of(trained), _sketches(_inked_sample(glyphs))
    if not (cause := _cause(sketches, examples)):
        return ""
    # A few examples, or one writer's, are far from other people's digits, and still a model of them.
    if not any(_cause(each, _mnist()) for each in (sketches, _some(examples.sketches, SAMPLE))):
        return ""
    return f"most of its digits are unlike any that the model was trained on. {cause}"


def _cause(sketches: np.ndarray, examples: _Examples) -> str:
    if len(sketches) < FEWEST_ODD or len(examples.labels) < FEWEST:
        return ""
    way = _way_of(sketches, examples)
    upright = WAYS[way](sketches) if way else sketches
    odd = examples.likeness(upright).max(1) < min(LIKE, examples.least_usual())
    if odd.mean() > 0.5 and odd.sum() >= FEWEST_ODD:
        return _CAUSES
    return way and f"Beside those, they seem to be {way}"


def _way_of(sketches: np.ndarray, examples: _Examples) -> str:
    """One of `WAYS`, if the sketches clearly fit the examples best once that is undone. Else ""."""
    likeness = {way: examples.likeness(undo(sketches)) for way, undo in WAYS.items()}
    way = max(likeness, key=lambda way: likeness[way].max(1).mean())
    better = likeness[way].max(1) > examples.likeness(sketches).max(1)
    kinds = set(examples.labels[likeness[way][better].argmax(1)])
    # Three standard deviations above what tossing a coin gives.
    beyond_chance = 0.5 + 1.5 / len(sketches) ** 0.5
    return way if better.mean() >= max(BETTER_SHARE, beyond_chance) and len(kinds) >= FEWEST_KINDS else ""


@cache
def _mnist() -> _Examples:
    return _Examples.of(load_mnist("train"))


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.random.default_rng(0).choice(len(rows), min(len(rows), most), replace=False)]


def _inked_sample(glyphs: np.ndarray) -> np.ndarray:
    sample = _some(glyphs, SAMPLE)
    return sample[sample.any((1, 2))]


def _moments(glyphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ink's mean place and its variance: each (2, n), down and then across."""
    profiles = np.stack([glyphs.sum(2), glyphs.sum(1)])
    profiles = profiles / np.maximum(profiles.sum(2, keepdims=True), 1)
    means = profiles @ np.arange(SIDE)
    return means, profiles @ np.arange(SIDE) ** 2 - means**2


def _sketches(glyphs: np.ndarray) -> np.ndarray:
    """(n, 12, 12) copies of unit length, alike whatever a digit's place and size in its frame.

    Each is a difference of Gaussians, which keeps the strokes. Merely blurred, noise is like any fat digit.
    """
    means, variances = _moments(glyphs)
    radii = np.sqrt(variances.sum(0) + 1)[:, None]
    places = ((np.arange(SIDE) - means[..., None]) / radii).astype(np.float32)
    squares = np.square(places[..., None, :] - _GRID[:, None])
    # On a grey ground, the frame itself would pass for a stroke.
    ink = glyphs - ground_of(glyphs).astype(np.float32)

    def blurred(blur: float) -> np.ndarray:
        down, across = np.exp(squares / (-2 * blur**2))
        return down @ ink @ across.swapaxes(1, 2) / blur**2

    sketches = blurred(_BLUR) - blurred(2 * _BLUR)
    return sketches / np.maximum(np.linalg.norm(sketches, axis=(1, 2), keepdims=True), 1)
