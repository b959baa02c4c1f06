"""What is drawn on the canvas: strokes, with no paper."""

from dataclasses import replace

from training.pages import layouts, texts
from training.pages.chance import Chance
from training.pages.hands import Hand, Ink, Writing
from training.pages.marks import marked, ring
from training.pages.plan import Plan

SIZE = 100


def canvas(chance: Chance) -> Writing:
    """A digit, a letter, a ringed number, a column sum, or a few numbers, perhaps unfinished."""
    hand = Hand(chance, SIZE, 1, unseen=True, on_canvas=True)
    kind = chance.weighted(
        {"digit": 22, "letter": 14, "ringed": 6, "large and small": 5, "column sum": 3, "numbers": 61}
    )
    if kind == "column sum":
        return layouts.column_sum(Plan(chance, 6 * SIZE, 6 * SIZE, SIZE, 1, True, 0), hand)
    if kind == "letter":
        return _loosened(chance, hand.write("?", 0, 0))
    if kind == "digit":
        return _loosened(chance, hand.write(chance.choice("0123456789"), 0, 0))
    if kind == "ringed":
        item = _loosened(chance, hand.write(chance.text("0123456789", 1, 2), 0, 0))
        return Writing(item.characters, [Ink([ring(chance, item.corners(), SIZE)], hand.pen, 1)])
    if kind == "large and small":
        item, small = (
            hand.write(chance.choice("0123456789"), 0, 0),
            Hand(chance, SIZE * chance.scale(0.17, 0.7), 1, True, True),
        )
        x, y = item.corners()[2] + SIZE * chance.uniform(0.1, 0.8), chance.random() * (SIZE - small.size)
        item.add(small.write(chance.text("0123456789", 1, 2), x, y))
        return _loosened(chance, item)
    writing, x, y = Writing(), 0.0, 0.0
    for last in [False] * chance.choice([0, 0, 0, 1, 1, 2]) + [True]:
        text = texts.number(chance) if chance(0.6) else chance.text("01123456789", 2, 6)
        if chance(0.1):
            text = "/".join(chance.text("0123456789", 1, 2) for _ in range(2))
        if writing.characters and chance(0.2):
            text = "-" + text.lstrip("-+")
        if chance(0.08):
            place = chance.randrange(len(text))
            text = text[:place] + "?" + text[place + 1 :]
        if last and chance(0.2):
            text = text[: chance.randint(1, len(text))]
        item = hand.write(text, x, y)
        writing.add(item := marked(chance, item, hand) if chance(0.3) else item)
        x = item.corners()[2] + hand.size * (hand.space + chance.uniform(0, 1.5))
        if chance(0.3):
            x, y = 0, y + SIZE * chance.uniform(1.4, 2.2)
    return _loosened(chance, writing)


def _loosened(chance: Chance, writing: Writing) -> Writing:
    """A pen is lifted anywhere, and seldom comes down just where it should."""

    def loose(ink: Ink, size: float) -> Ink:
        paths = list(ink.paths)
        if chance(0.12) and len(paths[0]) > 8:
            cut = chance.randrange(3, len(paths[0]) - 3)
            paths[:1] = paths[0][: cut + 1], paths[0][cut:]
        spread = size * chance.choice([0, 0.02, 0.05]) * (len(paths) > 1)
        return replace(ink, paths=[path + chance.arrays.normal(0, spread, 2) for path in paths])

    characters = [replace(each, ink=loose(each.ink, each.size)) for each in writing.characters]
    return Writing(characters, writing.others)
