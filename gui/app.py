"""Starts the window, or says why there can be none."""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gui import failures

INTERRUPTED = 130


def run() -> int:
    failures.start_log()
    try:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        failures.no_window(failures.missing_library(str(error)))
    from gui.tasks import stop_tasks

    with failures.watching_for_display():
        app = QApplication.instance() or QApplication([*sys.argv, "-style", "fusion"])
    app.setApplicationName("Eigendigit")
    QApplication.setDesktopFileName("eigendigit")
    # Merged moves would cut the corners of a stroke. Making the application turns merging on.
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressTabletEvents, False)
    failures.report_unexpected_errors()
    with _ended_by_ctrl_c():
        try:
            from gui.window import MainWindow

            window = MainWindow()
            window.show()
        except Exception as error:
            failures.report_fatal_error(error)
            return 1
        status = QApplication.exec()
    if window.isVisible():
        window.close()
    if not stop_tasks(0.1):
        # One long array operation can't be interrupted, and nothing that it makes is wanted.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    return status


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """Python runs no signal handler while Qt waits for events, so the signal comes as one, on a socket."""
    from PySide6.QtCore import QCoreApplication, QSocketNotifier

    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: QCoreApplication.exit(INTERRUPTED))
        signal.set_wakeup_fd(writer.fileno())
        signal.signal(signal.SIGINT, lambda *_: None)
        try:
            yield
        finally:
            signal.set_wakeup_fd(-1)
            notifier.setEnabled(False)
