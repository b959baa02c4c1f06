"""Starts the window, or says why there can be none."""

import builtins
import gc
import os
import signal
import sys
from contextlib import suppress

from gui import failures

# A worker that runs Python makes the GUI thread wait this long, in seconds, each time that it wants the GIL.
# Small array operations let go of it and take it back, which restarts the wait, so it must be shorter still.
SWITCH_INTERVAL = 0.000005
INTERRUPTED = 130


def run() -> int:
    # Automatic collection could stall the window, or destroy a widget on a worker's thread: see Upkeep.
    gc.disable()
    failures.start_log()
    plain_import = builtins.__import__
    try:
        from PySide6.QtCore import Qt, QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        failures.no_window(failures.missing_library(str(error)))
    # PySide hooks imports for its `__feature__` switches, unused here, and reads each module's source.
    builtins.__import__ = plain_import
    from gui.tasks import stop_tasks
    from gui.upkeep import Upkeep

    with failures.watching_for_display():
        app = QApplication.instance() or QApplication([*sys.argv, "-style", "fusion"])
    app.setApplicationName("Eigendigit")
    QApplication.setDesktopFileName("eigendigit")
    # Merged moves would cut the corners of a stroke. Making the application turns merging on.
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressTabletEvents, False)
    failures.report_unexpected_errors()
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, lambda: QApplication.exit(INTERRUPTED)))
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        from gui.window import MainWindow

        window = MainWindow()
        window.show()
    except Exception as error:
        failures.report_fatal_error(error)
        return 1
    Upkeep(window)

    status = QApplication.exec()
    if window.isVisible():
        window.close()
    if not stop_tasks(0.1):
        # One long array operation can't be interrupted, and nothing that it makes is wanted.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    return status
