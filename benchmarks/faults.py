"""Kinds of writing that are easily misread, composed from any writer's digits. The tests draw them too."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.handwriting import HELD_OUT, samples
from benchmarks.table import print_table
from model.document.reading import Reading
from model.glyphs.strokes import Drawing
from model.reading.read import read_drawing, read_picture
from model.recognizer import Recognizer
from scripts.shapes import SHAPES

INK, PAPER = (30, 30, 35), (236, 236, 232)
TRIALS = 30


def strokes_for(character: str) -> list[np.ndarray]:
    """In the plain hand, with their corners rounded, but for those that are given twice."""
    strokes = []
    for path in SHAPES[character].split("|"):
        points = np.array([point.split(",") for point in path.split()], float)
        for _ in range(3):
            cuts = np.stack(
                [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1
            )
            points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
        strokes.append(points)
    return strokes


@dataclass(frozen=True)
class Writer:
    digits: Mapping[str, Drawing]
    """Each 100 high, from y = 0. What is not here is written in the plain hand of `scripts.shapes`."""

    def __call__(
        self, text: str, gap: float = 22, x: float = 0, y: float = 0, size: float = 1
    ) -> list[np.ndarray]:
        strokes, left = [], 0.0
        for character in text:
            if character == " ":
                left += 120
                continue
            own = self.digits.get(character) or strokes_for(character)
            across = np.concatenate(own)[:, 0]
            strokes += [stroke + np.array([left - across.min(), 0]) for stroke in own]
            left += np.ptp(across) + gap
        return [stroke * size + (x, y) for stroke in strokes]


Layer = tuple[Drawing, tuple[int, int, int], float]
"""Strokes, their colour and their pen."""
Case = tuple[Image.Image | Drawing, str]
"""What is read, and the right text."""


def painted(*layers: Layer, margin: int = 70) -> Image.Image:
    points = np.concatenate([stroke for strokes, *_ in layers for stroke in strokes])
    picture = Image.new("RGB", tuple((2 * (np.ptp(points, axis=0) + 2 * margin)).astype(int).tolist()), PAPER)
    pen = ImageDraw.Draw(picture)
    for strokes, colour, width in layers:
        for stroke in strokes:
            places = 2 * (stroke - points.min(0) + margin)
            pen.line(places.ravel().tolist() * (1 + (len(places) == 1)), colour, round(2 * width), "curve")
            for end in places[[0, -1]].tolist():
                pen.circle(end, width, colour)
    return picture.reduce(2)


def inked(strokes: Drawing) -> Image.Image:
    return painted((strokes, INK, 6))


def span(strokes: Drawing) -> tuple[float, float]:
    across = np.concatenate(strokes)[:, 0]
    return across.min(), across.max()


def ringed(strokes: Drawing) -> Drawing:
    (left, right), turn = span(strokes), np.linspace(0, 6.5, 60)
    return [
        *strokes,
        np.c_[(left + right) / 2 + ((right - left) * 0.6 + 40) * np.cos(turn), 50 + 88 * np.sin(turn)],
    ]


def ruled(strokes: Drawing, y: float) -> Drawing:
    left, right = span(strokes)
    return [*strokes, np.array([[left - 15, y + 2], [right + 15, y - 2]])]


def second_line(colour: tuple[int, int, int], size: float = 1) -> Callable[[Writer, str], Case]:
    def case(write: Writer, n: str) -> Case:
        lower = write(n[4:], y=230, size=size)
        return painted((write(n[:4]), INK, 6), (lower, colour, 6 * size)), f"{n[:4]}\n{n[4:]}"

    return case


def light_point(write: Writer, n: str) -> Case:
    text = f"{n[:2]}.{n[2:4]}"
    strokes, point = write(text), len(write(n[:2]))
    return painted(
        (strokes[:point] + strokes[point + 1 :], INK, 6), ([strokes[point]], (150, 150, 150), 8)
    ), text


def faded_digit(write: Writer, n: str) -> Case:
    strokes, dark = write(n[:4]), len(write(n[:3]))
    return painted((strokes[:dark], INK, 6), (strokes[dark:], (170, 170, 170), 6)), n[:4]


def on_print(
    marks: Callable[[float], Drawing], colour: tuple[int, int, int], pen: float
) -> Callable[[Writer, str], Case]:
    def case(write: Writer, n: str) -> Case:
        strokes = write(n[:4])
        return painted((marks(span(strokes)[1] + 150), colour, pen), (strokes, INK, 6), margin=2), n[:4]

    return case


def dots(right: float) -> Drawing:
    return [np.array([[x, y]]) for x in np.arange(-140, right, 56) for y in np.arange(-120, 240, 56)]


def squares(right: float) -> Drawing:
    upright = [np.array([[x, -120], [x, 220]]) for x in np.arange(-140, right, 62)]
    return upright + [np.array([[-140, y], [right, y]]) for y in np.arange(-120, 220, 62)]


def waves(right: float) -> Drawing:
    xs = np.arange(-140, right, 6)
    return [np.c_[xs, y + 14 * np.sin(xs / 45 + y / 90)] for y in range(-100, 200, 13)]


def scribbled_out(write: Writer, n: str) -> Case:
    strokes = write(n[:3], gap=30)
    left, right = span(strokes[len(write(n[0])) : len(write(n[:2]))])
    zigzag = np.c_[np.resize([left - 6, right + 6], 14), np.linspace(0, 100, 14)]
    return inked([*strokes, zigzag]), f"{n[0]}?{n[2]}"


def struck_out(write: Writer, n: str) -> Case:
    first = write(n[:3])
    return inked([*ruled(first, 52), *write(n[3:6], x=span(first)[1] + 130)]), f"? {n[3:6]}"


def raised(write: Writer, n: str) -> Case:
    first = write(n[:2])
    return inked([*first, *write(n[2:4], x=span(first)[1] + 20, y=-12, size=0.55)]), f"{n[:2]} {n[2:4]}"


def joined_up(write: Writer, n: str) -> Case:
    strokes = write(text := n[0] + "000", gap=14)
    zeros = np.array_split(np.concatenate(strokes[len(write(n[0])) :]), 3)
    return inked([*strokes, np.array([zero[zero[:, 1].argmin()] for zero in zeros]) + np.array([0, 6])]), text


def in_cells(room: float) -> Callable[[Writer, str], Case]:
    """The digits stand on the lower walls, with this much room beside the widest number."""

    def case(write: Writer, n: str) -> Case:
        width = max(span(write(n[at : at + 2]))[1] for at in range(0, 8, 2)) + 2 * room
        walls = [np.array([[x * width, 0], [x * width, 280]]) for x in range(3)]
        walls += [np.array([[0, y], [2 * width, y]]) for y in (0, 140, 280)]
        corners = [(at % 2 * width + room, at // 2 * 140 + 42) for at in range(4)]
        strokes = [s for at, (x, y) in enumerate(corners) for s in write(n[2 * at :][:2], x=x, y=y)]
        return painted((walls, INK, 4), (strokes, INK, 6)), f"{n[:2]} {n[2:4]}\n{n[4:6]} {n[6:]}"

    return case


def beside_print(
    printed: Callable[[str], str], read_as: Callable[[str], str]
) -> Callable[[Writer, str], Case]:
    def case(write: Writer, n: str) -> Case:
        ink = inked(write(n[:3]))
        picture = Image.new("RGB", (ink.width + 420, ink.height), PAPER)
        picture.paste(ink, (420, 0))
        ImageDraw.Draw(picture).text((30, 80), printed(n), INK, ImageFont.load_default(84))
        return picture, f"{read_as(n)} {n[:3]}"

    return case


def half(stacked: bool) -> Callable[[Writer, str], Case]:
    def case(write: Writer, n: str) -> Case:
        strokes = write(n[:2])
        x = span(strokes)[1] + 25
        if stacked:
            parts = [*write("1", x=x + 22, y=-22, size=0.55), np.array([[x, 48], [x + 66, 46]])]
            parts += write("2", x=x + 14, y=62, size=0.55)
        else:
            parts = [*write("1", x=x, y=-10, size=0.55), np.array([[x + 82, -14], [x + 14, 116]])]
            parts += write("2", x=x + 62, y=58, size=0.55)
        return inked([*strokes, *parts]), n[:2] + "½"

    return case


def close_ones(write: Writer, n: str) -> Case:
    bars = [np.array([[x, 0], [x - 2, 100]]) for x in (0, 22)]
    return inked([*bars, *write(n[0], x=44)]), "11" + n[0]


def raised_point(write: Writer, n: str) -> Case:
    strokes, point = write(text := f"{n[0]}.{n[1:3]}"), len(write(n[0]))
    strokes[point] = strokes[point] - (0, 48)
    return inked(strokes), text


def date_on_dots(write: Writer, n: str) -> Case:
    """With slashes that are as upright as a 1."""
    slash = [np.array([[24, -30], [0, 134]])]
    strokes = Writer({**write.digits, "/": slash})(text := f"2{n[0]}/0{int(n[1]) or 1}/2{n[2]}")
    line = [np.array([[x, 108]]) for x in np.arange(-90, span(strokes)[1] + 90, 22)]
    return painted((line, (90, 90, 90), 6), (strokes, INK, 6)), text


def ticked(write: Writer, n: str) -> Case:
    strokes = write(n[:2])
    return painted((strokes, INK, 6), (write("✓", x=span(strokes)[1] + 25), (200, 30, 30), 6)), n[:2]


def comb_with_fillers(write: Writer, n: str) -> Case:
    walls = [np.array([[x, -30], [x, 130]]) for x in range(0, 521, 130)]
    walls += [np.array([[0, y], [520, y]]) for y in (-30, 130)]
    strokes = [stroke for box, each in enumerate("XX" + n[:2]) for stroke in write(each, x=130 * box + 30)]
    return painted((walls, (120, 120, 120), 3), (strokes, INK, 6)), n[:2]


def column_sum(write: Writer, n: str) -> Case:
    upper = [*write(n[:2], x=85), *write("+" + n[2:4], y=150)]
    return [*ruled(upper, 285), *write(n[4:7], y=320)], f"{n[:2]}\n+{n[2:4]}\n{n[4:7]}"


def plain(
    form: str, medium: Callable[[Drawing], Image.Image | Drawing] = inked, gap: float = 22
) -> Callable[[Writer, str], Case]:
    """Each # of the form becomes a digit."""

    def case(write: Writer, n: str) -> Case:
        text = form.replace("#", "{}").format(*n)
        return medium(write(text, gap)), text

    return case


