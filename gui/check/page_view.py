"""A page's picture with what was read marked on it. A click chooses, and a drag makes a box."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPainterPath

from gui.check.picture_view import PictureView
from gui.draw.surface import scale_of
from gui.painting import fill, outline
from gui.theme import LIGHT, Colours, faded
from model.checking.stack import StackPage
from model.checking.transcript import Entry

# A press that moves less than this is a click, and a box with a shorter side is a slip.
CLICK = 4
# An arrow key moves a box by this many pixels of the screen.
NUDGE = 8

_Key, _Cursor = Qt.Key, Qt.CursorShape
_ARROWS = {
    _Key.Key_Left.value: QPointF(-1, 0),
    _Key.Key_Right.value: QPointF(1, 0),
    _Key.Key_Up.value: QPointF(0, -1),
    _Key.Key_Down.value: QPointF(0, 1),
}


class PageView(PictureView):
    pressed = Signal()
    pointed = Signal(QPointF)
    """A click beside the marks, in the picture's pixels."""
    boxed = Signal(QPoint)
    """`box` is ready. With a place on the screen for asking what it is for."""
    boxing_changed = Signal()
    focused = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription(
            "Left and right choose a digit, and typing one teaches it. Plus and minus zoom. Up and down pan."
        )
        self.setMinimumWidth(160)
        self.box: QRectF | None = None
        """The one being made, in the picture's pixels."""
        self.boxing = False
        """Whether the keys shape the box, and any drag makes a new one."""
        self._page: StackPage | None = None
        self._entry: Entry | None = None
        self._pressed = self._pointer = QPointF()
        self._panning = False

    def show_entries(self, page: StackPage | None, chosen: Entry | None) -> None:
        moved = chosen is not None and (self._entry is None or chosen.box != self._entry.box)
        self._page, self._entry = page, chosen
        if chosen is not None and moved:
            self.reveal(QRectF(*chosen.box))
        self.update()

    def start_box(self) -> None:
        """With the chosen entry's box, or else one in the middle."""
        room = QRectF(self.rect())
        middle = room.adjusted(room.width() / 3, room.height() / 3, -room.width() / 3, -room.height() / 3)
        self.box = QRectF(*self._entry.box) if self._entry else self.view.inverted()[0].mapRect(middle)
        self.boxing = True
        self.setFocus()
        self.update()
        self.boxing_changed.emit()

    def drop_box(self) -> None:
        if self.box is not None or self.boxing:
            self.box, self.boxing = None, False
            self.update()
            self.boxing_changed.emit()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self.picture is None or self._page is None:
            return
        self.picture.paint(painter, self.view)
        paper = self.view.mapRect(QRectF(0, 0, *self.picture.size))
        painter.setPen(look.accent if self.hasFocus() and len(self._page.entries) > 1 else look.line)
        painter.drawRect(paper)
        if region := self._page.region:
            outside = QPainterPath()
            outside.addRect(paper)
            outside.addRect(self.view.mapRect(QRectF(*region)))
            painter.fillPath(outside, faded(look.card, 0.7))
        # Paper is light in either theme.
        if len(self._page.entries) > 1:
            self._paint_entries(painter, self._page)
        self.paint_marks(painter, LIGHT, dirty, self._labelled)
        if self.box is not None:
            fill(painter, self.view.mapRect(self.box), faded(LIGHT.accent, 0.12), 6)
            outline(painter, self.view.mapRect(self.box), LIGHT.accent, 2, dashed=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.boxing:
            assert isinstance(event, QKeyEvent)
            event.setAccepted(event.key() == _Key.Key_Escape)
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focused.emit(True)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.drop_box()
        self.focused.emit(False)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.boxing or self.box is None:
            super().keyPressEvent(event)
        elif (arrow := _ARROWS.get(event.key())) is not None:
            shown, step = self.view.mapRect(self.box), arrow * NUDGE
            sizing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._shape(shown.topLeft() + (QPointF() if sizing else step), shown.bottomRight() + step)
            self.reveal(self.box)
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self._offer_box(self.view.mapRect(self.box).bottomLeft())
        elif event.key() == _Key.Key_Escape:
            self.drop_box()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()
        self._panning = event.button() != Qt.MouseButton.LeftButton or self._pans(event)
        if not self.boxing:
            self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.buttons() and self._panning:
            self.pan(point - self._pointer)
        elif event.buttons() and not self._is_click(point):
            self._shape(self._pressed, point)
        self._pointer = point
        plain = _Cursor.OpenHandCursor if self._pans(event) else _Cursor.CrossCursor
        over_mark = not self.boxing and self.box_at(point) is not None
        self.setCursor(_Cursor.PointingHandCursor if over_mark else plain)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._is_click(point):
            if not self._panning:
                self._offer_box(point)
            return
        self.drop_box()
        tag = next((n for n in self._labelled if self.frames[n].tag.contains(point)), None)
        if (mark := self.box_at(point) if tag is None else tag) is not None:
            self.chosen.emit(mark)
        elif self.picture is not None:
            self.pointed.emit(self.view.inverted()[0].map(point))

    @property
    def _labelled(self) -> list[int]:
        """The marks of the chosen entry. Labels on all would hide the page, and the table has them."""
        return [mark for mark in self._entry.marks if mark < len(self.frames)] if self._entry else []

    def _pans(self, event: QMouseEvent) -> bool:
        return self.zoom > 1 and not self.boxing and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier

    def _is_click(self, point: QPointF) -> bool:
        return (point - self._pressed).manhattanLength() < CLICK

    def _shape(self, corner: QPointF, opposite: QPointF) -> None:
        if self.picture is not None:
            box = self.view.inverted()[0].mapRect(QRectF(corner, opposite).normalized())
            box &= QRectF(0, 0, *self.picture.size)
            if min(box.width(), box.height()) * scale_of(self.view) >= CLICK:
                self.box = box
                self.update()

    def _offer_box(self, point: QPointF) -> None:
        if self.box is not None:
            self.boxed.emit(self.mapToGlobal(point.toPoint()))

    def _paint_entries(self, painter: QPainter, page: StackPage) -> None:
        room = QRectF(self.rect())
        doubtful, checked = faded(LIGHT.labels[1], 0.3), faded(LIGHT.accent, 0.14)
        read = []
        for entry in page.entries.values():
            if not (entry.ink or entry.doubtful or entry.corrections):
                continue
            box = self.view.mapRect(QRectF(*(entry.ink or entry.box))).adjusted(-2, -2, 2, 2)
            if not room.intersects(box):
                continue
            if entry.doubtful and not entry.word:
                fill(painter, box, doubtful, 3)
            elif entry.corrections:
                fill(painter, box, checked, 3)
            else:
                read.append(box)
        # So that a number which was missed stands out by having none.
        painter.setPen(faded(LIGHT.accent, 0.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(read)
        if self._entry is not None:
            outline(
                painter, self.view.mapRect(QRectF(*self._entry.box)).adjusted(-4, -4, 4, 4), LIGHT.accent, 2
            )
