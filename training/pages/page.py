"""A whole generated picture, with the place of every character in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from model.reading import finder
from training.pages import clutter, combs, forms, layouts, marks, paper
from training.pages.chance import Chance
from training.pages.hands import RULING, Character, Font, Ink, Writing
from training.pages.paper import GRAINS, Size
from training.pages.plan import Plan

# Ink is drawn at this many times the picture's size, and placed to an eighth of that pixel.
FINE, SHIFT = 2, 3
# A line that takes less of the light is lost in the paper.
FAINTEST_RULE = 0.05
# Upside down is the hardest to tell.
TURNS = 1, 1, 2, 2, 2, 3, 3, finder.MIRRORED, finder.MIRRORED
LAYOUTS: dict[Callable[[Plan], Writing] | None, float] = {
    layouts.lines: 48,
    layouts.prose: 7,
    layouts.column_sum: 3,
    forms.table: 36,
    forms.headings: 2,
    combs.combs: 7,
    combs.tally: 8,
}
# Writing that must be found: a little past the heights on which the reader relies.
HEIGHTS = finder.HEIGHTS[0] - 1, finder.HEIGHTS[1] + 4


@dataclass(frozen=True, eq=False)
class Page:
    pixels: np.ndarray
    """(height, width) uint8."""
    characters: list[Character]
    turns: int
    """By how many quarters the writing is turned anticlockwise; or `finder.MIRRORED`."""
    rules: np.ndarray | None = None
    """(height, width, 3) uint8: where lines run across, where down, and where they are the paper's own."""


def sheet(
    chance: Chance,
    size: Size,
    *,
    readable: bool = False,
    unseen: bool = False,
    usual: tuple[int, int] = HEIGHTS,
) -> Page:
    """Part of a larger picture. Unless it must be `readable`, it may be turned, or too near or too far."""
    if not readable and chance(0.06):
        return Page(paper.photographed(chance, paper.surface(chance, size), 0.5), [], 0)
    heights = {usual: 84} | ({} if readable else {(4, HEIGHTS[0]): 7, (HEIGHTS[1], 190): 8})
    plan = _plan(chance, size, chance.scale(*chance.weighted(heights)), unseen)
    turns = 0 if readable or chance(0.89) else chance.choice(TURNS)
    if turns % 2:
        plan = replace(plan, width=plan.height, height=plan.width)
    layout = chance.weighted({**LAYOUTS, None: 0 if readable else 4})
    # Tiny writing is slow to draw, and a corner of it teaches as much.
    extent = min(plan.size / 12, 1)
    writing = (
        layout(replace(plan, width=plan.width * extent, height=plan.height * extent)) if layout else Writing()
    )
    if extent == 1 and layout is layouts.lines and not readable and chance(0.16):
        # Much of a page is bare.
        x, y = chance.uniform(0, 0.7) * plan.width, chance.uniform(0, 0.8) * plan.height
        lone = plan.writer().write(chance.choice("111123456789"), x, y)
        writing = lone if chance(0.4) else layouts.phrase(plan, plan.writer(), x, y, 0.2)
    if extent < 1:
        writing = writing.shifted(
            *(chance.random() * (1 - extent) * side for side in (plan.width, plan.height))
        )
    if layout in (layouts.lines, None) and chance(0.4):
        writing.others[:0] = layouts.ruling(plan)
    if chance(0.2):
        writing.others += clutter.clutter(plan)
    tilt = chance.gauss(0, 0.04) if chance(0.75) else chance.gauss(0, 0.16)
    matrix = _turn(np.degrees(tilt), turns)
    # Seen from one side, a small part of a page is sheared and narrowed.
    if chance(0.3):
        matrix[:, :2] = matrix[:, :2] @ [[chance.factor(0.18), chance.gauss(0, 0.14)], [0, 1]]
    matrix[:, 2] = np.array(size[::-1]) / 2 - matrix[:, :2] @ [plan.width / 2, plan.height / 2]
    return _finished(plan, writing.moved(matrix), size, turns, roomy=True)


def snippet(
    chance: Chance,
    largest: Size,
    *,
    readable: bool = False,
    unseen: bool = False,
    usual: tuple[int, int] = HEIGHTS,
) -> Page:
    """A picture that holds one number or one digit, and little else."""
    plan = _plan(chance, largest, chance.scale(*usual), unseen)
    writer = plan.writer()
    if chance(0.03):
        writing = writer.write(
            chance.choice("AEFHKMNRWXkmwx") if isinstance(writer, Font) or chance(0.4) else "?", 0, 0
        )
    elif chance(0.27):
        writing = marks.marked(chance, writer.write(chance.choice("01123456789"), 0, 0), writer)
    else:
        writing = layouts.phrase(plan, writer, 0, 0, 0.1)
    turns = 0 if readable or len(writing.characters) < 2 or chance(0.91) else chance.choice(TURNS)
    writing = writing.moved(_turn(chance.gauss(0, 3), turns))
    left, top, right, bottom = writing.corners()
    room = chance.scale(0.1, 1.5) * plan.size
    margins = [room * chance.uniform(-0.05, 1) + 1 for _ in range(4)]
    height = int(np.clip(bottom - top + margins[1] + margins[3], 8, largest[0]))
    width = int(np.clip(right - left + margins[0] + margins[2], 8, largest[1]))
    if chance(0.5):
        # Of what is too long for the picture, the end must be seen as often as the start.
        left += max(right - left + margins[0] + margins[2] - width, 0)
    writing = writing.shifted(margins[0] - left, max(min(margins[1], height - bottom + top), 0) - top)
    plan = replace(plan, width=width, height=height)
    if chance(0.15):
        writing.others[:0] = layouts.ruling(plan)
    writing.others[:0] = layouts.borders(plan, writing.corners()[3])
    return _finished(plan, writing, (height, width), turns, roomy=False)


