"""Keeps a stack's readings up with its framings and the recognizer, the page that is shown first."""

from functools import partial
from typing import NamedTuple

from PIL.Image import Image
from PySide6.QtCore import QObject, Signal

from gui.check.picture import Picture
from gui.session import Session
from gui.tasks import Task
from model.checking.sources import picture_of, read_framed
from model.checking.stack import Framing, Stack, StackPage
from model.checking.transcript import Transcript, transcribe
from model.document.reading import Reading
from model.errors import InputError
from model.glyphs.pictures import memory_for
from model.progress import Cancelled, Progress, step
from model.recognizer import Recognizer


class Evidence(NamedTuple):
    """A page's whole reading, with the neighbours of every mark."""

    reading: Reading
    recognizer: Recognizer


class _Order(NamedTuple):
    page: StackPage
    framing: Framing
    model: int


class StackReader(QObject):
    """Only the page that is shown and those likely to come next keep their picture and their evidence.

    Any other is read once more when its turn comes, which gives the same transcript.
    """

    changed = Signal(object)
    """With the page."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.pictures: dict[StackPage, Picture] = {}
        self.evidence: dict[StackPage, Evidence] = {}
        self.task, self._opening = Task(self), Task(self)
        self._session = session
        self._stack: Stack | None = None
        self._near: list[StackPage] = []
        self._orders: list[_Order] = []
        self._model = 0
        self._stopped = False
        self.task.cancelled.connect(self._stop)
        self.task.failed.connect(self._stop)
        self._opening.failed.connect(session.warn)
        session.recognizer_changed.connect(self._follow_model)

    def follow(self, stack: Stack | None) -> None:
        """Call it whenever the stack, the page that it shows or a framing has changed."""
        if stack is not self._stack:
            self.task.cancel()
            self._stack, self._stopped, self._near = stack, False, []
        self._keep_near()
        self._plan()

    def resume(self) -> None:
        self._stopped = False
        self._plan()

    def _follow_model(self) -> None:
        self._model += 1
        self._plan()

    def _stop(self) -> None:
        self._stopped = True

    def _keep_near(self) -> bool:
        """Whether they are other pages than before."""
        near = []
        if stack := self._stack:
            ahead = stack.onwards()[1:]
            doubtful = next((page for page in ahead if page.doubts[False]), stack.page)
            near = list(dict.fromkeys([stack.page, doubtful, *ahead[:1]]))
        if near == self._near:
            return False
        self._near = near
        self.pictures = {page: each for page, each in self.pictures.items() if page in near}
        self.evidence = {page: each for page, each in self.evidence.items() if page in near}
        self._opening.start(partial(self._open, [page for page in near if page not in self.pictures]))
        return True

    def _plan(self) -> None:
        stack, recognizer = self._stack, self._session.recognizer
        if stack is None or recognizer is None:
            return
        # Pages that were never read go before those that another model read.
        pages = [
            stack.page,
            *sorted(stack.onwards(), key=lambda page: (page not in self._near, not page.waiting)),
        ]
        orders = [
            _Order(page, page.markup.framing, self._model)
            for page in dict.fromkeys(pages)
            if page.readable
            and (
                page.read_for != (page.markup.framing, self._model)
                or (page in self._near and page not in self.evidence and not page.problem)
            )
        ]
        # After Cancel, a page is still read when the user turns to it.
        wanted = [each for each in orders if each.page is stack.page] if self._stopped else orders
        if wanted != (self._orders if self.task.running else []):
            self._orders = list(wanted)
            rest = len(orders) > len(wanted)
            self.task.start(partial(self._read, recognizer, wanted, list(stack.pages), rest))

    def _open(self, pages: list[StackPage], progress: Progress) -> None:
        for page in pages:
            progress(0, "")
            try:
                if page.readable:
                    with memory_for(page.name):
                        self._opening.post(partial(self._opened, page, Picture.of(picture_of(page))))
            except InputError as error:
                self._opening.post(partial(self._refused, page, str(error)))

    def _read(
        self,
        recognizer: Recognizer,
        orders: list[_Order],
        pages: list[StackPage],
        rest: bool,
        progress: Progress,
    ) -> None:
        numbers = {page: number for number, page in enumerate(pages, 1)}
        for done, order in enumerate(orders, len(pages) - len(orders)):
            stage = f"Reading page {numbers[order.page]} of {len(pages)}" if pages[1:] else ""
            share = step(progress, done / len(pages), (done + 1) / len(pages), stage)
            share(0, "")
            try:
                with memory_for(order.page.name):
                    result = _evidence_of(recognizer, picture_of(order.page), order.framing, share)
            except InputError as error:
                self.task.post(partial(self._failed, order, str(error)))
            else:
                self.task.post(partial(self._done, order, *result))
        if rest:
            raise Cancelled

    def _opened(self, page: StackPage, picture: Picture) -> None:
        self.pictures[page] = picture
        if page.problem:
            # Its drive may be back.
            page.problem, page.read_for = "", None
            self._plan()
        self.changed.emit(page)

    def _refused(self, page: StackPage, problem: str) -> None:
        page.problem = problem
        self.changed.emit(page)

    def _failed(self, order: _Order, problem: str) -> None:
        self._orders.remove(order)
        order.page.read_for = order.framing, order.model
        self._refused(order.page, problem)

    def _done(self, order: _Order, evidence: Evidence, transcript: Transcript) -> None:
        self._orders.remove(order)
        order.page.read_for = order.framing, order.model
        order.page.take(transcript)
        moved = self._keep_near()
        if order.page in self._near:
            self.evidence[order.page] = evidence
        if moved:
            self._plan()
        self.changed.emit(order.page)


def _evidence_of(
    recognizer: Recognizer, image: Image, framing: Framing, progress: Progress
) -> tuple[Evidence, Transcript]:
    reading = read_framed(recognizer, image, framing, progress)
    return Evidence(reading, recognizer), transcribe(reading, image.size)
