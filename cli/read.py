"""`eigendigit read`"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice
from pathlib import Path

import click

from cli.annotated import Copies
from cli.console import BadInput, complain, progress_bar, say
from cli.doubts import Doubts, pages_named
from cli.options import OUTPUT, ModelChoice, csv_option, json_option, model_options
from cli.patterns import every_match
from cli.report import failure_report, report
from model.errors import InputError
from model.reading.files import Failure, Result, expand, read_files
from model.recognizer import Recognizer
from model.storage.folders import telling_folders
from model.storage.output import check_outputs, csv_rows
from model.storage.workbook import Sheet, check_suffix, save_sheets


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, callback=every_match)
@json_option
@csv_option
@click.option(
    "--tables",
    type=OUTPUT,
    metavar="OUT.xlsx",
    help="Also write the tables, cell for cell: to a workbook with a sheet for each, or to OUT.csv.",
)
@click.option(
    "--annotate",
    type=OUTPUT,
    metavar="FOLDER",
    help="Also save each page there, as NAME-read.png, with a box and a label on each mark.",
)
@model_options
def read(
    files: tuple[str, ...],
    as_json: bool,
    csv: Path | None,
    tables: Path | None,
    annotate: Path | None,
    model: ModelChoice,
) -> int:
    """Read the numbers in pictures, PDFs and stroke files.

    A FILE may be a folder. A word, or any other mark that is neither digit nor sign, reads as "?". Doubtful
    numbers are named on standard error. A file or page that can't be read is reported, the rest are still
    read, and the exit status is 2.
    """
    if tables:
        check_suffix(tables)
        if csv and csv.resolve() == tables.resolve():
            raise InputError(f"{tables}: --csv and --tables need a file each")
    sources = list(expand(files))
    names = [source for source in sources if isinstance(source, str)]
    copies = Copies(annotate, names) if annotate else None
    outputs = chain(copies.paths() if copies else [], filter(None, [csv, tables]))
    check_outputs(outputs, [*map(Path, names), *model.files()])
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

        write_row = stack.enter_context(csv_rows(csv)) if csv else lambda row: None
        write_row(["source", "line", "text", "confidence", "error", "page"])
        trained_on = cache(lambda: model.trained_on(recognizer()))

        def as_line(result: Result) -> str:
            return json.dumps(report(result, recognizer()) | {"trained_on": trained_on()})

        folders = telling_folders(map(Path, names))
        printer = _Printer(as_json, sources == [files[0]], bool(tables), write_row, as_line, folders)
        results = stack.enter_context(closing(read_files(sources, recognizer, progress)))
        sheets = printer.sheets_of(map(copies.save, results) if copies else results)
        if not tables:
            for _ in sheets:
                pass
        elif first := list(islice(sheets, 1)):
            save_sheets(tables, chain(first, sheets))
        elif printer.failed:
            say(f"No table was read, so {tables} was not written.", err=True)
        else:
            save_sheets(tables, [])
            say(f"No table was found, so {tables} is empty.", err=True)
    return BadInput.exit_code if printer.failed else 0


@dataclass
class _Printer:
    as_json: bool
    one_file: bool
    tables_wanted: bool
    write_row: Callable[[Iterable[object]], object]
    as_line: Callable[[Result], str]
    folders: dict[Path, str]
    failed: bool = False

    def sheets_of(self, results: Iterable[Result | Failure]) -> Iterator[Sheet]:
        """Prints each result as it comes, and passes its tables on."""
        for source, of_file in groupby(results, lambda result: result.source):
            doubts, bare, paged = Doubts(), set[int](), False
            for result in of_file:
                if isinstance(result, Failure):
                    self._complain(result)
                    continue
                self._print(result)
                doubts.add(result)
                paged = result.pages > 1
                if not result.reading.tables:
                    bare.add(result.page)
                for table in result.reading.tables:
                    rows = [[(cell.text, cell.doubtful) for cell in row] for row in table]
                    yield Sheet(self.folders[Path(source)] + Path(source).name, result.page, rows)
            if str(doubts):
                say(f"{source}: doubtful: {doubts}", err=True)
            if bare and self.tables_wanted:
                say(f"{source}: no table" + f" on {pages_named(sorted(bare))}" * paged, err=True)

    def _print(self, result: Result) -> None:
        text = result.reading.text
        numbers = (number for number in result.reading.numbers if not number.word)
        least = min((round(number.confidence, 4) for number in numbers), default=None)
        self.write_row([result.source, result.line, text, least, None, result.page])
        if self.as_json:
            say(self.as_line(result))
        elif self.one_file:
            say(text + "\n" * (result.page < result.pages))
        else:
            place = f":{result.line}" if result.line else f":{result.page}" * (result.pages > 1)
            say("\n".join(f"{result.source}{place}: {line}" for line in text.split("\n")))

    def _complain(self, failure: Failure) -> None:
        self.write_row([failure.source, None, None, None, failure.error, failure.page])
        if self.as_json:
            say(json.dumps(failure_report(failure)))
        complain(failure.error)
        self.failed = True
