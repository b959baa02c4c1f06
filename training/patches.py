"""What the finder is trained on: generated pages, with what it should say of each cell."""

from dataclasses import dataclass

import cv2
import numpy as np

from model.document.kinds import DIGIT, KINDS, LETTER
from model.glyphs.digits import NO_DIGIT
from model.reading.finder import CELL, MIRRORED, UNIT, contrast
from training.pages.chance import Chance
from training.pages.page import HEIGHTS, Page, sheet, snippet

SHAPE = 112, 224
# The share of patches that are put together from small pictures, as far apart as this.
SNIPPETS, APART = 0.3, 14
# Writing is to be found within the inner heights, and not beyond the outer ones. In between, either will do.
(SMALLEST, LARGEST), TOO_SMALL, TOO_LARGE = HEIGHTS, 9, 50
# Below this height the finder should ask for a closer look.
CLOSER = 17
# Signs and crossed-out marks are few, and 1s easily lost, so each counts this many times as much as a digit.
RARE = 1.6

# The target's channels: a value for each cell.
HEAT, CARE = slice(0, 4), slice(4, 8)
TINY, WEIGHT, GEOMETRY, STARTS, PRINTED, TURNS, KIND, LABEL = 8, 9, slice(10, 15), 15, 16, 17, 18, 19
RULES, PAPER = slice(20, 22), 22
DEPTH = 23


@dataclass(frozen=True, eq=False)
class Patch:
    pixels: np.ndarray
    """(height, width, 1) as `contrast` gives them."""
    target: np.ndarray
    """(height / CELL, width / CELL, DEPTH)"""


def patch(chance: Chance) -> Patch:
    placed = _snippets(chance) if chance(SNIPPETS) else [(sheet(chance, SHAPE), 0, 0)]
    pixels, target = np.zeros(SHAPE, np.float32), _Target()
    for page, x, y in placed:
        height, width = page.pixels.shape
        pixels[y : y + height, x : x + width] = contrast(page.pixels)
        target.add(page, x, y)
    return Patch(pixels[..., None].astype(np.float16), target.cells().astype(np.float16))


def _snippets(chance: Chance) -> list[tuple[Page, int, int]]:
    placed, y = [], chance.randrange(8)
    while y < SHAPE[0] - 24:
        x, tallest = chance.randrange(12), 0
        while x < SHAPE[1] - 40:
            page = snippet(chance, (SHAPE[0] - y, SHAPE[1] - x))
            placed.append((page, x, y))
            x, tallest = x + page.pixels.shape[1] + APART, max(tallest, len(page.pixels))
        y += tallest + APART
    return placed


class _Target:
    """Centres are marked on a grid twice as fine as the cells', so that two narrow 1s stay apart."""

    def __init__(self) -> None:
        self._ys, self._xs = ((np.arange(2 * side // CELL) + 0.5) * CELL / 2 for side in SHAPE)
        self._heat = np.zeros((len(self._ys), len(self._xs)), np.float32)
        self._care = np.ones_like(self._heat)
        self._rules = np.zeros((*SHAPE, 3), np.uint8)
        self._cells = np.zeros((SHAPE[0] // CELL, SHAPE[1] // CELL, DEPTH), np.float32)

    def add(self, page: Page, x: int, y: int) -> None:
        if page.rules is not None:
            self._rules[y : y + page.rules.shape[0], x : x + page.rules.shape[1]] = page.rules
        for character in page.characters:
            corners = character.ink.corners()
            left, top, right, bottom = (
                corners.clip(0, page.pixels.shape[::-1] * 2) + np.array([x, y, x, y])
            ).tolist()
            width, height, size = right - left, bottom - top, character.size
            if min(width, height) <= 0 or size > TOO_LARGE:
                continue
            if size < CLOSER:
                self._cells[_span(top, bottom, CELL), _span(left, right, CELL), TINY] = 1
            if size < TOO_SMALL:
                continue
            if width * height < 0.7 * np.prod(corners[2:] - corners[:2]):
                self._care[_span(top, bottom, CELL / 2), _span(left, right, CELL / 2)] = 0
                continue
            centre = (left + right) / 2, (top + bottom) / 2
            label = int(character.text) if character.kind == DIGIT else NO_DIGIT
            lengths = np.log(np.maximum([width, height, size], 2) / UNIT)
            turns = MIRRORED if page.turns == MIRRORED else (page.turns + character.turns) % 4
            facts = [*lengths, character.starts, character.printed, turns, KINDS.index(character.kind), label]
            # Which of a word's letters is where hardly matters.
            care = 0.6 if character.kind == LETTER else 1 if label not in (1, NO_DIGIT) else RARE
            self._mark(centre, (width, height), facts, care, needed=SMALLEST <= size <= LARGEST)

    def _mark(
        self,
        centre: tuple[float, float],
        extent: tuple[float, float],
        facts: list[float],
        care: float,
        needed: bool,
    ) -> None:
        """One that is not `needed` may be passed over, but what is said of it must be right."""
        # Close 1s are told apart only by narrow bumps.
        thinnest = 1.15 if extent[1] > 2 * extent[0] + 4 else 1.7
        reach = np.clip(np.multiply(extent, 0.17), [thinnest, 1.7], 4).tolist()
        columns, rows = (
            _span(at - 3 * far, at + 3 * far, CELL) for at, far in zip(centre, reach, strict=True)
        )
        fine = slice(2 * rows.start, 2 * rows.stop), slice(2 * columns.start, 2 * columns.stop)
        down, across = self._ys[fine[0]] - centre[1], self._xs[fine[1]] - centre[0]
        bump = np.exp(-((down / reach[1])[:, None] ** 2 + (across / reach[0]) ** 2) / 2)
        bump /= bump.max()
        np.maximum(self._heat[fine], bump, out=self._heat[fine])
        self._care[fine][bump > 0.1] = care * needed
        weight = bump.reshape(len(down) // 2, 2, -1, 2).max((1, 3))
        weight *= (weight > 0.25) * (care if needed else 0.3 * care)
        cells = self._cells[rows, columns]
        own = weight > cells[..., WEIGHT]
        y, x = np.nonzero(own)
        values = np.empty((len(y), RULES.start - WEIGHT))
        values[:, 0], values[:, 3:] = weight[own], facts
        values[:, 1], values[:, 2] = -(across[2 * x] / CELL + 0.25), -(down[2 * y] / CELL + 0.25)
        cells[y, x, WEIGHT : RULES.start] = values

    def cells(self) -> np.ndarray:
        rows, columns, _ = self._cells.shape
        for channels, fine in (HEAT, self._heat), (CARE, self._care):
            self._cells[..., channels] = (
                fine.reshape(rows, 2, columns, 2).swapaxes(1, 2).reshape(rows, columns, 4)
            )
        shares = cv2.resize(self._rules, (columns, rows), interpolation=cv2.INTER_AREA) / 255
        self._cells[..., RULES] = shares[..., :2]
        self._cells[..., PAPER] = (shares[..., 2] / (shares[..., :2].max(2) + 1e-3)).clip(0, 1)
        return self._cells


def _span(start: float, stop: float, step: float) -> slice:
    return slice(max(int(start // step), 0), int(stop // step) + 1)
