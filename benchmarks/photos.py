"""Reading real paper and sums beside RapidOCR, how honest the doubt is, and what a large photo costs."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import numpy as np
from PIL import Image, ImageDraw

from benchmarks import faults, paper, sudoku
from benchmarks.handwriting import (
    ALL,
    FOLDER,
    HELD_OUT,
    TUNING,
    digits_of,
    error,
    labelled,
    numbers,
    samples,
    sums,
    without_spaces,
)
from benchmarks.pages import PAPERS, photograph
from benchmarks.processes import CHECKOUT, PEERS, in_turns, stopwatch, timed
from benchmarks.table import print_table
from model.document.reading import Reading
from model.glyphs.pictures import open_picture
from model.glyphs.strokes import Drawing
from model.presets import DEFAULT, Settings
from model.reading.read import read_drawings, read_picture
from model.recognizer import Recognizer
from model.training import train

PAGES = 6
RAPID_OCR = sys.executable, PEERS / "rapid_ocr.py"
# How RapidOCR is run: on a whole page, or on one line that is cut out.
PAGE, LINE = "page", "line"
HALVES = {"tuning half": TUNING, "held out": HELD_OUT}


def rapid_ocr(files: Sequence[Path], layout: str) -> list[dict]:
    return [json.loads(line) for line in timed(*RAPID_OCR, layout, *files).output.splitlines()]


def sets(scratch: Path) -> Iterator[tuple[str, dict[Path, str], str, dict[str, slice]]]:
    """Each set's name, the text of each of its files, how RapidOCR is run on it, and the parts to report."""
    yield "cheques", labelled("cheques"), LINE, HALVES
    yield "pages", labelled("pages"), PAGE, HALVES
    for name in "scans", "paint":
        yield name, {file: file.parent.name for file in sorted((FOLDER / name).glob("*/*"))}, LINE, HALVES
    yield "photos", labelled("photos"), PAGE, {"all": ALL}
    digits, texts = samples("pendigits", HELD_OUT), {}
    for seed, kind in enumerate(np.repeat(PAPERS, PAGES), 1000):
        page, texts[scratch / f"{seed}.png"] = photograph(numbers(digits, 200, 0.5, seed), kind, seed)
        page.save(scratch / f"{seed}.png", compress_level=1)
    yield "composed pages", texts, PAGE, {"all": ALL}


def doubt(
    truths: Sequence[str], readings: Sequence[Reading], scored: Callable[[str], str] = digits_of
) -> list[str]:
    """The share of files that are not doubted, and of those, the share that is wrong."""
    wrong = [scored(a) != scored(b.text) for a, b in zip(truths, readings, strict=True) if not b.doubtful]
    return [f"{len(wrong) / len(truths):.0%}", f"{np.mean(wrong):.1%}" if wrong else "-"]


def picture_of(drawing: Drawing) -> Image.Image:
    """For RapidOCR, which takes no strokes."""
    points = np.concatenate(drawing)
    scale = 64 / max(np.ptp(points[:, 1]), np.ptp(points[:, 0]) / 40)
    picture = Image.new("L", tuple((np.ptp(points, axis=0) * scale + 24).astype(int).tolist()), 255)
    for stroke in drawing:
        places = (stroke - points.min(0)) * scale + 12
        ImageDraw.Draw(picture).line([*places.ravel().tolist(), *(places[-1] + 2).tolist()], 0, 4)
    return picture


