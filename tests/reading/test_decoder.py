"""The decoder against trying every text, and the table of formats."""

from collections import Counter
from itertools import pairwise, product
from math import exp

import numpy as np
import pytest

from model.document.kinds import DIGIT
from model.reading import decoder
from model.reading.decoder import Option, Step, decode
from model.reading.formats import FORMATS, OTHER, format_of

SYMBOLS = {"1": DIGIT, "2": DIGIT, ".": ".", "/": "/"}


def every_text(options, steps, formats):
    """Each as its numbers, with its weight."""
    for choice in product(*([None, *own] for own in options)):
        kept = [place for place, option in enumerate(choice) if option]
        for spaces in product([False, True], repeat=max(len(kept) - 1, 0)):
            weight = sum(choice[place].weight for place in kept)
            weight += sum(steps[pair][space] for pair, space in zip(pairwise(kept), spaces, strict=True))
            runs = np.split(kept, np.flatnonzero(spaces) + 1) if kept else []
            numbers = [(run[0], run[-1], "".join(choice[place].symbol for place in run)) for run in runs]
            yield numbers, weight + sum(formats[format_of(text)] for *_, text in numbers)


@pytest.mark.parametrize("seed", range(12))
def test_the_best_text_and_each_numbers_share_are_those_of_trying_every_text(seed, monkeypatch):
    monkeypatch.setattr(decoder, "BEAM", 10_000)
    monkeypatch.setattr(decoder, "MARGIN", 1000)
    random = np.random.default_rng(seed)
    options = [
        [Option(SYMBOLS[symbol], symbol, weight) for symbol, weight in zip(symbols, weights, strict=True)]
        for _ in range(4)
        for symbols, weights in [
            (random.choice(list(SYMBOLS), 2, False).tolist(), sorted(random.normal(1, 2, 2))[::-1])
        ]
    ]
    steps = {(one, other): Step(*random.normal(-1, 1, 2)) for other in range(4) for one in range(other)}
    formats = {name: random.normal(0, 1) for name in [*FORMATS, OTHER]}
    texts, expected, found = list(every_text(options, steps, formats)), Counter(), Counter()
    total = sum(exp(weight) for _, weight in texts)
    for numbers, weight in texts:
        for number in numbers:
            expected[number] += exp(weight) / total

    best, shares = decode(options, steps, lambda _, text: formats[format_of(text)])
    for spelling, share in shares.items():
        found[spelling.places[0], spelling.places[-1], spelling.text] += share
    assert found == pytest.approx(expected)
    # Ways to spell the same numbers count together.
    weights = Counter()
    for numbers, weight in texts:
        weights[tuple(numbers)] += exp(weight)
    assert (
        tuple((each.places[0], each.places[-1], each.text) for each in best) == weights.most_common(1)[0][0]
    )


@pytest.mark.parametrize(
    ("name", "texts"),
    {
        "whole": "007 1234567890",
        "decimal": "3.5 759,4",
        "decimal without its 0": ".25",
        "grouped": "3,065.50 2.350,00 1,20,000",
        "signed": "-4 +1,6 <0.5 ±3",
        "date": "21/9/24 04/01/2027 2027-01-04 4.1.27",
        "time": "4:00 23:59:10",
        "percentage": "12.5%",
        "amount": "$5 €1.250,50 20£",
        "amount with a closing stroke": "1500/- 7.795.-",
        "half": "½ 48½",
        "sum": "12+2=14 3×(4-1) 2.48±0.02",
        OTHER: "22..5 12, 1½2 5%% ,-",
    }.items(),
)
def test_each_way_to_write_a_number_has_its_format(name, texts):
    assert {format_of(text) for text in texts.split()} == {name}
