"""`eigendigit read`"""

import json
import sys
from collections import Counter
from contextlib import ExitStack
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import click
import numpy as np

from cli.console import BadInput, complain, progress_bar, say
from cli.doubts import Doubts
from cli.options import OUTPUT, ModelChoice, csv_option, json_option, model_options
from cli.patterns import every_match
from model.errors import InputError
from model.glyphs.digits import public_labels
from model.glyphs.pictures import SUFFIXES, memory_for
from model.reading.annotation import save_annotated
from model.reading.files import Failure, Result, expand, read_files
from model.reading.reading import Box, Mark, Number
from model.recognizer import Recognizer
from model.storage.output import check_outputs, csv_rows


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, callback=every_match)
@json_option
@csv_option
@click.option(
    "--annotate",
    type=OUTPUT,
    metavar="FOLDER",
    help="Also save each picture there, as NAME-read.png, with a box and a label on each mark.",
)
@model_options
def read(
    files: tuple[str, ...], as_json: bool, csv: Path | None, annotate: Path | None, model: ModelChoice
) -> int:
    """Read the numbers in pictures and stroke files.

    A FILE may be a folder. A word, or any other mark that is neither digit nor sign, reads as "?". Doubtful
    numbers are named on standard error. A file that can't be read is reported, the rest are still read, and
    the exit status is 2.
    """
    sources = list(expand(files))
    names = [source for source in sources if isinstance(source, str)]
    pages = _pages(annotate, names) if annotate else {}
    check_outputs([*pages.values(), *([csv] if csv else [])], [*map(Path, names), *model.files()])
    status = 0
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar())

        @cache
        def recognizer() -> Recognizer:
            try:
                ready = model.recognizer(progress)
            except InputError as error:
                # Bad training data is no fault of the file being read, and ends the command.
                raise BadInput(str(error)) from error
            if sys.stderr.isatty():
                say(model.describe(ready), err=True)
            return ready

        trained_on = cache(lambda: model.trained_on(recognizer()))
        write_row = stack.enter_context(csv_rows(csv)) if csv else lambda row: None
        write_row(["source", "line", "text", "confidence", "error"])

        def output(result: Result) -> None:
            least = min((round(number.confidence, 4) for number in result.reading.numbers), default=None)
            write_row([result.source, result.line, result.reading.text, least, None])
            if as_json:
                say(json.dumps(_report(result) | {"trained_on": trained_on()}))
            else:
                say(result.reading.text if sources == [files[0]] else _named_text(result))

        for source, results in groupby(read_files(sources, recognizer, progress), lambda each: each.source):
            doubts = Doubts()
            for result in (_annotated(each, pages) for each in results):
                if isinstance(result, Result):
                    output(result)
                    doubts.add(result)
                    continue
                write_row([source, None, None, None, result.error])
                if as_json:
                    say(json.dumps(vars(result)))
                complain(result.error)
                status = BadInput.exit_code
            if str(doubts):
                say(f"{source}: doubtful: {doubts}", err=True)
    return status


def _pages(folder: Path, sources: list[str]) -> dict[str, Path]:
    """Where each annotated picture goes. Makes the folder."""
    if folder.suffix.lower() in SUFFIXES or folder.is_file():
        raise InputError(f"{folder}: --annotate takes the folder to save annotated pictures in, not a file")
    folder.mkdir(parents=True, exist_ok=True)
    pages, uses = {}, Counter[str]()
    for source in dict.fromkeys(sources):
        stem = Path(source).stem
        uses[stem.casefold()] += 1
        use = uses[stem.casefold()]
        pages[source] = folder / f"{stem}-read{f'-{use}' if use > 1 else ''}.png"
    return pages


def _annotated(result: Result | Failure, pages: dict[str, Path]) -> Result | Failure:
    """Save the picture's annotated copy, if one is wanted. Where that fails, its file has failed."""
    if isinstance(result, Result) and result.picture and result.source in pages:
        try:
            with memory_for(Path(result.source)):
                save_annotated(pages[result.source], result.picture, result.reading)
        except InputError as error:
            return Failure(result.source, str(error))
    return result


def _named_text(result: Result) -> str:
    name = result.source if result.line is None else f"{result.source}:{result.line}"
    return "\n".join(f"{name}: {line}" for line in result.reading.text.split("\n"))


def _report(result: Result) -> dict[str, Any]:
    return {
        "source": result.source,
        **({} if result.line is None else {"line": result.line}),
        "page": 1,
        "text": result.reading.text,
        "doubtful": result.reading.doubtful,
        "turned": result.reading.turned,
        "numbers": [_number(number, result) for number in result.reading.numbers],
        "digits": [_digit(mark, result) for mark in result.reading.digits],
    }


def _box(box: Box, result: Result) -> list[float]:
    if not result.picture:
        return list(box)
    # A large JPEG is decoded at a reduced size, but its boxes are wanted in the file's own pixels.
    return [round(value * result.picture.info["scale"]) for value in box]


def _number(number: Number, result: Result) -> dict[str, Any]:
    return {
        "text": number.text,
        "box": _box(number.box, result),
        "confidence": round(number.confidence, 6),
        "doubtful": number.doubtful,
    }


def _digit(mark: Mark, result: Result) -> dict[str, Any]:
    verdict = mark.verdict
    labels = public_labels(np.array([neighbour.label for neighbour in verdict.neighbours])).tolist()
    return {
        "kind": mark.kind,
        "label": verdict.label,
        "confidence": round(verdict.confidence, 6) if mark.voted else 0.0,
        "accepted": mark.voted and verdict.accepted,
        "runner_up": verdict.runner_up if mark.voted else None,
        "tied": mark.voted and verdict.tied,
        "box": _box(mark.box, result),
        "neighbours": [
            {
                "label": label,
                "distance": round(neighbour.distance, 6),
                "share": round(neighbour.share, 6),
                "origin": str(neighbour.origin),
                "index": neighbour.index,
            }
            for neighbour, label in zip(verdict.neighbours, labels, strict=True)
        ],
    }
