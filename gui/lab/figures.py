"""Figures for slides: a chart painted afresh at a slide's shape, with a title and a caption."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QImageWriter, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

from gui.theme import Colours, colours, font

# In pixels. Whatever its size in points, every PNG is this wide.
PNG_WIDTH = 2560
MARGIN, TITLE, GAP = 20, 32, 12

Painting = Callable[[QPainter], None]
"""Holds all that it needs and no widget, so any thread may paint it."""


class Panel(Protocol):
    def portray(self, area: QRectF, sharpness: float) -> Painting:
        """As it is now, filling `area`, with `sharpness` pixels to a point where it is no vector drawing."""


@dataclass(frozen=True)
class Column:
    """Panels, one above the other."""

    panels: Sequence[Panel]
    shares: Sequence[float]
    """Of the height."""

    def portray(self, area: QRectF, sharpness: float) -> Painting:
        room, part, paintings = area.height() - GAP * (len(self.panels) - 1), QRectF(area), []
        for panel, share in zip(self.panels, self.shares, strict=True):
            part.setHeight(room * share / sum(self.shares))
            paintings.append(panel.portray(QRectF(part.toRect()), sharpness))
            part.moveTop(part.bottom() + GAP)
        return partial(_paint_each, paintings)


@dataclass(frozen=True)
class Recording:
    """What only the GUI thread may paint, kept for another to play."""

    paint: Callable[[QPainter, Colours, QRectF], None]

    def portray(self, area: QRectF, sharpness: float) -> Painting:
        picture = QPicture()
        with QPainter(picture) as recorder:
            recorder.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(recorder, colours(), area)
        return lambda painter: painter.drawPicture(0, 0, picture)


def _paint_each(paintings: Sequence[Painting], painter: QPainter) -> None:
    for painting in paintings:
        painter.save()
        painting(painter)
        painter.restore()


@dataclass(frozen=True)
class Chart:
    """What a page offers as a figure."""

    title: str
    panels: Sequence[Panel]
    """Side by side."""
    caption: str
    shares: Sequence[float] = (1,)
    """Of the width, for each panel."""
    width: int = 800
    """In points. Narrower makes the text larger on the slide."""


class SlideFigure:
    """Made on the GUI thread, and then painted on any."""

    def __init__(self, chart: Chart) -> None:
        self._look = look = colours()
        width = round(chart.width * look.text_size)
        self._size, self._sharpness = QSize(width, width * 9 // 16), PNG_WIDTH / width
        # A file's name may hold characters that XML forbids.
        self._title, self._caption = (
            "".join(each if each.isprintable() else " " for each in text)
            for text in (chart.title, chart.caption)
        )
        self._fonts = font(18, bold=True), font(11)
        self._page = QRectF(MARGIN, MARGIN / 2, width - 2 * MARGIN, self._size.height() - MARGIN)
        below = QFontMetricsF(self._fonts[1]).boundingRect(
            self._page, Qt.TextFlag.TextWordWrap, self._caption
        )
        area = self._page.adjusted(0, TITLE * look.text_size, 0, -below.height() - GAP / 2)
        room = area.width() - GAP * (len(chart.panels) - 1)
        self._paintings = []
        for panel, share in zip(chart.panels, chart.shares, strict=True):
            area.setWidth(room * share / sum(chart.shares))
            self._paintings.append(panel.portray(QRectF(area.toRect()), self._sharpness))
            area.moveLeft(area.right() + GAP)

    def image(self) -> QImage:
        image = QImage(PNG_WIDTH, PNG_WIDTH * 9 // 16, QImage.Format.Format_RGB32)
        image.fill(self._look.card)
        with QPainter(image) as painter:
            painter.scale(self._sharpness, self._sharpness)
            self._paint(painter)
        return image

    def png(self) -> bytes:
        encoded = QBuffer()
        writer = QImageWriter(encoded, b"png")
        writer.setText("Description", self._caption)
        writer.write(self.image())
        return bytes(encoded.data().data())

    def svg(self) -> bytes:
        encoded, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        whole = QRectF(0, 0, self._size.width(), self._size.height())
        generator.setOutputDevice(encoded)
        generator.setSize(self._size)
        generator.setViewBox(whole)
        # At any other, recorded pictures would be scaled.
        generator.setResolution(QPicture().logicalDpiX())
        generator.setTitle(self._title)
        generator.setDescription(self._caption)
        with QPainter(generator) as painter:
            painter.fillRect(whole, QColor(self._look.card))
            self._paint(painter)
        return bytes(encoded.data().data())

    def _paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_each(self._paintings, painter)
        painter.setFont(self._fonts[0])
        painter.setPen(self._look.text)
        painter.drawText(self._page, self._title)
        painter.setFont(self._fonts[1])
        painter.setPen(self._look.muted)
        painter.drawText(self._page, Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignBottom, self._caption)
