"""What training learns: the space in which "near" is measured, and the digits that stand in it."""

from dataclasses import dataclass, replace

import numpy as np

from model.data.digits import Digits, Origin
from model.features import extract, straighten
from model.ink.glyphs import SIDE
from model.pca import PCA
from model.progress import Progress, silent
from model.refine import crowding, newcomers_crowding
from model.settings import Preset

# Eigen-images are averages over about this many digits. More are smoother, and slower to train.
PICTURE_SAMPLE = 6000
# In a close call a real digit beats a generated one. More favours American habits over the rest.
GENERATED_HANDICAP = 1.1


@dataclass(frozen=True, eq=False)
class Space:
    """Depends on the data and the preset, but not on k or on the number of components."""

    preset: Preset
    digits: Digits
    features: np.ndarray
    """(n, d), a row for each digit."""
    crowding: np.ndarray
    """(n,) what `default` multiplies the squared distance to each digit by."""
    pca: PCA
    mean_image: np.ndarray
    """(28, 28), 0 to 255."""
    eigenimages: np.ndarray
    """(m, 28, 28): how the picture changes for one unit of each component's score."""
    letters: np.ndarray
    """(l, d) the features of glyphs that are no digits. They never vote, and there may be none."""

    @classmethod
    def fit(
        cls, preset: Preset, digits: Digits, features: np.ndarray, progress: Progress = silent
    ) -> "Space":
        """Fit PCA to the digits' `features`, as `extract` gives them."""
        pca = PCA.fit(features, progress)
        if preset is Preset.CLASSIC:
            mean, images, factors = pca.mean, pca.components, np.ones(len(digits), np.float32)
        else:
            factors = crowding(pca, features)
            factors[digits.origins == Origin.GENERATED] *= GENERATED_HANDICAP
            # Features have no picture of their own, so regress the straightened pixels on each score.
            sample = slice(None, None, max(len(digits) // PICTURE_SAMPLE, 1))
            pixels = straighten(digits.glyphs[sample]).reshape(-1, SIDE * SIDE)
            scores = pca.project(features[sample], len(pca.components))
            mean = pixels.mean(0)
            images = np.linalg.solve(scores.T @ scores + np.eye(scores.shape[1]), scores.T @ (pixels - mean))
            images = images.astype(np.float32)
        return cls(
            preset,
            digits,
            features,
            factors,
            pca,
            mean.reshape(SIDE, SIDE),
            images.reshape(-1, SIDE, SIDE),
            features[:0],
        )

    def including(self, digits: Digits) -> "Space":
        """This space with more digits after its own. The components stay as they are, so it is quick."""
        if not len(digits):
            return self
        added = extract(self.preset, digits.glyphs)
        features = np.concatenate([self.features, added])
        factors = np.append(self.crowding, newcomers_crowding(self.pca, added))
        return replace(self, digits=self.digits + digits, features=features, crowding=factors)

    def offsets(self, features: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
        """(n, s, d) where the digits of a shortlist (n, s) lie, seen from each of (n, d) features."""
        offsets = self.features[shortlist].astype(np.float32)
        offsets -= features[:, None].astype(np.float32)
        return offsets

    def straightened(self, glyph: np.ndarray) -> np.ndarray:
        """The (28, 28) picture that `rebuild` approaches: under `classic`, the glyph itself."""
        return glyph if self.preset is Preset.CLASSIC else straighten(glyph[None])[0].round().astype(np.uint8)

    def scores_of(self, glyph: np.ndarray) -> np.ndarray:
        """(m,) the glyph's score on every component."""
        return self.pca.project(extract(self.preset, glyph[None]), len(self.pca.components))[0]

    def rebuild(self, scores: np.ndarray) -> np.ndarray:
        """The (28, 28) uint8 picture that the scores on the first few components stand for."""
        picture = self.mean_image + (
            scores @ self.eigenimages[: len(scores)].reshape(-1, SIDE * SIDE)
        ).reshape(SIDE, SIDE)
        return picture.round().clip(0, 255).astype(np.uint8)