def turned(degrees: int) -> Callable[[Drawing], Image.Image]:
    return lambda strokes: inked(strokes).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=PAPER)


def from_one_side(strokes: Drawing) -> Image.Image:
    picture = inked(strokes)
    width, height = picture.size
    corners = 0, 0, 0, height, width, 1.25 * height, width, -0.25 * height
    return picture.transform(
        picture.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=PAPER
    )


def on_a_desk(strokes: Drawing) -> Image.Image:
    sheet = inked(strokes).convert("RGBA").rotate(4, Image.Resampling.BICUBIC, True)
    grain = np.random.default_rng(0).normal(90, 25, (sheet.height + 200, 12)).clip(0, 255).astype(np.uint8)
    desk = Image.fromarray(grain).resize((sheet.width + 300, sheet.height + 200)).convert("RGB")
    desk.paste(sheet, (150, 100), sheet)
    return desk


KINDS: dict[str, Callable[[Writer, str], Case]] = {
    "light point": light_point,
    "faded digit": faded_digit,
    "orange line": second_line((240, 150, 30)),
    "pencil line": second_line((165, 165, 165)),
    "small line": second_line(INK, 0.26),
    "dotted paper": on_print(dots, (110, 110, 110), 5),
    "squared paper": on_print(squares, (120, 140, 180), 3),
    "patterned paper": on_print(waves, (165, 175, 165), 3),
    "circled": plain("##", lambda strokes: inked(ringed(strokes))),
    "circled, drawn": plain("#", ringed),
    "underlined": plain("###", lambda strokes: inked(ruled(strokes, 104))),
    "touching": plain("####", gap=0),
    "overlapping": plain("###", gap=-8),
    "joined up": joined_up,
    "on cell walls": in_cells(45),
    "in tight cells": in_cells(14),
    "small crop": plain("###", lambda strokes: painted((strokes, INK, 8), margin=6).reduce(6)),
    "tilted": plain("#####", turned(18)),
    "from one side": plain("######", from_one_side),
    "on a desk": plain("####", on_a_desk),
    "sideways": plain("#27#", turned(90)),
    "upside down": plain("#47#3", turned(180)),
    "scribbled out": scribbled_out,
    "struck out": struck_out,
    "raised": raised,
    "printed digits": beside_print(lambda n: n[3:], lambda n: n[3:]),
    "word": beside_print(
        lambda n: ["Biscuit", "SOLD", "Total", "Solo", "ISBN"][int(n[7]) % 5], lambda n: "?"
    ),
    "date": plain("2#/0#/20##"),
    "date, drawn": plain("2#/0#/20##", list),
    "time": plain("1#:3#"),
    "sum, drawn": plain("#+#×#=##", list),
    "division": plain("##÷#-#"),
    "brackets": plain("(#)"),
    "dollars, drawn": plain("$##", list),
    "euros and pounds": plain("€## £##"),
    "percent": plain("##.#% #.#%"),
    "leading point": plain(".##"),
    "raised point": raised_point,
    "date on dots": date_on_dots,
    "half, slanted": half(stacked=False),
    "half, stacked": half(stacked=True),
    "close 1s": close_ones,
    "ticked": ticked,
    "comb with fillers": comb_with_fillers,
    "plus or minus": plain("##±#"),
    "less and more": plain("<## >##"),
    "ratio, drawn": plain("#:#", list, gap=45),
    "column sum, drawn": column_sum,
}


