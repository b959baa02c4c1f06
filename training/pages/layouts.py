"""Where things stand on a page: lines, ruling, and marks around numbers."""

from dataclasses import dataclass

import numpy as np

from training.pages import shapes, texts
from training.pages.chance import Chance
from training.pages.hands import RULING, WALL, Font, Hand, Ink, Script, Writing


@dataclass(frozen=True)
class Plan:
    chance: Chance
    width: float
    height: float
    size: float
    """The usual height of the writing."""
    darkness: float
    unseen: bool
    """Whether MNIST's digits come from those that are held back from the networks."""
    printed: float
    """The share of writers that are fonts."""

    def writer(self, usual: bool = True) -> Hand | Font:
        chance, size, darkness = self.chance, self.size, self.darkness
        if not usual:
            size, darkness = size * chance.scale(0.45, 1.5), chance.uniform(0.2, 0.95)
        if chance(self.printed):
            return Font(chance, size, darkness, shapes.PRINTED)
        return Hand(chance, size, darkness, self.unseen)


def lines(plan: Plan) -> Writing:
    chance, page, writer = plan.chance, Writing(), plan.writer()
    pitch = chance.uniform(1.25, 2.2) if chance(0.8) else chance.uniform(2, 5)
    y, words = chance.uniform(-0.3, pitch - 1) * plan.size, chance.weighted({0: 5, 0.25: 3, 0.85: 1.6})
    while y < plan.height - 0.5 * writer.size:
        x, spread = chance.uniform(-0.5, 2) * writer.size, chance.scale(0.2, 2.5)
        while x < plan.width - 0.5 * writer.size:
            item = phrase(plan, writer, x, y + chance.gauss(0, 0.05) * writer.size, words)
            page.add(item)
            x = item.corners()[2] + writer.size * (writer.space + spread * chance.random())
            if chance(0.04):
                # A row of dots to write on.
                xs = np.arange(
                    x, x + writer.size * chance.uniform(2, 8), writer.size * chance.uniform(0.2, 0.45)
                )
                dots = [np.full((2, 2), (at, y + writer.size)) for at in xs]
                page.others.append(Ink(dots, writer.size * chance.uniform(0.07, 0.14), writer.darkness))
                x = chance.choice([x, xs[-1] + writer.size])
        y += pitch * writer.size
        if chance(0.35):
            writer = plan.writer(chance(0.5))
            y += 0.2 * writer.size
    return page


def phrase(plan: Plan, writer: Hand | Font, x: float, y: float, words: float) -> Writing:
    """A number or, with the chance `words`, a word; now and then with something drawn on it."""
    chance = plan.chance
    if chance(words):
        if isinstance(writer, Font):
            if chance(0.25):
                return Font(chance, writer.size * 0.85, writer.darkness, shapes.CHINESE).write(
                    texts.chinese(chance), x, y
                )
            return writer.write(texts.word(chance) + chance.weighted({"": 8, ":": 1, ".": 1, ",": 0.5}), x, y)
        return (Script(chance, writer) if chance(0.4) else writer).write(texts.word(chance), x, y)
    text = texts.number(chance)
    item = writer.write(text, x, y)
    if x < 2 * writer.size and (excess := item.corners()[2] - plan.width) > 0 and chance(0.6):
        # Of what is too long for the picture, the end must be seen as often as the start.
        item = item.shifted(-excess * chance.uniform(0.3, 1.1) - 4, 0)
    if isinstance(writer, Hand) and text.isdigit() and len(text) < 5 and chance(0.14):
        cents = Hand(chance, writer.size * chance.uniform(0.45, 0.65), writer.darkness, plan.unseen)
        cents.pen = min(writer.pen, 0.13 * cents.size)
        left, top = (
            item.corners()[2] + writer.size * chance.uniform(0.05, 0.3),
            y - writer.size * chance.uniform(0, 0.25),
        )
        item.add(cents.write(chance.text("01234567890059", 1, 2), left, top))
        return item
    return marked(chance, item, writer)


