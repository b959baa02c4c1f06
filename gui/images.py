"""Arrays as `QImage`s, in the theme's colours."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QImage

from gui.theme import colours

if TYPE_CHECKING:
    from numpy import ndarray

_Format = QImage.Format
_FORMATS = {1: _Format.Format_Grayscale8, 3: _Format.Format_RGB888, 4: _Format.Format_RGBA8888}


def to_image(pixels: "ndarray", scale: tuple[str, ...] = ()) -> QImage:
    """A copy of (h, w) grey, (h, w, 3) RGB or (h, w, 4) RGBA uint8 pixels. A `scale` colours grey ones."""
    height, width = pixels.shape[:2]
    if scale:
        pixels, kind = _table(scale).take(pixels), _Format.Format_RGB32
    else:
        kind = _FORMATS[pixels.shape[2] if pixels.ndim == 3 else 1]
    data = pixels.data if pixels.flags.c_contiguous else pixels.tobytes()
    return QImage(data, width, height, pixels.nbytes // max(height, 1), kind).copy()


def glyph_image(glyph: "ndarray", weights: "ndarray | None" = None) -> QImage:
    """A uint8 glyph, or a sheet of them, as the theme's ink on its tile colour, or coloured by `weights`."""
    look = colours()
    if weights is None:
        return to_image(glyph, (look.tile, look.text))
    image = weights_image(weights)
    image.setAlphaChannel(to_image(glyph))
    return image


def weights_image(weights: "ndarray") -> QImage:
    """From the answer's colour at 1 to the rival's at −1."""
    look = colours()
    return to_image((weights * 127 + 128).astype("uint8"), (look.warning, look.faint, look.accent))


def signed_image(values: "ndarray", peak: float | None = None) -> QImage:
    """Signed values on the diverging scale, whose ends are ±`peak`: by default, the largest of them."""
    peak = peak or float(abs(values).max()) or 1
    return to_image((values * (127 / peak) + 128).clip(1, 255).astype("uint8"), colours().diverging)


@cache
def _table(scale: tuple[str, ...]) -> "ndarray":
    """(256,) colours as 0xFFRRGGBB, running evenly through the scale."""
    import numpy as np

    stops = np.array([list(bytes.fromhex(QColor(colour).name()[1:])) for colour in scale])
    levels = np.linspace(0, len(scale) - 1, 256)
    red, green, blue = (
        np.interp(levels, range(len(scale)), each).round().astype(np.uint32) for each in stops.T
    )
    return 0xFF000000 | red << 16 | green << 8 | blue
