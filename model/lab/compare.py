"""PCA + KNN beside other ways of reading digits: error, training time and time for one digit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from model.data.likeness import check_like
from model.data.mnist import load_mnist
from model.errors import InputError
from model.glyphs.digits import Digits, held_back
from model.keras_process import KERAS_ABSENT, has_keras, run_keras
from model.lab.evaluate import seen_in
from model.lab.timing import Classifier, trial
from model.method.features import pixels
from model.method.neighbours import Index
from model.method.space import Space
from model.method.vote import Vote
from model.presets import CLASSIC, LESSON, Settings
from model.progress import Progress, silent, step
from model.recognizer import Recognizer
from model.storage.cache import Arrays, cached
from model.training import extractor, train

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
    count: int
    epochs: int | None
    cut_short: bool
    """Whether it reached the limit on epochs before it had stopped improving."""


@dataclass(frozen=True)
class Comparison:
    count: int
    """The test digits that were scored."""
    seen: int
    """Those left out, because they are in the training data."""
    models: tuple[Score, ...]
    note: str
    """Why some models are missing, if any are."""
    learning: dict[str, list[float]] = field(default_factory=dict)
    """For each Keras model that has begun, its error on the validation digits after each epoch."""

    def summary(self) -> list[str]:
        """Sentences on what was trained and tested."""
        alike: dict[str, list[str]] = {}
        for score in self.models:
            alike.setdefault(score.trained_on, []).append(score.model)
        return [
            f"Tested on {self.count:,} digits.",
            *([f"{self.seen:,} more were left out, being in the training data."] if self.seen else []),
            *(f"Trained on {digits}: {', '.join(models)}." for digits, models in alike.items()),
        ]

    def table(self) -> list[list[object]]:
        """A header, then a row for each model."""
        return [[*Score.__annotations__], *([*vars(score).values()] for score in self.models)]


@dataclass(frozen=True)
class _Entrant:
    name: str
    description: str
    digits: Digits
    run: Callable[[np.ndarray, Progress], Arrays]
    """Trains, and is tried on these glyphs."""
    epochs: int = 0
    """For a Keras model, the limit."""


def compare(
    own: Digits | None,
    test: Digits,
    taught: Digits | None,
    settings: Settings,
    epochs: int = MAX_EPOCHS,
    progress: Progress = silent,
    so_far: Callable[[Comparison], None] = lambda comparison: None,
) -> Comparison:
    """Train every model on `own` data, or on MNIST, and test it. `settings` go to their preset's row.

    Without `own` data each preset is as the window uses it, with its generated examples and those `taught`
    digits that are not being tested. Keras models stop when they no longer improve, or after `epochs`.
    """
    progress(0, "Loading digits")
    digits = own or load_mnist("train")
    check_like(digits, test)
    seen = seen_in(digits.glyphs, test.glyphs)
    if seen.all():
        raise InputError("every test digit is in the training data, so there is nothing fair to score")
    test = test[~seen]
    result = Comparison(len(test), int(seen.sum()), (), "" if has_keras() else KERAS_ABSENT)

    def learned(name: str, figures: Arrays) -> None:
        nonlocal result
        result = replace(result, learning=result.learning | {name: figures["validation_errors"].tolist()})
        so_far(result)

    rows = [settings.for_preset(preset, own is not None) for preset in LESSON]
    kept = taught[~seen_in(test.glyphs, taught.glyphs)] if taught and own is None else None
    entrants = [
        _raw_pixels(digits, rows[0]),
        *(
            _preset(row, own, kept, step(progress, 0, 0))
            for row in rows
            if has_keras() or not (own and row.preset.learns_features)
        ),
        *(_keras(digits, rows[0], epochs, learned) if has_keras() else ()),
    ]
    # The convnet, which comes last, takes longer than all the rest.
    marks = [*np.linspace(0, 0.3 if has_keras() else 0.75, len(entrants)), 1]
    for number, entrant in enumerate(entrants):
        figures = _try(entrant, test, step(progress, marks[number], marks[number + 1]))
        result = replace(result, models=(*result.models, _score(entrant, test, figures)))
        learned(entrant.name, figures) if entrant.epochs else so_far(result)
    return result


def _try(entrant: _Entrant, test: Digits, progress: Progress) -> Arrays:
    def report(done: float, stage: str) -> None:
        progress(done, f"{entrant.name}: {stage}")

    report(0, "starting")
    key = entrant.name, entrant.description, str(entrant.epochs), *vars(entrant.digits).values(), test.glyphs
    return cached("compare", key, lambda: entrant.run(test.glyphs, report))


def _score(entrant: _Entrant, test: Digits, figures: Arrays) -> Score:
    # As in `evaluate`, an item without ink is misread whatever the answer.
    errors = int(((figures["labels"] != test.labels) | ~test.glyphs.any((1, 2))).sum())
    description, trained_on, epochs, cut_short = entrant.description, entrant.digits, None, False
    if entrant.epochs:
        trained_on = trained_on[~held_back(trained_on)]
        epochs, cut_short = len(figures["validation_errors"]), bool(figures["cut_short"])
        description += f", {'cut short after ' * cut_short}{epochs} epoch{'s' * (epochs > 1)}"
    seconds = float(figures["training_seconds"]), float(figures["digit_seconds"])
    return Score(
        entrant.name,
        description,
        str(trained_on),
        errors,
        errors / len(test),
        *seconds,
        len(test),
        epochs,
        cut_short,
    )


def _raw_pixels(digits: Digits, settings: Settings) -> _Entrant:
    k, falloff = settings.k, CLASSIC.falloff_for(settings.voting)

    def fit(progress: Progress) -> Classifier:
        index = Index(pixels(digits.glyphs))

        def classify(glyphs: np.ndarray, progress: Progress) -> np.ndarray:
            near = index.nearest(pixels(glyphs).astype(np.float32), k, progress)
            return Vote.of(digits.labels[near.indices], near.distances, falloff).winners

        return classify

    return _Entrant(
        "KNN on pixels", f"no PCA, k = {k}{settings.vote_note}", digits, partial(trial, fit, 0.05)
    )


def _preset(settings: Settings, own: Digits | None, taught: Digits | None, progress: Progress) -> _Entrant:
    preset = settings.preset.on(own is not None)
    digits = own or train(preset, None, progress).digits

    def fit(progress: Progress) -> Classifier:
        # Not `train`, whose cache would be all that was timed.
        extract = extractor(preset, own, step(progress, 0, 0.5))
        rows = extract(digits.glyphs, step(progress, 0.5, 0.85))
        space = Space.fit(preset, extract, digits, rows, step(progress, 0.85, 1))
        return Recognizer(space.with_taught(taught), settings).classify

    description = (
        f"PCA + KNN on {preset.features.value}, {settings.amount}, k = {settings.k}{settings.vote_note}"
    )
    whole = digits + taught if taught and preset.styles else digits
    return _Entrant(preset.name, description, whole, partial(trial, fit, 0.6))


def _keras(
    digits: Digits, classic: Settings, epochs: int, so_far: Callable[[str, Arrays], None]
) -> list[_Entrant]:
    held = held_back(digits)

    def run(job: str, name: str, test: np.ndarray, progress: Progress) -> Arrays:
        # Fewer than ten digits have none to spare.
        lessons, validation = digits[~held], digits[held] or digits
        return run_keras(
            job,
            progress,
            partial(so_far, name),
            glyphs=lessons.glyphs,
            labels=lessons.labels,
            validation_glyphs=validation.glyphs,
            validation_labels=validation.labels,
            test=test,
            epochs=epochs,
            components=classic.components,
        )

    return [
        _Entrant(name, f"Keras, {what}", digits, partial(run, job, name), epochs)
        for job, name, what in (
            ("softmax", "softmax on pixels", "one layer"),
            ("softmax_pca", "softmax after PCA", classic.amount),
            ("convnet", "convnet", "feature network + softmax"),
        )
    ]


def duration(seconds: float) -> str:
    """Such as "0.25 ms" or "12 s"."""
    value, unit = (seconds, "s") if seconds >= 0.1 else (1000 * seconds, "ms")
    return f"{value:.0f} {unit}" if value >= 10 else f"{value:.2g} {unit}"
