"""How far to trust a vote, and when to say "that is not a digit"."""

import numpy as np

from model.data.digits import Origin
from model.neighbours import Index
from model.parallel import map_rows
from model.settings import Preset
from model.space import Space

# Handwriting adds flourishes to a digit, while a letter lacks some of its strokes. So extra edge counts less.
EXTRA = {Preset.DEFAULT: 0.25, Preset.CLASSIC: 1.0}
# Remoteness is a mean over this many digits, so that one odd digit can't vouch for a scribble.
WITNESSES = 3
# This many training digits show how remote a digit is from the rest, as a rule. More is steadier, and slower.
PROBES = 384
# Refusal begins at this multiple of the probes' 90th percentile.
# Less refuses more scribbles, and more digits.
MARGIN = 1.95
# Without generated styles, a stranger's digits lie further out.
UNSTYLED_MARGIN = {Preset.DEFAULT: 2.5, Preset.CLASSIC: 1.7}
# Letters are far fewer than digits, so they count as this much nearer. Less refuses more of both.
LETTER_NEARNESS = 0.89
LETTER_COMPONENTS = 48
# A glyph no stranger than this is a digit, whatever letter it also resembles.
PLAIN = 0.5
# Log-odds of being right: for the vote's lead, for strangeness, and a constant. From a logistic regression on
# held-out MNIST training digits and half of the pen writers, with the constant lowered to err towards doubt.
ODDS = {Preset.DEFAULT: (0.85, -1.0, 1.0), Preset.CLASSIC: (0.95, -0.9, 0.2)}
# With less of the variance than this, even a unanimous vote misses things: the odds fall this fast.
ENOUGH_KEPT, BLINDNESS = 0.75, 4.0


class Gate:
    """Measures strangeness: remoteness from the training digits, on a scale where refusal begins at 1."""

    def __init__(self, space: Space, index: Index, shortlist: int) -> None:
        """The scale comes from real training digits, each left out of its own `shortlist` in the `index`."""
        self._space = space
        self._letters = (
            Index(space.pca.project(space.letters, LETTER_COMPONENTS)) if len(space.letters) else None
        )

        def usual(rows: np.ndarray) -> np.ndarray:
            others = index.nearest(index.points[rows], shortlist + 1).indices
            squared = self._unlikeness(space.offsets(space.features[rows], others))
            return _remoteness(np.where(squared > 0, squared, np.inf))

        origins = space.digits.origins
        real = np.flatnonzero((origins == Origin.MNIST) | (origins == Origin.FILE))
        probes = real[:: -(-len(real) // PROBES)] if len(real) else np.arange(min(len(origins), PROBES))
        margin = MARGIN if self._letters else UNSTYLED_MARGIN[space.preset]
        self._limit = margin * float(np.quantile(map_rows(usual, probes, PROBES // 2), 0.9, method="higher"))

    def strangeness(self, shortlist: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """(n,) for glyphs whose shortlists (n, s) lie at `offsets` (n, s, d) from them."""
        # A new shape that the user taught has to stand for all the ways to write it.
        reach = np.where(
            self._space.digits.origins[shortlist] == Origin.TAUGHT, self._space.crowding[shortlist], 1
        )
        return _remoteness(reach * self._unlikeness(offsets)) / self._limit

    def as_letters(self, features: np.ndarray, nearest: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        """(n,) the same among the letters. Infinite for plain digits, and if the `nearest` was taught."""
        result = np.full(len(features), np.inf)
        asked = (strangeness > PLAIN) & (self._space.digits.origins[nearest] != Origin.TAUGHT)
        if self._letters and asked.any():
            like = self._letters.nearest(
                self._space.pca.project(features[asked], LETTER_COMPONENTS), 3 * WITNESSES
            )
            offsets = self._space.letters[like.indices] - features[asked, None].astype(np.float32)
            result[asked] = LETTER_NEARNESS * _remoteness(self._unlikeness(offsets)) / self._limit
        return result

    def _unlikeness(self, offsets: np.ndarray) -> np.ndarray:
        extra, lacking = EXTRA[self._space.preset], offsets.clip(0, np.inf)
        return extra * np.vecdot(offsets, offsets) + (1 - extra) * np.vecdot(lacking, lacking)


def _remoteness(unlikeness: np.ndarray) -> np.ndarray:
    """The harmonic mean of each row's lowest few, which is 0 for a copy."""
    with np.errstate(divide="ignore"):
        return 1 / (1 / np.sort(unlikeness)[:, :WITNESSES]).mean(1)


def confidence(
    preset: Preset, kept: float, labels: np.ndarray, support: np.ndarray, strangeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How likely each of (n,) labels is right, and its strongest rival, from each digit's (n, 10) support.

    `kept` is the share of the variance that the search saw.
    """
    chosen = np.arange(support.shape[1]) == labels[:, None]
    against = np.where(chosen, 0, support)
    lead = np.log(support[chosen] + 0.01) - np.log(against.sum(1) + 0.01)
    for_lead, for_strangeness, constant = ODDS[preset]
    odds = for_lead * lead + for_strangeness * strangeness + constant - BLINDNESS * max(ENOUGH_KEPT - kept, 0)
    return (1 + np.tanh(odds / 2)) / 2, against.argmax(1)
