"""The canvas: ink from a mouse, a pen or a finger."""

from array import array
from math import ceil

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QPainter,
    QPointerEvent,
    QPointingDevice,
    QResizeEvent,
    QSinglePointEvent,
    QTransform,
)

from gui.draw.content import Sample, Stroke, Strokes, bounds_of
from gui.draw.deciding_ink import DecidingInk
from gui.draw.eraser import CRUMB, erase
from gui.draw.ink import PEN, ROUNDING, InkLayer
from gui.draw.placeholder import paint_invitation
from gui.draw.pointer import POINTER_EVENTS, Follower, Phase
from gui.draw.sample import paint_sample, retouched, square_for
from gui.draw.surface import TAG, Surface
from gui.theme import Colours

ERASER = 16
# Ink changes no further than this from the eraser's middle: its crumbs go too, and cut corners straighten.
RUBBED = ERASER * (1 + CRUMB) + PEN + 2 * ROUNDING
# A press that moves less than this is a tap.
TAP = 3

_Type = QEvent.Type


class Canvas(Surface):
    """Emits its strokes, or its sample, as they change, and once more when the pen lifts."""

    moved = Signal(object, QPointF)
    lifted = Signal(object)
    padding = PEN + 2
    faintness = 0.4

    def __init__(self) -> None:
        super().__init__("Drawing canvas")
        self.setObjectName("canvas")
        self.setAccessibleDescription("Write digits here. The left and right arrow keys choose among them.")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.erasing = False
        self._invitation = ""
        self.strokes: Strokes = ()
        self._sample: Sample | None = None
        self._untouched: Sample | None = None
        """The sample as it was, while the pen or the eraser is on it."""
        self._deciding: DecidingInk | None = None
        self._layer: InkLayer | None = None
        self._line: array[float] | None = None
        self._rubbing = False
        self._tapped: int | None = None
        self._pointer: QPointF | None = None
        self._follower = Follower()

    @property
    def pen_down(self) -> bool:
        return self._line is not None

    def show_content(self, content: Strokes | Sample) -> None:
        if content is self.strokes and content:
            return
        self.strokes, self._sample = (content, None) if isinstance(content, tuple) else ((), content)
        self._line, self._rubbing, self._tapped, self._untouched = None, False, None, None
        self._fit()

    def colour_by(self, deciding: DecidingInk | None) -> None:
        self._deciding = deciding
        self.update()

    def invite(self, text: str) -> None:
        """What the empty canvas asks for; with no text, any digit."""
        self._invitation = text
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in POINTER_EVENTS:
            assert isinstance(event, QPointerEvent)
            if move := self._follower.follow(event):
                if move.phase is Phase.TAKE_OVER:
                    self._drop_line(move.point)
                if move.phase in (Phase.PRESS, Phase.TAKE_OVER):
                    self._press(move.point, event)
                else:
                    self._move(move.point)
                if move.phase is Phase.RELEASE:
                    self.lift()
            # Also what is not followed, or Qt would send it again as the mouse's.
            event.accept()
            return True
        if kind in (_Type.Hide, _Type.WindowBlocked, _Type.WindowDeactivate):
            self.lift()
        elif kind == _Type.Leave:
            self._point_at(None)
        return super().event(event)

    def paint(self, painter: QPainter, look: Colours, dirty: QRectF) -> None:
        room, deciding = QRectF(self.rect()), self._deciding
        if self._sample is not None:
            paint_sample(painter, look, room, self._sample, deciding.weights if deciding else None)
        elif self.strokes or self._line:
            layer = self._ink(look.text)
            if not layer.catch_up():
                QTimer.singleShot(0, self, self.update)
            painter.drawImage(0, 0, layer.image)
            if deciding:
                deciding.paint(painter, layer.image, self.view, dirty)
            if self._line:
                layer.paint_tip(painter, self._line)
            self.paint_marks(painter, look, dirty)
        else:
            paint_invitation(painter, look, room, self._invitation)
        if deciding:
            deciding.paint_legend(painter, look, room)
        if self._pointer is not None and (self.erasing or self._rubbing):
            painter.setPen(look.muted)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, ERASER, ERASER)

    def _press(self, point: QPointF, event: QPointerEvent) -> None:
        self._finish()
        self.setFocus()
        button = event.button() if isinstance(event, QSinglePointEvent) else Qt.MouseButton.LeftButton
        self._pointer = point
        eraser_end = event.pointerType() == QPointingDevice.PointerType.Eraser
        erasing = self.erasing or eraser_end or button == Qt.MouseButton.RightButton
        drawing = button == Qt.MouseButton.LeftButton
        if self._sample and (
            erasing or (drawing and square_for(self._sample, QRectF(self.rect())).contains(point))
        ):
            self._untouched, self._rubbing = self._sample, erasing
            self._retouch(point, point)
        elif erasing:
            self._rubbing = bool(self.strokes)
            self._rub(point, point)
        elif drawing:
            self._line = array("d", self._in_content(point).toTuple())
            self._tapped = self._choice_at(point)
            if not self.strokes:
                self._sample = None
                self.update()
            if self._tapped is None:
                self._grown(point, point)

    def _move(self, point: QPointF) -> None:
        before = point if self._pointer is None else self._pointer
        distance = QLineF(before, point).length()
        if self._untouched:
            self._retouch(before, point)
        elif self._line is None:
            self._rub(before, point)
            over_tag = self.tag_at(point) is not None and not self.erasing
            self.setCursor(Qt.CursorShape.PointingHandCursor if over_tag else Qt.CursorShape.CrossCursor)
        elif distance > (0 if self._tapped is None else TAP):
            self._tapped = None
            self._line.extend(self._in_content(point).toTuple())
            count = len(self._line) // 2
            self.update(self._ink().paint(self._line, count - 2, count - 1))
            self._grown(before, point)
        else:
            return
        self._point_at(point)

    def lift(self) -> None:
        self._follower.let_go()
        self._finish()

    def _drop_line(self, pen: QPointF) -> None:
        if self._untouched:
            self._sample = self._untouched
            self.update()
            self.moved.emit(self._sample, pen)
        elif self._line:
            self._line = self._tapped = self._layer = None
            self.update()
            self.moved.emit(self.strokes, self._in_content(pen))

    def _finish(self) -> None:
        line, tapped, rubbing, retouching = self._line, self._tapped, self._rubbing, self._untouched
        if line and tapped is None:
            self.update(self._ink().paint(line, len(line) // 2 - 1, len(line) // 2))
            self.strokes += (Stroke(line),)
        self._line, self._tapped, self._rubbing, self._untouched = None, None, False, None
        if tapped is not None or rubbing:
            self.update()
        if tapped is not None:
            self.chosen.emit(tapped)
        elif line or rubbing or retouching:
            self.lifted.emit(self._sample or self.strokes)

    def _grown(self, before: QPointF, point: QPointF) -> None:
        assert self._line is not None
        self.update(QRectF(before, point).normalized().adjusted(-PEN, -PEN, PEN, PEN).toAlignedRect())
        self.moved.emit((*self.strokes, Stroke(self._line[:])), self._in_content(point))

    def _retouch(self, start: QPointF, end: QPointF) -> None:
        assert self._sample
        eraser = ERASER if self._rubbing else None
        sample = retouched(self._sample, QRectF(self.rect()), QLineF(start, end), eraser)
        if sample is not self._sample:
            self._sample = sample
            self.update()
            self.moved.emit(sample, end)

    def _rub(self, start: QPointF, end: QPointF) -> None:
        if not self._rubbing:
            return
        line, strokes = QLineF(start, end), self.strokes
        steps = ceil(line.length() / ERASER) or 1
        for step in range(1, steps + 1):
            strokes = erase(strokes, self._in_content(line.pointAt(step / steps)), ERASER / self.view.m11())
        if strokes != self.strokes:
            self.strokes = strokes
            area = QRectF(start, end).normalized().adjusted(-RUBBED, -RUBBED, RUBBED, RUBBED).toAlignedRect()
            self._ink().repaint(area, strokes)
            self.update(area)
            self.moved.emit(strokes, self._in_content(end))

    def _choice_at(self, point: QPointF) -> int | None:
        """A tap on a digit's label chooses it. So does one on its ink, where a dot would not show."""
        if (tag := self.tag_at(point)) is not None:
            return tag
        on_ink = self.strokes and self.rect().contains(point.toPoint())
        if on_ink and self._ink().image.pixelColor((point * self.devicePixelRatioF()).toPoint()).alpha():
            return self.box_at(point)
        return None

    def _point_at(self, point: QPointF | None) -> None:
        if point is None and (self._line or self._rubbing or self._untouched):
            return
        if self.erasing or self._rubbing:
            reach = ERASER + 2
            for each in self._pointer, point:
                if each is not None:
                    self.update(QRectF(each, each).adjusted(-reach, -reach, reach, reach).toAlignedRect())
        self._pointer = point

    def _in_content(self, point: QPointF) -> QPointF:
        return self.view.inverted()[0].map(point)

    def _ink(self, colour: str = "") -> InkLayer:
        layer, ratio = self._layer, self.devicePixelRatioF()
        if layer is None or layer.image.devicePixelRatio() != ratio or colour not in ("", layer.colour):
            growing = (Stroke(self._line[:]),) if self._line and self._tapped is None else ()
            layer = self._layer = InkLayer(self.size(), ratio, self.view, self.strokes + growing)
        return layer

    def _fit(self) -> None:
        """Keep the drawing in the middle as the canvas changes size, and shrink it if it would be cut off."""
        room, ink = QRectF(self.rect()), bounds_of(self.strokes) if self.strokes else QRectF()
        view = QTransform.fromTranslate(room.center().x(), room.center().y())
        if self.strokes and not room.contains(view.mapRect(ink)):
            margin = 2 * (TAG + self.padding)
            scale = min(1, (room.width() - margin) / ink.width(), (room.height() - margin) / ink.height())
            view.scale(scale, scale).translate(-ink.center().x(), -ink.center().y())
        self._layer = None
        self.set_view(view)
