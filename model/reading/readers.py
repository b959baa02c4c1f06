"""Reading several pictures at once, with their readings given in order."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from threadpoolctl import threadpool_limits

from model.parallel import WORKERS
from model.progress import Cancelled, Progress

T = TypeVar("T")

# Pictures are read side by side up to this many pixels. A larger one keeps every core busy by its tiles.
PIXELS_AT_ONCE = 4_000_000
# Half of the work on a small picture holds the GIL, so more threads would only queue for it.
THREADS = min(WORKERS, 3)
# Seconds between reports of progress.
TICK = 0.1


@dataclass
class _Job(Generic[T]):
    pixels: int
    progress: Progress
    done: float = 0
    future: "Future[T]" = field(init=False)


class Readers(ExitStack, Generic[T]):
    """Progress is reported on the caller's thread. Leaving the context stops what still runs."""

    def __init__(self) -> None:
        super().__init__()
        self._jobs = deque[_Job[T]]()
        self._pool: ThreadPoolExecutor | None = None
        self._stopped = False

    def room_for(self, pixels: int) -> Iterator[T]:
        """The results that are ready, and as many more as must make way for a picture of this size."""
        while self._jobs and (
            self._jobs[0].future.done()
            or len(self._jobs) >= 4 * THREADS
            or pixels + sum(job.pixels for job in self._jobs) > PIXELS_AT_ONCE
        ):
            yield self._oldest()

    def rest(self) -> Iterator[T]:
        while self._jobs:
            yield self._oldest()

    def start(self, work: Callable[[Progress], T], pixels: int, progress: Progress) -> None:
        job = _Job[T](pixels, progress)

        def note(done: float, stage: str) -> None:
            if self._stopped:
                raise Cancelled
            job.done = done

        if not self._pool:
            # One picture a core beats BLAS's own threads.
            self.enter_context(threadpool_limits(1, "blas"))
            self._pool = ThreadPoolExecutor(THREADS, "reader")
            self.callback(self._stop, self._pool)
        try:
            job.future = self._pool.submit(work, note)
        except RuntimeError as error:
            # There was no room for a thread's stack.
            raise MemoryError from error
        self._jobs.append(job)

    def _oldest(self) -> T:
        job = self._jobs.popleft()
        while not (job.future.done() or wait([job.future], TICK).done):
            job.progress(job.done, "")
        job.progress(1, "")
        return job.future.result()

    def _stop(self, pool: ThreadPoolExecutor) -> None:
        self._stopped = True
        pool.shutdown(cancel_futures=True)
