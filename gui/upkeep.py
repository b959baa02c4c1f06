"""What the GUI thread does now and then for Python's sake: collect garbage, and let the workers run."""

import gc
import sys

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, QTimer

from gui.tasks import tasks_are_busy, wait_for_work

# In milliseconds: the time between rounds, and that while the event loop is only polled.
INTERVAL, POLLED_INTERVAL = 200, 8
# Garbage is looked for once this many objects are new.
NEW_OBJECTS = 700


class Upkeep(QTimer):
    """Takes the place of automatic garbage collection. It also gives Python its chance to see Ctrl-C."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._modules = 0
        self._polled = False
        self.timeout.connect(self._collect_garbage)
        self.timeout.connect(self._let_workers_run)
        self.start(INTERVAL)

    def _collect_garbage(self) -> None:
        if len(sys.modules) != self._modules:
            # Modules stay, and are slow to look through. Imports end, so only so much is ever frozen.
            self._modules = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[0] > NEW_OBJECTS and not tasks_are_busy():
            gc.collect()

    def _let_workers_run(self) -> None:
        """Automation that waits in `QTest.qWait` polls the loop and sleeps with the GIL, so no work ends."""
        self.setInterval(POLLED_INTERVAL if self._polled else INTERVAL)
        if self._polled:
            wait_for_work(POLLED_INTERVAL / 1000)
        else:
            self._polled = True
            about_to_block = QAbstractEventDispatcher.instance().aboutToBlock
            about_to_block.connect(self._blocked, Qt.ConnectionType.SingleShotConnection)

    def _blocked(self) -> None:
        self._polled = False
