"""PCA + KNN beside other ways of reading digits: error, training time and time for one digit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from model.data.cache import Arrays, cached
from model.data.digits import CLASSES, Digits
from model.data.mnist import load_mnist
from model.errors import InputError
from model.features import extract
from model.lab.evaluate import seen_in
from model.lab.keras_process import KERAS_ABSENT, has_keras, run_keras
from model.lab.timing import Classifier, trial
from model.neighbours import Index
from model.progress import Progress, silent, step
from model.recognizer import Recognizer
from model.settings import Preset, Settings
from model.space import Space
from model.training import train

# Enough for the convnet to pass `classic` on MNIST. More epochs take it further.
EPOCHS = 3
MAX_EPOCHS = 1000


@dataclass(frozen=True)
class Score:
    model: str
    description: str
    trained_on: str
    errors: int
    error_rate: float
    training_seconds: float
    seconds_per_digit: float


@dataclass(frozen=True)
class Comparison:
    count: int
    """The test digits that were scored."""
    seen: int
    """Those left out, because they are in the training data."""
    models: tuple[Score, ...]
    note: str
    """Why some models are missing, if any are."""

    def summary(self) -> list[str]:
        """Sentences on what was trained and tested."""
        same = self.models[0].trained_on
        return [
            f"Trained on {same}, and tested on {self.count:,}.",
            *([f"{self.seen:,} more were left out, being in the training data."] if self.seen else []),
            *(f"The row {s.model!r} has {s.trained_on}." for s in self.models if s.trained_on != same),
        ]

    def table(self) -> list[list[object]]:
        """A header, then a row for each model."""
        rows = [[*vars(score).values(), self.count] for score in self.models]
        return [[*Score.__annotations__, "count"], *rows]


@dataclass(frozen=True)
class _Entrant:
    name: str
    description: str
    digits: Digits
    run: Callable[[np.ndarray, Progress], Arrays]
    """Trains, and is tried on these glyphs."""


def compare(
    own: Digits | None,
    test: Digits,
    taught: Digits | None,
    settings: Settings,
    epochs: int = EPOCHS,
    progress: Progress = silent,
    so_far: Callable[[Comparison], None] = lambda comparison: None,
) -> Comparison:
    """Train every model on `own` data, or on MNIST, and test it. `settings` go to their preset's row.

    Without `own` data there is one more: `default` as the window uses it, with its generated styles and
    those `taught` digits that are not being tested.
    """
    progress(0, "Loading digits")
    digits = own or load_mnist("train")
    seen = seen_in(digits.glyphs, test.glyphs)
    if seen.all():
        raise InputError("every test digit is in the training data, so there is nothing fair to score")
    test = test[~seen]
    default, classic = (settings if settings.preset is preset else Settings.of(preset) for preset in Preset)
    entrants = [_raw_pixels(digits, classic.k), _preset(digits, classic), _preset(digits, default)]
    if own is None:
        whole = train(Preset.DEFAULT, None, step(progress, 0, 0.02)).digits
        kept = taught and taught[~seen_in(test.glyphs, taught.glyphs)]
        entrants.append(replace(_preset(whole, default, kept), name="default + styles"))
    if has_keras():
        entrants += _keras(digits, classic.components, epochs)
    result = Comparison(len(test), int(seen.sum()), (), "" if has_keras() else KERAS_ABSENT)
    # The convnet, which comes last, takes about as long as all the rest.
    marks = [*np.linspace(0.02, 0.5 if has_keras() else 0.8, len(entrants)), 1]
    for number, entrant in enumerate(entrants):
        score = _score(entrant, test, step(progress, marks[number], marks[number + 1]))
        result = replace(result, models=(*result.models, score))
        so_far(result)
    return result


def _score(entrant: _Entrant, test: Digits, progress: Progress) -> Score:
    def report(done: float, stage: str) -> None:
        progress(done, f"{entrant.name}: {stage}")

    report(0, "starting")
    key = entrant.name, entrant.description, *vars(entrant.digits).values(), test.glyphs
    figures = cached("compare", key, lambda: entrant.run(test.glyphs, report))
    # As in `evaluate`, an item without ink is misread whatever the answer.
    errors = int(((figures["labels"] != test.labels) | ~test.glyphs.any((1, 2))).sum())
    seconds = float(figures["training_seconds"]), float(figures["digit_seconds"])
    return Score(entrant.name, entrant.description, str(entrant.digits), errors, errors / len(test), *seconds)


def _raw_pixels(digits: Digits, k: int) -> _Entrant:
    def fit(progress: Progress) -> Classifier:
        index = Index(extract(Preset.CLASSIC, digits.glyphs))

        def classify(glyphs: np.ndarray, progress: Progress) -> np.ndarray:
            near = index.nearest(extract(Preset.CLASSIC, glyphs).astype(np.float32), k, progress)
            return np.eye(CLASSES)[digits.labels[near.indices]].sum(1).argmax(1)

        return classify

    return _Entrant("KNN on pixels", f"no PCA, k = {k}", digits, partial(trial, fit, 0.05))


def _preset(digits: Digits, settings: Settings, taught: Digits | None = None) -> _Entrant:
    def fit(progress: Progress) -> Classifier:
        # Not `train`, whose cache would be all that was timed.
        features = extract(settings.preset, digits.glyphs, step(progress, 0, 0.7))
        space = Space.fit(settings.preset, digits, features, step(progress, 0.7, 1))
        return Recognizer(space.including(taught) if taught else space, settings).classify

    measured = "pixels" if settings.preset is Preset.CLASSIC else "strokes"
    description = f"PCA + KNN on {measured}, {_amount(settings.components)}, k = {settings.k}"
    return _Entrant(
        settings.preset.value, description, digits + taught if taught else digits, partial(trial, fit, 0.6)
    )


def _keras(digits: Digits, components: float, epochs: int) -> list[_Entrant]:
    def run(job: str, test: np.ndarray, progress: Progress) -> Arrays:
        return run_keras(
            job,
            progress,
            glyphs=digits.glyphs,
            labels=digits.labels,
            test=test,
            epochs=epochs,
            components=components,
        )

    rounds = f"{epochs} epoch{'s' * (epochs > 1)}"
    return [
        _Entrant(name, f"Keras, {what}, {rounds}", digits, partial(run, job))
        for job, name, what in (
            ("softmax", "softmax on pixels", "one layer"),
            ("softmax_pca", "softmax after PCA", _amount(components)),
            ("convnet", "convnet", "two convolutions"),
        )
    ]


def _amount(components: float) -> str:
    return f"{100 * components:g}% of the variance" if components < 1 else f"{components:g} components"


def duration(seconds: float) -> str:
    """Such as "0.25 ms" or "12 s"."""
    value, unit = (seconds, "s") if seconds >= 0.1 else (1000 * seconds, "ms")
    return f"{value:.0f} {unit}" if value >= 10 else f"{value:.2g} {unit}"