def marked(chance: Chance, item: Writing, writer: Hand | Font) -> Writing:
    """The item; perhaps ringed, boxed, underlined, struck through or scribbled out."""
    short = len(item.characters) <= 4
    how = chance.weighted({"": 80, "ring": 7 * short, "box": 1.5, "underline": 4, "strike": 6, "scribble": 4})
    if not how:
        return item
    size, (left, top, right, bottom) = writer.size, item.corners()
    paths = []
    if how == "ring":
        turns = chance.uniform(0, 6.3) + np.linspace(0, chance.uniform(5.9, 7.2), 28)
        radii = np.array([right - left, bottom - top]) * chance.uniform(0.58, 0.75) + size * chance.uniform(
            0.1, 0.5
        )
        radii[0] = max(radii[0], radii[1] * chance.uniform(0.7, 1.1))
        swell = 1 + 0.05 * np.sin(turns * chance.uniform(0.5, 2))[:, None]
        paths = [
            np.c_[np.cos(turns), np.sin(turns)] * radii * swell + [(left + right) / 2, (top + bottom) / 2]
        ]
    elif how == "box":
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])
        outwards = np.sign(corners - corners[:4].mean(0))
        paths = [corners + outwards * size * chance.uniform(0.12, 0.5)]
    elif how == "underline":
        level = bottom + size * chance.uniform(-0.12, 0.3)
        paths = [_stroke(chance, left, right, level + 0.2 * size * n, size) for n in range(1 + chance(0.25))]
    elif how == "strike" and len(item.characters) > 1:
        levels = (
            top + (bottom - top) * chance.uniform(0.35, 0.65) for _ in range(chance.choice([1, 1, 2, 3]))
        )
        paths, item = [_stroke(chance, left, right, level, size) for level in levels], item.crossed_out()
        if chance(0.2):
            paths = [np.array([[left, bottom], [right, top]]), np.array([[left, top], [right, bottom]])]
    else:
        first = chance.randrange(len(item.characters)) if chance(0.5) else 0
        last = first + 1 if first or chance(0.3) else len(item.characters)
        gone = Writing(item.characters[first:last]).crossed_out()
        item.characters[first:last] = gone.characters
        paths = [_zigzag(chance, gone.corners(), size)]
        if chance(0.12):
            middle = gone.corners().reshape(2, 2).mean(0)
            item.others.append(
                Ink([np.array([middle, middle])], size * chance.uniform(0.9, 1.2), writer.darkness)
            )
    item.others.append(
        Ink(paths, writer.pen * chance.uniform(0.8, 1.2), writer.darkness, WALL * (how == "box"))
    )
    return item


def ruling(plan: Plan) -> list[Ink]:
    """Printed lines, squares or dots that take no notice of the writing."""
    chance = plan.chance
    kind, step = (
        chance.choice(["ruled", "ruled", "squared", "squared", "dotted", "dotted", "few"]),
        plan.size * chance.scale(0.45, 2.6),
    )
    step = max(step, 6) if chance(0.85) else chance.scale(6, 50)
    reach = max(plan.width, plan.height, 4 * step)
    xs, ys = (
        np.arange(-0.4 * reach + step * chance.random(), side + 0.4 * reach, step)
        for side in (plan.width, plan.height)
    )
    darkness = plan.darkness * chance.scale(0.12, 0.9 if step > plan.size else 0.55)
    if kind == "dotted":
        dots = np.stack(
            np.meshgrid(xs[(xs > -20) & (xs < plan.width + 20)], ys[(ys > -20) & (ys < plan.height + 20)]), -1
        )
        return [
            Ink(
                list(dots.reshape(-1, 1, 2).repeat(2, 1)),
                step * chance.uniform(0.04, 0.13),
                min(2 * darkness, 0.8),
            )
        ]
    if kind == "few":
        xs, ys = (np.sort([at[0], *chance.sample(list(at), chance.randrange(3)), at[-1]]) for at in (xs, ys))
        darkness = plan.darkness * chance.uniform(0.4, 1.2)
    if kind == "ruled":
        xs, ys = (xs[[0, -1]], ys) if chance(0.85) else (xs, ys[[0, -1]])
    # Lines this close are a texture: the finder's cells can't keep them apart.
    return grid(plan, xs, ys, darkness, rule=WALL if kind == "few" else RULING * (step > 9))


def borders(plan: Plan, foot: float) -> list[Ink]:
    """What a crop keeps of its field on the form: the line under the writing, and bits of the frame."""
    chance, width, height, paths = plan.chance, plan.width, plan.height, []
    if chance(0.3):
        level = foot + plan.size * chance.gauss(0, 0.17)
        paths.append(np.array([[0, level], [width, level + chance.gauss(0, 0.7)]]))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height], [0, 0]], float)
    corners += (
        np.sign([width / 2, height / 2] - corners) * chance.arrays.uniform(0, 0.09, 2) * [width, height]
    )
    paths += [corners[side : side + 2] for side in range(4) if chance(0.1)]
    return (
        [Ink(paths, chance.scale(0.5, 2), min(plan.darkness * chance.uniform(0.3, 1.2), 1), WALL)]
        if paths
        else []
    )