def _turn(degrees: float, turns: int) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D((0, 0), degrees + 90 * turns, 1)
    return matrix * [-1, 1, 1] if turns == finder.MIRRORED else matrix


def _plan(chance: Chance, size: Size, height: float, unseen: bool) -> Plan:
    darkness = chance.uniform(0.45, 0.97) if chance(0.8) else chance.uniform(0.18, 0.45)
    return Plan(chance, size[1], size[0], height, darkness, unseen, chance.weighted({0: 6, 0.4: 2.2, 1: 1.1}))


def _finished(plan: Plan, writing: Writing, size: Size, turns: int, roomy: bool) -> Page:
    chance, characters = plan.chance, writing.characters
    on_screen, light = chance(0.22), chance(0.08)
    if not on_screen and chance(0.25):
        writing.others += clutter.strays(plan)
    if chance(0.1 if characters else 0.6):
        writing.others += clutter.fibres(plan)
    ink = _drawn(writing.inks, size)
    rules = _rules(writing.others, size)
    if on_screen:
        ink = np.minimum(ink / max(plan.darkness, 0.5), 1) if chance(0.7) else ink
        pixels = (255 * (ink if light else 1 - ink)).astype(np.uint8)
        return Page(pixels, characters, turns, rules)

    # A pen presses unevenly, and a pencil skips over the paper's grain.
    ink *= (1 + paper.noise(chance, size, chance.choice(GRAINS[1:4])) * chance.scale(0.04, 0.33)).clip(
        0.1, 1.3
    )
    # Noise and patterns keep below the fainter writing, or nobody could read it.
    strengths = sorted(each.ink.darkness * min(0.75 * each.ink.pen or 1, 1) for each in characters)
    contrast = strengths[len(strengths) // 5] if characters else plan.darkness
    ground = 1 + paper.noise(chance, size, chance.choice(GRAINS[1:5])) * chance.scale(0.003, 0.05) * contrast
    if chance(0.2 if roomy else 0.5):
        ground *= 1 - paper.pattern(chance, size) * contrast * chance.scale(0.15, 0.7)
    if roomy and chance(0.2 if characters else 0.45):
        back = layouts.lines(replace(plan, size=chance.scale(*HEIGHTS)))
        behind = cv2.GaussianBlur(
            _drawn([each.ink for each in back.characters], size), (0, 0), chance.uniform(0.7, 1.7)
        )
        ground *= 1 - behind[:, ::-1] * chance.uniform(0.08, 0.42) * contrast
    picture = ground * (1 - ink.clip(0, 0.97))
    if light:
        picture = 1.02 - picture * chance.uniform(0.6, 0.95)
    elif roomy and characters and chance(0.05):
        # A dark band with light writing in it, as heads a table.
        _, top, _, bottom = chance.choice(characters).ink.corners() + plan.size * np.array([0, -0.3, 0, 0.3])
        band = slice(max(int(top), 0), max(int(bottom), 0))
        picture[band] = 1.1 - picture[band] * chance.uniform(0.6, 0.95)
    if roomy and chance(0.15):
        beyond = paper.beyond_edge(chance, size)
        cover = beyond.clip(0, 1)
        picture = picture * (1 - cover) + paper.surface(chance, size) * cover
        rules[beyond > 0] = 0
        characters = [each for each in characters if _shows(each, beyond)]
    return Page(paper.photographed(chance, picture, contrast), characters, turns, rules)


def _shows(character: Character, beyond: np.ndarray) -> bool:
    x, y = character.ink.corners().reshape(2, 2).mean(0).clip(0, np.array(beyond.shape[::-1]) - 1).astype(int)
    return bool(beyond[y, x] < 0)


def _rules(inks: list[Ink], size: Size) -> np.ndarray:
    planes = np.zeros((3, *size), np.uint8)
    visible = (ink for ink in inks if ink.rule and not 0 < ink.darkness * min(ink.pen, 1) < FAINTEST_RULE)
    for ink in sorted(visible, key=lambda ink: ink.rule != RULING):
        pieces = np.concatenate([np.stack([path[:-1], path[1:]], 1) for path in ink.paths])
        ways = np.abs(pieces[:, 1] - pieces[:, 0]).argmax(1)
        pieces = ((pieces - 0.5) * (1 << SHIFT)).astype(np.int32)
        for plane, some, value in (
            (0, ways == 0, 255),
            (1, ways == 1, 255),
            (2, ..., 255 * (ink.rule == RULING)),
        ):
            cv2.polylines(planes[plane], list(pieces[some]), False, (value,), finder.CELL, cv2.LINE_8, SHIFT)
    return planes.transpose(1, 2, 0)


def _drawn(inks: list[Ink], size: Size) -> np.ndarray:
    """The share of the light that the inks take from each pixel."""
    canvas = np.zeros((size[0] * FINE, size[1] * FINE), np.uint8)
    # Darker ink covers lighter.
    for ink in sorted(inks, key=lambda ink: ink.darkness):
        paths = [((path * FINE - 0.5) * (1 << SHIFT)).astype(np.int32) for path in ink.paths]
        if ink.pen:
            width = max(round(ink.pen * FINE), 1)
            cv2.polylines(canvas, paths, False, (255 * ink.darkness,), width, cv2.LINE_8, SHIFT)
        else:
            cv2.fillPoly(canvas, paths, (255 * ink.darkness,), cv2.LINE_8, SHIFT)
    return cv2.resize(canvas, size[::-1], interpolation=cv2.INTER_AREA).astype(np.float32) / 255
