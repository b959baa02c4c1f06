"""A picture with its digits boxed, to zoom and pan."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)

from gui.draw.content import Picture
from gui.draw.surface import TAG, Surface
from gui.theme import LIGHT, Colours

MAX_ZOOM = 32
ZOOM_STEP = 1.25
# A press that moves less than this is a click.
CLICK = 4


class PictureView(Surface):
    def __init__(self) -> None:
        super().__init__("Picture")
        self.setAccessibleDescription("Left and right choose a digit. Plus and minus zoom. Up and down pan.")
        self.picture: Picture | None = None
        self.zoom = 1.0
        """1 shows the whole picture."""
        self._middle = QPointF()
        self._pressed = self._pointer = QPointF()
        self.chosen.connect(self._reveal)

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self.fit()

    def fit(self) -> None:
        self.zoom = 1.0
        self._place()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        fixed = self._middle if around is None else self.view.inverted()[0].map(around)
        before, self.zoom = self.zoom, min(max(self.zoom * factor, 1), MAX_ZOOM)
        self._middle = fixed + (self._middle - fixed) * (before / self.zoom)
        self._place()

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        if self.picture is None:
            return
        target = self.view.mapRect(QRectF(0, 0, *self.picture.image.size))
        # Smoothing looks at four pixels only, so thin lines break up in a preview that is much too large.
        needed = target.width() * self.devicePixelRatioF()
        previews = self.picture.previews
        preview = next((each for each in reversed(previews) if each.width() >= needed), previews[0])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(target, preview)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Paper is light in either theme.
        self.paint_marks(painter, LIGHT, dirty)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}.get(event.key()):
            self._pan(QPointF(0, step * self.height() / 4))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._pan(event.position() - self._pointer)
            self._pointer = event.position()
        over_mark = self._mark_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over_mark else Qt.CursorShape.OpenHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = (event.position() - self._pressed).manhattanLength() < CLICK
        if clicked and (number := self._mark_at(event.position())) is not None:
            self.chosen.emit(number)

    def _mark_at(self, point: QPointF) -> int | None:
        box = self.box_at(point)
        return self.tag_at(point) if box is None else box

    def _reveal(self, number: int) -> None:
        room, box = QRectF(self.rect()), self.frames[number].box
        if not room.contains(box.center()):
            self._pan(room.center() - box.center())

    def _pan(self, offset: QPointF) -> None:
        self._middle -= offset / self.view.m11()
        self._place()

    def _place(self) -> None:
        if self.picture is None:
            return
        width, height = self.picture.image.size
        room_x, room_y = self.width() - TAG, self.height() - TAG
        scale = self.zoom * min(room_x / width, room_y / height)

        def inside(middle: float, length: float, room: float) -> float:
            half = min(room / scale, length) / 2
            return min(max(middle, half), length - half)

        x, y = inside(self._middle.x(), width, room_x), inside(self._middle.y(), height, room_y)
        self._middle = QPointF(x, y)
        self.set_view(
            QTransform(scale, 0, 0, scale, self.width() / 2 - x * scale, self.height() / 2 - y * scale)
        )
