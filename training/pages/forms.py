"""Tables."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from training.pages import shapes, texts
from training.pages.clutter import icon
from training.pages.hands import Font, Hand, Ink, Writing
from training.pages.layouts import grid, ruling
from training.pages.marks import marked
from training.pages.plan import Plan


def table(plan: Plan) -> Writing:
    chance, page = plan.chance, Writing()
    writers = [plan.writer(), plan.writer(chance(0.7))]
    tall, most = plan.size * chance.scale(1.1, 2.8), chance.choice([1, 1, 2, 2, 2, 3, 4])
    wide = max(tall * chance.uniform(0.9, 1.2), plan.size * (0.75 * most + chance.scale(0.05, 2.5)))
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
                page.others += icon(replace(plan, size=room.min() * 0.55), low + room / 2)
            elif chance(0.015):
                # A cell that is struck through, as unused.
                ends = low + room * (
                    np.array([(0.1, 0.85), (0.9, 0.15)]) + chance.arrays.normal(0, 0.06, (2, 2))
                )
                page.others += [Ink([ends], writers[0].pen, plan.darkness)] * bool(room[0] > 1.3 * room[1])
            elif not chance(empty):
                item = _entry(plan, writers[chance(0.35)], most, words)
                start, stop = item.corners().reshape(2, 2)
                if stop[0] - start[0] < 1.12 * room[0] and stop[1] - start[1] < 1.6 * room[1]:
                    shares = np.array([chance.uniform(0.1, 0.9), chance.uniform(0.3, 0.8)])
                    slip = chance.arrays.normal(0, [loose / 2, loose]) * plan.size
                    page.add(item.shifted(*(low + (room - stop + start) * shares + slip - start)))
    darkness = plan.darkness * chance.scale(0.3, 1.4)
    if darkness > 0.5 * plan.darkness and chance(0.2):
        page.others += ruling(replace(plan, darkness=0.45 * min(darkness, 1)))
    # Bills have rules between their columns only.
    page.others += grid(plan, xs, ys[[0, -1]] if chance(0.1) else ys, darkness, gaps=0.2 * chance(0.3))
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
        item = writer.write(texts.entry(chance, most), 0, 0)
        return marked(chance, item, writer) if chance(0.35) else item
    if chance(0.25):
        # A heading that is set upright, to fit a narrow column.
        font = Font(chance, writer.size * chance.uniform(0.6, 1), writer.darkness, shapes.PRINTED)
        return font.write(texts.word(chance)[:4], 0, 0).turned(chance.choice([1, 1, 3]))
    if chance(0.3):
        font = Font(chance, 0.85 * writer.size, writer.darkness, shapes.CHINESE)
        return font.write(texts.chinese(chance)[:most], 0, 0)
    lone = most == 1 or chance(0.25)
    letter = chance.choice("aaabbbcccddefhkmnAABBCCDDEFHKMNPQRTW") + chance.choice("+-") * chance(0.1)
    return writer.write(letter if lone else texts.word(chance)[: most + 1], 0, 0)


def headings(plan: Plan) -> Writing:
    """Words that stand upright over a row of numbers."""
    chance, page, writer = plan.chance, Writing(), plan.writer()
    font = Font(chance, plan.size * chance.uniform(0.6, 1), plan.darkness, shapes.PRINTED)
    xs, foot = (
        _walls(plan, plan.size * chance.uniform(1.8, 3.5), plan.width, False),
        chance.uniform(0.5, 1.1) * plan.height,
    )
    turns = chance.choice([1, 1, 1, 3])
    for left, right in pairwise(xs):
        word = font.write(texts.word(chance), 0, 0).turned(turns).centred(np.array([(left + right) / 2, 0]))
        page.add(word.shifted(0, foot - 0.3 * plan.size - word.corners()[3]))
        page.add(
            writer.write(texts.entry(chance, 2), 0, 0).centred(
                np.array([(left + right) / 2, foot + plan.size])
            )
        )
    page.others += grid(plan, xs, np.array([-plan.height, foot, foot + 2 * plan.size]), plan.darkness)
    return page
