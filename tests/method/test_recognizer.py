import hashlib
import struct

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.faults import strokes_for
from benchmarks.handwriting import HELD_OUT, samples
from model.data.styles import generate
from model.errors import InputError
from model.glyphs.digits import NO_DIGIT, Digits, Origin, held_back
from model.glyphs.strokes import rasterise
from model.method.vote import Vote
from model.presets import CLASSIC, DEFAULT, DIRECTIONS, LEARNED, Settings
from model.recognizer import Recognizer
from model.training import train


@pytest.fixture(scope="module")
def classic():
    return Recognizer(train(CLASSIC), Settings.of(CLASSIC))


def taught(recognizer, glyphs, label):
    digits = Digits.of(glyphs, np.full(len(glyphs), label), Origin.TAUGHT)
    return Recognizer(recognizer.space.with_taught(digits), recognizer.settings)


def test_the_bundled_mnist_is_the_canonical_one(mnist_train, mnist_test):
    def md5(array):
        header = struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape)
        return hashlib.md5(header + array.tobytes()).hexdigest()

    assert md5(mnist_train.glyphs) == "6bbc9ace898e44ae57da46a324031adb"
    assert md5(mnist_train.labels) == "a25bea736e30d166cdddb491f175f624"
    assert md5(mnist_test.glyphs) == "2646ac647ad5339dbf082846283269ea"
    assert md5(mnist_test.labels) == "27ae3e4e09519cfbb04c329615203637"


def test_classic_reproduces_the_textbook(classic, mnist_test):
    assert round((classic.classify(mnist_test.glyphs) == mnist_test.labels).mean(), 3) == 0.974
    assert classic.space.pca.count_for(0.95) == 154


def test_classic_answers_as_scikit_learn_does(mnist_train, mnist_test):
    digits, glyphs = mnist_train[:4000], mnist_test.glyphs[:1000]
    theirs = make_pipeline(PCA(45, svd_solver="covariance_eigh"), KNeighborsClassifier(6))
    expected = theirs.fit(digits.glyphs.reshape(4000, -1), digits.labels).predict(glyphs.reshape(1000, -1))
    ours = Recognizer(train(CLASSIC, digits), Settings.of(CLASSIC))
    np.testing.assert_array_equal(ours.classify(glyphs), expected)


def test_classic_rebuilds_a_glyph_exactly_from_all_components(classic, mnist_test):
    glyph = mnist_test.glyphs[0]
    np.testing.assert_array_equal(classic.space.rebuild(classic.space.scores_of(glyph)), glyph)


def test_default_misreads_few_of_mnist(recognizer, mnist_test):
    assert (recognizer.classify(mnist_test.glyphs) != mnist_test.labels).sum() <= 50


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS, LEARNED], ids=str)
def test_the_answer_is_scikit_learns_vote_of_the_nearest_by_score(mnist_test, preset):
    model = Recognizer(train(preset), Settings.of(preset))
    glyphs = np.concatenate([mnist_test.glyphs[:1000], rasterise([strokes_for(each) for each in "AKX"])])
    verdicts, scores = model.explain(glyphs), model.scores(glyphs)
    theirs = KNeighborsClassifier(model.k, weights=lambda distances: distances**-preset.falloff)
    theirs.fit(model.index.points.astype(float), model.space.digits.labels)
    shown = [[each.distance for each in verdict.neighbours] for verdict in verdicts]
    np.testing.assert_allclose(shown, theirs.kneighbors(scores)[0], rtol=1e-4)
    votes = theirs.predict_proba(scores)
    np.testing.assert_allclose([verdict.votes[: votes.shape[1]] for verdict in verdicts], votes, atol=1e-3)
    assert [verdict.label for verdict in verdicts] == model.classify(glyphs).tolist()
    for verdict in verdicts:
        labels, shares = zip(*((each.label, each.share) for each in verdict.neighbours), strict=True)
        np.testing.assert_allclose(np.bincount(labels, shares, 11), verdict.votes, atol=1e-6)
        assert verdict.text in ("?", str(verdict.votes.argmax()))


def test_a_letter_is_outvoted_by_non_digits_and_has_no_confidence(recognizer):
    (verdict,) = recognizer.explain(rasterise([strokes_for("A")]))
    assert {each.label for each in verdict.neighbours} == {NO_DIGIT}
    assert (verdict.text, verdict.outvoted, verdict.confidence) == ("?", True, 0)
    assert verdict.label in range(10)


