"""Arrays as `QImage`s, in the theme's colours."""

from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QImage, qRgb

from gui.theme import colours

if TYPE_CHECKING:
    from numpy import ndarray

_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}


def to_image(pixels: "ndarray", scale: tuple[str, ...] = ()) -> QImage:
    """A copy of (h, w) grey, (h, w, 3) RGB or (h, w, 4) RGBA uint8 pixels. A `scale` colours grey ones."""
    height, width = pixels.shape[:2]
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    kind = QImage.Format.Format_Indexed8 if scale else _FORMATS[channels]
    data = pixels.tobytes()
    image = QImage(data, width, height, width * channels, kind).copy()
    if scale:
        image.setColorTable(_table(scale))
        image.convertTo(QImage.Format.Format_RGB32)
    return image


def glyph_image(glyph: "ndarray") -> QImage:
    """A uint8 glyph, or a sheet of them, as the theme's ink on its tile colour."""
    look = colours()
    return to_image(glyph, (look.tile, look.text))


def signed_image(values: "ndarray", peak: float | None = None) -> QImage:
    """Signed values on the diverging scale, whose ends are ±`peak`: by default, the largest of them."""
    peak = peak or float(abs(values).max()) or 1
    return to_image((values * (127 / peak) + 128).clip(1, 255).astype("uint8"), colours().diverging)


@cache
def _table(scale: tuple[str, ...]) -> list[int]:
    stops = [QColor(colour) for colour in scale]
    steps = 256 // (len(stops) - 1)
    return [
        qRgb(*(a + (b - a) * step // steps for a, b in zip(_channels(low), _channels(high), strict=True)))
        for low, high in pairwise(stops)
        for step in range(steps)
    ]


def _channels(colour: QColor) -> tuple[int, int, int]:
    return colour.red(), colour.green(), colour.blue()
