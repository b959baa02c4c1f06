"""Candidates → a reading: the decoder's numbers, in their lines and tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from model.document.boxes import Box
from model.document.kinds import CROSSED_OUT, DIGIT, KINDS, LETTER, POINTS, WORD
from model.document.reading import Cell, Number, Reading, Table
from model.method.verdict import SURE
from model.reading.candidates import Candidates
from model.reading.confidence import confidences, is_word
from model.reading.formats import SYMBOLS
from model.reading.lines import lines_of
from model.reading.runs import Run, runs_of, with_lessons
from model.reading.tables.arranging import Layout, Spot, by_line
from model.reading.tables.grid import Grid
from model.reading.tables.rules import Rules

# A lone mark of these kinds is not put to the vote.
_NO_DIGITS = "½", CROSSED_OUT, *POINTS


def spell(
    candidates: Candidates, rules: Callable[[float], Rules], box: Callable[[np.ndarray], Box]
) -> Reading:
    """`rules` gives those of the page for writing of some height, and `box` the reader's place of some
    corners.
    """
    finds = candidates.finds
    if not len(finds):
        return Reading()
    lines = lines_of(finds, candidates.likely)
    runs, unread = runs_of(candidates, lines)
    if len(marks := [kind for run in runs for kind in run.kinds]) == 1 and marks[0] not in (
        DIGIT,
        *_NO_DIGITS,
    ):
        candidates = _for_the_vote(candidates)
        runs, unread = runs_of(candidates, lines)
    layout = None
    if len(marks) > 1 and (written := [row for run in runs if run.is_number for row in run.rows]):
        size = float(np.median(finds.size[written]))
        layout = Layout.of(runs, finds, lines, rules(size), size)
        if layout.grids:
            runs, unread = runs_of(candidates, lines, layout.for_the_decoder(finds.centres @ [1, 1j], runs))
    numbers = _numbers(runs, candidates)
    tables = _tables(layout, runs, unread, numbers, box) if layout and runs else ()
    ordered = layout.lines(runs, lines) if layout and tables else by_line(runs, lines).values()
    return Reading(
        tuple(tuple(numbers[run] for run in line) for line in ordered),
        tuple(box(run.corners) for run in unread),
        tables=tables,
    )


def _for_the_vote(candidates: Candidates) -> Candidates:
    """Nothing tells a lone sign or letter from a digit but the vote."""
    others, odds = ~np.isin(KINDS, _NO_DIGITS), candidates.odds.copy()
    voted = np.array([each is not None for each in candidates.verdicts])
    odds[np.ix_(voted, others)] = 0
    odds[voted, KINDS.index(DIGIT)] = candidates.odds[np.ix_(voted, others)].sum(1)
    return replace(candidates, odds=odds)


def _numbers(runs: Sequence[Run], candidates: Candidates) -> dict[Run, Number]:
    parts = [_parts(run, with_lessons(run, candidates)) for run in runs]
    marks = iter(candidates.marks([rows for each in parts for _, rows in each]))
    numbers = {}
    for run, own, confidence in zip(
        runs, parts, confidences(runs, candidates).tolist() if runs else [], strict=True
    ):
        named = tuple(replace(next(marks), kind=kind) for kind, _ in own)
        legible = all(mark.text != "?" for mark in named)
        numbers[run] = Number(named, confidence * legible, is_word(run) and confidence >= SURE)
    return numbers


def _parts(run: Run, kinds: list[str]) -> list[tuple[str, list[int]]]:
    """The kind and the rows of each mark.

    Letters that stand together are one, and so is what was crossed out.
    """
    if is_word(run):
        return [(WORD if run.rows[1:] else LETTER, run.rows)]
    parts = []
    for kind, group in groupby(zip(kinds, run.rows, strict=True), lambda pair: pair[0]):
        rows = [row for _, row in group]
        if kind in SYMBOLS:
            parts.append((WORD if kind == LETTER and rows[1:] else kind, rows))
        else:
            parts += [(kind, [row]) for row in rows]
    # A full stop after a number says nothing, and is as often a slip of the pen or a dot of the paper.
    return parts[:-1] if kinds[-2:] == [DIGIT, "."] else parts


def _tables(
    layout: Layout,
    runs: Sequence[Run],
    unread: Sequence[Run],
    numbers: dict[Run, Number],
    box: Callable[[np.ndarray], Box],
) -> tuple[Table, ...]:
    def table(grid: Grid, cells: dict[Spot, list[Run]], missed: dict[Spot, list[Run]]) -> Table:
        notes, corners = layout.notes(grid, cells), layout.corners(grid)

        def cell(spot: Spot) -> Cell:
            own = cells.get(spot, [])
            written = tuple(numbers[run] for run in own if run not in notes)
            return Cell(box(corners[spot]), written, spot in missed or len(written) < len(own))

        rows, columns = grid.shape
        return tuple(tuple(cell((row, column)) for column in range(columns)) for row in range(rows))

    found = zip(layout.grids, layout.contents(runs), layout.contents(unread), strict=True)
    # A comb is a grid of one cell.
    return tuple(table(grid, cells, missed) for grid, cells, missed in found if len(cells) > 1)
