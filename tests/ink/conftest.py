import numpy as np
import pytest
from PIL import Image, ImageDraw

from scripts.hand import SHAPES

SIGNS = {
    ".": "12,97 13,98",
    ",": "16,90 14,104 8,116",
    "-": "0,52 40,50",
    "K": "0,0 0,100 | 55,0 2,52 2,52 58,100",
}


def rounded(points):
    for _ in range(3):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1)
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    return points


@pytest.fixture(scope="session")
def write():
    """Text → strokes, 100 high."""

    def write(text, gap=25):
        strokes = []
        for row, line in enumerate(text.split("\n")):
            x = 0
            for character in line:
                if character == " ":
                    x += 120
                    continue
                paths = (SHAPES | SIGNS)[character].split("|")
                own = [
                    rounded(np.array([point.split(",") for point in path.split()], float)) for path in paths
                ]
                across = np.concatenate(own)[:, 0]
                strokes += [stroke + np.array([x - across.min(), 170 * row]) for stroke in own]
                x += np.ptp(across) + gap
        return strokes

    return write


@pytest.fixture(scope="session")
def paint(write):
    """Text → a picture of it, white on black."""

    def paint(text, pen=6, margin=60, gap=25):
        strokes = write(text, gap)
        points = np.concatenate(strokes)
        picture = Image.new("L", tuple((2 * (np.ptp(points, axis=0) + 2 * margin)).astype(int)))
        for stroke in strokes:
            places = 2 * (stroke - points.min(0) + margin)
            ImageDraw.Draw(picture).line(places.ravel().tolist(), 255, 2 * pen, "curve")
            for end in places[0], places[-1]:
                ImageDraw.Draw(picture).circle(tuple(end), pen, 255)
        return picture.reduce(2)

    return paint
