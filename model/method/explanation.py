"""Which ink decided between two answers, found by fading it spot by spot (occlusion sensitivity)."""

from collections.abc import Callable

import numpy as np

from model.glyphs.frame import SIDE

# The spots lie this many pixels apart. Closer ones take longer, and show no more.
STEP = 2
# A spot's standard deviation, in pixels. A smaller one doesn't cut a stroke, and a larger one takes two.
SIGMA = 1.6
# A spot that takes less ink than this, of a pixel's 255, is not tried.
LEAST_FADED = 25
# Each answer is stood for by this many of its nearest examples. With fewer, one's oddities would show.
EXAMPLES = 8

_PROFILES = np.exp(-(((np.arange(SIDE) - np.arange(STEP / 2, SIDE, STEP)[:, None]) / SIGMA) ** 2) / 2)
_SPOTS = np.einsum("ay,bx->abyx", _PROFILES, _PROFILES).reshape(-1, SIDE, SIDE)


def deciding_ink(
    glyph: np.ndarray, scores_of: Callable[[np.ndarray], np.ndarray], answer: np.ndarray, rival: np.ndarray
) -> np.ndarray:
    """(28, 28) how much the ink around each pixel speaks for the answer (up to 1) or the rival (down to −1).

    `answer` and `rival` hold the (n, components) scores of their nearest examples. The answer's lead is how
    much nearer its examples are, and ink speaks for it if the lead shrinks when that ink is faded.
    """
    spots = _SPOTS[(_SPOTS * glyph).max((1, 2)) >= LEAST_FADED]
    faded = (glyph * (1 - spots)).round().astype(np.uint8)
    scores = scores_of(np.concatenate([glyph[None], faded]))
    leads = _mean_square(scores, rival) - _mean_square(scores, answer)
    losses = leads[0] - leads[1:]
    weights = np.tensordot(losses, spots, 1) / (spots.sum(0) + 1e-6)
    strongest = np.abs(weights[glyph >= LEAST_FADED]).max(initial=0)
    return (weights / (strongest or 1)).clip(-1, 1)


def _mean_square(scores: np.ndarray, examples: np.ndarray) -> np.ndarray:
    # With plain distances, a step away from both shrinks the lead too, so most ink speaks for the answer.
    return np.square(scores[:, None] - examples).sum(2).mean(1)
