"""A reading as it is shown over its picture or drawing: in the window, and in a saved copy."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from model.document.kinds import POINTS
from model.document.reading import Box, Cell, Reading
from model.glyphs.pictures import displayable
from model.storage.output import saving

UNREAD = "something that may be a digit was left unread"
# Blue and vermilion, which colour-blind readers can tell apart.
SURE_COLOUR, DOUBTFUL_COLOUR = "#0072b2", "#d55e00"
# Green, from the same palette.
CELL_COLOUR = "#009e73"
# Smaller pictures are enlarged to this many pixels, to give the labels room.
SMALLEST = 400
# The font that comes with Pillow lacks these signs.
_SPELLED = str.maketrans({"×": "x", "÷": "div", "€": "EUR", "£": "GBP"})


class Tag(NamedTuple):
    box: Box
    text: str
    """The mark's, followed by `?` if it is a digit whose vote was close."""
    doubtful: bool
    """Whether the mark's number is."""
    below: bool
    """Above a point, it would hide the digits on either side."""


class Note(NamedTuple):
    text: str
    doubtful: bool


def tags_of(reading: Reading) -> list[Tag]:
    """One for each mark, in their order."""
    return [
        Tag(
            mark.box,
            mark.text + "?" * (mark.text.isdigit() and mark.verdict.doubtful),
            number.doubtful,
            mark.kind in POINTS,
        )
        for number in reading.numbers
        for mark in number.marks
    ]


def notes_on(reading: Reading) -> list[Note]:
    """What there is to say that belongs to no mark."""
    turned = Note(f"Read after turning it {reading.turned} degrees clockwise", False)
    return [turned] * bool(reading.turned) + [Note(UNREAD.capitalize(), True)] * bool(reading.unread)


def save_annotated(path: Path, picture: Image.Image, reading: Reading) -> None:
    """Save a PNG copy with the tables' cells, a box and a label on each mark, and any notes below it."""
    zoom = max(SMALLEST // max(picture.size), 1)
    page = ImageOps.scale(displayable(picture), zoom, Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(page)
    usual = zoom * np.median([mark.box[3] for mark in reading.digits] or [0])
    cells = [cell for table in reading.tables for row in table for cell in row]
    cells += [Cell(box, unread=True) for box in reading.unread]
    # The doubtful come last, so that no neighbour hides the wall that they share.
    for cell in sorted(cells, key=lambda cell: cell.doubtful):
        x, y, width, height = (zoom * value for value in cell.box)
        colour = DOUBTFUL_COLOUR if cell.doubtful else CELL_COLOUR
        pen.rectangle((x, y, x + width, y + height), outline=colour, width=max(page.size) // 1000 + 1)
    for tag in tags_of(reading):
        x, y, width, height = (zoom * value for value in tag.box)
        size = round(np.clip(max(height, usual) / 3, 12, max(page.size) / 12))
        font, edge = ImageFont.load_default(size), size // 14 + 1
        top = y + height if tag.below else max(y - 1.2 * size, 0)
        text, colour = tag.text.translate(_SPELLED), _colour(tag.doubtful)
        pen.rectangle((x, y, x + width, y + height), outline=colour, width=edge)
        pen.rectangle((x, top, x + font.getlength(text) + size / 2, top + 1.2 * size), fill=colour)
        pen.text((x + size / 4, top), text, "white", font)
    for note in notes_on(reading):
        page = _with_note(page, note)
    with saving(path) as file:
        page.save(file, "PNG", compress_level=1)


def _with_note(page: Image.Image, note: Note) -> Image.Image:
    size = int(np.clip(page.width / 40, 12, 100))
    font = ImageFont.load_default(size)
    spare = max(round(font.getlength(note.text)) + size - page.width, 0)
    longer = ImageOps.expand(page, (0, 0, spare, 2 * size), _colour(note.doubtful))
    ImageDraw.Draw(longer).text((size / 2, page.height + size), note.text, "white", font, "lm")
    return longer


def _colour(doubtful: bool) -> str:
    return DOUBTFUL_COLOUR if doubtful else SURE_COLOUR
