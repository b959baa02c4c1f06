"""Tables, and combs of boxes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from training.pages import shapes, texts
from training.pages.hands import WALL, Font, Hand, Ink, Writing
from training.pages.layouts import Plan, grid, marked, ruling


def table(plan: Plan) -> Writing:
    chance, page = plan.chance, Writing()
    writers = [plan.writer(), plan.writer(chance(0.7))]
    tall, most = plan.size * chance.scale(1.1, 2.8), chance.choice([1, 1, 2, 2, 2, 3, 4])
    wide = max(tall * chance.uniform(0.9, 1.2), plan.size * (0.75 * most + chance.scale(0.1, 2.5)))
    xs, ys = _walls(plan, wide, plan.width, chance(0.4)), _walls(plan, tall, plan.height, chance(0.15))
    empty = chance.uniform(0, 0.6) if chance(0.9) else 0.95
    words, loose = chance.weighted({0: 5, 0.3: 3, 0.7: 1}), chance.uniform(0.03, 0.16)
    for top, bottom in pairwise(ys):
        shade = plan.darkness * chance.uniform(0.1, 0.4) * chance(0.07)
        corners = np.array([(xs[0], top), (xs[-1], top), (xs[-1], bottom), (xs[0], bottom)])
        page.others += [Ink([corners], 0, shade)] * bool(shade)
        for left, right in pairwise(xs):
            low, room = np.array([left, top]), np.array([right - left, bottom - top])
            if chance(0.05):
                page.others += _pictogram(plan, low + room / 2, room.min() * chance.uniform(0.5, 0.95))
            elif not chance(empty):
                item = _entry(plan, writers[chance(0.35)], most, words)
                start, stop = item.corners().reshape(2, 2)
                if stop[0] - start[0] < 1.05 * room[0]:
                    shares = np.array([chance.uniform(0.1, 0.9), chance.uniform(0.3, 0.8)])
                    slip = chance.arrays.normal(0, [loose / 2, loose]) * plan.size
                    page.add(item.shifted(*(low + (room - stop + start) * shares + slip - start)))
    darkness = plan.darkness * chance.scale(0.3, 1.4)
    if darkness > 0.5 * plan.darkness and chance(0.2):
        page.others += ruling(replace(plan, darkness=0.45 * min(darkness, 1)))
    page.others += grid(plan, xs, ys, darkness, gaps=0.2 * chance(0.3))
    return page


def _walls(plan: Plan, step: float, extent: float, uneven: bool) -> np.ndarray:
    """Places along one side, which may begin and end within the picture."""
    chance = plan.chance
    steps = step * (1 + uneven * chance.arrays.exponential(0.4, int(extent / step) + 3))
    places = chance.uniform(-0.7, 0.7) * step + np.cumsum([0, *steps])
    return places[: max(int(places.searchsorted(extent)) + chance(0.7), 2)]


def _entry(plan: Plan, writer: Hand | Font, most: int, words: float) -> Writing:
    """What one cell holds, of about this many characters."""
    chance = plan.chance
    if not chance(words):
        text = "-" * chance(0.04) + chance.text("011123456789", max(most - 1, 1), most)
        if most > 2 and len(text) > 1 and chance(0.2):
            text = text[:-1] + chance.choice("..,/") + text[-1]
        item = writer.write("-" if chance(0.04) else text, 0, 0)
        return marked(chance, item, writer) if chance(0.15) else item
    if chance(0.3):
        font = Font(chance, 0.85 * writer.size, writer.darkness, shapes.CHINESE)
        return font.write(texts.chinese(chance)[:most], 0, 0)
    lone = most == 1 or chance(0.25)
    return writer.write(
        chance.choice("aaabbbcccddefhkmnABCDEFHKMNPQRTW") if lone else texts.word(chance)[:most], 0, 0
    )


def combs(plan: Plan) -> Writing:
    """Rows of narrow boxes with a digit in each, which make one number."""
    chance, page = plan.chance, Writing()
    y = chance.uniform(0, 1) * plan.size
    while y < plan.height - plan.size:
        writer, count = plan.writer(), chance.randint(3, 9)
        wide, tall = plan.size * chance.uniform(0.8, 1.35), plan.size * chance.uniform(1.05, 1.8)
        xs = chance.uniform(0, 1.5) * plan.size + wide * np.arange(count + 1)
        row = Writing()
        for x in xs[: 0 if chance(0.3) else chance.randint(2, count)]:
            item = writer.write(chance.choice("00123456789"), 0, 0)
            left, top, right, bottom = item.corners()
            middle = np.array([x + wide / 2, y + tall / 2]) + chance.arrays.normal(0, 0.08 * plan.size, 2)
            row.add(item.shifted(middle[0] - (left + right) / 2, middle[1] - (top + bottom) / 2))
        page.add(row.as_one())
        page.others += _boxes(plan, xs, y, y + tall)
        y += tall + plan.size * chance.uniform(0.4, 1.5)
    return page


def _pictogram(plan: Plan, middle: np.ndarray, side: float) -> list[Ink]:
    """A filled figure, as heads the rows of a score card. It may have a bare one within it."""
    chance = plan.chance

    def figure(radius: float) -> np.ndarray:
        corners = chance.choice([3, 4, 4, 5, 10, 20])
        turns = np.arange(corners) * 2 * np.pi / corners + chance.choice([-np.pi / 2, np.pi / 4])
        radii = radius * (1 - 0.55 * (corners == 10) * (np.arange(corners) % 2))
        return middle + radii[:, None] * np.c_[np.cos(turns), np.sin(turns)]

    outline, darkness = figure(side / 2), chance.uniform(0.2, 0.9)
    edge = Ink([np.vstack([outline, outline[:1]])], 0.7, min(darkness + 0.3, 1))
    holes = [figure(side * chance.uniform(0.12, 0.3))] * chance(0.4)
    return [Ink([outline, *holes], 0, darkness), *[edge] * chance(0.5)]


def _boxes(plan: Plan, xs: np.ndarray, top: float, bottom: float) -> list[Ink]:
    """Between these walls: boxes that share them, boxes that stand apart, or only teeth on a line."""
    chance, darkness = plan.chance, min(plan.darkness * plan.chance.uniform(0.4, 1.2), 1)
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
