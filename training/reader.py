"""Fit the reader's weights, question by question, on generated pictures and drawings."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from model.document.kinds import DIGIT
from model.presets import DEFAULT, Settings
from model.reading import fits
from model.reading.candidates import digit_terms
from model.reading.confidence import confidence_terms, is_word
from model.reading.fits import DRAWING, PICTURE
from model.reading.formats import FORMATS, OTHER, format_of, gist
from model.reading.lines import joining_terms, lines_of, pairs_of
from model.reading.runs import decoded, runs_of
from model.storage.files import atomic_write
from model.training import train
from training import trials
from training.trials import NOTHING, Lesson, Trial
from training.unseen import without_set_aside

PAGES = 2000
# Rounds in which each format's weight is moved until it is expected as often as it is written.
ROUNDS = 3
# What has no format has these log-odds, since the generator writes few such things, and people write more.
NO_FORMAT = -6


def fit(medium: str, question: str, lessons: Iterable[Lesson]) -> None:
    terms, answers, counted = zip(*lessons, strict=True)
    rows = np.concatenate(counted)
    table = np.hstack([np.array(list(each.values()), float) for each in terms]).T[rows]
    truth = np.concatenate(answers)[rows]
    fitted = LogisticRegression(C=3, fit_intercept=False, solver="newton-cholesky").fit(table, truth)
    fits.weights()[medium][question] = dict(zip(terms[0], fitted.coef_[0].round(4).tolist(), strict=True))
    print(
        f"{medium}, {question}: {fitted.score(table, truth):.1%} of {len(truth):,} told right",
        flush=True,
    )


def fit_decoder(medium: str, some: Sequence[Trial]) -> None:
    """The spaces, the formats and the confidence."""
    lines = [lines_of(trial.candidates.finds, trial.candidates.likely) for trial in some]

    def joins() -> Iterable[Lesson]:
        for trial, own in zip(some, lines, strict=True):
            finds, (one, other) = trial.candidates.finds, pairs_of(trial.candidates.finds, own)
            numbers = trial.numbers
            real = (numbers != NOTHING)[own.order].cumsum()[np.argsort(own.order)]
            follows = (numbers[one] != NOTHING) & (numbers[other] != NOTHING) & (real[other] == real[one] + 1)
            terms = joining_terms(finds, trial.candidates.likely, own, one, other)
            yield terms, numbers[one] == numbers[other], follows & trial.whole[one] & trial.whole[other]

    fit(medium, "joined", joins())
    formats = fits.weights()[medium]["formats"] = dict.fromkeys(FORMATS, 0.0) | {OTHER: NO_FORMAT}
    written = Counter(format_of(text) for trial in some for text in trial.texts_seen())
    for _ in range(ROUNDS):
        expected = dict.fromkeys(formats, 0.0)
        for trial, own in zip(some, lines, strict=True):
            for spelling, share in decoded(trial.candidates, own).shares.items():
                if trial.whole[own.order[list(spelling.places)]].all():
                    expected[format_of(spelling.text)] += share
        for name in FORMATS:
            # A weight moves only the doubtful cases, which are few, so it takes a long step.
            step = np.log((written[name] + 10) / (expected[name] + 10))
            formats[name] = round(float(np.clip(formats[name] + 2 * step, NO_FORMAT, 2)), 2)

    right, wordy = [], []
    for trial, own in zip(some, lines, strict=True):
        if runs := runs_of(trial.candidates, own)[0]:
            terms, truths = confidence_terms(runs, trial.candidates), [trial.texts_under(run) for run in runs]
            whole = np.array([trial.whole[run.rows].all() for run in runs])
            legible = np.array([not set(run.text) & set("ax") for run in runs])
            same = [
                list(map(gist, truth)) == [gist(run.text)] for run, truth in zip(runs, truths, strict=True)
            ]
            right.append((terms, np.array(same), whole & legible))
            no_number = [not any(map(str.isdigit, "".join(truth))) for truth in truths]
            wordy.append((terms, np.array(no_number), whole & np.array(list(map(is_word, runs)))))
    fit(medium, "right", right)
    fit(medium, "word", wordy)


def fit_pictures(pictures: Sequence[trials.Pictured]) -> None:
    fit(PICTURE, "there", (each.presence() for each in pictures))
    fit(
        PICTURE,
        "digit",
        (
            (digit_terms(each.finds, each.verdicts), each.kinds == DIGIT, (each.kinds != "") & each.whole)
            for each in pictures
        ),
    )
    fit_decoder(PICTURE, [each.trial() for each in pictures])


def fit_drawings(drawings: Sequence[trials.Drawn]) -> None:
    fit(DRAWING, "one character", (each.grouping() for each in drawings))
    fit(DRAWING, "there", (each.presence() for each in drawings))
    fit(DRAWING, "digit", (each.digits() for each in drawings))
    fit_decoder(DRAWING, [each.trial() for each in drawings])


def save(path: Path) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(fits.weights(), indent=1, ensure_ascii=False).encode() + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=PAGES, help="how many pictures, and how many drawings")
    parser.add_argument("--output", type=Path, default=fits.FILE)
    options = parser.parse_args()
    recognizer = without_set_aside(train(DEFAULT), Settings.of())
    fit_pictures(trials.pictures(recognizer, options.pages))
    fit_drawings(trials.drawings(recognizer, options.pages))
    save(options.output)
