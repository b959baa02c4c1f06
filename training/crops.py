"""Glyphs as the reader cuts them from pictures: grey, cluttered, and from boxes that are a little off."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np
from PIL import Image

from model.document.kinds import DIGIT, LETTER
from model.glyphs.crops import cut_out
from model.glyphs.digits import NO_DIGIT
from model.glyphs.strokes import rasterise
from training.pages.chance import Chance
from training.pages.hands import Character
from training.pages.page import sheet, snippet
from training.patches import SHAPE

# The finder's boxes miss each edge by about this share of the character's size.
JITTER = 0.035
# Letters that no hand writes like a digit.
UNLIKE_DIGITS = "AEFHKMNRVWXYkmvwx"
LEAST_HEIGHT = 11


def crops(total: int, seed: int, unseen: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """So many glyphs, their labels, and the same characters drawn cleanly."""
    glyphs, characters = zip(*islice(_crops(seed, unseen), total), strict=True)
    labels = [int(each.text) if each.kind == DIGIT else NO_DIGIT for each in characters]
    return np.array(glyphs), np.array(labels), rasterise([each.shape.strokes for each in characters])


def _crops(seed: int, unseen: bool) -> Iterator[tuple[np.ndarray, Character]]:
    for number in count():
        chance = Chance(seed, number)
        page = (snippet if chance(0.75) else sheet)(chance, SHAPE, readable=True, unseen=unseen)
        kept, boxes = [], []
        for character in page.characters:
            corners = character.ink.corners()
            letter = character.kind == LETTER and character.text in UNLIKE_DIGITS
            size = max(corners[2:] - corners[:2])
            inside = corners[:2].min() > -1 and (corners[2:] < np.add(page.pixels.shape[::-1], 1)).all()
            # Zeros are written most, and would crowd out the rest.
            digit = character.kind == DIGIT and (character.text != "0" or chance(0.6))
            if (digit or letter) and inside and size >= LEAST_HEIGHT:
                kept.append(character)
                boxes.append((corners + chance.arrays.normal(0, JITTER * size, 4)).tolist())
        yield from zip(cut_out(Image.fromarray(page.pixels), boxes), kept, strict=True)
