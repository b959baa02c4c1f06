"""What the built-in digits make of lessons, and whether a batch of them has gone wrong as a whole."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from model.data.likeness import FEWEST_ODD, WAYS, unlikeness
from model.data.taught import Batch, glyphs_in
from model.glyphs.digits import CLASSES, NO_DIGIT
from model.method.lessons import contradicted
from model.method.space import Space
from model.presets import LEARNED
from model.progress import Progress, silent
from model.training import train

# Fewer lessons may all be corrections of one writer's odd shapes, and do little harm if they are not.
LARGE = 20
# A batch is judged by this many of its digits. More are surer, and slower.
SAMPLE = 300
# A cause is named if it accounts for this share of the digits on which there is an opinion.
EXPLAINED = 0.8
# Pictures are blamed if setting them right adds this share of agreement. A mirror leaves 0, 1 and 8 alone.
MENDED = 0.25
# Labels are looked for up to this many rows from their digits.
ROWS_OFF = 3

_MENDS: dict[str, Callable[[np.ndarray], np.ndarray]] = WAYS | {
    "inverted, with ink and paper swapped": lambda glyphs: 255 - glyphs
}


def judge(at_hand: Space | None = None, progress: Progress = silent) -> Space:
    """The space that judges lessons, whatever the preset in use. It is `at_hand` if that is the same."""
    if at_hand is not None and at_hand.extract.network and at_hand.preset.styles:
        return at_hand
    return train(LEARNED, None, progress)


def objection_to(batches: Sequence[Batch], at_hand: Space | None = None, progress: Progress = silent) -> str:
    """Why the batches should not be taught as they are, or "" if they may be."""
    # An export holds what its user chose to teach: corrections, which are contradicted by their nature.
    batches = [batch for batch in batches if not batch.exported]
    small = [batch for batch in batches if len(batch.labels) < LARGE]
    together = {ink: label for batch in small for ink, label in batch.labels.items()}
    space = cache(lambda: judge(at_hand, progress))
    for batch in *batches, Batch(f"the {len(small):,} small files", together):
        if len(batch.labels) >= LARGE and (fault := _fault(batch, space(), progress)):
            return f"{batch.name}: {fault}"
        # Odd strokes or pictures are the user's own hand. Odd numbers are more likely a misread file.
        may_be_misread = batch.from_numbers and len(batch.labels) >= FEWEST_ODD
        if may_be_misread and (fault := unlikeness(space().digits, glyphs_in(batch.labels))):
            return f"{batch.name}: {fault}."
    return ""


def _fault(batch: Batch, space: Space, progress: Progress) -> str:
    progress(0, "Checking the labels")
    inks, all_labels = list(batch.labels), np.array(list(batch.labels.values()))
    rows = np.random.default_rng(0).choice(len(inks), min(len(inks), SAMPLE), replace=False)
    glyphs, labels = glyphs_in(inks[row] for row in rows), all_labels[rows]
    opinions = space.opinions(glyphs)
    agreed, against = np.mean(opinions == labels), contradicted(labels, opinions).mean()
    if agreed > 0.5:
        return ""
    # On spoilt pictures there is often no opinion, so they are looked for even if few are contradicted.
    mended = space.opinions(np.concatenate([mend(glyphs) for mend in _MENDS.values()]))
    shares = (mended.reshape(len(_MENDS), -1) == labels).mean(1)
    if shares.max() > max(0.5, agreed + MENDED):
        cause = f"The pictures seem to be {list(_MENDS)[shares.argmax()]}"
    elif against > 0.5:
        cause = _fault_of_labels(all_labels, rows[opinions != NO_DIGIT], opinions[opinions != NO_DIGIT])
    else:
        return ""
    return (
        f"of these {len(inks):,} labels, the model agrees with {agreed:.0%} and contradicts {against:.0%}. "
        f"{cause}."
    )


def _fault_of_labels(all_labels: np.ndarray, rows: np.ndarray, opinions: np.ndarray) -> str:
    """From every label in its order, and the opinions on some of the `rows`."""
    labels = all_labels[rows]
    if not np.ptp(all_labels):
        return f"All are labelled {labels[0]}, and the commonest look is {np.bincount(opinions).argmax()}"
    for off in sorted(range(-ROWS_OFF, ROWS_OFF + 1), key=abs):
        if np.mean(np.roll(all_labels, -off)[rows] == opinions) >= EXPLAINED:
            place = f"{abs(off)} row{'s' * (abs(off) > 1)} too {'late' if off > 0 else 'early'}"
            return f"The labels seem to be shifted: each comes {place}"
    pairs = np.zeros((CLASSES, CLASSES), int)
    np.add.at(pairs, (labels, opinions), 1)
    if pairs.max(1).sum() >= EXPLAINED * len(rows):
        looks = {label: int(pairs[label].argmax()) for label in np.unique(labels).tolist()}
        wrong = [f"{label} for {look}" for label, look in looks.items() if label != look]
        return f"The labels seem to stand for other digits: {', '.join(wrong)}"
    if np.mean(np.diff(all_labels) % CLASSES == 1) >= EXPLAINED:
        return "The labels count up, so they seem to be row numbers"
    return "The labels follow no pattern: they may be shuffled, or belong to other pictures"
