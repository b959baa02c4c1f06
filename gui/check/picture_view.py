"""A picture, to zoom and pan."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent

from gui.check.picture import Picture
from gui.draw.surface import TAG, Surface, scale_of

MAX_ZOOM = 32
ZOOM_STEP = 1.25


class PictureView(Surface):
    def __init__(self) -> None:
        super().__init__("Picture")
        self.picture: Picture | None = None
        self.turned = 0
        self.zoom = 1.0
        """1 shows the whole picture."""
        self._middle = QPointF()
        """Of the view, in the turned picture."""

    def show_picture(self, picture: Picture | None, turned: int) -> None:
        """The zoom stays, so that the same part of the next page is in sight."""
        if (picture, turned) != (self.picture, self.turned):
            self.picture, self.turned = picture, turned
            self._place()

    def fit(self) -> None:
        self.zoom = 1.0
        self._place()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        offset = QPointF() if around is None else around - QRectF(self.rect()).center()
        before, self.zoom = self.zoom, min(max(self.zoom * factor, 1), MAX_ZOOM)
        self._middle += offset / scale_of(self.view) * (1 - before / self.zoom)
        self._place()

    def pan(self, offset: QPointF) -> None:
        self._middle -= offset / scale_of(self.view)
        self._place()

    def reveal(self, box: QRectF) -> None:
        """Bring a box of the picture into sight."""
        room, shown = QRectF(self.rect()), self.view.mapRect(box)
        if not room.contains(shown):
            self.pan(room.center() - shown.center())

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
            self.pan(QPointF(0, step * self.height() / 4))
        else:
            super().keyPressEvent(event)

    def _place(self) -> None:
        if self.picture is None:
            self.update()
            return
        turn = QTransform().rotate(self.turned)
        page = turn.mapRect(QRectF(0, 0, *self.picture.size))
        room_x, room_y = self.width() - TAG, self.height() - TAG
        scale = self.zoom * min(room_x / page.width(), room_y / page.height())

        def inside(middle: float, length: float, room: float) -> float:
            half = min(room / scale, length) / 2
            return min(max(middle, half), length - half)

        x, y = inside(self._middle.x(), page.width(), room_x), inside(self._middle.y(), page.height(), room_y)
        self._middle = QPointF(x, y)
        shift = QRectF(self.rect()).center() - (self._middle + page.topLeft()) * scale
        self.set_view(turn * QTransform(scale, 0, 0, scale, shift.x(), shift.y()))
