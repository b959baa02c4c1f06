"""Wires the explainer to the side panels, and to what they open beside the canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.draw.assessment import no_digit
from gui.draw.comparison import Comparison
from gui.draw.eigenimages import EigenimagesPanel
from gui.draw.explainer import Explainer
from gui.draw.neighbours import RIVAL, NeighboursPanel
from gui.draw.sum_view import SumView
from gui.lab.figure_menu import model_caption
from gui.session import Session
from gui.widgets import row

if TYPE_CHECKING:
    from gui.lab.figures import Chart
    from model.method.verdict import Neighbour


class Panels(QObject):
    aside_shown = Signal(bool)

    def __init__(
        self,
        session: Session,
        explainer: Explainer,
        neighbours: NeighboursPanel,
        eigenimages: EigenimagesPanel,
    ) -> None:
        super().__init__(explainer)
        self._session, self._explainer = session, explainer
        self._neighbours, self._eigenimages = neighbours, eigenimages
        self.example: Neighbour | None = None
        """The one that is compared with the drawing."""
        self._summing = False
        self.comparison, self.sum = Comparison(explainer, self.close), SumView(explainer, self.close)
        self.aside = QWidget()
        """Holds whichever of the two is open."""
        self.aside.setLayout(row(self.comparison, self.sum))
        self.aside.hide()
        explainer.verdict_changed.connect(self._show_verdict)
        explainer.rival_changed.connect(self._show_details)
        neighbours.list.chosen.connect(self._compare)
        eigenimages.grid.opened.connect(self.open_sum)
        eigenimages.grid.dragged.connect(self._drag)
        self.sum.stepped.connect(self._show_details)

    def open_sum(self, component: int | None) -> None:
        """At that component, or else played from the mean."""
        if self._explainer.verdict is None:
            self._session.tell("Draw a digit first, to see it built from the eigen-images.")
            return
        self._summing = True
        self.sum.go_to(component or 0)
        self._neighbours.list.choose(None)
        if component is None:
            self.sum.toggle_play()

    def close(self) -> None:
        self._summing = False
        self._neighbours.list.choose(None)
        self._explainer.move_back()

    def back_out(self) -> bool:
        """Take back the last thing that was asked. Was there one?"""
        if self._explainer.moved:
            self._explainer.move_back()
        elif not self.aside.isHidden():
            self.close()
        elif self._explainer.asked is not None:
            self._explainer.ask_about(None)
        else:
            return False
        return True

    def charts(self) -> list[Chart]:
        if self._explainer.verdict is None:
            return []
        from gui.draw.slide import explanation

        return [explanation(self._explainer, self.example, model_caption(self._session))]

    def _drag(self, component: int, score: float) -> None:
        if self._neighbours.list.rank is None and not (self._summing and self.sum.component == component):
            self.open_sum(component)
        self._explainer.move_score(component, score)

    def _compare(self) -> None:
        self.example = None
        self._summing &= self._neighbours.list.rank is None
        self._show_details()

    def _show_verdict(self) -> None:
        mark, verdict, recognizer = self._explainer.mark, self._explainer.verdict, self._explainer.recognizer
        self._summing &= verdict is not None
        instead = no_digit(mark.kind) if mark and not mark.voted else ""
        self._neighbours.show_verdict(verdict, (recognizer or self._session.settings).k, instead)
        self._show_details()

    def _show_details(self) -> None:
        explainer, rank = self._explainer, self._neighbours.list.rank
        verdict, rival = explainer.verdict, explainer.rival
        # While the scores are moved toward an example, it stays, although its rank changes.
        if verdict is None or rank is None:
            self.example = None
        elif self.example is None or not explainer.moved:
            self.example = rival if rank == RIVAL else verdict.neighbours[rank]
        example = self.example
        self._neighbours.list.highlight(example)
        self._neighbours.scale.show_distances(verdict, rival)
        self._neighbours.rival.show_rival(rival, bool(rival and rival.same_example(example)))
        self._eigenimages.grid.show_scores(
            explainer.recognizer, verdict.scores if verdict else None, example.scores if example else None
        )
        self.comparison.compare(example)
        if self._summing:
            self.sum.show_sum()
        self._eigenimages.grid.highlight(self.sum.component if self._summing else None)
        self._show_aside(rank is not None)

    def _show_aside(self, comparing: bool) -> None:
        shown = comparing or self._summing
        if shown:
            (self.sum if comparing else self.comparison).hide()
            (self.comparison if comparing else self.sum).show()
        if shown == self.aside.isHidden():
            self.aside.setVisible(shown)
            self.aside_shown.emit(shown)
