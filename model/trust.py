"""How far to trust a vote, and when to say "that is not a digit"."""

import numpy as np

from model.data.digits import Digits, Origin
from model.settings import Preset
from model.space import Space

# Handwriting adds flourishes to a digit, while a letter lacks some of its strokes: extra edge counts for less.
EXTRA = {Preset.DEFAULT: 0.25, Preset.CLASSIC: 1.0}
# Remoteness is a mean over this many digits, so that one odd digit can't vouch for a letter.
WITNESSES = 3
# This many training digits show how remote a digit is from the rest, as a rule. More is steadier, and slower.
PROBES = 500
# Refusal begins at this multiple of the probes' 90th percentile. Less refuses more letters, and more digits.
MARGIN = 1.66
# Without generated styles, a stranger's digits lie further out.
UNSTYLED_MARGIN = 2.3
# Log-odds of being right: for the vote's lead, for strangeness, and a constant. From a logistic regression on
# held-out MNIST training digits and half of the pen writers, with the constant lowered to err towards doubt.
ODDS = {Preset.DEFAULT: (0.85, -0.9, 1.0), Preset.CLASSIC: (0.95, -0.9, 0.3)}


def remoteness(space: Space, shortlist: np.ndarray, offsets: np.ndarray, *, copies: bool = True) -> np.ndarray:
    """(n,) how unlike its shortlist (n, s), at `offsets` (n, s, d), each glyph is. 0 for a copy, if `copies` count."""
    extra, lacking = EXTRA[space.preset], offsets.clip(0, np.inf)
    squared = extra * np.vecdot(offsets, offsets) + (1 - extra) * np.vecdot(lacking, lacking)
    # A new shape that the user taught has to stand for all the ways to write it.
    squared *= np.where(space.digits.origins[shortlist] == Origin.TAUGHT, space.crowding[shortlist], 1)
    nearest = np.sort(squared if copies else np.where(squared > 0, squared, np.inf))[:, :WITNESSES]
    with np.errstate(divide="ignore"):
        return 1 / (1 / nearest).mean(1)


def probes(digits: Digits) -> np.ndarray:
    """The rows of real digits, spread through the training data."""
    real = np.flatnonzero(np.isin(digits.origins, [Origin.MNIST, Origin.FILE]))
    rows = real if len(real) else np.arange(len(digits))
    return rows[:: -(-len(rows) // PROBES)]


def refusal_limit(space: Space, usual: np.ndarray) -> float:
    """The remoteness past which a glyph is refused, given the probes' own."""
    margin = MARGIN if (space.digits.origins == Origin.GENERATED).any() else UNSTYLED_MARGIN
    return margin * float(np.quantile(usual, 0.9, method="higher"))


def confidence(
    preset: Preset, labels: np.ndarray, support: np.ndarray, strangeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How likely each of (n,) labels is right, and its strongest rival, from each digit's (n, 10) support."""
    chosen = np.arange(support.shape[1]) == labels[:, None]
    against = np.where(chosen, 0, support)
    lead = np.log(support[chosen] + 0.01) - np.log(against.sum(1) + 0.01)
    for_lead, for_strangeness, constant = ODDS[preset]
    odds = for_lead * lead + for_strangeness * strangeness + constant
    return (1 + np.tanh(odds / 2)) / 2, against.argmax(1)
