"""The one history of what the user did: to a drawing or pages, in the round and to the taught digits."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from gui.draw.content import Content, Sample, Strokes, is_stack
from gui.teach.teacher import Edit, Teacher

if TYPE_CHECKING:
    from model.checking.stack import Revision

UNDO_STEPS = 200
# A photo takes as much memory as days of strokes, so only the latest few can be brought back.
UNDO_STACKS = 3
# Leafing through test digits must not push a drawing out of reach.
UNDO_SAMPLES = 20

Round = tuple[Edit | None, ...]
"""How far a guided round has come: the lesson for each digit so far, or None where it was skipped."""


class Scene(NamedTuple):
    content: Content
    round: Round | None = None


@dataclass(eq=False)
class Step:
    """One thing done. Next, in the round, has both parts: it teaches, and it moves on."""

    scene: Scene | None = None
    """The one on the other side of the step."""
    edit: Edit | None = None
    revision: Revision | None = None


class History(QObject):
    scene_changed = Signal()
    steps_changed = Signal()
    revised = Signal(object)

    def __init__(self, teacher: Teacher, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = Scene(())
        self.past: deque[Step] = deque(maxlen=UNDO_STEPS)
        self.future: deque[Step] = deque()
        self._teacher = teacher
        self._last_drawing: Strokes = ()
        teacher.began.connect(lambda edit: self._add(Step(edit=edit)))
        teacher.came_to_nothing.connect(self._drop)

    @property
    def current(self) -> Content:
        return self.scene.content

    @property
    def drawing(self) -> Strokes:
        """The one that is shown, or that pages or a sample took the place of."""
        scenes = [self.scene, *(step.scene for step in reversed(self.past) if step.scene)]
        return next((content for content, _ in scenes if isinstance(content, tuple)), self._last_drawing)

    @property
    def can_undo_edit(self) -> bool:
        return any(step.edit for step in self.past)

    @property
    def can_redo_edit(self) -> bool:
        return any(step.edit for step in self.future)

    def push(self, content: Content) -> None:
        self.go_to(self.scene._replace(content=content))

    def go_to(self, scene: Scene, along_with: Edit | None = None) -> None:
        """`along_with` the edit that has just begun, the two are one step."""
        if scene == self.scene:
            return
        if along_with:
            self.past.pop()
        self._add(Step(self.scene, along_with))
        self._forget_old()
        self._show(scene)

    def revise(self, revision: Revision) -> None:
        revision.swap()
        self._add(Step(revision=revision))
        self.revised.emit(revision)

    def begin_with(self, strokes: Strokes, pen_down: bool) -> None:
        """Start from the last run's drawing. If the user was quicker, Undo leads back to it."""
        first = next((step for step in self.past if step.scene), None)
        if first is None and not pen_down:
            self._show(Scene(strokes))
        elif first is not None and first.scene == Scene(()):
            first.scene = Scene(strokes)
        else:
            self._add(Step(Scene(strokes)))

    def back_to_drawing(self) -> None:
        self.push(self.drawing)

    def undo(self) -> None:
        self._take(self.past, self.future)

    def redo(self) -> None:
        self._take(self.future, self.past)

    def undo_edit(self) -> None:
        """Take back the last change to the taught digits, and leave the Draw page as it is."""
        self._take_edit(self.past, self.future)

    def redo_edit(self) -> None:
        self._take_edit(self.future, self.past)

    def _add(self, step: Step) -> None:
        self.past.append(step)
        self.future.clear()
        self.steps_changed.emit()

    def _forget_old(self) -> None:
        contents = [step.scene.content for step in reversed(self.past) if step.scene]
        stacks = list(dict.fromkeys(filter(is_stack, contents)))
        samples = [each for each in contents if isinstance(each, Sample) and not each.retouched]
        old = [*stacks[UNDO_STACKS:], *samples[UNDO_SAMPLES:]]
        for step in list(self.past) if old else ():
            if (step.scene and step.scene.content in old) or (step.revision and step.revision.stack in old):
                self.past.remove(step)

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        if isinstance(scene.content, tuple):
            # A long spell of correcting pushes its step out of the history.
            self._last_drawing = scene.content
        self.scene_changed.emit()

    def _take(self, source: deque[Step], target: deque[Step]) -> None:
        if source:
            step = source[-1]
            self._move(step, source, target)
            if step.edit:
                self._teacher.put(step.edit, target is self.past, partial(self._move, step, target, source))

    def _take_edit(self, source: deque[Step], target: deque[Step]) -> None:
        if step := next((step for step in reversed(source) if step.edit), None):
            edit, step.edit = step.edit, None
            if step.scene is None:
                source.remove(step)
            source.append(Step(edit=edit))
            self._take(source, target)

    def _move(self, step: Step, source: deque[Step], target: deque[Step]) -> None:
        if step not in source:
            return
        # A step that the store refused goes back. By then, others may lie on top of it.
        on_top = step is source[-1]
        source.remove(step)
        target.append(step)
        if step.scene and on_top:
            scene, step.scene = step.scene, self.scene
            self._show(scene)
        if step.revision:
            step.revision.swap()
            self.revised.emit(step.revision)
        self.steps_changed.emit()

    def _drop(self, edit: Edit) -> None:
        """It changed nothing, so Undo must not spend a step on it. If it failed, the round steps back."""
        for steps in self.past, self.future:
            for step in [step for step in steps if step.edit is edit]:
                step.edit = None
                if step.scene is None:
                    steps.remove(step)
                elif edit.problem and steps is self.past and step is steps[-1]:
                    steps.pop()
                    self._show(step.scene)
        self.steps_changed.emit()
