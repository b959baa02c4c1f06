"""Keeps the map's decision regions in step with its view, its dots and the vote."""

import numpy as np
from PySide6.QtCore import QObject, QRectF, QTimer

from gui.controls import K_SLIDER
from gui.lab.cloud import Cloud
from gui.lab.dots import Shading
from gui.tasks import Task
from model.lab.regions import Regions
from model.presets import MAX_K, Voting
from model.progress import Progress

# About this many cells fill the view. More have finer edges, and follow a pan or a zoom later.
CELLS = 50_000
# The search starts when the view has rested for this many milliseconds.
REST = 80


class Shader(QObject):
    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        self._cloud = cloud
        self._k: int | None = None
        self._voting = Voting.EQUAL
        self._searched: object = None
        self._found: tuple[Regions, QRectF, np.ndarray] | None = None
        """Also which points were searched."""
        self.search, self.vote = Task(self), Task(self)
        self._resting = QTimer(self, singleShot=True, interval=REST)
        self._resting.timeout.connect(self._update)
        cloud.box.sigRangeChanged.connect(lambda *_: self._resting.start())
        cloud.dots_changed.connect(self._drop)

    def show_vote(self, k: int | None, voting: Voting) -> None:
        """Without a k, there are no regions."""
        if (k, voting) != (self._k, self._voting):
            self._k, self._voting = k, voting
            self._drop() if k is None else self._update()

    def _drop(self) -> None:
        self.search.cancel()
        self.vote.cancel()
        self._searched = self._found = None
        self._cloud.shade(None, None)
        self._update()

    def _update(self) -> None:
        cloud, plane, k = self._cloud, self._cloud.map, self._k
        if plane is None or k is None:
            return
        extent, depth, shown = (
            cloud.box.viewRect(),
            K_SLIDER if k <= K_SLIDER else MAX_K,
            np.array(cloud.shown),
        )
        if (extent, depth) == self._searched:
            self._vote()
            return
        self._searched = extent, depth
        self.vote.cancel()
        self._found = None
        columns = max(round((CELLS * cloud.width() / max(cloud.height(), 1)) ** 0.5), 1)
        xs, ys = (
            np.linspace(first, last, 2 * count + 1)[1::2]
            for first, last, count in (
                (extent.left(), extent.right(), columns),
                (extent.bottom(), extent.top(), max(CELLS // columns, 1)),
            )
        )

        def work(progress: Progress) -> tuple[Regions, QRectF, np.ndarray] | None:
            voters = np.flatnonzero(shown[plane.labels])
            return (
                (Regions.of(plane.points[:, voters], xs, ys, depth, progress), extent, voters)
                if len(voters)
                else None
            )

        def done(found: tuple[Regions, QRectF, np.ndarray] | None) -> None:
            self._found = found
            self._vote()

        self.search.start(work, done)

    def _vote(self) -> None:
        plane, k = self._cloud.map, self._k
        if self._found is None or plane is None or k is None:
            return
        (regions, extent, voters), space = self._found, plane.space
        falloff = space.preset.falloff_for(self._voting)

        def work(progress: Progress) -> Shading:
            counts = np.ones(len(voters)) if space.weights is None else space.weights[plane.rows[voters]]
            return Shading(regions.winners(plane.labels[voters], counts, k, falloff), extent)

        self.vote.start(work, lambda shading: self._cloud.shade(shading, k))
