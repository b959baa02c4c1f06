"""Array work in cache-sized batches, on every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from model.progress import Progress, silent

T = TypeVar("T")

# More threads than this only queue for the GIL between array operations.
WORKERS = min(os.cpu_count() or 1, 8)

_libraries = cache(ThreadpoolController)


def in_batches(work: Callable[[slice], T], count: int, size: int, progress: Progress = silent) -> Iterator[T]:
    """Yield `work(rows)`, in order, for slices of `size` that cover `count` rows; at least one."""
    batches = [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]
    if len(batches) == 1:
        yield work(batches[0])
        return
    # One batch a core beats BLAS's own threads, which would leave all but the products serial.
    with _libraries().limit(limits=1, user_api="blas"):
        pool = ThreadPoolExecutor(WORKERS, "batch")
        try:
            try:
                results = pool.map(work, batches)
            except RuntimeError as error:
                # There was no room for a thread's stack.
                raise MemoryError from error
            for rows, result in zip(batches, results, strict=True):
                progress(rows.stop / count, "")
                yield result
        finally:
            pool.shutdown(cancel_futures=True)


def map_rows(
    work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, size: int, progress: Progress = silent
) -> np.ndarray:
    """`work(rows)`, computed `size` rows at a time."""
    parts = in_batches(lambda batch: work(rows[batch]), len(rows), size, progress)
    first = next(parts)
    whole = np.empty((len(rows), *first.shape[1:]), first.dtype)
    whole[:size] = first
    for number, part in enumerate(parts, 1):
        whole[number * size : (number + 1) * size] = part
    return whole
