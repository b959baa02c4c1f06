"""However characters and rules lie on a page, each character is read once, and tables are whole."""

import numpy as np
import pytest

from model.reading.characters import Character
from model.reading.kinds import DIGIT, LETTER
from model.reading.page import Page
from model.reading.tables.ruled import grids_of
from model.reading.tables.rules import Rule

SIZE = 20


class BarePage(Page):
    def inks(self):
        return []


def rules(random, step):
    found = []
    for level in step * np.arange(12)[random.random(12) < random.random()]:
        start = random.uniform(-40, 200) * (random.random() < 0.3)
        xs = np.arange(start, start + random.choice([12, 60, 300, 700]), 4.0)
        found.append(Rule(xs + 1j * (level + random.normal(0, 0.02) * xs + random.normal(0, 0.5, len(xs)))))
    return found


def characters(random, wide, tall):
    spots = np.argwhere(random.random(random.integers(1, 10, 2)) < random.random()) + 0.5
    places = (spots * [wide, tall]).repeat(random.integers(1, 4, len(spots)), 0)
    places += random.normal(0, random.choice([0, 1, 8, 30]), places.shape) * [2, 0.5]
    kinds = random.choice([DIGIT, DIGIT, DIGIT, LETTER, "-"], len(places)).tolist()
    return [
        Character(
            (x - 6, y - 10, x + 6, y + 10),
            SIZE,
            kind,
            random.uniform(0.5, 1),
            {DIGIT: 0, kind: 1},
            random.random(),
        )
        for (x, y), kind in zip(places.tolist(), kinds, strict=True)
    ]


@pytest.mark.parametrize("seed", range(0, 600, 100))
def test_nothing_is_lost_or_read_twice(seed):
    tables = 0
    for random in map(np.random.default_rng, range(seed, seed + 100)):
        wide, tall = random.uniform(15, 90), random.uniform(20, 60)
        written = characters(random, wide, tall)
        page = BarePage(written, grids_of(rules(random, tall), rules(random, wide), SIZE))
        assert len(set(page.characters)) == len(page.characters) <= len(written)
        boxes = np.array([each.corners for each in page.characters]).reshape(-1, 4)
        for each in written:
            assert ((boxes[:, :2] <= each.corners[:2]) & (each.corners[2:] <= boxes[:, 2:])).all(1).any()
        for table in page.tables:
            assert np.isfinite(table.grid.corners).all()
            assert table.characters <= set(page.characters)
            assert all(
                0 <= row < table.grid.shape[0] and 0 <= column < table.grid.shape[1]
                for row, column in table.cells
            )
        tables += len(page.tables)
    assert tables > 5
