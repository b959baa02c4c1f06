"""How a preset's error changes with one thing: a setting, the amount of data, or harm to the test digits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.data.likeness import check_like
from model.errors import InputError
from model.glyphs.digits import Digits, Origin, held_back
from model.lab import disturbances
from model.lab.evaluate import seen_in
from model.method.pca import PCA
from model.method.space import Space
from model.presets import Settings, Voting
from model.progress import Progress, silent, step
from model.recognizer import Recognizer

# At most this many digits are read for a point: all of MNIST's held-back ones. More are smoother, and slower.
SCORED = 6000
# A test digit is read once for each value, among up to all the training examples, so fewer are taken.
TESTED = 4000

TRAINING, HELD_OUT, TEST = "training", "held out", "test"


@dataclass(frozen=True, eq=False)
class Quantity:
    """What a curve's error is plotted against."""

    name: str
    label: str
    values: Sequence[int]
    """Those beyond what the data has give way to all that it has."""
    disturb: Callable[[np.ndarray, float], np.ndarray] | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def is_setting(self) -> bool:
        """Its curve may guide a choice, so it must not be scored on the test digits."""
        return self in (K, COMPONENTS)

    def set(self, settings: Settings, value: int) -> Settings:
        """The settings with this quantity at `value`, if it is one of them."""
        if self is K:
            return replace(settings, k=value)
        return replace(settings, components=value) if self is COMPONENTS else settings


K = Quantity("k", "Neighbours (k)", (*range(1, 13), 15, 20, 25, 30))
COMPONENTS = Quantity("components", "Components", (1, 2, 4, 8, 16, 32, 64, 128))
DIGITS = Quantity("digits", "Training digits", (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 10**9))
QUANTITIES = {
    quantity.name: quantity
    for quantity in (
        *(K, COMPONENTS, DIGITS),
        Quantity("shift", "Shift (pixels)", range(5), disturbances.shift),
        Quantity("turn", "Turn (degrees)", range(0, 41, 10), disturbances.turn),
        Quantity("thickness", "Added thickness (pixels)", range(5), disturbances.thicken),
        Quantity("noise", "Noise (% of full ink)", range(0, 61, 15), disturbances.add_noise),
    )
}


@dataclass(frozen=True, eq=False)
class Curve:
    quantity: Quantity
    settings: Settings
    trained_on: str
    scored_on: str
    """`TRAINING`, `HELD_OUT` or `TEST`."""
    count: int
    """The digits that are read for each point."""
    values: Sequence[int]
    errors: Sequence[int]
    examples: Sequence[np.ndarray] = ()
    """For a disturbance, one test digit at each value."""

    @property
    def error_rates(self) -> np.ndarray:
        return np.divide(self.errors, self.count)

    @property
    def name(self) -> str:
        return (
            f"{self.settings.preset}, {self.scored_on}" if self.quantity is K else str(self.settings.preset)
        )

    @property
    def model(self) -> str:
        """Such as "classic: 45 components, 54,000 MNIST digits", without what the curve varies."""
        parts = {COMPONENTS: self.settings.amount, K: f"k = {self.settings.k}", DIGITS: self.trained_on}
        kept = (words for quantity, words in parts.items() if quantity is not self.quantity)
        return f"{self.settings.preset}{self.settings.vote_note}: {', '.join(kept)}"


def trace(
    quantity: Quantity,
    space: Space,
    settings: Settings,
    test: Digits | None,
    progress: Progress = silent,
) -> list[Curve]:
    """A curve; against k, that of the training digits too. One against a setting needs no `test` digits.

    It is scored on a tenth of the training digits, which take no part in PCA or the search, and which no
    feature network saw.
    """
    progress(0, "")
    if quantity.is_setting:
        return _held_out(quantity, space, settings, progress)
    assert test is not None
    check_like(space.digits, test)
    test = test[_fair(test, space.digits, TESTED, "test")]
    if quantity.disturb:
        return [_disturbed(quantity, Recognizer(space, settings), test, progress)]
    real, features = np.flatnonzero(space.digits.origins != Origin.GENERATED), space.extract(test.glyphs)
    sizes, order = _up_to(quantity, len(real)), np.random.default_rng(0).permutation(real)
    labels = (
        _read(_refitted(space[np.sort(order[:size])]), settings, features, [settings.k], report)[0]
        for size, report in _each(sizes, progress)
    )
    return [Curve(quantity, settings, str(space.digits[real]), TEST, len(test), sizes, _errors(labels, test))]


