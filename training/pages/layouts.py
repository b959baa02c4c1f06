"""Where things stand on a page: lines, column sums and ruling."""

import numpy as np

from training.pages import shapes, texts
from training.pages.hands import RULING, WALL, Font, Hand, Ink, Script, Writing
from training.pages.marks import marked, underline
from training.pages.plan import Plan


def lines(plan: Plan) -> Writing:
    chance, page, writer = plan.chance, Writing(), plan.writer()
    pitch = chance.uniform(1.25, 2.2) if chance(0.8) else chance.uniform(2, 5)
    y, words = chance.uniform(-0.3, pitch - 1) * plan.size, chance.weighted({0: 5, 0.25: 3, 0.85: 2})
    while y < plan.height - 0.5 * writer.size:
        x, spread = chance.uniform(-0.5, 2) * writer.size, chance.scale(0.2, 2.5)
        while x < plan.width - 0.5 * writer.size:
            item = phrase(plan, writer, x, y + chance.gauss(0, 0.05) * writer.size, words)
            page.add(item)
            x = item.corners()[2] + writer.size * (writer.space + spread * chance.random())
            if chance(0.07):
                page.others.append(dotted_line(plan, item.corners()[chance.choice([0, 2])], y + writer.size))
        y += pitch * writer.size
        if chance(0.35):
            writer = plan.writer(chance(0.5))
            y += 0.2 * writer.size
    return page


def prose(plan: Plan) -> Writing:
    """The small print of a form, with a number here and there."""
    chance, page = plan.chance, Writing()
    y = chance.uniform(-0.3, 2) * plan.size
    while y < plan.height:
        font = Font(chance, plan.size * chance.uniform(0.7, 1), plan.darkness, shapes.PRINTED)
        x = chance.uniform(-1, 3) * font.size
        while x < plan.width and chance(0.93):
            word = texts.word(chance)
            forms: dict[str, float] = {
                word: 12,
                word + chance.choice(".,:"): 3,
                f"({word})": 1,
                texts.number(chance): 2,
            }
            forms[word + chance.choice("/-") + texts.word(chance)] = 0.7
            page.add(item := font.write(chance.weighted(forms), x, y))
            x = item.corners()[2] + font.size * chance.uniform(0.35, 0.65)
        y += font.size * chance.uniform(1.45, 3)
    return page


def column_sum(plan: Plan, hand: Hand | None = None) -> Writing:
    """Numbers under each other, flush right, with a rule above the last."""
    chance, page, writer = plan.chance, Writing(), hand or plan.writer()
    right, y = chance.uniform(0.4, 1) * plan.width, chance.uniform(-1, 0.5) * plan.size
    most = chance.randint(1, 4)
    for sign in "", chance.choice(["+", "+", "-", "×", ""]), None:
        if sign is None:
            left, _, _, bottom = page.corners()
            y = bottom + plan.size * chance.uniform(0.1, 0.6)
            page.others.append(
                Ink([underline(chance, left, right, y, plan.size)], writer.pen, writer.darkness)
            )
            y += plan.size * chance.uniform(0.15, 0.6)
        item = writer.write((sign or "") + chance.text("0123456789", most, most + 1), 0, y)
        page.add(item.shifted(right - item.corners()[2], 0))
        y += plan.size * chance.uniform(1.25, 1.8)
    return page


def dotted_line(plan: Plan, left: float, foot: float) -> Ink:
    """Dots or dashes to write on."""
    chance, size = plan.chance, plan.size
    step, dash = size * chance.scale(0.12, 0.42), chance.choice([0, 0, 0.5])
    xs = np.arange(left - size * chance.uniform(0, 2), left + size * chance.uniform(3, 10), step)
    level = foot + size * chance.gauss(0.03, 0.12)
    dots = [np.array([(x, level), (x + dash * step, level)]) for x in xs]
    return Ink(
        dots, min(size * chance.uniform(0.05, 0.13), 0.45 * step), plan.darkness * chance.uniform(0.5, 1)
    )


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
    if "/" in text and chance(0.35):
        item.others.append(dotted_line(plan, item.corners()[0], y + writer.size))
    if isinstance(writer, Hand) and text.isdigit() and len(text) < 5 and chance(0.1):
        cents = Hand(chance, writer.size * chance.uniform(0.45, 0.65), writer.darkness, plan.unseen)
        cents.pen = min(writer.pen, 0.13 * cents.size)
        left, top = (
            item.corners()[2] + writer.size * chance.uniform(0.05, 0.3),
            y - writer.size * chance.uniform(0, 0.25),
        )
        item.add(cents.write(chance.text("01234567890059", 1, 2), left, top))
        return item
    return marked(chance, item, writer)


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
