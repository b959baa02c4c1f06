"""Checked pages as sheets for a spreadsheet."""

from collections.abc import Iterator, Sequence

from model.checking.stack import StackPage
from model.checking.transcript import Block
from model.storage.workbook import Sheet


def sheets_of(page: StackPage, blocks: Sequence[Block]) -> Iterator[Sheet]:
    """One for each table, and one for the lines. `blocks` are the page's, as they were at some moment."""
    source = page.folder + page.path.name if page.path else page.name
    for block in blocks:
        rows = list(block.rows)
        if not block.table:
            rows = [
                kept for row in rows if (kept := tuple(each for each in row if each.text or each.doubtful))
            ]
            # The title over a table would make a sheet of nothing but question marks for every page.
            if len(blocks) > 1 and all(each.word and not each.corrections for row in rows for each in row):
                continue
        if rows:
            yield Sheet(source, page.number, [[(each.text, each.doubtful) for each in row] for row in rows])
