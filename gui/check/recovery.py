"""Offers the corrections that a window left behind when it was ended without a chance to ask."""

import shutil
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QWidget

from gui.check.question import Role, ask
from gui.session import Session
from gui.tasks import Queue
from gui.widgets import ask_where_to_save
from model.progress import Progress
from model.storage.files import FOLDERS

WORKBOOKS = "Excel workbook (*.xlsx)"


def safe_folder() -> Path:
    return FOLDERS.user_data_path / "unexported"


def lock_of(path: Path) -> QLockFile:
    """Held by the window that writes the file. It lapses with that process, and not with time."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock


def offer_recovery(session: Session, window: QWidget) -> None:
    """One file after another, the latest first. Cancel leaves them for the next launch."""
    files = sorted(safe_folder().glob("*.xlsx"), reverse=True)
    if (kept := next((each for each in files if lock_of(each).tryLock(0)), None)) is None:
        return
    disk = Queue(window)
    disk.failed.connect(session.warn)
    disk.finished.connect(lambda: offer_recovery(session, window))

    def move(target: Path, progress: Progress) -> None:
        from model.storage.output import check_outputs, saving

        check_outputs([target], [kept])
        with saving(target) as file, kept.open("rb") as source:
            shutil.copyfileobj(source, file)
        kept.unlink()

    def save() -> None:
        if target := ask_where_to_save(window, "Save the corrected pages", "recovered.xlsx", WORKBOOKS):
            disk.start(partial(move, target), lambda _: session.tell(f"Saved {target.name}"))

    ask(
        window,
        "Eigendigit was ended before your corrections were exported.",
        f"The pages that you corrected on {kept.name[:10]} were kept as a workbook.",
        ("&Save…", Role.AcceptRole, save),
        ("&Discard", Role.DestructiveRole, lambda: disk.start(lambda progress: kept.unlink())),
    )
