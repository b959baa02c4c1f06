"""The lab's entries in the window's menus. Their dialogs are imported when they are chosen."""

from PySide6.QtWidgets import QMenu, QWidget

from gui.lab.data_menu import TAUGHT, DataMenu
from gui.session import DataSet, Session


def add_lab_actions(window: QWidget, session: Session, file_menu: QMenu, model_menu: QMenu) -> None:
    def submit() -> None:
        from gui.lab.submission import SubmissionDialog

        SubmissionDialog(window, session).show()

    def follow_taught() -> None:
        if session.test_data and session.test_data.spec == TAUGHT:
            session.set_test_data(DataSet(TAUGHT, session.taught) if session.taught else None)

    file_menu.addAction("Write &Kaggle Submission…", submit)
    model_menu.addMenu(DataMenu(window, session, "train"))
    model_menu.addMenu(DataMenu(window, session, "test"))
    session.taught_changed.connect(follow_taught)
