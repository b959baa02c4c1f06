"""A line of `read --json`."""

from typing import Any

from model.document.reading import Box, Mark, Number
from model.glyphs.digits import public_labels
from model.method.verdict import Neighbour
from model.reading.files import Failure, Result
from model.recognizer import Recognizer


def failure_report(failure: Failure) -> dict[str, Any]:
    return {key: value for key, value in vars(failure).items() if value is not None}


def report(result: Result, recognizer: Recognizer) -> dict[str, Any]:
    return {
        "source": result.source,
        **({} if result.line is None else {"line": result.line}),
        "page": result.page,
        "text": result.reading.text,
        "doubtful": result.reading.doubtful,
        "unread": [_box(box, result) for box in result.reading.unread],
        "turned": result.reading.turned,
        "tables": [[[cell.text for cell in row] for row in table] for table in result.reading.tables],
        "numbers": [_number(number, result) for number in result.reading.numbers],
        "digits": [_digit(mark, result, recognizer) for mark in result.reading.digits],
    }


def _box(box: Box, result: Result) -> list[float]:
    if not result.picture:
        return list(box)
    # A large JPEG is decoded at a reduced size, but its boxes are wanted in the file's own pixels.
    info = result.picture.info
    return [round(value * info["scale"], 2 if info.get("unit") == "point" else None) for value in box]


def _number(number: Number, result: Result) -> dict[str, Any]:
    return {
        "text": number.text,
        "box": _box(number.box, result),
        "confidence": round(number.confidence, 6),
        "doubtful": number.doubtful,
    }


def _digit(mark: Mark, result: Result, recognizer: Recognizer) -> dict[str, Any]:
    verdict = mark.verdict
    rival = recognizer.rival(verdict)
    return {
        "kind": mark.kind,
        "label": verdict.label,
        "confidence": round(verdict.confidence, 6) if mark.voted else 0.0,
        "accepted": mark.voted and verdict.accepted,
        "runner_up": verdict.runner_up if mark.voted else None,
        "tied": mark.voted and verdict.tied,
        "box": _box(mark.box, result),
        "neighbours": list(map(_neighbour, verdict.neighbours)),
        "rival": rival and _neighbour(rival),
    }


def _neighbour(neighbour: Neighbour) -> dict[str, Any]:
    return {
        "label": int(public_labels(neighbour.label)),
        "distance": round(neighbour.distance, 6),
        "share": round(neighbour.share, 6),
        "origin": str(neighbour.origin),
        "index": neighbour.index,
    }