def read(recognizer: Recognizer, written: Image.Image | Drawing) -> Reading:
    return (
        read_picture(recognizer, written)
        if isinstance(written, Image.Image)
        else read_drawing(recognizer, written)
    )


def writers(half: slice, random: np.random.Generator) -> Callable[[], Writer]:
    """Each call gives one of pendigits' writers, with one of their drawings of each digit."""
    hands: dict[str, dict[str, list[Drawing]]] = defaultdict(lambda: defaultdict(list))
    for digit in samples("pendigits", half):
        points = np.concatenate(digit.drawing)
        hands[digit.writer][digit.text].append(
            [(s - points.min(0)) * 100 / np.ptp(points[:, 1]) for s in digit.drawing]
        )

    def writer() -> Writer:
        hand = hands[random.choice(list(hands))]
        return Writer({digit: drawings[random.integers(len(drawings))] for digit, drawings in hand.items()})

    return writer


def report(recognizer: Recognizer) -> None:
    random = np.random.default_rng(0)
    writer, outcomes = writers(HELD_OUT, random), {}
    for name, kind in KINDS.items():
        cases = [kind(writer(), f"{random.integers(10**8):08}") for _ in range(TRIALS)]
        readings = [(read(recognizer, written), text) for written, text in cases]
        outcomes[name] = [
            (each.text == text, each.doubtful, each.text != text and not each.doubtful)
            for each, text in readings
        ]
    outcomes["all"] = [outcome for each in outcomes.values() for outcome in each]
    rows = [[name, *(f"{share:.1%}" for share in np.mean(each, 0))] for name, each in outcomes.items()]
    print_table(
        "Hard kinds, in held-out writers' digits", ["Kind", "Right", "Doubted", "Wrong without doubt"], rows
    )
