"""Text → characters on a line, as one writer or one font sets them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import cv2
import numpy as np

from model.document.kinds import CROSSED_OUT, DIGIT, FILLER, LETTER, SIGNS
from training.pages import shapes
from training.pages.chance import Chance
from training.pages.shapes import Shape

OPERATORS = "+-×÷=/±<>"
FILLERS = "✓✗●"
# Only a half is read. The others are a "?".
FRACTIONS = {"½": "12", "¼": "14", "¾": "34"}
# The least share of the light that writing takes from a pixel. Fainter marks are the paper's own.
FAINTEST = 0.13
# Straight lines: those of tables and forms, and those that the paper came with.
WALL, RULING = 1, 2


@dataclass(frozen=True, eq=False)
class Ink:
    """Paths on the page, in its pixels."""

    paths: list[np.ndarray]
    pen: float
    """The width of the line; 0 to fill the paths instead."""
    darkness: float
    rule: int = 0
    """`WALL` or `RULING`, if it is one of those."""

    def moved(self, matrix: np.ndarray) -> "Ink":
        """Under a (2, 3) affine map."""
        linear, shift = matrix[:, :2].T, matrix[:, 2]
        return Ink([path @ linear + shift for path in self.paths], self.pen, self.darkness, self.rule)

    def corners(self) -> np.ndarray:
        """Left, top, right, bottom."""
        points = np.concatenate(self.paths)
        return np.concatenate([points.min(0) - self.pen / 2, points.max(0) + self.pen / 2])


@dataclass(frozen=True, eq=False)
class Character:
    text: str
    kind: str
    ink: Ink
    size: float
    """The height of the writing that it is part of."""
    starts: bool
    """Whether it is the first of a number or a word."""
    shape: Shape
    printed: bool = False
    turns: int = 0
    """By how many quarters it is turned anticlockwise, on an upright page."""
    in_a_sum: bool = False
    """Whether it follows or is a sign within a sum, which is one number however widely it is spaced."""


@dataclass(eq=False)
class Writing:
    characters: list[Character] = field(default_factory=list)
    others: list[Ink] = field(default_factory=list)
    """Ink that is no character: joins, rules, rings, underlining."""

    def add(self, other: "Writing") -> None:
        self.characters += other.characters
        self.others += other.others

    def moved(self, matrix: np.ndarray) -> "Writing":
        characters = [replace(each, ink=each.ink.moved(matrix)) for each in self.characters]
        return Writing(characters, [ink.moved(matrix) for ink in self.others])

    def shifted(self, x: float, y: float) -> "Writing":
        return self.moved(np.array([[1, 0, x], [0, 1, y]], np.float32))

    def corners(self) -> np.ndarray:
        each = np.array([character.ink.corners() for character in self.characters])
        return np.concatenate([each[:, :2].min(0), each[:, 2:].max(0)])

    def as_one(self) -> "Writing":
        """With all its characters in one number."""
        joined = [replace(each, starts=not place) for place, each in enumerate(self.characters)]
        return Writing(joined, self.others)

    def centred(self, place: np.ndarray) -> "Writing":
        return self.shifted(*(place - self.corners().reshape(2, 2).mean(0)))

    def turned(self, turns: int) -> "Writing":
        characters = [replace(each, turns=turns) for each in self.characters]
        return Writing(characters, self.others).moved(cv2.getRotationMatrix2D((0, 0), 90 * turns, 1))

    @property
    def inks(self) -> list[Ink]:
        return [*self.others, *(each.ink for each in self.characters)]

    def crossed_out(self) -> "Writing":
        return Writing([replace(each, kind=CROSSED_OUT) for each in self.characters], self.others)


def kind_of(character: str) -> str:
    if character in FILLERS:
        return FILLER
    return DIGIT if character.isdigit() else character if character in SIGNS else LETTER


class Font:
    """Print. Lengths are in heights of a digit, but for `size`, which is that height in pixels."""

    def __init__(self, chance: Chance, size: float, darkness: float, names: tuple[str, ...]) -> None:
        self.size, self.darkness, self.pen = size, darkness, size * chance.uniform(0.04, 0.1)
        self.space = 0.5
        self._chance, self._font = chance, chance.choice(shapes.fonts(names))
        self._width, self._tracking = chance.factor(0.08), chance.uniform(-0.03, 0.08)

    def write(self, text: str, x: float, y: float) -> Writing:
        """From the left edge `x`, with the digits' tops at `y`."""
        writing = Writing()
        for character in text:
            shape = shapes.typeset(self._font, character)
            ink = self._ink(shape).moved(np.array([[self.size * self._width, 0, x], [0, self.size, y]]))
            first = not writing.characters
            writing.characters.append(
                Character(character, kind_of(character), ink, self.size, first, shape, printed=not ink.pen)
            )
            x += (shape.advance + self._tracking) * self.size * self._width
        return writing

    def _ink(self, shape: Shape) -> Ink:
        return Ink(shape.outline, 0, self.darkness)


