"""The training digits as points in a plane."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

import numpy as np

from model.glyphs.digits import ANSWERS, Digits, Origin, public_labels
from model.lab import tsne
from model.lab.evaluate import NO_INK, Evaluation
from model.method.neighbours import Index
from model.method.space import Space
from model.progress import Progress, silent

# LDA works on this many components: the later ones are mostly noise, which it would magnify.
LDA_COMPONENTS = 80
# Dots grow as fewer are in view, until together they would cover about this share of the picture.
COVER = 0.4


class Method(StrEnum):
    PCA = "PCA"
    LDA = "LDA"
    TSNE = "t-SNE"


@dataclass(frozen=True, eq=False)
class DigitMap:
    """The places of the training digits, or of a sample of them."""

    space: Space
    rows: np.ndarray
    """(n,) which training digit each point is. Shuffled, so that no label is always painted on top."""
    points: np.ndarray
    """(2, n) x and y."""
    labels: np.ndarray
    """(n,)"""
    centres: dict[int, np.ndarray]
    """The middle of each label's cloud."""
    locate: Callable[[np.ndarray], np.ndarray]
    """(n, d) features → (n, 2) places."""

    @classmethod
    def of(
        cls,
        space: Space,
        method: Method,
        x: int,
        y: int,
        most: int | None = None,
        progress: Progress = silent,
    ) -> "DigitMap":
        """On the `method`'s axes `x` and `y`, counted from 0: PCA's or LDA's, of all the training digits."""
        count = space.pca.count_for(LDA_COMPONENTS if method is Method.LDA else max(x, y) + 1)
        if method is Method.LDA:
            scores = space.pca.project(space.features, count, progress)
            axes = discriminants(scores, space.digits.labels)[:, [x, y]]
        else:
            axes = np.eye(count)[:, [x, y]]
        plane = replace(space.pca, components=(axes.T @ space.pca.components[:count]).astype(np.float32))
        rows = _sample(space, most)
        places = plane.project(space.features, 2, progress)[rows]
        return cls._at(space, rows, places, partial(plane.project, count=2))

    @classmethod
    def by_tsne(
        cls, space: Space, components: float, most: int | None = None, progress: Progress = silent
    ) -> "DigitMap":
        """From the distances that KNN measures, on this many components."""
        project = partial(space.pca.project, count=space.pca.count_for(components))
        rows = _sample(space, min(most or tsne.MAX_DIGITS, tsne.MAX_DIGITS))
        scores = project(space.features[rows])
        index, places = Index(scores), tsne.embed(scores, progress)
        return cls._at(
            space, rows, places, lambda features: tsne.place_among(index, places, project(features))
        )

    @classmethod
    def _at(
        cls, space: Space, rows: np.ndarray, places: np.ndarray, locate: Callable[[np.ndarray], np.ndarray]
    ) -> "DigitMap":
        labels = space.digits.labels[rows]
        centres = {int(label): np.median(places[labels == label], 0) for label in np.unique(labels)}
        return cls(space, rows, np.ascontiguousarray(places.T), labels, centres, locate)

    def place(self, glyphs: np.ndarray) -> np.ndarray:
        """(n, 2) where (n, 28, 28) glyphs lie."""
        return self.locate(self.space.extract(glyphs))

    def table(self) -> Iterator[Sequence[object]]:
        """A header, then a row for each point, in the training digits' own order."""
        yield "index", "label", "x", "y"
        order = self.rows.argsort()
        for start in range(0, len(order), 1000):
            some = order[start : start + 1000]
            places = self.points[:, some].astype(float).round(4).tolist()
            labels = public_labels(self.labels[some]).tolist()
            yield from zip(self.rows[some].tolist(), labels, *places, strict=True)


@dataclass(frozen=True, eq=False)
class Highlight:
    """Digits that are laid over a map, as a drawing is."""

    digits: Digits
    points: np.ndarray
    """(2, n)"""
    answers: np.ndarray | None = None
    """(n,) what they were misread as."""

    @classmethod
    def of(cls, plane: DigitMap, digits: Digits, answers: np.ndarray | None = None) -> "Highlight":
        places = plane.place(digits.glyphs) if digits else np.zeros((0, 2))
        return cls(digits, np.ascontiguousarray(places.T), answers)

    @classmethod
    def misread(cls, plane: DigitMap, result: Evaluation) -> "Highlight":
        wrong = (result.answers != result.digits.labels) & (result.answers != NO_INK)
        return cls.of(plane, result.digits[wrong], result.answers[wrong])

    def caption(self, point: int) -> str:
        label = self.digits.labels[point]
        return f"{label} · taught" if self.answers is None else f"{label} → {self.answers[point]}"


def _sample(space: Space, most: int | None) -> np.ndarray:
    """Seeded. Taught digits are painted last, but are no part of a sample, where they would be too many."""
    taught = space.digits.origins == Origin.TAUGHT
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~taught))
    return rows[:most] if most and most < len(taught) else np.append(rows, np.flatnonzero(taught))


def axis_count(space: Space, method: Method) -> int:
    """How many axes there are to choose from: LDA has one fewer than there are labels."""
    count = len(space.pca.components)
    if method is not Method.LDA:
        return count
    return max(min(count, int(np.count_nonzero(np.bincount(space.digits.labels))) - 1), 1)


def discriminants(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(c, c) Fisher's axes through centred (n, c) scores, as columns, best at parting labels first.

    Along each, a label's own digits have a variance of 1.
    """
    members = np.eye(ANSWERS, dtype=np.float32)[labels]
    sums = (members.T @ scores).astype(float)
    between = sums.T @ (sums / np.maximum(members.sum(0), 1)[:, None]) / len(scores)
    total = (scores.T @ scores).astype(float) / len(scores)
    variances, vectors = np.linalg.eigh(total - between)
    # Tiny data may not vary at all within its labels.
    whiten = vectors / np.sqrt(np.maximum(variances, 1e-6 * np.trace(total) + 1e-12))
    axes = whiten @ np.linalg.eigh(whiten.T @ between @ whiten)[1][:, ::-1]
    return axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(0)[None], 0))


def scatter(
    x: np.ndarray, y: np.ndarray, colours: np.ndarray, width: int, height: int, largest: int
) -> np.ndarray:
    """(height, width) round dots of `colours` at pixels `x`, `y`, on 0; at most `largest` in radius."""
    seen = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    area = COVER * width * height / max(len(seen), 1)
    down, across = np.mgrid[-largest : largest + 1, -largest : largest + 1]
    # Off centre by a little, so that a dot can also be 2 or 4 pixels.
    inside = (down - 0.3) ** 2 + (across - 0.3) ** 2 <= np.clip(area / np.pi, 0.2, largest**2)
    stride = width + 2 * largest
    picture = np.zeros((height + 2 * largest, stride), colours.dtype)
    corners = y.take(seen).astype(np.int32) * stride + x.take(seen).astype(np.int32)
    offsets = ((down + largest) * stride + across + largest)[inside]
    picture.put(corners[:, None] + offsets, colours.take(seen).repeat(len(offsets)))
    return picture[largest:-largest, largest:-largest]