def _held_out(quantity: Quantity, whole: Space, settings: Settings, progress: Progress) -> list[Curve]:
    held = held_back(whole.digits)
    if not held.any():
        raise InputError("a tenth of the training digits is held out for this curve, so it needs at least 10")
    asked, space = whole[held], _refitted(whole[~held])
    asked = asked[_fair(asked.digits, space.digits, SCORED, "held-out")]

    def curve(scored_on: str, digits: Digits, values: Sequence[int], labels: Iterable[np.ndarray]) -> Curve:
        errors = _errors(labels, digits)
        return Curve(quantity, settings, str(space.digits), scored_on, len(digits), values, errors)

    if quantity is COMPONENTS:
        counts = _up_to(quantity, len(space.pca.components))
        labels = (
            _read(space, quantity.set(settings, count), asked.features, [settings.k], report)[0]
            for count, report in _each(counts, progress)
        )
        return [curve(HELD_OUT, asked.digits, counts, labels)]
    ks, real = _up_to(quantity, len(space.digits)), np.flatnonzero(space.digits.origins != Origin.GENERATED)
    own = space[_some(real, SCORED)]
    return [
        curve(name, some.digits, ks, _read(space, settings, some.features, ks, step(progress, at, at + 0.5)))
        for name, some, at in ((HELD_OUT, asked, 0.0), (TRAINING, own, 0.5))
    ]


def _disturbed(quantity: Quantity, recognizer: Recognizer, test: Digits, progress: Progress) -> Curve:
    assert quantity.disturb
    labels = (
        recognizer.classify(quantity.disturb(test.glyphs, amount), report)
        for amount, report in _each(quantity.values, progress)
    )
    examples = [quantity.disturb(test.glyphs[:1], amount)[0] for amount in quantity.values]
    training, errors = str(recognizer.space.digits), _errors(labels, test)
    return Curve(quantity, recognizer.settings, training, TEST, len(test), quantity.values, errors, examples)


def _fair(asked: Digits, training: Digits, most: int, kind: str) -> np.ndarray:
    """A sample of the rows that have ink, and no copy among the `training` digits."""
    rows = np.flatnonzero(~seen_in(training.glyphs, asked.glyphs) & asked.glyphs.any((1, 2)))
    if not len(rows):
        raise InputError(f"every {kind} digit is blank or in the training data, so none is fair to score")
    return _some(rows, most)


def _errors(answers: Iterable[np.ndarray], digits: Digits) -> list[int]:
    return [int((each != digits.labels).sum()) for each in answers]


def _read(
    space: Space, settings: Settings, features: np.ndarray, ks: Sequence[int], progress: Progress
) -> np.ndarray:
    recognizer = Recognizer(space, settings)
    return recognizer.labels_by_k(space.pca.project(features, recognizer.components), ks, progress)


def _refitted(space: Space) -> Space:
    return replace(space, pca=PCA.fit(space.features))


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def _up_to(quantity: Quantity, most: int) -> list[int]:
    return sorted({min(value, most) for value in quantity.values})


def _each(values: Sequence[int], progress: Progress) -> Iterator[tuple[int, Progress]]:
    for number, value in enumerate(values):
        progress(number / len(values), "")
        yield value, step(progress, number / len(values), (number + 1) / len(values))


def summary(curves: Sequence[Curve], own_name: str | None, test_name: str) -> list[str]:
    """Sentences on the digits and the models behind curves of one quantity."""
    quantity, training = curves[0].quantity, own_name or "MNIST’s training set"
    presets = [curve.settings.preset.on(own_name is not None) for curve in curves]
    scored = f"Scored on {max(curve.count for curve in curves if curve.scored_on != TRAINING):,} digits"
    if quantity.disturb:
        digits = f"{scored} of {test_name}, which are not centred again, after training on {training}."
    elif quantity is DIGITS:
        digits = f"{scored} of {test_name}, after training on samples of {training}."
    elif quantity is K:
        digits = f"{scored} held out of {training}, and on {curves[1].count:,} that stay in it."
    else:
        digits = f"{scored} held out of {training}."
    notes = [f"{model}." for model in dict.fromkeys(curve.model for curve in curves)]
    if quantity is K and any(curve.settings.voting is Voting.WEIGHTED for curve in curves):
        notes.append("In a weighted vote, a training digit outvotes its neighbours at any k.")
    if quantity is DIGITS and any(preset.learns_features for preset in presets):
        notes.append("However few are searched, the feature network had learned from them all.")
    return [digits, *notes]


def table(curves: Sequence[Curve]) -> list[list[object]]:
    """A header, then a row for each point."""
    rows: list[list[object]] = [
        [str(c.settings.preset), c.scored_on, str(c.quantity), value, errors, c.count, errors / c.count]
        for c in curves
        for value, errors in zip(c.values, c.errors, strict=True)
    ]
    return [["preset", "scored_on", "against", "value", "errors", "count", "error_rate"], *rows]