def strays(plan: Plan) -> list[Ink]:
    """Specks, and long strokes that are part of something else."""
    chance, found = plan.chance, []
    for _ in range(chance.randint(1, 4)):
        at = chance.arrays.random(2) * [plan.width, plan.height]
        if chance(0.7):
            path, pen = at + chance.arrays.normal(0, 0.4, (2, 2)), chance.uniform(0.4, 1.3)
        else:
            turns = chance.uniform(0, 6.3) + np.cumsum(np.full(14, chance.gauss(0, 0.1)))
            path = at + np.cumsum(np.c_[np.cos(turns), np.sin(turns)], 0) * chance.uniform(5, 14)
            pen = chance.scale(0.5, 3)
        found.append(Ink([path], pen, plan.darkness * chance.uniform(0.2, 0.9)))
    return found


def fibres(plan: Plan) -> list[Ink]:
    """The paper's own faint curls, which a closer look makes as large as writing."""
    chance = plan.chance
    turns = chance.arrays.normal(0, 0.6, (chance.randint(2, 25), 8)).cumsum(1) + chance.arrays.uniform(
        0, 6.3, (1, 1)
    )
    steps = np.stack([np.cos(turns), np.sin(turns)], -1) * chance.uniform(1, 5)
    starts = chance.arrays.random((len(turns), 1, 2)) * [plan.width, plan.height]
    return [Ink(list(starts + steps.cumsum(1)), chance.scale(0.8, 3), chance.uniform(0.015, 0.06))]


def grid(
    plan: Plan, xs: np.ndarray, ys: np.ndarray, darkness: float, *, rule: int = WALL, gaps: float = 0
) -> list[Ink]:
    """Lines at these places, printed or drawn by hand. The share `gaps` of them stop short."""
    chance = plan.chance
    ends = np.array([((x, ys[0]), (x, ys[-1])) for x in xs] + [((xs[0], y), (xs[-1], y)) for y in ys])
    for line, pair in enumerate(ends):
        if chance(gaps):
            down = int(line < len(xs))
            pair[chance.randrange(2), down] = chance.choice(list(ys if down else xs))
    drawn = rule == WALL and chance(0.25)
    ends += chance.arrays.normal(0, 2 * drawn, ends.shape)
    paths = [
        np.linspace(start, stop, 6) + chance.arrays.normal(0, 0.9 * drawn, (6, 2)) for start, stop in ends
    ]
    pen, darkness = chance.scale(0.5, 2.2) if chance(0.95) else chance.uniform(2, 3.5), min(darkness, 1)
    if chance(0.08):
        dashes = [
            np.linspace(start, stop, 2 * int(np.hypot(*(stop - start)) / (3 + 2 * pen) + 1))
            for start, stop in ends[:24]
        ]
        broken = Ink([dash for line in dashes for dash in line.reshape(-1, 2, 2)], pen * 0.7, darkness)
        # No ink at all marks the whole of each line as a rule.
        return [broken, Ink(list(ends[:24]), pen, 0, rule)]
    bold = Ink(paths[::3], min(pen * chance.uniform(1.5, 3.5), 4.5), min(darkness * chance.uniform(1, 2), 1))
    return [Ink(paths, pen, darkness, rule), *[bold] * chance(0.25 if rule == WALL else 0.1)]


def _stroke(chance: Chance, left: float, right: float, level: float, size: float) -> np.ndarray:
    xs = np.linspace(left - size * chance.uniform(0, 0.4), right + size * chance.uniform(0, 0.4), 4)
    slope = np.linspace(-1, 1, 4) * chance.gauss(0, 0.09)
    return np.c_[xs, level + size * (slope + chance.arrays.normal(0, 0.025, 4))]


def _zigzag(chance: Chance, corners: np.ndarray, size: float) -> np.ndarray:
    low, extent = corners[:2], np.maximum(corners[2:] - corners[:2], 0.5 * size)
    along = chance.randrange(2)
    count = int(extent[along] / size * chance.uniform(6, 14)) + 4
    points = np.c_[np.linspace(0, 1, count), np.arange(count) % 2][:, :: -1 if along else 1]
    return low + points * extent + chance.arrays.normal(0, 0.06 * size, (count, 2))
