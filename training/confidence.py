"""Fit the confidence of a vote, for each kind of features, over many settings and sizes of training data."""

import json
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from model.data.styles import generate
from model.glyphs.digits import NO_DIGIT
from model.method.confidence import WEIGHTS, evidence
from model.method.space import Space
from model.presets import CLASSIC, DIRECTIONS, LEARNED, Preset, Settings
from model.recognizer import Recognizer
from model.storage.files import atomic_write
from model.training import train
from training.crops import crops
from training.unseen import set_aside

COMPONENTS = 1, 2, 3, 5, 8, 12, 20, 45, 64, 128
KS = 1, 2, 3, 5, 8, 15, 35, 100
# Besides all of the preset's own data, so many real digits alone.
SIZES = 100, 1000, 10_000
# Beside 3,000 of MNIST's held-back digits, so many generated ones and crops stand for other hands and for
# paper.
STYLED, CROPS, SEED = 330, 200, 1000
# The usual settings count this many times as much as any others.
USUAL = 12


def trials(preset: Preset, others: np.ndarray, their_labels: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """For each setting, the evidence on digits outside the index, which votes were right, and a weight."""
    whole = train(preset)
    asked = set_aside(whole.digits)
    glyphs = np.concatenate([whole.digits.glyphs[asked], others])
    truth, features = np.concatenate([whole.digits.labels[asked], their_labels]), whole.extract(glyphs)
    for size in *SIZES, None:
        rows = np.flatnonzero(~asked)[:size]
        space = Space.fit(preset, whole.extract, whole.digits[rows], whole.features[rows])
        for components in COMPONENTS:
            recognizer = Recognizer(space, Settings(preset, components, max(KS)))
            if not size and whole.extract.network:
                # Without the digits that are asked about, others would pass for those that are held back.
                recognizer.usual = Recognizer(whole, recognizer.settings).usual
            near = recognizer.index.nearest(space.pca.project(features, recognizer.components), max(KS))
            for k in KS:
                vote = recognizer.vote(near, k)
                named = vote.totals.argmax(1) != NO_DIGIT
                weight = 1 if size else USUAL if components >= 20 and 5 <= k <= 15 else 3
                right = (vote.winners == truth)[named]
                yield evidence(vote, recognizer.usual)[named], right, np.full(len(right), weight)


def main() -> None:
    styled, (cropped, labels, _) = generate(STYLED, SEED), crops(CROPS, SEED, unseen=True)
    others = np.concatenate([styled.glyphs, cropped]), np.concatenate([styled.labels, labels])
    weights = {}
    for preset in CLASSIC, DIRECTIONS, LEARNED:
        terms, right, weight = map(np.concatenate, zip(*trials(preset, *others), strict=True))
        fitted = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(terms, right, weight)
        weights[preset.features.value] = fitted.coef_[0].round(5).tolist()
        print(f"{preset}: fitted to {len(right):,} votes", flush=True)
    with atomic_write(WEIGHTS) as file:
        file.write(json.dumps(weights, indent=1).encode() + b"\n")
