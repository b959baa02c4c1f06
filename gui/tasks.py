"""Slow work on background threads, with progress, cancel and failure."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from gui.failures import record
from model.errors import InputError
from model.progress import Cancelled, Progress

T = TypeVar("T")

# Progress is passed on this often, in seconds. More would only keep the event loop busy.
REPORT_EVERY = 0.04
# A thread waits this long for more work before it ends, so that each pen move need not start one.
LINGER = 0.1

_busy: dict[threading.Thread, "Task"] = {}


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    wanted: bool = True


class Task(QObject):
    """One kind of slow work. Starting it again cancels the run before, whose result is then never delivered.

    The work runs on a thread and must touch no widget. Everything else here happens on the GUI thread.
    """

    started = Signal()
    progressed = Signal(float, str)
    finished = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    _posted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: _Job | None = None
        self._waiting: deque[_Job] = deque()
        self._wake = threading.Condition()
        self._linger = LINGER
        self._thread: threading.Thread | None = None
        self._local = threading.local()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> bool:
        return self._latest is not None and self._latest.wanted

    def start(self, work: Callable[[Progress], T], done: Callable[[T], object] | None = None) -> None:
        """Run `work(progress)`; its result goes to `done`, then to `finished`."""
        self._abandon()
        self._latest = _Job(work, done)
        with self._wake:
            self._waiting.append(self._latest)
            self._wake.notify()
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="task", daemon=True)
                _busy[self._thread] = self
                self._thread.start()
        self.started.emit()

    def cancel(self) -> None:
        if self.running:
            self._abandon()
            self.cancelled.emit()

    def retry(self) -> None:
        if self._latest is not None:
            self.start(self._latest.work, self._latest.done)

    def post(self, show: Callable[[], object]) -> None:
        """From inside the work: call `show` on the GUI thread, unless this run is cancelled first."""
        # The window may be gone by the time that cancelled work notices.
        with suppress(RuntimeError):
            self._posted.emit(self._local.job, show)

    def _abandon(self) -> None:
        if self._latest is not None:
            self._latest.wanted = False

    def _deliver(self, job: _Job, show: Callable[[], object]) -> None:
        if job.wanted:
            show()

    def _serve(self) -> None:
        while True:
            with self._wake:
                if not self._waiting:
                    self._wake.wait(self._linger)
                if not self._waiting:
                    self._thread = None
                    del _busy[threading.current_thread()]
                    return
                self._local.job = job = self._waiting.popleft()
            if job.wanted:
                self._run(job)

    def _run(self, job: _Job) -> None:
        # Quick work reports nothing, and so never has to share the GIL with its own report.
        reported, last_stage = time.monotonic(), ""

        def progress(share: float, stage: str) -> None:
            nonlocal reported, last_stage
            if not job.wanted:
                raise Cancelled
            if stage != last_stage or time.monotonic() - reported > REPORT_EVERY:
                reported, last_stage = time.monotonic(), stage
                self.post(lambda: self.progressed.emit(share, stage))

        def succeed() -> None:
            job.wanted = False
            if job.done is not None:
                job.done(result)
            if not self.running:
                self.finished.emit(result)

        def fail() -> None:
            job.wanted = False
            self.failed.emit(message)

        try:
            result = job.work(progress)
        except Cancelled:
            self.post(self.cancel)
        except Exception as error:
            message = _describe(error)
            self.post(fail)
        else:
            self.post(succeed)


class Queue(Task):
    """Work that must not be lost, such as saving: each run waits its turn, and none is cancelled."""

    def _abandon(self) -> None:
        pass


def _describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return record(error)


def stop_tasks(seconds: float) -> bool:
    """Cancel all work and wait this long for it; for a `Queue`, as long as it takes. Did it all end?"""
    deadline = time.monotonic() + seconds
    busy = _busy.copy()
    for task in busy.values():
        task._abandon()
        with task._wake:
            task._linger = 0
            task._wake.notify()
    for thread, task in busy.items():
        thread.join(None if isinstance(task, Queue) else max(deadline - time.monotonic(), 0))
    return not _busy
