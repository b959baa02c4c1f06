"""Made-up photos of handwritten numbers: random paper, pen, light, tilt, blur and noise."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from benchmarks.handwriting import Sample

PAPERS = ["plain", "ruled", "squared", "boxed", "on a table", "blackboard"]
PENS = [(25, 25, 30), (30, 50, 160), (115, 115, 120), (190, 40, 40), (20, 110, 60)]


def photograph(
    numbers: Iterator[Sample], paper: str, seed: int, size: tuple[int, int] = (1400, 1000), rows: int = 0
) -> tuple[Image.Image, str]:
    """A page of these numbers, and its text."""
    random = np.random.default_rng(seed)
    width, height = size
    rows = rows or int(random.integers(1, 7))
    unit = min(height * 0.3 / rows, random.uniform(0.035, 0.12) * height)
    pitch, margin = 2 * unit, 0.2 * np.array(size)
    ink, printed, back = (Image.new("L", size) for _ in range(3))
    pen, rule = (
        max(round(unit * random.uniform(0.03, 0.1)), 2),
        max(round(unit * random.uniform(0.02, 0.04)), 1),
    )
    lines = []
    for row in range(rows):
        x, y, words = margin[0], margin[1] + row * pitch, []
        for number in numbers:
            strokes = [stroke * unit + (x, y) for stroke in number.drawing]
            right = np.concatenate(strokes)[:, 0].max()
            if right > width - margin[0] * 0.7 and words:
                break
            for stroke in strokes:
                ImageDraw.Draw(ink).line(
                    stroke.ravel().tolist() * (1 + (len(stroke) == 1)), 255, pen, "curve"
                )
            if paper == "boxed":
                ImageDraw.Draw(printed).rectangle(
                    (x - unit / 3, y - unit / 3, right + unit / 3, y + unit * 1.4), None, 255, rule
                )
            words.append(number.text)
            x = right + unit * random.uniform(1.2, 2)
        lines.append(" ".join(words))
    step = pitch if paper == "ruled" else pitch / 2
    if paper in ("ruled", "squared"):
        for y in np.arange((margin[1] + unit * random.uniform(0.9, 1.3)) % step, height, step):
            ImageDraw.Draw(printed).line((0, y, width, y), 255, rule)
    if paper == "squared":
        for x in np.arange(random.uniform(0, step), width, step):
            ImageDraw.Draw(printed).line((x, 0, x, height), 255, rule)
    back.paste(
        ink.transpose(Image.Transpose.FLIP_LEFT_RIGHT).filter(ImageFilter.GaussianBlur(pen)), (0, int(unit))
    )
    for x, y in random.random((random.integers(12), 2)) * size:
        ImageDraw.Draw(ink).circle((x, y), pen * random.uniform(0.1, 0.5), 255)

    dark = paper == "blackboard"
    colour = (235, 235, 225) if dark else PENS[random.integers(len(PENS))]
    page = Image.new("RGB", size, (40, 60, 50) if dark else (245, 243, 236))
    page.paste(
        (20, 20, 20) if paper == "boxed" else (70, 100, 160),
        mask=printed.point(np.arange(256) * random.uniform(0.25, 0.9)),
    )
    page.paste(colour, mask=back.point(np.arange(256) * random.uniform(0, 0.3)))
    page.paste(colour, mask=ink)
    if paper == "on a table":
        grain = ndimage.gaussian_filter(random.normal(0, 60, size[::-1]), (1, 6))[..., None] + (110, 75, 50)
        table = Image.fromarray(grain.clip(0, 255).astype(np.uint8))
        sheet = (width // 10, height // 12, width * 11 // 12, height * 11 // 12)
        table.paste(page.crop(sheet), sheet)
        page = table
    page = page.rotate(random.uniform(-15, 15), Image.Resampling.BICUBIC, fillcolor=page.getpixel((0, 0)))
    return through_a_camera(
        page.filter(ImageFilter.GaussianBlur(pen * random.uniform(0.1, 0.4))), random
    ), "\n".join(lines)


def through_a_camera(page: Image.Image, random: np.random.Generator) -> Image.Image:
    x, y = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in page.size), sparse=True)
    a, b, c, d, e = random.uniform(-1, 1, 5).tolist()
    shadow = 1 + np.tanh((c * x + d * y + e / 2) * random.uniform(3, 40))
    light = (0.8 + 0.1 * (a * x + b * y)) * (1 - random.uniform(0, 0.28) * shadow)
    pixels = np.asarray(page) * light[..., None] * random.uniform(0.8, 1, 3).astype(np.float32)
    pixels += random.standard_normal((*light.shape, 1), np.float32) * random.uniform(1, 5)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
        file, "JPEG", quality=int(random.integers(50, 92))
    )
    return Image.open(file)
