"""The ways that checked pages leave the window, and the question before corrections would be lost."""

from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui.check.question import Deed, Role, ask
from gui.check.recovery import WORKBOOKS
from gui.session import Session
from gui.tasks import Queue
from gui.widgets import ask_where_to_save, counted
from model.checking.sheets import sheets_of
from model.checking.stack import Stack, StackPage
from model.checking.transcript import Place, entries_of
from model.progress import Progress
from model.storage.output import check_outputs
from model.storage.workbook import pasteable, save_sheets

KINDS = WORKBOOKS, "Comma-separated values (*.csv)"


class Exporter(QObject):
    exported = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._window = session, parent
        self._last: tuple[StackPage, Path] | None = None
        self.saving = Queue(self)
        self.saving.failed.connect(session.warn)

    def copy(self, page: StackPage, selected: list[Place]) -> None:
        """Several selected cells; or else all of the table, or the lines, that the chosen one is in."""
        if len(selected) == 1:
            selected = [place for place, _ in entries_of(page.blocks) if place.block == selected[0].block]
        rows = [
            [page.entries[place].text for place in row] for _, row in groupby(selected, lambda at: at[:2])
        ]
        if rows:
            QApplication.clipboard().setText(pasteable(rows))
            self._session.tell(f"Copied {counted(len(selected), 'cell')}")

    def release(self, stack: Stack, doing: str, then: Deed, add: Deed | None = None) -> None:
        """Go on, once the user has said what becomes of any corrections that were not exported."""
        if not stack.unexported:
            then()
            return
        ask(
            self._window,
            f"Export your corrections before {doing}?",
            f"Without that, {counted(stack.unexported, 'correction')} would be lost.",
            ("&Export…", Role.AcceptRole, partial(self.ask_to_export, stack, then)),
            *([("&Add to These Pages", Role.ActionRole, add)] if add else []),
            ("&Discard", Role.DestructiveRole, then),
        )

    def ask_to_export(self, stack: Stack, then: Deed | None = None) -> None:
        waiting = stack.waiting
        if not any(page.entries and not page.waiting for page in stack.pages):
            self._session.tell(f"There is nothing to export{' yet' * bool(waiting)}.")
        elif waiting:
            ask(
                self._window,
                f"Not read yet: {counted(waiting, 'page')} of {len(stack.pages):,}.",
                "Export those that are read, or cancel and export when all are.",
                ("&Export Those Read…", Role.AcceptRole, partial(self._ask_where, stack, then)),
            )
        else:
            self._ask_where(stack, then)

    def export(self, stack: Stack, path: Path, then: Deed | None = None) -> None:
        # Taken now, since the user may go on correcting while it is written.
        pages = [
            (page, page.blocks, page.exportable)
            for page in stack.pages
            if page.transcript and not page.waiting
        ]
        inputs = {page.path for page in stack.pages if page.path}
        missing = len(stack.pages) - len(pages)
        doubtful = sum(len(page.doubts[False]) for page, _, _ in pages)

        def work(progress: Progress) -> None:
            check_outputs([path], inputs)
            save_sheets(path, (sheet for page, blocks, _ in pages for sheet in sheets_of(page, blocks)))

        def done(_: None) -> None:
            for page, _blocks, corrections in pages:
                page.exported = corrections | (page.exported & page.outside)
            self._last = stack.pages[0], path
            self.exported.emit()
            message = f"Exported {counted(len(pages), 'page')} to {path.name}."
            message += f" Still doubtful: {counted(doubtful, 'number')}." * bool(doubtful)
            if missing:
                self._session.warn(f"{message} Not read, and so left out: {counted(missing, 'page')}.")
            else:
                self._session.tell(message)
            if then is not None:
                self.release(stack, "going on", then)

        self.saving.start(work, done)

    def _ask_where(self, stack: Stack, then: Deed | None) -> None:
        name = self._name_for(stack)
        kinds = sorted(KINDS, key=lambda kind: name.suffix.lower() not in kind)
        if path := ask_where_to_save(self._window, "Export", str(name), *kinds):
            self.export(stack, path, then)

    def _name_for(self, stack: Stack) -> Path:
        """Beside the pages: named for their file, or if there are several, for their folder."""
        first = stack.pages[0]
        if self._last and self._last[0] is first:
            return self._last[1]
        if first.path is None:
            return Path("numbers.xlsx")
        path = first.path.absolute()
        alone = all(page.path == first.path for page in stack.pages)
        return path.with_name(f"{path.stem if alone else path.parent.name or 'numbers'}.xlsx")