def test_without_non_digits_a_scribble_is_too_far_from_every_digit(classic):
    (verdict,) = classic.explain(rasterise([[np.random.default_rng(0).random((25, 2))]]))
    assert verdict.neighbours[0].distance > verdict.limit
    assert (verdict.text, verdict.outvoted, verdict.confidence) == ("?", False, 0)


def test_a_tie_is_a_tie_and_goes_to_the_lower_digit(classic, mnist_test):
    tied = [verdict for verdict in classic.explain(mnist_test.glyphs[:3000]) if verdict.tied]
    assert tied
    for verdict in tied:
        assert verdict.votes[verdict.label] == verdict.votes[verdict.runner_up] == verdict.votes.max()
        assert verdict.label < verdict.runner_up
        assert verdict.confidence <= 0.5


def test_an_exact_copy_takes_nearly_all_of_a_weighted_vote():
    vote = Vote.of(np.array([[3, 5, 5]]), np.array([[0.0, 20, 21]]), DEFAULT.falloff)
    assert vote.totals[0, 3] > 0.999


def test_the_digits_that_stand_for_new_handwriting_are_those_held_back_from_the_network(recognizer, classic):
    assert recognizer.space.testable.sum() == 6000
    np.testing.assert_array_equal(recognizer.space.testable, held_back(recognizer.space.digits))
    assert classic.space.testable.all()


def test_a_neighbour_says_where_it_comes_from(recognizer, mnist_train):
    sources = {Origin.MNIST: mnist_train, Origin.GENERATED: generate()}
    glyphs = np.stack([sources[Origin.MNIST].glyphs[7], sources[Origin.GENERATED].glyphs[900]])
    firsts = [verdict.neighbours[0] for verdict in recognizer.explain(glyphs)]
    assert [(first.origin, first.index) for first in firsts] == [(Origin.MNIST, 7), (Origin.GENERATED, 900)]
    assert [first.distance for first in firsts] == pytest.approx([0, 0], abs=0.001)


@pytest.mark.parametrize(("components", "k"), [(None, None), (2, 6), (5, 1), (12, 40), (100, 3)])
@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS, LEARNED], ids=str)
def test_with_any_settings_digits_are_rarely_refused_and_confidence_is_true(
    mnist_test, preset, components, k
):
    model = Recognizer(train(preset), Settings.of(preset, components, k))
    verdicts = model.explain(mnist_test.glyphs[::2])
    accepted = np.array([verdict.accepted for verdict in verdicts])
    # On 2 components the non-digits mingle with the rest, and win some votes.
    assert accepted.mean() >= (0.95 if components == 2 and preset.non_digits else 0.98)
    said = np.array([verdict.confidence for verdict in verdicts])[accepted]
    right = (np.array([verdict.label for verdict in verdicts]) == mnist_test.labels[::2])[accepted]
    assert said.mean() == pytest.approx(right.mean(), abs=0.04)
    bands = np.digitize(said, [0.4, 0.7, 0.9, 0.99])
    for band in np.flatnonzero(np.bincount(bands) >= 100):
        claimed, errors = said[bands == band].mean(), 1 - right[bands == band].mean()
        assert errors <= min(1 - claimed + 0.1, 2.5 * (1 - claimed) + 0.002)


OVERSURE = pytest.mark.xfail(reason="of pixels' answers on pen strokes that are 99% sure, 98.7% are right")


@pytest.mark.parametrize("preset", [pytest.param(CLASSIC, marks=OVERSURE), LEARNED], ids=str)
def test_sure_answers_on_other_peoples_pens_are_right(handwriting, preset):
    pen = samples("pendigits")[::3]
    verdicts = Recognizer(train(preset), Settings.of(preset)).explain(
        rasterise([digit.drawing for digit in pen])
    )
    sure = [v.text == digit.text for v, digit in zip(verdicts, pen, strict=True) if v.confidence >= 0.99]
    assert len(sure) > 100
    assert np.mean(sure) >= 0.99


def test_a_close_call_has_a_runner_up_with_a_vote(recognizer, mnist_test):
    verdicts = recognizer.explain(mnist_test.glyphs)
    close = [verdict for verdict in verdicts if verdict.votes.max() < 0.6 and not verdict.votes[NO_DIGIT]]
    assert close
    assert all(verdict.doubtful and verdict.runner_up not in (None, verdict.label) for verdict in close)
    assert all(verdict.votes[verdict.runner_up] for verdict in verdicts if verdict.runner_up is not None)


