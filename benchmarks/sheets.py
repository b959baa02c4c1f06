"""Made-up photos of tables, filled in by any writers, and how many of their cells a reading has right."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from skimage.transform import estimate_transform

from benchmarks.handwriting import Sample
from benchmarks.pages import PENS, through_a_camera
from model.document.reading import Reading

Texts = Sequence[Sequence[str]]
RULES = "printed", "drawn", "inner", "on squares", "none", "lined", "columns"
"""Those from "none" on leave some or all of the walls out."""
EMPTY = 0.25


def filled_in(numbers: Iterator[Sample], rules: str, seed: int) -> tuple[Image.Image, Texts]:
    """A sheet of paper with a table on it, and the table's cells."""
    random = np.random.default_rng(seed)
    rows, columns, unit = int(random.integers(3, 13)), int(random.integers(3, 8)), random.uniform(30, 55)
    entries = [[next(numbers) for _ in range(columns)] for _ in range(rows)]
    widths = np.array([[np.ptp(np.concatenate(each.drawing)[:, 0]) for each in row] for row in entries])
    walled = RULES.index(rules) < RULES.index("none")
    room = widths.max(0) if random.random() < 0.5 else np.full(columns, widths.max())
    room += random.uniform(0.4, 2) if walled else random.uniform(1.1, 2.5)
    xs = unit * (2 + np.cumsum([0, *room]))
    ys = unit * (2 + random.uniform(1.5, 2.6) * np.arange(rows + 1))
    size = int(xs[-1] + 2 * unit), int(ys[-1] + 2 * unit)
    page = Image.new("RGB", size, (245, 243, 236))
    pen, colour = ImageDraw.Draw(page), PENS[random.integers(len(PENS))]
    nib = max(round(unit * random.uniform(0.05, 0.1)), 2)
    _rule(pen, xs, ys, rules, colour, nib, random)

    written = random.random((rows, columns)) > EMPTY
    # Without walls, nothing shows a row or column that is all empty.
    while not walled and not (written.any(0).all() and written.any(1).all()):
        written = random.random((rows, columns)) > EMPTY
    flush = random.choice([0.1, 0.5, 0.9])
    for row, column in np.argwhere(written):
        slack = xs[column + 1] - xs[column] - unit * (widths[row, column] + 0.3)
        x = xs[column] + 0.15 * unit + np.clip(flush * slack + random.normal(0, 0.2 * unit), 0, slack)
        y = (ys[row] + ys[row + 1] - unit) / 2 + random.normal(0, 0.09 * unit)
        for stroke in entries[row][column].drawing:
            pen.line(
                (stroke * unit + (x, y)).ravel().tolist() * (1 + (len(stroke) == 1)), colour, nib, "curve"
            )
    texts = [
        [each.text * bool(used) for each, used in zip(*row, strict=True)]
        for row in zip(entries, written, strict=True)
    ]
    return page, texts


def from_one_side(page: Image.Image, seed: int) -> Image.Image:
    """On a desk, with its far edge 10% to 35% shorter than the near one, and tilted by up to 10 degrees."""
    random = np.random.default_rng(seed)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    axis, far = random.integers(2), random.choice([-1, 1])
    shrink = random.uniform(0.1, 0.35)
    seen = corners * page.size
    seen[corners[:, axis] * far > 0, 1 - axis] *= 1 - shrink
    seen[:, axis] *= 1 - shrink * random.uniform(0.3, 1)
    places = (seen @ [1, 1j]) * np.exp(1j * np.radians(random.uniform(-10, 10)))
    seen = np.c_[places.real, places.imag]
    seen += random.uniform(20, 120, 2) - seen.min(0)
    back = estimate_transform("projective", seen, (corners + 0.5) * page.size).params.ravel()
    size = tuple((seen.max(0) + random.uniform(20, 120, 2)).astype(int).tolist())
    desk = tuple(random.integers(40, 200, 3).tolist())
    photo = page.transform(
        size,
        Image.Transform.PERSPECTIVE,
        (back / back[8])[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=desk,
    )
    return through_a_camera(photo.filter(ImageFilter.GaussianBlur(random.uniform(0.4, 1.2))), random)


def texts_of(reading: Reading) -> list[Texts]:
    return [[[cell.text for cell in row] for row in table] for table in reading.tables]


def right_cells(truth: Texts, tables: Sequence[Texts]) -> int:
    """In the likest table. A table of another shape has none right."""
    alike = (table for table in tables if np.shape(table) == np.shape(truth))
    return max((int(np.sum(np.array(table) == np.array(truth))) for table in alike), default=0)


def _rule(
    pen: ImageDraw.ImageDraw,
    xs: np.ndarray,
    ys: np.ndarray,
    rules: str,
    colour: tuple[int, int, int],
    nib: int,
    random: np.random.Generator,
) -> None:
    across = [((xs[0], y), (xs[-1], y)) for y in ys]
    down = [((x, ys[0]), (x, ys[-1])) for x in xs]
    by_hand = {
        "drawn": across + down,
        "on squares": across + down,
        "inner": across[1:-1] + down[1:-1],
        "columns": down[1:-1],
    }
    if rules in ("on squares", "lined"):
        step = (ys[1] - ys[0]) / (1 if rules == "lined" else 2)
        for at in np.arange(ys[0] % step, 2 * max(xs[-1], ys[-1]), step):
            pen.line((0, at, 2 * xs[-1], at), (175, 195, 220), 2)
            if rules == "on squares":
                pen.line((at, 0, at, 2 * ys[-1]), (175, 195, 220), 2)
    grey, width = int(random.integers(20, 170)), int(random.integers(1, 4))
    for ends in (across + down) * (rules == "printed"):
        pen.line(ends, (grey,) * 3, width)
    for ends in by_hand.get(rules, []):
        wander = random.normal(0, 1.3, (8, 2)).cumsum(0)
        pen.line((np.linspace(*ends, 8) + wander - wander.mean(0)).ravel().tolist(), colour, nib)
