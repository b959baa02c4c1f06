"""A made-up mark sheet, filled in with MNIST's test digits: for screenshots, benchmarks and tests."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from model.data.mnist import load_mnist

HEADINGS = "Pupil", "Algebra", "Graphs", "Shapes", "Total"
CELL, MARGIN = (190, 96), 70
DIGIT = 76
PAPER, PRINT, PEN = (250, 249, 244), (70, 70, 76), (30, 48, 130)
# The share of marks that are left out.
ABSENT = 0.08

_digits = cache(load_mnist)


def mark_sheet(seed: int, pupils: int = 9) -> Image.Image:
    chance, digits = np.random.default_rng(seed), _digits("test")
    (across, down), font = CELL, ImageFont.load_default(34)
    right, bottom = MARGIN + across * len(HEADINGS), MARGIN + down * (pupils + 1)
    page = Image.new("RGB", (right + MARGIN, bottom + MARGIN), PAPER)
    pen = ImageDraw.Draw(page)
    for x in range(MARGIN, right + 1, across):
        pen.line((x, MARGIN, x, bottom), PRINT, 2)
    for y in range(MARGIN, bottom + 1, down):
        pen.line((MARGIN, y, right, y), PRINT, 2)
    for column, heading in enumerate(HEADINGS):
        pen.text((MARGIN + across * (column + 0.5), MARGIN + down / 2), heading, PRINT, font, "mm")
    for row in range(1, pupils + 1):
        marks = [int(chance.integers(5, 34)) * (chance.random() > ABSENT) for _ in HEADINGS[1:-1]]
        for column, number in enumerate([100 + seed * pupils + row, *marks, sum(marks)]):
            text = str(number or "")
            x = MARGIN + across * (column + 0.5) - DIGIT * (0.28 * len(text) + 0.2) + chance.normal(0, 4)
            for place, digit in enumerate(text):
                glyph = digits.glyphs[chance.choice(np.flatnonzero(digits.labels == int(digit)))]
                ink = Image.fromarray(glyph).resize((DIGIT, DIGIT), Image.Resampling.BICUBIC)
                y = MARGIN + down * row + (down - DIGIT) / 2 + chance.normal(0, 2)
                page.paste(PEN, (round(x + 0.56 * DIGIT * place), round(y)), ink)
    return page


def save_mark_sheets(path: Path, count: int, pupils: int = 9) -> None:
    """As one PDF."""
    for seed in range(count):
        mark_sheet(seed, pupils).save(path, append=seed > 0, resolution=150, quality=90)
