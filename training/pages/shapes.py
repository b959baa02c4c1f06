"""The shapes that pages are written in: MNIST's digits, generated styles, signs, and free fonts."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from model.data.mnist import load_mnist
from model.data.styles import DIGIT_STYLES, NON_DIGIT_STYLES, Style, read_styles
from model.glyphs.digits import CLASSES, NO_DIGIT, held_back
from training.unseen import set_aside

# Files of the Debian packages that `scripts.system_packages.FONTS` names.
# Those that are absent are done without.
FONT_FOLDER = Path("/usr/share/fonts")
PRINTED = (
    *("DejaVuS*", "Liberation*", "C059-*", "Nimbus*", "P052-*", "URWBookman-*", "URWGothic-*"),
    *("Carlito-*", "OpenSans-[RSBL]*", "OCRB"),
)
WRITTEN = (
    *("BecauseWe*", "ComicNeue-Light", "DancingScript-Regular", "KaushanScript-*", "Z003-*", "Breip"),
    *("Ecolier-court", "dkg", "Humor-Sans", "kiloji", "KleeOne-Regular", "Kristi", "Rufscript010"),
    *("setofont", "Delphine", "SteveHand", "TomsonTalks", "YuseiMagic-*"),
)
SYMBOLS = ("DejaVuSans",)
CHINESE = "uming", "wqy-microhei"
FONT_PIXELS = 72
# Each style is drawn this many times, a block at a time as they are needed.
BLOCKS, BLOCK = 60, 32
# Signs are small, so a digit's whole unsteadiness would turn one into another.
SIGN_SWAY = 0.6


@dataclass(frozen=True, eq=False)
class Shape:
    """In heights of a digit: y is 0 at a digit's top and 1 on the baseline."""

    strokes: list[np.ndarray]
    outline: list[np.ndarray]
    """Polygons to fill, for a shape that has a weight of its own; else empty."""
    advance: float = 0
    """How far a font moves on after it."""


@cache
def fonts(names: tuple[str, ...]) -> list[Path]:
    """The installed fonts with these names; without any, whichever there are."""
    found = sorted(path for name in names for path in FONT_FOLDER.rglob(f"{name}.[ot]t[fc]"))
    return found or sorted(FONT_FOLDER.rglob("*.ttf"))


def mnist_digit(label: int, random: np.random.Generator, unseen: bool) -> Shape:
    """One of those that the networks may learn from or, if `unseen`, of those set aside."""
    rows = _mnist()[1][unseen][label]
    return _mnist_shape(rows[random.integers(len(rows))])


def styled(name: str, style: int, random: np.random.Generator, unseen: bool) -> Shape:
    """A digit, a sign, or for "?" a mark that is neither, in a style from `choose_style`."""
    return _drawn(name, style, int(random.integers(BLOCKS)) + BLOCKS * unseen)[random.integers(BLOCK)]


def bent(shape: Shape, random: np.random.Generator) -> Shape:
    """No hand writes a letter twice alike."""
    waves, phases, sways = (
        random.normal(0, 3, (2, 2)),
        random.uniform(0, 7, 2),
        random.normal(0, 0.045, (2, 2)),
    )
    strokes, outline = (
        [path + np.sin(path @ waves + phases) @ sways for path in paths]
        for paths in (shape.strokes, shape.outline)
    )
    return Shape(strokes, outline, shape.advance)


def choose_style(name: str, random: np.random.Generator) -> int:
    weights = _styles()[name][1]
    return int(weights.searchsorted(random.random() * weights[-1]))


@cache
def typeset(path: Path, character: str) -> Shape:
    """What the font lacks comes from another, or else is an E."""
    others = fonts(SYMBOLS)[0]
    return _typeset(path, character) or _typeset(others, character) or typeset(others, "E")


def _typeset(path: Path, character: str) -> Shape | None:
    font = _font(path)
    if bytes(font.getmask(character)) == bytes(font.getmask("\uffff")):
        return None
    picture = Image.new("L", (3 * FONT_PIXELS, 3 * FONT_PIXELS))
    origin = FONT_PIXELS, 2 * FONT_PIXELS
    ImageDraw.Draw(picture).text(origin, character, 255, font, "ls")
    # Old-style figures are low, so a capital gives the height.
    height = -font.getbbox("H", anchor="ls")[1]
    shape = _traced(
        np.asarray(picture) > 127, (origin[0], origin[1] - height), height, font.getlength(character)
    )
    return shape if shape.strokes else None


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, FONT_PIXELS)


@cache
def _mnist() -> tuple[np.ndarray, list[list[np.ndarray]]]:
    digits = load_mnist("train")
    rows = [
        [np.flatnonzero(part & (digits.labels == label)) for label in range(CLASSES)]
        for part in (~held_back(digits), set_aside(digits))
    ]
    return digits.glyphs, rows


@cache
def _mnist_shape(row: int) -> Shape:
    glyph = _mnist()[0][row]
    ink = cv2.resize(glyph, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC) > 0.45 * glyph.max()
    left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
    # A skeleton stops short of the outline by half the pen.
    return _traced(ink, (left, top + 2), max(height, 0.7 * width) - 4, 0)


def _traced(ink: np.ndarray, origin: tuple[float, float], height: float, advance: float) -> Shape:
    def paths(pixels: np.ndarray, tolerance: float) -> list[np.ndarray]:
        found, _ = cv2.findContours(pixels.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        corners = [cv2.approxPolyDP(path, tolerance, True)[:, 0] for path in found]
        return [((np.vstack([path, path[:1]]) - origin) / height).astype(np.float32) for path in corners]

    # The contour of a skeleton runs along each of its branches and back, so it serves as a pen's path.
    return Shape(paths(skeletonize(ink), 0.9), paths(ink, 0.6), advance / height)


@cache
def _styles() -> dict[str, tuple[list[Style], np.ndarray]]:
    named: dict[str, list[Style]] = {
        "?": [each for each in read_styles(NON_DIGIT_STYLES) if each.name != "signs"]
    }
    for style in *read_styles(DIGIT_STYLES), *read_styles(Path(__file__).with_name("signs.toml")):
        named.setdefault(style.name if style.label == NO_DIGIT else str(style.label), []).append(style)
    return {name: (styles, np.cumsum([style.weight for style in styles])) for name, styles in named.items()}


@cache
def _drawn(name: str, style: int, block: int) -> list[Shape]:
    random = np.random.default_rng([ord(name), style, block])
    points, lifts, owners = _styles()[name][0][style].paths(BLOCK, random, 1 if name.isdigit() else SIGN_SWAY)
    shapes = []
    for owner in range(BLOCK):
        own, ends = points[owners == owner] / 100, np.flatnonzero(lifts[owners == owner]) + 1
        if name.isdigit():
            own = (own - own.min(0)) / np.ptp(own[:, 1])
        shapes.append(Shape(np.split(own.astype(np.float32), ends[:-1]), []))
    return shapes
