"""What is on a page and is no writing: specks, stamps, watermarks, staples, icons and codes."""

from dataclasses import replace

import cv2
import numpy as np

from training.pages import shapes, texts
from training.pages.hands import Font, Ink
from training.pages.plan import Plan

ICONS = "★☆☎✂✈✉✎❖➔→←⇒▲▶◆■□☐☑☒♠♣♥♦♪☺☀☂⚀⚁⚂⚃⚄⚅⚑⚙®©§¶✱"


def clutter(plan: Plan) -> list[Ink]:
    chance = plan.chance
    place = chance.arrays.random(2) * [plan.width, plan.height]
    return chance.weighted({_stamp: 3, _watermark: 3, _staple: 1.5, _code: 1.5, icon: 3})(plan, place)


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


def icon(plan: Plan, middle: np.ndarray) -> list[Ink]:
    """A symbol from a font or a filled figure, as heads the rows of a score card."""
    chance, side = plan.chance, plan.size * plan.chance.scale(0.8, 1.7)
    darkness = chance.uniform(0.2, 0.9)
    if chance(0.6):
        return (
            Font(chance, side, darkness, shapes.SYMBOLS)
            .write(chance.choice(ICONS), 0, 0)
            .centred(middle)
            .inks
        )

    def figure(radius: float) -> np.ndarray:
        corners = chance.choice([3, 4, 4, 5, 10, 20])
        turns = np.arange(corners) * 2 * np.pi / corners + chance.choice([-np.pi / 2, np.pi / 4])
        radii = radius * (1 - 0.55 * (corners == 10) * (np.arange(corners) % 2))
        return middle + radii[:, None] * np.c_[np.cos(turns), np.sin(turns)]

    outline = figure(side / 2)
    edge = Ink([np.vstack([outline, outline[:1]])], 0.7, min(darkness + 0.3, 1))
    holes = [figure(side * chance.uniform(0.12, 0.3))] * chance(0.4)
    return [Ink([outline, *holes], 0, darkness), *[edge] * chance(0.5)]


def _stamp(plan: Plan, middle: np.ndarray) -> list[Ink]:
    """A word in one or two rings or frames, at any angle."""
    chance = plan.chance
    font = Font(
        chance, plan.size * chance.uniform(0.4, 1), plan.darkness * chance.uniform(0.3, 0.8), shapes.PRINTED
    )
    word = font.write((texts.word(chance) + texts.word(chance)).upper()[:8], 0, 0).centred(np.zeros(2))
    reach = word.corners()[2] + font.size * chance.uniform(0.2, 1.5)
    turns = np.linspace(0, 2 * np.pi, 40)
    edge = reach * np.c_[np.cos(turns), np.sin(turns)]
    if chance(0.3):
        edge = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * [reach, 1.2 * font.size]
    edges = [
        Ink([edge * scale], chance.scale(0.6, 2.5), font.darkness) for scale in (1, 1.2)[: 1 + chance(0.6)]
    ]
    matrix = cv2.getRotationMatrix2D((0, 0), chance.choice([-1, 1]) * chance.uniform(8, 60), 1)
    matrix[:, 2] = middle
    return [ink.moved(matrix) for ink in (*word.inks, *edges)]


def _watermark(plan: Plan, middle: np.ndarray) -> list[Ink]:
    """Pale letters and emblems under the writing."""
    chance, pale = plan.chance, replace(plan, darkness=plan.darkness * plan.chance.uniform(0.1, 0.4))
    if chance(0.5):
        return [
            ink for step in (-1, 0, 1) for ink in _stamp(pale, middle + step * plan.size * np.array([5, 1]))
        ]
    font = Font(chance, plan.size * chance.scale(1, 4), 0.7 * pale.darkness, shapes.PRINTED)
    word = font.write(texts.word(chance).upper() + chance.choice(ICONS), 0, 0)
    return word.moved(cv2.getRotationMatrix2D((0, 0), chance.choice([0, 30, 45]), 1)).centred(middle).inks


def _staple(plan: Plan, middle: np.ndarray) -> list[Ink]:
    """A bright wire between its two shadows, with a hole at each end; or a punched hole."""
    chance = plan.chance
    if chance(0.25):
        return [
            Ink([np.array([middle, middle])], plan.size * chance.uniform(0.7, 1.6), chance.uniform(0.3, 0.95))
        ]
    angle, darkness = chance.uniform(0, np.pi), chance.uniform(0.4, 0.9)
    along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    ends = middle + np.outer([-1, 1], along) * plan.size * chance.uniform(0.7, 1.4)
    sides = [ends + side * across * plan.size * chance.uniform(0.03, 0.06) for side in (-1, 1)]
    holes = [np.array([end, end]) for end in ends]
    return [Ink(sides, plan.size * 0.04, darkness), Ink(holes, plan.size * 0.2, darkness)]


def _code(plan: Plan, corner: np.ndarray) -> list[Ink]:
    """A bar code, or a square one."""
    chance = plan.chance
    columns, rows = (chance.randint(30, 70), 1) if chance(0.5) else (21, 21)
    width = plan.size * chance.uniform(0.06, 0.25)
    module = np.array([width, width if rows > 1 else plan.size * chance.uniform(0.9, 2.5)])
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * 0.95
    dark = np.argwhere(chance.arrays.random((columns, rows)) < 0.5)
    return [Ink([corner + (at + square) * module for at in dark], 0, chance.uniform(0.6, 0.95))]
