"""A stack of scanned tables to a workbook, as a whole process: the time a page, and the peak of memory."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
from PIL import Image, ImageDraw, TiffImagePlugin

from benchmarks.processes import new_user, programs, timed
from benchmarks.table import print_table
from model.data.mnist import load_mnist

# A4 at 300 dots an inch, as an office scanner gives it.
SIZE, DPI = (2480, 3508), 300
ROWS, COLUMNS, CELL, MARGIN, DIGIT = 25, 6, (350, 120), 190, 90


def scans(count: int) -> Iterator[Image.Image]:
    """Ruled tables of numbers of one to three digits, with a quarter of the cells empty, on grainy paper."""
    glyphs, random = load_mnist("test").glyphs, np.random.default_rng(0)
    paper = Image.fromarray(random.normal(238, 3, SIZE[::-1]).clip(0, 255).astype(np.uint8))
    for _ in range(count):
        page = paper.copy()
        for row, column in product(range(ROWS), range(COLUMNS)):
            x, y = MARGIN + column * CELL[0], MARGIN + row * CELL[1]
            ImageDraw.Draw(page).rectangle((x - 2, y - 2, x + CELL[0] + 1, y + CELL[1] + 1), None, 60, 4)
            for place, glyph in enumerate(random.choice(glyphs, random.integers(4))):
                ink = Image.fromarray(glyph).resize((DIGIT, DIGIT))
                page.paste(40, (x + 60 + place * DIGIT * 2 // 3, y + 15), ink)
        yield page.rotate(random.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor=238)


def write_pdf(path: Path, count: int) -> Path:
    for number, page in enumerate(scans(count)):
        page.convert("RGB").save(path, resolution=DPI, append=number > 0)
    return path


def write_tiff(path: Path, count: int) -> Path:
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for page in scans(count):
            page.convert("1", dither=Image.Dither.NONE).save(file, "TIFF", compression="group4")
            file.newFrame()
    return path


def main() -> None:
    rows = []
    with TemporaryDirectory() as name, new_user() as environment:
        folder = Path(name)
        documents = {
            (f"PDF, {count}", count): write_pdf(folder / f"{count}.pdf", count) for count in (10, 100)
        }
        documents["TIFF, 100", 100] = write_tiff(folder / "100.tif", 100)
        for label, program in programs().items():
            timed(*program, "evaluate", environment=environment)
            for (kind, count), path in documents.items():
                run = timed(*program, "read", path, "--tables", folder / "out.xlsx", environment=environment)
                book = openpyxl.load_workbook(folder / "out.xlsx")
                whole = sum((sheet.max_row, sheet.max_column) == (ROWS, COLUMNS) for sheet in book)
                figures = f"{run.seconds / count:.2f} s", f"{run.megabytes:,.0f} MB", f"{whole} of {count}"
                rows.append([f"{label}: {kind} pages", *figures])
    header = ["Document", "A page", "Peak memory", f"Tables found as {ROWS}×{COLUMNS}"]
    print_table("Scanned A4 pages at 300 dpi, to a workbook", header, rows)