def test_a_taught_digit_reads_right_at_once_against_all_of_mnist(recognizer, mnist_test):
    one = mnist_test.glyphs[2:3]
    (verdict,) = taught(recognizer, one, 7).explain(one)
    assert (verdict.text, verdict.neighbours[0].origin) == ("7", Origin.TAUGHT)


def test_a_slip_reaches_only_its_near_copies_until_a_second_lesson_agrees(recognizer):
    random = np.random.default_rng(0)
    (zero,) = strokes_for("0")

    def drawn(count, spread):
        bends = np.eye(2) + random.normal(0, spread, (count, 2, 2))
        waves = np.sin(np.linspace(0, 9, len(zero))[:, None] + random.uniform(0, 7, (count, 1, 2)))
        return rasterise([[stroke] for stroke in zero @ bends + 40 * spread * waves])

    def ones(model, glyphs):
        return np.mean(model.classify(glyphs) == 1)

    lessons, others = np.concatenate([drawn(1, 0), drawn(1, 0.1)]), drawn(100, 0.12)
    slipped = taught(recognizer, lessons[:1], 1)
    assert ones(slipped, drawn(20, 0.002)) >= 0.9
    assert ones(slipped, others) <= 0.02
    assert ones(taught(recognizer, lessons, 1), others) >= 0.15


def test_one_slip_by_each_of_ten_writers_spoils_few_of_their_digits(recognizer, handwriting):
    pen, added = samples("pendigits", HELD_OUT), []
    for digit, writer in enumerate(sorted({each.writer for each in pen})[:10]):
        own = rasterise([each.drawing for each in pen if (each.writer, each.text) == (writer, str(digit))])
        before, after = (
            model.classify(own[1:]) != digit for model in (recognizer, taught(recognizer, own[:1], 9 - digit))
        )
        added.append(after.mean() - before.mean())
    assert np.mean(added) <= 0.02


def test_three_examples_teach_a_new_shape_and_leave_mnist_alone(recognizer, mnist_test):
    random = np.random.default_rng(0)
    cross = np.array([[[0, 0], [35, 50], [70, 100]], [[70, 0], [35, 50], [0, 100]]])
    crosses = rasterise([list(cross + random.normal(0, 6, cross.shape)) for _ in range(43)])
    assert sum(verdict.text == "7" for verdict in recognizer.explain(crosses)) == 0
    model = taught(recognizer, crosses[:3], 7)
    assert sum(verdict.text == "7" for verdict in model.explain(crosses[3:])) >= 32
    assert [verdict.text for verdict in model.explain(rasterise([strokes_for("A")]))] == ["?"]
    np.testing.assert_array_equal(model.classify(mnist_test.glyphs), recognizer.classify(mnist_test.glyphs))


@pytest.mark.parametrize("preset", [CLASSIC, DIRECTIONS, DEFAULT], ids=str)
@pytest.mark.parametrize(
    "rows", [[0], [0, 1], [0] * 50, list(range(7))], ids=["one", "two", "identical", "seven"]
)
def test_tiny_data_trains_and_reads(mnist_train, preset, rows):
    digits = mnist_train[np.array(rows)]
    model = Recognizer(train(preset, digits), Settings.of(preset, k=1))
    verdicts = model.explain(np.concatenate([digits.glyphs, np.zeros((1, 28, 28), np.uint8)]))
    assert [verdict.text for verdict in verdicts[:-1]] == list(map(str, digits.labels))
    assert all(0 <= verdict.confidence <= 1 for verdict in verdicts)


def test_generated_styles_are_the_same_for_a_seed_and_cover_every_digit():
    first, again, other = generate(400), generate(400), generate(400, seed=1)
    np.testing.assert_array_equal(first.glyphs, again.glyphs)
    assert not np.array_equal(first.glyphs, other.glyphs)
    assert set(first.labels) == set(range(10))


@pytest.mark.parametrize(
    ("components", "k"), [(0, 6), (-1, 6), (2.5, 6), (float("nan"), 6), (45, 0), (45, 101)]
)
def test_impossible_settings_are_refused_with_their_range(components, k):
    with pytest.raises(InputError, match="but must be"):
        Settings(CLASSIC, components, k)
