"""Test digits made harder, by a measured amount. Each function takes and gives (n, 28, 28) uint8 glyphs."""

import numpy as np

from model.glyphs.frame import SIDE


def shift(glyphs: np.ndarray, pixels: float) -> np.ndarray:
    """Moved by whole pixels: the first right, the next down, then left, then up, and so on."""
    moved, by = np.empty_like(glyphs), int(pixels)
    for turn, (down, right) in enumerate(((0, by), (by, 0), (0, -by), (-by, 0))):
        padded = np.pad(glyphs[turn::4], ((0, 0), (by, by), (by, by)))
        moved[turn::4] = padded[:, by - down : by - down + SIDE, by - right : by - right + SIDE]
    return moved


def turn(glyphs: np.ndarray, degrees: float) -> np.ndarray:
    """Turned about the middle: the first clockwise, the next the other way, and so on."""
    turned, middle = np.empty_like(glyphs), (SIDE - 1) / 2
    axis = np.arange(SIDE) - middle
    for first, angle in enumerate(np.radians([-degrees, degrees])):
        sources = ((axis + 1j * axis[:, None]) * np.exp(1j * angle)).reshape(-1, 1)
        down, across = ((1 - np.abs(part - axis)).clip(0) for part in (sources.imag, sources.real))
        blend = (down[:, :, None] * across[:, None]).reshape(SIDE * SIDE, -1).astype(np.float32)
        pixels = glyphs[first::2].reshape(-1, SIDE * SIDE) @ blend.T
        turned[first::2] = pixels.round().reshape(-1, SIDE, SIDE)
    return turned


def thicken(glyphs: np.ndarray, pixels: float) -> np.ndarray:
    """With strokes this many whole pixels wider, and the ink still in the middle to within half a pixel."""
    by = int(pixels)
    for axis in 1, 2:
        margins = [(by // 2, by - by // 2) if each == axis else (0, 0) for each in range(3)]
        padded = np.pad(glyphs, margins)
        glyphs = np.maximum.reduce([padded.take(range(at, at + SIDE), axis) for at in range(by + 1)])
    return glyphs


def add_noise(glyphs: np.ndarray, percent: float) -> np.ndarray:
    """With Gaussian noise whose standard deviation is this share of full ink."""
    noise = np.random.default_rng(0).standard_normal(glyphs.shape, np.float32)
    return (glyphs + noise * np.float32(2.55 * percent)).round().clip(0, 255).astype(np.uint8)
