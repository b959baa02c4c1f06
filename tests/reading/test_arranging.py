"""However characters and rules lie on a page, each character is read once, and tables are whole."""

import numpy as np
import pytest

from model.document.kinds import DIGIT, KINDS, LETTER
from model.document.reading import Mark
from model.reading.candidates import Candidates
from model.reading.corners import union
from model.reading.finder import Finds
from model.reading.fits import PICTURE
from model.reading.spelling import spell
from model.reading.tables.rules import Rules

SIZE = 20


def rules(random, step):
    found = []
    for level in step * np.arange(12)[random.random(12) < random.random()]:
        start = random.uniform(-40, 200) * (random.random() < 0.3)
        xs = np.arange(start, start + random.choice([12, 60, 300, 700]), 4.0)
        found.append(xs + 1j * (level + random.normal(0, 0.02) * xs + random.normal(0, 0.5, len(xs))))
    return found


def candidates(random, wide, tall, verdict):
    """All are there beyond doubt. A mark's ink is the rows that it was made of."""
    spots = np.argwhere(random.random(random.integers(1, 10, 2)) < random.random()) + 0.5
    places = (spots * [wide, tall]).repeat(random.integers(1, 4, len(spots)), 0)
    places += random.normal(0, random.choice([0, 1, 8, 30]), places.shape) * [2, 0.5]
    count, ones = len(places), np.ones(len(places))
    kinds = np.eye(len(KINDS))[
        random.choice([KINDS.index(kind) for kind in (*[DIGIT] * 3, LETTER, "-")], count)
    ]
    corners = np.hstack([places - (6, 10), places + np.array([6, 10])])
    turns, digits = np.eye(5)[[0] * count], np.eye(10)[[verdict.label] * count]
    finds = Finds(
        ones, ones, ones, corners, SIZE * ones, ones, random.random(count), 0 * ones, turns, kinds, digits
    )

    def marks(groups):
        return [Mark(box(union(corners[rows])), verdict, rows) for rows in groups]

    return Candidates(PICTURE, finds, [verdict] * count, 1e9 * kinds, {}, marks, ones > 0)


def box(corners):
    return *corners[:2], *(corners[2:] - corners[:2])


@pytest.mark.parametrize("seed", range(0, 600, 100))
def test_nothing_is_lost_or_read_twice(recognizer, mnist_test, seed):
    tables, (verdict,) = 0, recognizer.explain(mnist_test.glyphs[:1])
    for random in map(np.random.default_rng, range(seed, seed + 100)):
        wide, tall = random.uniform(15, 90), random.uniform(20, 60)
        written = candidates(random, wide, tall, verdict)
        ruled = Rules(rules(random, tall), [1j * np.conj(rule) for rule in rules(random, wide)])
        reading = spell(written, lambda _, ruled=ruled: ruled, box)
        assert sorted(row for mark in reading.marks for row in mark.ink) == list(range(len(written.finds)))
        cells = [cell for table in reading.tables for row in table for cell in row]
        assert np.isfinite([cell.box for cell in cells]).all()
        in_cells = [number for cell in cells for number in cell.numbers]
        assert len(set(in_cells)) == len(in_cells) and set(in_cells) <= set(reading.numbers)
        tables += len(reading.tables)
    assert tables > 5
