"""A picture, made ready for the screen."""

from dataclasses import dataclass

import numpy as np
from PIL.Image import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from gui.draw.surface import scale_of
from gui.images import to_image
from model.glyphs.pictures import displayable, flaw_of

# The largest preview's longer side. More is sharper when zoomed in, and holds up the window as it is made.
PREVIEW = 3000
SMALLEST_PREVIEW = 400


@dataclass(frozen=True, eq=False)
class Picture:
    size: tuple[int, int]
    previews: tuple[QImage, ...]
    """Each half the size of the one before."""
    flaw: str

    @classmethod
    def of(cls, image: Image) -> "Picture":
        preview = displayable(image).reduce(-(-max(image.size) // PREVIEW))
        previews = [to_image(np.asarray(preview))]
        while max(preview.size) > SMALLEST_PREVIEW:
            preview = preview.reduce(2)
            previews.append(to_image(np.asarray(preview)))
        return cls(image.size, tuple(previews), flaw_of(image))

    def paint(self, painter: QPainter, view: QTransform) -> None:
        # Smoothing looks at four pixels only, so thin lines break up in a preview that is much too large.
        needed = self.size[0] * scale_of(view) * painter.device().devicePixelRatioF()
        preview = next((each for each in reversed(self.previews) if each.width() >= needed), self.previews[0])
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setTransform(view, combine=True)
        painter.drawImage(QRectF(0, 0, *self.size), preview)
        painter.restore()
