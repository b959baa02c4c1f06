"""How slow work reports its progress, and is stopped."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is going on. It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user no longer wants the result."""


def silent(done: float, stage: str) -> None:
    """The progress of work that nobody watches."""


def step(progress: Progress, start: float, end: float, stage: str = "") -> Progress:
    """The progress of one step, which fills `start` to `end` of the whole and may go by its own name."""
    return lambda done, inner: progress(start + (end - start) * done, stage or inner)
