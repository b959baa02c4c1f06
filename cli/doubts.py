"""What `read` says on standard error of the numbers that it doubts."""

from collections.abc import Sequence
from itertools import groupby

from cli.console import counted
from model.document.annotation import UNREAD
from model.reading.files import Result

# So many of a file's doubtful numbers are named, and the rest are counted.
NAMED = 20


def pages_named(pages: Sequence[int]) -> str:
    """Such as "page 3", or "pages 1, 4-9"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda each: each[1] - each[0]))
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(spans)}"


class Doubts:
    """Gathers those of one file, which may hold thousands of drawings or pages, into one line."""

    def __init__(self) -> None:
        self._named: list[str] = []
        self._unnamed = self._refused = 0
        self._unread: dict[str, list[int]] = {}
        """The pages on which something may be missing, by the cause."""

    def add(self, result: Result) -> None:
        if cause := result.flaw or UNREAD * bool(result.reading.unread):
            self._unread.setdefault(cause, []).extend([result.page] if result.pages > 1 else [])
        place = f" (line {result.line})" if result.line else f" (page {result.page})" * (result.pages > 1)
        for number in result.reading.numbers:
            if not number.doubtful:
                continue
            # On a page, the marks alone say little. In a stroke file, the line is worth having.
            if result.line is None and "?" in number.text and not any(map(str.isdigit, number.text)):
                self._refused += number.text.count("?")
            elif len(self._named) < NAMED:
                self._named.append(number.text + place)
            else:
                self._unnamed += 1

    def __str__(self) -> str:
        """Empty if there are none."""
        parts = [
            ", ".join(self._named) + f" and {self._unnamed:,} more" * bool(self._unnamed),
            f"{counted(self._refused, 'mark')} read as ?" * bool(self._refused),
            *(cause + f" ({pages_named(pages)})" * bool(pages) for cause, pages in self._unread.items()),
        ]
        return "; ".join(filter(None, parts))