class Hand:
    """One writer with one pen. Lengths are as for `Font`."""

    def __init__(
        self, chance: Chance, size: float, darkness: float, unseen: bool, on_canvas: bool = False
    ) -> None:
        self._chance, self._unseen = chance, unseen
        self.size = size
        self.pen = size * (chance.scale(0.035, 0.13) if chance(0.87) else chance.scale(0.015, 0.24))
        # A fine pen must be darker to be seen at all.
        self.darkness = max(darkness, min(FAINTEST / min(self.pen, 1), 1))
        self._slant = chance.gauss(0.06, 0.13) if chance(0.75) else chance.uniform(0.2, 0.7)
        self._width = chance.factor(0.2) * 1.05
        self._gap = chance.weighted({-0.08: 2, 0.02: 3, 0.12: 4, 0.25: 3, 0.42: 1.2, 0.65: 0.6})
        self._operator_gap = chance.uniform(0, 0.45) if chance(0.7) else chance.uniform(0.4, 1)
        self._operator_drop = chance.gauss(0.05, 0.1)
        self._unevenness = chance.scale(0.4, 1.7)
        self._zeros = chance.uniform(0.42, 0.85) if chance(0.33) else 1
        self._joins = chance.weighted({0: 6, 0.15: 2, 0.6: 1.6}) if self._gap < 0.3 else 0
        self._from_mnist = chance.weighted({0: 4, 0.4: 4, 1: 2})
        self._font = chance.choice(shapes.fonts(shapes.WRITTEN))
        self._from_font, self._own_weight = chance(0.16), chance(0.12)
        # A 1 that is only a bar is easily taken for a rule, or for part of its neighbour.
        self._bars = chance.weighted({0: 1, 0.9: 1})
        # A broad nib, or a second stroke of the pen over the first.
        self._nib = chance.uniform(0.02, 0.07) * chance(0.08)
        if on_canvas:
            # Only the styles have a pen's own strokes, and the canvas has one pen.
            self._from_mnist, self._from_font, self._own_weight, self._nib, self._joins = (
                0.2,
                False,
                False,
                0,
                0,
            )
            self.pen = 0.04 * size
            self._gap, self._slant = max(self._gap, chance.uniform(-0.05, 0.15)), min(self._slant, 0.35)
        self._styles: dict[str, int] = {}
        self.space = min(max(0.62, 2.4 * self._gap + 0.35), 1.25)
        """The least blank between two numbers."""

    def write(self, text: str, x: float, y: float) -> Writing:
        """From the left edge `x`, with the digits' tops near `y`."""
        chance, writing = self._chance, Writing()
        right, drift, slope = 0.0, 0.0, chance.gauss(0, 0.025)
        for place, (before, character) in enumerate(pairwise(" " + text)):
            shape = self._shape(character)
            filled = self._own_weight and bool(shape.outline) and character.isdigit()
            paths = shape.outline if filled else shape.strokes
            if not filled and (self._nib or chance(0.015)):
                paths = [*paths, *(path + np.array([self._nib or 0.07, 0]) for path in paths)]
            matrix = self._posture(character, before)
            if 0 < place == len(text) - 1 and character in "-=":
                matrix = self._closing(matrix, character)
            across = np.concatenate(paths) @ matrix[0, :2]
            gap = 0 if before == " " else self._blank(before, character)
            # However much two overlap, the second still lies to the right of the first.
            start = right + max(gap, -0.3 * max(float(np.ptp(across)), 0.5 * (character == ".")))
            drift += chance.gauss(0, 0.025 * self._unevenness)
            matrix[:, 2] += start - across.min(), drift + slope * start
            right = start + np.ptp(across) + self.pen / self.size * (0.5 if character in "1.," else 0)
            # The slant comes last, so that leaning digits reach over each other as they do on paper.
            matrix[0] -= self._slant * (matrix[1] - [0, 0, 1])
            matrix = matrix * self.size + [[0, 0, x], [0, 0, y]]
            pen = 0 if filled else self.pen * (chance.uniform(0.9, 1.9) if character in ".:" else 1)
            ink = Ink(paths, pen, min(self.darkness * chance.factor(0.1), 1)).moved(matrix)
            if character == "●":
                ink = replace(ink, pen=self.size * chance.uniform(0.14, 0.3))
            if chance(0.2 if character in ".,:" else 0.015):
                ink = replace(ink, darkness=max(ink.darkness * chance.uniform(0.25, 0.6), 0.15))
            joins = self._joins * (2 if before + character == "00" else 0.6)
            if (before + character).isdigit() and chance(joins):
                writing.others.append(self._join(writing.characters[-1], ink, character))
            writing.characters.append(
                Character(
                    character,
                    kind_of(character),
                    ink,
                    self.size,
                    before == " " or gap > 1.1,
                    shape,
                    in_a_sum=before != " " and bool({before, character} & set(OPERATORS + ":")),
                )
            )
        return writing

    def _shape(self, character: str) -> Shape:
        chance = self._chance
        if character in FRACTIONS:
            return self._fraction(*FRACTIONS[character])
        if character.isalpha() or (self._from_font and character.isdigit()):
            return shapes.bent(shapes.typeset(self._font, character), chance.arrays)
        if character == "1" and chance(self._bars):
            bar = np.array([[0, 0], [chance.gauss(0, 0.015), 0.5], [0, 1]])
            return replace(shapes.mnist_digit(1, chance.arrays, self._unseen), strokes=[bar], outline=[])
        if character.isdigit() and chance(self._from_mnist):
            return shapes.mnist_digit(int(character), chance.arrays, self._unseen)
        if character not in self._styles or chance(0.2):
            self._styles[character] = shapes.choose_style(character, chance.arrays)
        return shapes.styled(character, self._styles[character], chance.arrays, self._unseen)

    def _fraction(self, upper: str, lower: str) -> Shape:
        """Stacked, or on either side of a slash."""
        chance = self._chance

        def small(digit: str, height: float, x: float, y: float) -> list[np.ndarray]:
            strokes = self._shape(digit).strokes
            points = np.concatenate(strokes)
            return [(each - (points.min(0) + points.max(0)) / 2) * height + (x, y) for each in strokes]

        high, low = chance.uniform(0.4, 0.8), chance.uniform(0.45, 0.9)
        if chance(0.35):
            level, reach, room = (
                chance.uniform(0.4, 0.7),
                chance.uniform(0.25, 0.6),
                chance.uniform(0.02, 0.2),
            )
            bar = np.array([[-reach, level], [reach, level + chance.gauss(-0.03, 0.06)]])
            top = small(upper, high, chance.gauss(0, 0.07), level - room - high / 2)
            return Shape([*top, bar, *small(lower, low, chance.gauss(0, 0.08), level + room + low / 2)], [])
        run, rise = chance.uniform(0.12, 0.5), chance.uniform(0.55, 0.95)
        slash = np.array([[run, 0.5 - rise], [chance.gauss(0, 0.03), 0.5], [-run, 0.5 + rise]])
        top = small(upper, high, -chance.uniform(0.12, 0.42), chance.uniform(-0.05, 0.3))
        foot = small(lower, low, low * chance.uniform(0.35, 0.75), chance.uniform(0.72, 1.05))
        # A quick hand doesn't lift the pen between the three.
        points = np.concatenate(top)
        joins = [np.array([points[points[:, 1].argmax()], slash[0]])] * chance(0.25)
        joins += [np.array([slash[2], min(np.concatenate(foot), key=sum)])] * chance(0.15)
        return Shape([*top, slash, *foot, *joins], [])

    def _posture(self, character: str, before: str) -> np.ndarray:
        """(2, 3) the character's own size, width, lean and height on the line."""
        chance, uneven = self._chance, self._unevenness
        height, width = chance.factor(0.08 * uneven), self._width * chance.factor(0.1)
        lean, anchor = chance.gauss(0, 0.05 * uneven), chance.uniform(0.4, 1)
        if character == "0" and before != " " and self._zeros < 1:
            height, width = height * self._zeros, width * chance.uniform(1, 1.35)
        elif character in "14579" and chance(0.15):
            height, width, anchor = height * chance.uniform(1.1, 1.45), width * 0.85, chance.random()
        elif character.isdigit() and chance(0.03):
            height *= chance.uniform(0.55, 0.8)
        elif character in OPERATORS:
            height, anchor = height * chance.factor(0.13 if character == "/" else 0.2), 0.55
            width *= chance.scale(1, 2) if character in "=-" and chance(0.25) else 1
        elif character in "()":
            height, width, anchor = (
                height * chance.scale(0.85, 1.45),
                width * chance.uniform(0.5, 1.1),
                chance.random(),
            )
        if character == "1" and before == " " and chance(0.2):
            lean += chance.uniform(0, 0.35)
        raised = chance.gauss(0, (0.09 if character in "+-×÷=" else 0.035) * uneven)
        raised += self._operator_drop * (character in "+-×÷=")
        return np.array([[width * height, -lean, 0], [0, height, anchor * (1 - height) + raised]])

    def _closing(self, matrix: np.ndarray, character: str) -> np.ndarray:
        """The stroke that closes an amount is tossed off: of any length and slope, and at any height."""
        chance, small = self._chance, self._chance.uniform(0.45, 1)
        width = small * (chance.scale(0.8, 3.5) if character == "-" else 1)
        raised = 0.55 * (1 - small) + chance.uniform(-0.42, 0.35)
        return np.array([[width, 0, 0], [chance.gauss(-0.1, 0.15), small, raised]]) @ np.vstack(
            [matrix, [0, 0, 1]]
        )

    def _blank(self, before: str, character: str) -> float:
        chance, pair = self._chance, before + character
        if pair.isalpha():
            return chance.gauss(min(self._gap, 0.15), 0.04)
        gap = chance.gauss(self._gap, 0.06 * self._unevenness) + self.pen / self.size / 2
        if pair == "11" and chance(0.5):
            return chance.uniform(0.06, 0.2) + self.pen / self.size / 2
        if any(each in OPERATORS for each in pair) or (":" in pair and self._gap > 0.2):
            room = 0.2 if "/" in pair and chance(0.65) else 1.6 if "=" in pair and chance(0.5) else 1
            return max(gap, 0.04) + self._operator_gap * chance.uniform(0.3, 1.2) * room
        if not pair.isdigit() or pair == "11":
            # A point may be tucked under a 7, or between the feet of its neighbours.
            return max(gap, 0.06) + chance.uniform(-0.22 * ("." in pair), 0.2 if chance(0.8) else 0.55)
        return gap + (chance.uniform(0, 0.15) if "1" in pair and chance(0.6) else 0)

    def _join(self, last: Character, ink: Ink, character: str) -> Ink:
        """The pen drags from where one digit ends to the top of the next."""
        chance = self._chance
        leaves = -1.5 if last.text in "05689" else 1.5 if last.text == "2" else 0.0
        one, other = np.concatenate(last.ink.paths), np.concatenate(ink.paths)
        start = one[(one @ [1, leaves]).argmax()]
        end = other[(other @ [chance.uniform(0, 1) * (character != "0"), 1]).argmin()]
        if last.text + character == "00" and chance(0.5):
            # Zeros are strung on one stroke, which may run through them.
            start, end = (
                each.mean(0) + self.size * np.array([chance.gauss(0, 0.1), chance.uniform(-0.25, 0)])
                for each in (one, other)
            )
        middle = (start + end) / 2 + [0, self.size * chance.gauss(0.03, 0.05)]
        return Ink([np.array([start, middle, end])], self.pen * chance.uniform(0.6, 1), ink.darkness)


class Script(Font):
    """Joined-up words: a script font's letters at its own spacing, drawn with a pen."""

    def __init__(self, chance: Chance, hand: Hand) -> None:
        super().__init__(chance, hand.size * chance.uniform(1, 1.25), hand.darkness, shapes.WRITTEN)
        self.pen = min(hand.pen, 0.12 * hand.size)

    def _ink(self, shape: Shape) -> Ink:
        wobble = np.eye(2, 3) + self._chance.arrays.normal(0, 0.04, (2, 3))
        return Ink(shape.strokes, self.pen, self.darkness).moved(wobble)
