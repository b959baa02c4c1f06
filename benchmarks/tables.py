"""How many cells of a table are right and in their place."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from benchmarks import sudoku
from benchmarks.handwriting import FOLDER, HELD_OUT, TUNING, numbers, samples
from benchmarks.sheets import RULES, Texts, filled_in, from_one_side, right_cells, texts_of
from benchmarks.table import print_table
from model.glyphs.pictures import open_picture
from model.presets import DEFAULT, Settings
from model.reading.read import read_picture
from model.recognizer import Recognizer
from model.training import train

PAGES = 40


@dataclass
class Score:
    cells: int = 0
    right: int = 0
    misshapen: int = 0
    """Tables whose rows and columns were not found."""
    doubted: int = 0
    wrong_without_doubt: int = 0

    @property
    def share_right(self) -> float:
        return self.right / self.cells

    def row(self) -> list[object]:
        shares = (count / self.cells for count in (self.right, self.doubted, self.wrong_without_doubt))
        return [self.cells, *(f"{share:.1%}" for share in shares), self.misshapen]


def score(recognizer: Recognizer, pages: Iterable[tuple[Image.Image, Texts]]) -> Score:
    total = Score()
    for picture, truth in pages:
        reading = read_picture(recognizer, picture)
        rights = [right_cells(truth, [table]) for table in texts_of(reading)]
        total.cells += np.size(truth)
        if not any(rights):
            total.misshapen += 1
            continue
        for cell, text in zip(np.ravel(reading.tables[np.argmax(rights)]), np.ravel(truth), strict=True):
            total.right += cell.text == text
            total.doubted += cell.doubtful
            total.wrong_without_doubt += cell.text != text and not cell.doubtful
    return total


def made_up(recognizer: Recognizer, rules: str, half: slice, count: int = PAGES) -> Score:
    """Of pages with numbers of up to 1, 2, 3 and 4 digits in turn, by that half of both sets' writers."""
    digits = samples("pendigits", half) + samples("unipen", half)

    def page(number: int) -> tuple[Image.Image, Texts]:
        seed = 200 * RULES.index(rules) + 2 * number + half.start
        sheet, cells = filled_in(numbers(digits, 200, 0.3, seed, (1, 1 + number % 4)), rules, seed)
        return from_one_side(sheet, seed), cells

    return score(recognizer, map(page, range(count)))


def main() -> None:
    if not FOLDER.is_dir():
        print("\nTables are left out: ../shared/data is absent.")
        return
    recognizer = Recognizer(train(DEFAULT), Settings.of()).ready()
    scores = {
        f"Sudoku photos, {name}": score(
            recognizer, ((open_picture(each.file), each.rows) for each in sudoku.grids()[half])
        )
        for name, half in (("tuning half", TUNING), ("held out", HELD_OUT))
    }
    scores |= {f"Rules: {rules}": made_up(recognizer, rules, HELD_OUT) for rules in RULES}
    header = [
        "Pages",
        "Cells",
        "Right and in place",
        "Doubted",
        "Wrong without doubt",
        "Tables not found whole",
    ]
    print_table("Tables", header, [[name, *each.row()] for name, each in scores.items()])
