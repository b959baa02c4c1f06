"""What is drawn on or beside a number: rings, ticks, underlining and crossing out."""

import numpy as np

from training.pages.chance import Chance
from training.pages.hands import WALL, Font, Hand, Ink, Writing


def marked(chance: Chance, item: Writing, writer: Hand | Font) -> Writing:
    """The item; perhaps ringed, boxed, underlined, struck through or scribbled out."""
    short = len(item.characters) <= 4
    how = chance.weighted(
        {
            "": 80,
            "ring": 13 * short,
            "tick": 7 * short,
            "box": 1.5,
            "underline": 4,
            "strike": 5,
            "scribble": 3,
        }
    )
    if not how:
        return item
    size, (left, top, right, bottom) = writer.size, item.corners()
    paths = []
    if how == "tick":
        marker = Hand(
            chance, size * chance.uniform(0.7, 1.3), writer.darkness * chance.uniform(0.6, 1), False
        )
        item.add(
            marker.write("✓", right + size * chance.uniform(-0.25, 0.6), top + size * chance.gauss(0, 0.2))
        )
        return item
    if how == "ring":
        paths = [ring(chance, item.corners(), size)]
    elif how == "box":
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])
        outwards = np.sign(corners - corners[:4].mean(0))
        paths = [corners + outwards * size * chance.uniform(0.12, 0.5)]
    elif how == "underline":
        level = bottom + size * chance.uniform(-0.12, 0.3)
        paths = [
            underline(chance, left, right, level + 0.2 * size * n, size) for n in range(1 + chance(0.25))
        ]
    elif how == "strike" and len(item.characters) > 1:
        levels = (
            top + (bottom - top) * chance.uniform(0.35, 0.65) for _ in range(chance.choice([1, 1, 2, 3]))
        )
        paths, item = [underline(chance, left, right, level, size) for level in levels], item.crossed_out()
        if chance(0.2):
            paths = [np.array([[left, bottom], [right, top]]), np.array([[left, top], [right, bottom]])]
    else:
        first = chance.randrange(len(item.characters)) if chance(0.5) else 0
        last = first + 1 if first or chance(0.3) else len(item.characters)
        gone = Writing(item.characters[first:last]).crossed_out()
        item.characters[first:last] = gone.characters
        paths = [_zigzag(chance, gone.corners(), size)]
        if chance(0.12):
            middle = gone.corners().reshape(2, 2).mean(0)
            item.others.append(
                Ink([np.array([middle, middle])], size * chance.uniform(0.9, 1.2), writer.darkness)
            )
    item.others.append(
        Ink(paths, writer.pen * chance.uniform(0.8, 1.2), writer.darkness, WALL * (how == "box"))
    )
    return item


def ring(chance: Chance, corners: np.ndarray, size: float) -> np.ndarray:
    """Open or overshot, lopsided, and often so tight that it touches the digits."""
    turns = chance.uniform(0, 6.3) + np.linspace(0, chance.uniform(5.7, 7.6), 28)
    radii = (corners[2:] - corners[:2]) * chance.uniform(0.52, 0.72) + size * chance.scale(0.06, 0.55)
    radii[0] = max(radii[0], radii[1] * chance.uniform(0.7, 1.15))
    swell = 1 + chance.uniform(0, 0.11) * np.sin(turns * chance.uniform(0.5, 2))[:, None]
    middle = corners.reshape(2, 2).mean(0) + chance.arrays.normal(0, 0.07 * size, 2)
    return np.c_[np.cos(turns + chance.gauss(0, 0.15)), np.sin(turns)] * radii * swell + middle


def underline(chance: Chance, left: float, right: float, level: float, size: float) -> np.ndarray:
    xs = np.linspace(left - size * chance.uniform(0, 0.4), right + size * chance.uniform(0, 0.4), 4)
    slope = np.linspace(-1, 1, 4) * chance.gauss(0, 0.09)
    return np.c_[xs, level + size * (slope + chance.arrays.normal(0, 0.025, 4))]


def _zigzag(chance: Chance, corners: np.ndarray, size: float) -> np.ndarray:
    low, extent = corners[:2], np.maximum(corners[2:] - corners[:2], 0.5 * size)
    along = chance.randrange(2)
    count = int(extent[along] / size * chance.uniform(6, 14)) + 4
    points = np.c_[np.linspace(0, 1, count), np.arange(count) % 2][:, :: -1 if along else 1]
    return low + points * extent + chance.arrays.normal(0, 0.06 * size, (count, 2))
