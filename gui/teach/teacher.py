"""Changes the taught digits in the background, and hands them to the session."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gui.session import Session
from gui.tasks import Queue, Task
from gui.widgets import counted
from model.errors import InputError
from model.progress import Progress

if TYPE_CHECKING:
    from model.data.inks import Ink
    from model.data.taught import Batch, Taught
    from model.storage.taught import Change


def count_of(number: int) -> str:
    return counted(number, "digit")


@dataclass(eq=False)
class Edit:
    """One change to the taught digits. Only the queue's thread alters it, so its undoing comes after it."""

    name: str
    """Such as follows "Undid"."""
    stored: bool = False
    """Whether the store holds it now."""
    change: Change | None = None
    """What was last done to the store, be it the edit or its undoing."""
    problem: str = ""
    """Why it could not be made."""


class Teacher(QObject):
    began = Signal(Edit)
    came_to_nothing = Signal(Edit)
    """It failed, or the store was that way already."""
    changed = Signal(str)
    """With what to tell the user of a change that they can undo."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ids: list[int] = []
        """Of the session's taught digits, in their order."""
        self.loading, self.writing = Task(self), Queue(self)
        self._session = session
        self.loading.failed.connect(session.warn)
        self.writing.failed.connect(session.warn)

    def load(self) -> None:
        def work(progress: Progress) -> tuple[Taught, str]:
            import numpy as np

            from model.data import taught
            from model.glyphs.digits import Digits, Origin
            from model.glyphs.frame import SIDE

            try:
                return taught.load(progress), ""
            except InputError as error:
                # The window still reads, without them.
                return taught.Taught(
                    [], Digits.of(np.zeros((0, SIDE, SIDE), np.uint8), np.zeros(0), Origin.TAUGHT)
                ), str(error)

        self.loading.start(work, self._loaded)

    def correct(self, ink: Ink, label: int) -> None:
        self.teach(ink, label, f"Taught as {label}.")

    def correct_all(self, lessons: list[tuple[Ink, int]]) -> None:
        def make() -> Change:
            from model.data import taught

            return taught.add(lessons)

        labels = ", ".join(str(label) for _, label in lessons)
        self._edit(
            f"teaching {count_of(len(lessons))}", make, lambda _: self._with_caveat(f"Taught as {labels}.")
        )

    def teach(self, ink: Ink, label: int, message: str = "") -> Edit:
        def make() -> Change:
            from model.data import taught

            return taught.add([(ink, label)])

        return self._edit(f"teaching a digit as {label}", make, lambda _: self._with_caveat(message))

    def add(self, batch: Batch) -> None:
        def make() -> Change:
            from model.data import taught

            return taught.add_batches([batch])

        def told(change: Change) -> str:
            relabelled = f", and relabelled {len(change.before):,}" * bool(change.before)
            return self._with_caveat(f"Imported {count_of(len(change.added))}{relabelled}.")

        self._edit(f"importing {Path(batch.name).name}", make, told)

    def relabel(self, ids: list[int], label: int) -> None:
        def make() -> Change:
            from model.storage import taught

            return taught.relabel(ids, label)

        self._edit(
            f"relabelling as {label}", make, lambda change: f"Relabelled {count_of(len(change))} as {label}."
        )

    def delete(self, ids: list[int]) -> None:
        def make() -> Change:
            from model.storage import taught

            return taught.delete(ids)

        self._edit(f"deleting {count_of(len(ids))}", make, lambda change: f"Deleted {count_of(len(change))}.")

    def put(self, edit: Edit, stored: bool, refused: Callable[[], object]) -> None:
        """Undo an edit, or have it `stored` again."""

        def work(progress: Progress) -> bool:
            from model.storage import taught

            if not edit.change or edit.stored == stored:
                return False
            try:
                edit.change, edit.stored = taught.undo(edit.change), stored
            except InputError:
                self.writing.post(refused)
                raise
            return True

        def done(changed: bool) -> None:
            if changed:
                self._session.tell(f"{'Redid' if stored else 'Undid'} {edit.name}.")
                self.load()

        self.writing.start(work, done)

    def when_stored(self, act: Callable[[], object]) -> None:
        """Act once every edit so far is stored, or has failed."""
        self.writing.start(lambda progress: None, lambda _: act())

    def export(self, path: Path) -> None:
        def work(progress: Progress) -> None:
            from model.data import taught

            taught.export(path, progress)

        self.writing.start(work, lambda _: self._session.tell(f"Exported to {path.name}"))

    def _edit(self, name: str, make: Callable[[], Change], told: Callable[[Change], str]) -> Edit:
        edit = Edit(name)

        def work(progress: Progress) -> Change:
            try:
                edit.change = change = make()
            except InputError as error:
                edit.problem = f"That was not stored. {error}"
                self.writing.post(partial(self.came_to_nothing.emit, edit))
                raise InputError(edit.problem) from error
            edit.stored = True
            return change

        def done(change: Change) -> None:
            if not change:
                self.came_to_nothing.emit(edit)
                self._session.tell("Nothing changed: that is how it was stored already.")
            elif message := told(change):
                self.changed.emit(message)
            self.load()

        self.began.emit(edit)
        self.writing.start(work, done)
        return edit

    def _with_caveat(self, message: str) -> str:
        unused = "It is stored, but the model in use takes no taught digits."
        return message if self._session.uses_taught else f"{message} {unused}".strip()

    def _loaded(self, loaded: tuple[Taught, str]) -> None:
        taught, problem = loaded
        before = self._session.taught
        if before is None or taught.ids != self.ids or (taught.digits.labels != before.labels).any():
            self.ids = taught.ids
            self._session.set_taught(taught.digits)
        if problem:
            self._session.warn(problem)
