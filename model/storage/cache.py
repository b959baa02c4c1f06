"""Arrays that are slow to make, kept between runs. Any entry may vanish or be damaged without harm."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

import numpy as np

from model.storage.files import FOLDERS, RESOURCES, ROOT, atomic_write

Arrays = dict[str, np.ndarray]

# Past this, the entries that were used longest ago go: room for a few models, or for one of 600,000 digits.
MAX_BYTES = 1_500_000_000


def cached(kind: str, key: Iterable[str | bytes | np.ndarray], make: Callable[[], Arrays]) -> Arrays:
    """The arrays that `make` gave for this `key` under today's code, made now if they can't be read."""
    path = FOLDERS.user_cache_path / f"{kind}-{digest([_code(), *key])}.npz"
    # Damage surfaces as nearly any error, from the zip's checksums or from the arrays' headers.
    with suppress(Exception), np.load(path) as stored:
        arrays = dict(stored)
        if set(arrays.pop("_names")) == set(arrays):
            with suppress(OSError):
                os.utime(path)
            return arrays
    arrays = make()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, durable=False) as file:
            # Before NumPy 2.2, `allow_pickle` would be saved as one more array. Loading refuses pickles.
            np.savez(file, _names=list(arrays), **arrays)  # type: ignore[arg-type]
        _prune()
    return arrays


def digest(parts: Iterable[str | bytes | np.ndarray]) -> str:
    """A short name for these values, in this order."""
    whole = hashlib.sha256()
    for part in parts:
        data = os.fsencode(part) if isinstance(part, str) else part
        whole.update(
            hashlib.sha256(data if isinstance(data, bytes) else np.ascontiguousarray(data).data).digest()
        )
    return whole.hexdigest()[:24]


@cache
def _code() -> str:
    """Stands for all that shapes an entry besides its key, with no version number to keep in step."""
    sources = [
        *sorted((ROOT / "model").rglob("*.py")),
        *sorted(RESOURCES.glob("*.toml")),
        RESOURCES / "features.onnx",
    ]
    return digest(path.read_bytes() for path in sources)


def _prune() -> None:
    entries = [(path.stat(), path) for path in FOLDERS.user_cache_path.glob("*.npz*")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        if total and total + status.st_size > MAX_BYTES:
            path.unlink()
        total += status.st_size
