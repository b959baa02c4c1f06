"""A page's numbers, sorted into its tables and the lines around them."""

from collections.abc import Sequence

import numpy as np

from model.reading.fan import Fan
from model.reading.numbers import Run
from model.reading.tables.aligned import aligned_tables
from model.reading.tables.layout import Layout, centre, level
from model.reading.tables.ruled import Ruled
from model.reading.tables.walled import layout_of

# Rules without a frame give way to an aligned table around them that has this many times as much writing.
LARGER = 1.5


def arranged(
    lines: list[list[Run]], grids: Sequence[Ruled], fan: Fan
) -> tuple[list[Layout], list[list[Run]]]:
    """The tables, and all the lines with the tables' rows among them, in the order of reading."""
    line_of = {run[0]: number for number, line in enumerate(lines) for run in line}
    tables = []
    for ruled in grids:
        table = layout_of(ruled, [run for line in lines for run in line])
        if table and (all(ruled.framed) or not _is_fragment(table, lines, fan)):
            tables.append(table)
            lines = _without(lines, table)
    for table in list(aligned_tables(lines, fan)):
        tables.append(table)
        lines = _without(lines, table)
    if not tables:
        return [], lines

    def bounds(table: Layout) -> tuple[float, float, float]:
        corners = fan.flat(table.grid.corners)
        return corners[0].imag.mean(), corners[1].imag.mean(), corners.real.min()

    # Tables that begin side by side are read from the left, each in whole.
    tops: dict[Layout, float] = {}
    top = second_row = -np.inf
    for table in sorted(tables, key=bounds):
        if bounds(table)[0] > second_row:
            top, second_row, _ = bounds(table)
        tops[table] = top
    tables.sort(key=lambda table: (tops[table], bounds(table)[2]))
    blocks = [(tops[table], table.lines) for table in tables]
    # What stands beside a row stays on its line.
    rows = {line_of[row[0][0]]: row for _, block in blocks for row in block}
    for line in lines:
        if row := rows.get(line_of[line[0][0]]):
            left = [run for run in line if centre(run).real < centre(row[0]).real]
            row[:] = [*left, *row, *line[len(left) :]]
        else:
            blocks.append((level(line, fan), [line]))
    return tables, [line for _, block in sorted(blocks, key=lambda block: block[0]) for line in block]


def _is_fragment(table: Layout, lines: list[list[Run]], fan: Fan) -> bool:
    """Where only some rules can be seen, the numbers go on in line beyond them."""
    own = table.characters
    if sum(len(run) for line in lines for run in line) < LARGER * len(own):
        return False
    wholes = (whole.characters for whole in aligned_tables(lines, fan))
    return any(len(whole) >= LARGER * len(own) and 2 * len(whole & own) > len(own) for whole in wholes)


def _without(lines: list[list[Run]], table: Layout) -> list[list[Run]]:
    taken = table.characters
    return list(filter(None, ([run for run in line if run[0] not in taken] for line in lines)))
