"""Results as Markdown, which reads well in a terminal and can be pasted into the docs."""

from collections.abc import Iterable, Sequence


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left, and the others, which hold figures, right."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    first, *others = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    print(f"\n### {title}\n")
    for name, *figures in cells:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, figures, others)]), "|", flush=True)