def accuracy(recognizer: Recognizer, scratch: Path) -> Iterator[list[object]]:
    for name, texts, layout, parts in sets(scratch):
        truths, ours = list(texts.values()), [read_picture(recognizer, open_picture(file)) for file in texts]
        both = (
            [each.text for each in ours],
            [" ".join(each["texts"]) for each in rapid_ocr(list(texts), layout)],
        )
        for part, rows in parts.items():
            errors = [error(truths[rows], read[rows], digits_of) for read in both]
            yield [
                f"{name}, {part}",
                len(digits_of("".join(truths[rows]))),
                *errors,
                *doubt(truths[rows], ours[rows]),
            ]

    for part, rows in HALVES.items():
        grids = sudoku.grids()[rows]
        ours = [read_picture(recognizer, open_picture(grid.file)) for grid in grids]
        theirs, cells = rapid_ocr([grid.file for grid in grids], PAGE), 81 * len(grids)
        for name, notes in ("sudoku cells", True), ("sudoku cells without notes", False):
            wrong = [
                sum(grid.wrong_in_reading(each, notes) for grid, each in zip(grids, ours, strict=True)),
                sum(grid.wrong_in_texts(each, notes) for grid, each in zip(grids, theirs, strict=True)),
            ]
            yield [f"{name}, {part}", cells, *(f"{count / cells:.2%}" for count in wrong), "", ""]

    for part, rows in HALVES.items():
        drawn = sums()[rows]
        files, truths = (
            [scratch / f"sum-{number}.png" for number in range(len(drawn))],
            [each.text for each in drawn],
        )
        for file, each in zip(files, drawn, strict=True):
            picture_of(each.drawing).save(file)
        ours = read_drawings(recognizer, [each.drawing for each in drawn])
        peer = [
            normalize("NFKC", "".join(each["texts"])).lower().replace("x", "×")
            for each in rapid_ocr(files, LINE)
        ]
        errors = [error(truths, read, without_spaces) for read in ([each.text for each in ours], peer)]
        yield [f"drawn sums, {part}", len("".join(truths)), *errors, *doubt(truths, ours, without_spaces)]


def real_pages(recognizer: Recognizer) -> Iterator[list[object]]:
    for part, rows in HALVES.items():
        pages, ours, theirs, tables = paper.pages()[rows], [], [], []
        for page, found in zip(pages, rapid_ocr([page.file for page in pages], PAGE), strict=True):
            picture = open_picture(page.file)
            reading = read_picture(recognizer, picture)
            ours += page.outcomes(paper.entries_of(reading, picture.info["scale"]))
            theirs += page.outcomes(list(paper.entries_in(found)))
            tables += [page.has_its_table(reading)] * bool(page.table)
        right, doubted, wrong = np.mean(ours, 0)
        shares = (f"{share:.1%}" for share in (right, np.mean(theirs, 0)[0], doubted, wrong))
        yield [part, len(ours), *shares, f"{sum(tables)} of {len(tables)}"]


def speed(recognizer: Recognizer, scratch: Path) -> None:
    ten = list(labelled("pages"))[:10]
    commands = {"RapidOCR": [*RAPID_OCR, PAGE], "Eigendigit": [*CHECKOUT, "read"]}
    times = in_turns(
        {name: lambda command=command: timed(*command, *ten).seconds for name, command in commands.items()}, 3
    )
    rows = [[name, f"{time:.2f} s", f"{times['RapidOCR'] / time:.1f}×"] for name, time in times.items()]
    print_table("Ten photos of pages, whole process", ["Program", "Time", "Speed"], rows)

    page, _ = photograph(numbers(samples("pendigits", HELD_OUT), 200, 0.5), "ruled", 1, (4000, 3000), rows=5)
    page.save(composed := scratch / "large.jpg", quality=90)
    files = {
        "Composed, 12 megapixels": composed,
        "A sudoku, 16 megapixels": sudoku.grids()[1].file,
        "A strip of 3,000,000 × 20": FOLDER / "faults" / "strip.png",
    }
    rows = [
        [
            name,
            f"{stopwatch(lambda file=file: read_picture(recognizer, open_picture(file))):.2f} s",
            timed(*CHECKOUT, "read", file),
        ]
        for name, file in files.items()
    ]
    print_table("Large pictures", ["Picture", "With the model loaded", "Whole command"], rows)


def main() -> None:
    if not FOLDER.is_dir():
        print("\nPhotos and scans are left out: ../shared/data is absent.")
        return
    recognizer = Recognizer(train(DEFAULT), Settings.of()).ready()
    header = [
        "Pages",
        "Numbers",
        "Eigendigit",
        "RapidOCR",
        "Doubted",
        "Wrong without doubt",
        "Tables in shape",
    ]
    print_table("Handwritten numbers read exactly on real pages", header, list(real_pages(recognizer)))
    with TemporaryDirectory() as scratch:
        header = ["Set", "Count", "Eigendigit", "RapidOCR", "Not doubted", "Of those, wrong"]
        print_table("Wrong on paper and in sums", header, list(accuracy(recognizer, Path(scratch))))
        faults.report(recognizer)
        speed(recognizer, Path(scratch))
