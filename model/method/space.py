"""What training learns: the space in which "near" is measured, and the examples that stand in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from model.glyphs.digits import Digits, Origin, held_back
from model.glyphs.frame import SIDE
from model.method.directions import BATCH, straighten
from model.method.features import Extractor
from model.method.lessons import Surroundings, lesson_weights
from model.method.pca import PCA
from model.parallel import map_rows
from model.presets import FeatureKind, Preset
from model.progress import Progress, silent

# Eigen-images are averages over about this many digits. More are smoother, and slower to train.
PICTURE_SAMPLE = 6000
# Damps the components that few digits can say little about. Less leaves small data's rebuilt digits noisy.
RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class Space:
    """Depends on the data and the preset, but not on k or on the number of components."""

    preset: Preset
    """With the parts that were used: see `Preset.on`."""
    extract: Extractor
    digits: Digits
    features: np.ndarray
    """(n, d), a row for each digit."""
    pca: PCA
    mean_image: np.ndarray
    """(28, 28), 0 to 255."""
    eigenimages: np.ndarray
    """(m, 28, 28): how the picture changes for one unit of each component's score."""
    weights: np.ndarray | None = None
    """(n,) how many times each example's vote counts, if not all count once."""
    drawn: Callable[[], np.ndarray] | None = None
    """Gives some glyphs such as a pen makes, if the examples may be unlike those. They never vote."""

    @classmethod
    def fit(
        cls,
        preset: Preset,
        extract: Extractor,
        digits: Digits,
        features: np.ndarray,
        progress: Progress = silent,
    ) -> "Space":
        """Fit PCA to the digits' `features`, as `extract` gives them."""
        pca = PCA.fit(features, progress)
        mean, images = pca.mean, pca.components
        if preset.features is not FeatureKind.PIXELS:
            # Such features have no picture of their own, so regress the one they came from on the scores.
            sample = slice(None, None, max(len(digits) // PICTURE_SAMPLE, 1))
            glyphs = digits.glyphs[sample]
            pictures = map_rows(straighten, glyphs, BATCH) if extract.straightens else glyphs
            pixels = pictures.reshape(-1, SIDE * SIDE).astype(np.float32)
            scores = pca.project(features[sample], len(pca.components))
            mean = pixels.mean(0)
            ridge = np.eye(scores.shape[1]) * (RIDGE * pca.variances.sum() + 1)
            images = np.linalg.solve(scores.T @ scores + ridge, scores.T @ (pixels - mean))
        images = images.astype(np.float32).reshape(-1, SIDE, SIDE)
        return cls(preset, extract, digits, features, pca, mean.reshape(SIDE, SIDE), images)

    def __getitem__(self, rows: np.ndarray) -> "Space":
        """Some of its examples, on the same components."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, digits=self.digits[rows], features=self.features[rows], weights=weights)

    def with_taught(self, taught: Digits | None) -> "Space":
        """With the taught digits after its own, if the preset takes them. The components stay as they are."""
        if not (taught and self.preset.styles):
            return self
        added = self.extract(taught.glyphs)
        around = self._surroundings(added)
        kept = self[~around.crowding] if around.crowding.any() else self
        return replace(
            self,
            digits=kept.digits + taught,
            features=np.concatenate([kept.features, added]),
            weights=np.append(np.ones(len(kept.digits)), lesson_weights(taught.labels, around.opinions)),
        )

    def opinions(self, glyphs: np.ndarray) -> np.ndarray:
        """(n,) the digit that the examples around each glyph agree on; `NO_DIGIT` where they don't."""
        return self._surroundings(self.extract(glyphs)).opinions

    def _surroundings(self, features: np.ndarray) -> Surroundings:
        points, lessons = (
            self.pca.project(rows, self.preset.components) for rows in (self.features, features)
        )
        return Surroundings.of(points, self.digits.labels, lessons, self.preset)

    @property
    def testable(self) -> np.ndarray:
        """(n,) the digits that can stand for new handwriting: people's own, and unseen by the features."""
        origins = self.digits.origins
        if self.extract.network:
            return held_back(self.digits) | (origins == Origin.TAUGHT)
        return origins != Origin.GENERATED

    @cached_property
    def places(self) -> np.ndarray:
        """(n,) each example's place among those of its origin."""
        origins = self.digits.origins
        return np.choose(origins, [np.cumsum(origins == origin) - 1 for origin in Origin])

    def straightened(self, glyph: np.ndarray) -> np.ndarray:
        """The (28, 28) picture that `rebuild` approaches: the glyph, straightened if the features are."""
        return straighten(glyph[None])[0].round().astype(np.uint8) if self.extract.straightens else glyph

    def scores_of(self, glyph: np.ndarray) -> np.ndarray:
        """(m,) the glyph's score on every component."""
        return self.pca.project(self.extract(glyph[None]), len(self.pca.components))[0]

    def rebuild(self, scores: np.ndarray) -> np.ndarray:
        """The (28, 28) uint8 picture that the scores on the first few components stand for."""
        picture = self.mean_image + (
            scores @ self.eigenimages[: len(scores)].reshape(-1, SIDE * SIDE)
        ).reshape(SIDE, SIDE)
        return picture.round().clip(0, 255).astype(np.uint8)
