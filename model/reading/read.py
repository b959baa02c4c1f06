"""Reading, stage by stage: the finder proposes, the vote names, and the decoder chooses."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np
from PIL.Image import Image

from model.document.boxes import Box
from model.document.reading import Reading
from model.glyphs.strokes import Drawing
from model.progress import Progress, silent
from model.reading.agreement import PLAIN
from model.reading.corners import nearest, union
from model.reading.drawn import candidates_of, judge_for, mark_of
from model.reading.groups import Groups
from model.reading.orientation import upright
from model.reading.picture import grey_of
from model.reading.pictured import candidates_in
from model.reading.pyramid import Found
from model.reading.region import inside, rules_within, within
from model.reading.spelling import spell
from model.reading.strokes import Strokes
from model.reading.tables.rules import Rules, rules_of
from model.recognizer import Recognizer

# So many of the finder's cells with writing that stayed too small to read are more than a speck.
TINY_WRITING = 6
# One stroke that is no wider than this, in its heights, is one mark. That spares the finder a look.
NARROW = 1.1


def read_drawing(recognizer: Recognizer, drawing: Drawing) -> Reading:
    return read_drawings(recognizer, [drawing])[0]


def read_drawings(recognizer: Recognizer, drawings: Iterable[Drawing]) -> list[Reading]:
    """They share one search for neighbours."""
    inks = [[np.asarray(stroke, float) for stroke in drawing if len(stroke)] for drawing in drawings]
    grouped = [None if _is_one_mark(ink) else Groups.of(Strokes.of(ink)) for ink in inks]
    judge = judge_for(recognizer)
    asked = (groups.inks if groups else [ink] for ink, groups in zip(inks, grouped, strict=True))
    judge(list(chain.from_iterable(asked)))

    def read(ink: Drawing, groups: Groups | None) -> Reading:
        if groups:
            reading = spell(candidates_of(groups, judge(groups.inks), judge), lambda _: Rules([], []), _box)
            if reading.marks:
                return reading
        return Reading.of_one(mark_of(ink, *judge([ink]))) if ink else Reading()

    return list(map(read, inks, grouped))


def read_picture(
    recognizer: Recognizer,
    picture: Image,
    progress: Progress = silent,
    *,
    turned: int | None = None,
    region: Box | None = None,
) -> Reading:
    """`turned` says by how many degrees clockwise to turn it. With a `region`, only that part is read."""
    shown, found, quarters = upright(grey_of(picture), turned, region, progress)
    finds, cut = within(region, shown, found.finds)
    candidates = replace(candidates_in(recognizer, shown.grey, finds, shown.box), cut=cut)
    reading = spell(
        candidates,
        lambda size: rules_within(region, shown, rules_of(found.ruling, shown.grey, size)),
        shown.box,
    )
    # On a page with print, what is too small to read is only its small print.
    tiny = _too_small(found)[: 0 if any(number.word for number in reading.numbers) else None]
    tiny = tiny[inside(region, shown, tiny @ [1, 1j])]
    unread = [shown.box(union(np.hstack([tiny, tiny + 1])))] if len(tiny) >= TINY_WRITING else []
    return replace(reading, unread=(*reading.unread, *unread), turned=quarters)


def _too_small(found: Found) -> np.ndarray:
    """(m, 2) places of writing that stayed too small, away from all that was seen."""
    plain = found.finds[found.finds.presence > PLAIN]
    if not len(plain):
        return found.too_small
    near = nearest(found.too_small, plain.centres, 1)[:, 0]
    return found.too_small[np.abs(found.too_small - plain.centres[near]).max(1) > plain.size[near]]


def _is_one_mark(ink: Drawing) -> bool:
    return len(ink) < 2 and all(np.ptp(stroke[:, 0]) <= NARROW * np.ptp(stroke[:, 1]) for stroke in ink)


def _box(corners: np.ndarray) -> Box:
    left, top, right, bottom = corners.tolist()
    return left, top, right - left, bottom - top
