"""What the user is told when the window can't open, or meets an error that nobody foresaw."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, NoReturn

from model.storage.files import FOLDERS

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMessageBox

COMMANDS = "The commands need no window: try “eigendigit read PICTURE”, or “eigendigit --help”."
# At this many bytes the log is set aside, in place of the one set aside before.
LOG_BYTES = 1_000_000

_log = logging.getLogger("gui")


def log_path() -> Path:
    return FOLDERS.user_log_path / "eigendigit.log"


def start_log() -> None:
    """The file is not made until there is an error."""
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(
        log_path(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _log.addHandler(handler)


def report_unexpected_errors() -> None:
    """From now on, an error that nothing catches goes to the log, and to a dialog that names the log."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        message = record(error)
        if app := QApplication.instance():
            QTimer.singleShot(0, app, lambda: _dialog_saying(message).show())

    sys.excepthook = report


def report_fatal_error(error: Exception) -> None:
    """The same for an error that leaves no window, and so no event loop to show the dialog."""
    _dialog_saying(record(error)).exec()


def record(error: BaseException) -> str:
    """Log an error that nobody foresaw, and return what to tell the user."""
    _log.error("Unexpected error", exc_info=error)
    return f"{type(error).__name__}: {error!s:.300}\nThe details are in {log_path()}"


def _dialog_saying(message: str) -> "QMessageBox":
    dialog = _dialog()
    dialog.setText(f"Something went wrong.\n\n{message}")
    return dialog


@cache
def _dialog() -> "QMessageBox":
    """One for all, or an error in painting would open a new one with every frame."""
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    dialog = QMessageBox(QMessageBox.Icon.Critical, "Eigendigit", "")
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    return dialog


def no_window(cause: str) -> NoReturn:
    message = f"Eigendigit can't open its window: {cause}.\n{COMMANDS}"
    _log.error(message)
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
    # Qt is waiting to abort, and would do so if this returned or raised.
    os._exit(1)


def missing_library(error: str) -> str:
    return f"Qt needs a system library ({error}). The README says how to install it"


@contextmanager
def watching_for_display() -> Iterator[None]:
    """Qt aborts if it finds no display. Inside this, the program says why and exits instead."""
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler

    said: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        said.append(message)
        if kind != QtMsgType.QtFatalMsg:
            return
        if any("could not connect to display" in each for each in said):
            display = os.environ.get("DISPLAY")
            no_window(f"there is no display at {display}" if display else "there is no display")
        import ctypes

        plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
        try:
            if plugin.exists():
                ctypes.CDLL(str(plugin))
        except OSError as error:
            no_window(missing_library(str(error)))
        no_window(f"there is no display that Qt can use ({said[0].splitlines()[0]})")

    qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
