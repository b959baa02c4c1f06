"""The rival, the ink that decided, and the rebuilt digit."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances

from benchmarks.faults import strokes_for
from model.glyphs.digits import NO_DIGIT
from model.glyphs.strokes import rasterise
from model.method.directions import straighten
from model.method.neighbours import Index
from model.presets import CLASSIC, LEARNED, LESSON, Settings
from model.recognizer import Recognizer
from model.training import train

every_preset = pytest.mark.parametrize("preset", LESSON, ids=str)


@pytest.fixture(scope="module")
def model_of():
    return cache(lambda preset: Recognizer(train(preset), Settings.of(preset)))


@pytest.mark.parametrize("width", [2, 40])
@pytest.mark.parametrize("share", [0, 0.002, 0.5])
def test_a_search_among_some_points_finds_the_nearest_and_of_equals_the_earlier(width, share):
    random = np.random.default_rng(width)
    points = random.integers(4, size=(2000, width)).astype(np.float32) + 100
    index, allowed = Index(points), random.random(2000) < share
    for query in points[:20]:
        order = np.argsort(np.square(points - query).sum(1), kind="stable")
        assert (
            index.nearest_among(query, allowed, 8).indices[0].tolist() == order[allowed[order]][:8].tolist()
        )


@every_preset
def test_the_rival_is_the_nearest_of_another_digit_and_votes_only_among_the_k(model_of, mnist_test, preset):
    model = model_of(preset)
    labels = model.space.digits.labels
    verdicts = model.explain(np.concatenate([mnist_test.glyphs[:40], rasterise([strokes_for("A")])]))
    scores = np.array([verdict.scores for verdict in verdicts], float)
    for verdict, distances in zip(verdicts, pairwise_distances(scores, model.index.points), strict=True):
        rival, others = model.rival(verdict), ~np.isin(labels, [verdict.label, NO_DIGIT])
        assert rival.label == labels[others][distances[others].argmin()]
        assert rival.distance == pytest.approx(distances[others].min(), rel=1e-4)
        assert rival.distance == pytest.approx(np.linalg.norm(rival.scores - verdict.scores), rel=1e-4)
        assert (rival.share > 0) == (rival.distance <= verdict.neighbours[-1].distance)
        assert model.rival(verdict, 5).distance == pytest.approx(distances[labels == 5].min(), rel=1e-4)


def test_there_is_no_rival_among_examples_of_one_digit(mnist_train):
    ones = mnist_train[mnist_train.labels == 1][:20]
    model = Recognizer(train(CLASSIC, ones), Settings.of(CLASSIC))
    (verdict,) = model.explain(mnist_train.glyphs[:1])
    assert model.rival(verdict) is model.rival(verdict, 7) is None


@every_preset
@pytest.mark.parametrize(
    ("before", "added", "after"),
    [("3", [(4, 12), (2, 30), (22, 48), (0, 68), (0, 88)], 8), ("5", [(6, 46), (-2, 66), (0, 88)], 6)],
    ids=["the stroke that makes a 3 an 8", "the stroke that makes a 5 a 6"],
)
def test_the_ink_that_changed_the_digit_speaks_for_the_new_one(model_of, preset, before, added, after):
    model, strokes = model_of(preset), strokes_for(before)
    plain, whole = rasterise([strokes, [*strokes, np.array(added, float)]])
    # The new stroke moves the centre of mass, and so the glyph.
    plain = max((np.roll(plain, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)), key=_overlap(whole))
    new, old = (whole > 128) & (plain < 64), plain > 128
    (verdict,) = model.explain(whole[None])
    weights = model.deciding_ink(verdict, after, int(before))
    assert weights[new].mean() > max(2 * weights[old].mean(), 0.3)
    np.testing.assert_allclose(model.deciding_ink(verdict, int(before), after), -weights, atol=1e-5)


def _overlap(glyph):
    return lambda other: np.vdot(glyph.astype(float), other)


def test_the_network_gets_no_straightened_picture_so_the_glyph_itself_is_rebuilt(model_of):
    model, glyphs = model_of(LEARNED), rasterise([[np.array([(0, 40), (40, 0), (40, 100)], float)]])
    rebuilt = model.space.rebuild(model.scores(glyphs)[0])
    itself, straightened = np.corrcoef([rebuilt.ravel(), glyphs.ravel(), straighten(glyphs).ravel()])[0, 1:]
    assert itself > straightened + 0.1
    assert np.array_equal(model.space.straightened(glyphs[0]), glyphs[0])
