"""Starts the window, or says why there can be none."""

import builtins
import gc
import os
import signal
import sys

from gui import failures

# A worker that runs Python makes the GUI thread wait this long, in seconds, each time that it wants the GIL.
SWITCH_INTERVAL = 0.0002
# Garbage is looked for once this many objects are new. Far more than that are imported modules, which stay.
NEW_OBJECTS = 700
IMPORTED_OBJECTS = 10_000
INTERRUPTED = 130


def run() -> int:
    # Automatic collection could stall the window, or destroy a widget on a worker's thread.
    gc.disable()
    failures.start_log()
    plain_import = builtins.__import__
    try:
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        failures.no_window(failures.missing_library(str(error)))
    # PySide hooks imports for its `__feature__` switches, unused here, and reads each module's source.
    builtins.__import__ = plain_import
    from gui.tasks import stop_tasks
    from gui.window import MainWindow

    with failures.watching_for_display():
        app = QApplication.instance() or QApplication([*sys.argv, "-style", "fusion"])
    app.setApplicationName("Eigendigit")
    QApplication.setDesktopFileName("eigendigit")
    failures.report_unexpected_errors()
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, lambda: QApplication.exit(INTERRUPTED)))
    sys.setswitchinterval(SWITCH_INTERVAL)
    window = MainWindow()
    window.show()
    # This also gives Python its chance to see Ctrl-C.
    collector = QTimer(window, interval=200)
    collector.timeout.connect(collect_garbage)
    collector.start()

    status = QApplication.exec()
    if window.isVisible():
        window.close()
    if not stop_tasks(0.1):
        # One long array operation can't be interrupted, and nothing that it makes is wanted.
        os._exit(status)
    return status


def collect_garbage() -> None:
    new = gc.get_count()[0]
    if new > IMPORTED_OBJECTS:
        gc.freeze()
    elif new > NEW_OBJECTS:
        gc.collect()
