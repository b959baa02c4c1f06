"""The chosen entry's piece of paper, enlarged, so that the eye can stay by the table."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from gui.check.picture import Picture
from gui.painting import Painted, fill, outline
from gui.theme import LIGHT, Colours, faded
from model.checking.transcript import Entry

HEIGHT = 72
# Paper is shown this far around the entry, as a share of its height: a missed sign or digit would be there.
MARGIN = 0.2


class CloseUp(Painted):
    def __init__(self) -> None:
        super().__init__("The chosen number on the paper, enlarged")
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(90)
        self._shown: tuple[Picture, int, Entry] | None = None

    def show_entry(self, picture: Picture | None, turned: int, entry: Entry | None) -> None:
        self._shown = (picture, turned, entry) if picture and entry else None
        self.update()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        room = QRectF(self.rect())
        fill(painter, room, look.tile, 6)
        if self._shown is None:
            return
        picture, turned, entry = self._shown
        turn, place = QTransform().rotate(turned), QRectF(*entry.box)
        box = turn.mapRect(place)
        margin = 2 * MARGIN * box.height() + 1
        scale = min(room.width() / (box.width() + margin), room.height() / (box.height() + margin))
        shift = room.center() - box.center() * scale
        view = turn * QTransform(scale, 0, 0, scale, shift.x(), shift.y())
        shape = QPainterPath()
        shape.addRoundedRect(room, 6, 6)
        painter.setClipPath(shape)
        picture.paint(painter, view)
        outline(painter, view.mapRect(place).adjusted(-4, -4, 4, 4), faded(LIGHT.accent, 0.6), 1)
        painter.setClipping(False)
        outline(painter, room.adjusted(0.5, 0.5, -0.5, -0.5), look.line, 1)
