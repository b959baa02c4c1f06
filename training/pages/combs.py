"""Combs: rows of boxes with a character in each, which make one number."""

import numpy as np

from training.pages import texts
from training.pages.hands import WALL, Font, Hand, Ink, Writing
from training.pages.layouts import grid
from training.pages.plan import Plan


def combs(plan: Plan) -> Writing:
    """Each on a line of its own."""
    chance, page = plan.chance, Writing()
    y = chance.uniform(0, 1) * plan.size
    while y < plan.height - plan.size:
        wide = plan.size * chance.scale(0.8, 1.7)
        tall = max(plan.size * chance.uniform(1.05, 1.8), wide / 1.3)
        xs = chance.uniform(0, 1.5) * plan.size + wide * np.arange(chance.randint(2, 10) + 1)
        if chance(0.85):
            page.add(_filled(plan, plan.writer(), xs, y + tall / 2))
        page.others += _boxes(plan, xs, y, y + tall)
        y += tall + plan.size * chance.uniform(0.4, 1.5)
    return page


def tally(plan: Plan) -> Writing:
    """A table's column of wide combs, whose inner walls are fainter than the table's, dashed or absent."""
    chance, page, writer = plan.chance, Writing(), plan.writer()
    wide, tall = plan.size * chance.scale(1, 2.7), plan.size * chance.uniform(1.25, 2.2)
    count = chance.choice([2, 3, 3, 3, 4])
    xs = chance.uniform(0, max(plan.width - count * wide, plan.size)) + wide * np.arange(count + 1)
    ys = np.arange(chance.uniform(-0.8, 0.5) * tall, plan.height + tall, tall)
    beside = writer if chance(0.5) else plan.writer(False)
    for y in ys[:-1] + tall / 2:
        if chance(0.9):
            page.add(_filled(plan, writer, xs, y))
        for side in chance.sample([-1, 1], chance.randrange(3)):
            word = beside.write(texts.word(chance), 0, 0).centred(np.array([0, y]))
            wall, reach = xs[-1 if side > 0 else 0], word.corners()[2] + 0.5 * plan.size
            page.add(word.shifted(wall + side * reach, 0))
    darkness = min(plan.darkness * chance.scale(0.15, 1.2), 1)
    outer = np.array([xs[0] - 9 * wide, xs[0], xs[-1], xs[-1] + 9 * wide])
    page.others += grid(plan, outer, ys, darkness)
    step = chance.choice([chance.uniform(3, 7), tall])
    dashed = chance.uniform(0.3, 0.6) if step < tall or chance(0.3) else 1
    dashes = [
        np.array([(x, y - dashed * step), (x, y)]) for x in xs[1:-1] for y in np.arange(ys[-1], ys[0], -step)
    ]
    faint = chance.uniform(0, 0.4) if dashed == 1 else chance.uniform(0.4, 1)
    page.others.append(Ink(dashes, chance.uniform(0.5, 1), darkness * faint))
    return page


def _filled(plan: Plan, writer: Hand | Font, xs: np.ndarray, level: float) -> Writing:
    """A number between these walls, perhaps after fillers in the boxes that it doesn't need; or a word."""
    chance, boxes = plan.chance, len(xs) - 1
    text = chance.text("00123456789", boxes if boxes < 5 and chance(0.6) else 1, boxes)
    if boxes > 4 and chance(0.2):
        text = (texts.word(chance) + texts.word(chance)).upper()[:boxes]
    elif isinstance(writer, Hand) and chance(0.65):
        text = (text * chance(0.9)).rjust(boxes, chance.choice("✗✗●●"))
    row, fillers = Writing(), Writing()
    for character, left, right in zip(text, xs, xs[1:], strict=False):
        middle = np.array([(left + right) / 2, level]) + chance.arrays.normal(0, 0.09 * plan.size, 2)
        (row if character.isalnum() else fillers).add(writer.write(character, 0, 0).centred(middle))
    fillers.add(row.as_one())
    return fillers


def _boxes(plan: Plan, xs: np.ndarray, top: float, bottom: float) -> list[Ink]:
    """Between these walls: boxes that share them, boxes that stand apart, or only teeth on a line."""
    chance, darkness = plan.chance, min(plan.darkness * plan.chance.scale(0.12, 1.2), 1)
    if chance(0.4):
        return grid(plan, xs, np.array([top, bottom]), darkness)
    if chance(0.5):
        gap = (xs[1] - xs[0]) * chance.uniform(0.04, 0.15)
        sides = zip(xs[:-1] + gap, xs[1:] - gap, strict=True)
        paths = [np.array([(a, top), (b, top), (b, bottom), (a, bottom), (a, top)]) for a, b in sides]
    else:
        bottom, tooth = bottom - plan.size * chance.uniform(0, 0.3), plan.size * chance.uniform(0.15, 0.6)
        paths = [np.array([(xs[0], bottom), (xs[-1], bottom)])]
        paths += [np.array([(x, bottom - tooth), (x, bottom)]) for x in xs]
    return [Ink(paths, chance.scale(0.5, 1.8), darkness, WALL)]
