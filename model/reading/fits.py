"""The reader's fitted weights. training/reader.py makes them, and each is named after what it weighs."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np

from model.storage.files import RESOURCES

FILE = RESOURCES / "reader.json"
# Each has weights of its own.
PICTURE, DRAWING = "picture", "drawing"

Terms = Mapping[str, np.ndarray]
"""Measures of some things, by name: a value for each thing."""


@cache
def weights() -> dict[str, dict[str, dict[str, float]]]:
    """By medium, question and term."""
    return json.loads(FILE.read_bytes())


def odds(medium: str, question: str, terms: Terms) -> np.ndarray:
    """The log-odds of a yes, for each thing."""
    own = weights()[medium][question]
    return np.array([own[name] for name in terms]) @ np.array(list(terms.values()), float)


def crossed(kinds: Terms, measures: Terms) -> dict[str, np.ndarray]:
    """Terms that let each measure have another weight for each kind of thing."""
    products = {f"{kind} × {name}": kinds[kind] * measures[name] for kind in kinds for name in measures}
    return {**kinds, **products}
