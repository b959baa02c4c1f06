"""Lays what the user did over a transcript, which may come from a later reading than the one they saw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from model.checking.transcript import Block, Correction, Entry, Place, entries_of
from model.document.boxes import around, covered, holds, likeness, middle

if TYPE_CHECKING:
    from model.document.reading import Box

# Boxes this much alike hold the same writing. Less would let a correction swallow a digit beside it.
SAME = 0.75
# A correction goes to an entry if this share of either lies in the other.
OVERLAP = 0.5


def with_added(blocks: Sequence[Block], added: Sequence[Box]) -> tuple[Block, ...]:
    """Each box is in a cell, or is a line of its own. It was missed once, so it is doubtful."""
    *tables, lines = blocks
    rows = list(lines.rows)
    for box in added:
        cells = [(place, each) for place, each in entries_of(tables) if holds(each.box, middle(box))]
        if cells:
            place, cell = max(cells, key=lambda pair: covered(box, pair[1].box))
            tables = list(_replaced(tables, {place: cell._replace(doubtful=True)}))
            continue
        inside = [each for row in rows for each in row if covered(each.box, box) > OVERLAP]
        rows = [rest for row in rows if (rest := tuple(each for each in row if each not in inside))]
        inks = [each.ink for each in inside if each.ink]
        text = " ".join(each.text for each in inside if each.text)
        marks = tuple(mark for each in inside for mark in each.marks)
        rows.append((Entry(box, text, True, around(inks) if inks else None, marks),))
    return *tables, Block(tuple(rows), False)


def with_corrections(
    blocks: Sequence[Block], corrections: Sequence[Correction], region: Box | None
) -> tuple[Block, ...]:
    """None is lost. One that no longer fits is doubtful; one outside the region waits for the whole page."""
    entries = dict(entries_of(blocks))
    exact = {entry.box: place for place, entry in entries.items()}
    homes: defaultdict[Place, list[Correction]] = defaultdict(list)
    strays = []
    for each in corrections:
        if place := exact.get(each.box) or _home_of(each, entries):
            homes[place].append(each)
        elif each.text and (region is None or holds(region, middle(each.box))):
            strays.append((Entry(each.box, each.text, ink=each.ink, corrections=(each,)),))
    *tables, lines = _replaced(blocks, {place: _amended(entries[place], own) for place, own in homes.items()})
    return *tables, Block((*lines.rows, *strays), False)


def _home_of(correction: Correction, entries: dict[Place, Entry]) -> Place | None:
    spot = correction.ink or correction.box
    near = [
        place
        for place, entry in entries.items()
        if covered(spot, entry.box) > OVERLAP or covered(entry.box, spot) > OVERLAP
    ]
    return max(near, key=lambda place: _fit(correction, entries[place]), default=None)


def _fit(correction: Correction, entry: Entry) -> float:
    """By the writing if both have some, since a cell may have become a number in a line, or the reverse."""
    if correction.box == entry.box:
        return 1
    if correction.ink and entry.ink:
        return likeness(correction.ink, entry.ink)
    return likeness(correction.box, entry.box)


def _amended(entry: Entry, corrections: list[Correction]) -> Entry:
    return entry._replace(
        text=" ".join(each.text for each in corrections if each.text),
        doubtful=len(corrections) > 1 or _fit(corrections[0], entry) < SAME,
        corrections=tuple(corrections),
    )


def _replaced(blocks: Sequence[Block], new: dict[Place, Entry]) -> tuple[Block, ...]:
    rows = [list(map(list, block.rows)) for block in blocks]
    for (block, row, column), entry in new.items():
        rows[block][row][column] = entry
    return tuple(Block(tuple(map(tuple, own)), old.table) for own, old in zip(rows, blocks, strict=True))
