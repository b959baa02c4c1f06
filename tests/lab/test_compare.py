import sys

import pytest
from sklearn.neighbors import KNeighborsClassifier

from model.errors import InputError
from model.glyphs.digits import Digits, Origin
from model.lab import compare as lab
from model.lab.evaluate import evaluate
from model.presets import CLASSIC, DIRECTIONS, LESSON, Settings
from model.progress import Cancelled
from model.recognizer import Recognizer
from model.training import train


@pytest.fixture
def without_keras(monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)


@pytest.mark.needs("keras")
def test_keras_models_learn_until_they_stop_improving_or_are_marked_and_are_then_cached(
    mnist_train, mnist_test, monkeypatch
):
    # Training `learned` on one's own digits has its own test.
    monkeypatch.setattr(lab, "LESSON", LESSON[:2])
    job, steps = (mnist_train[:300], mnist_test[:200], None, Settings.of()), []
    result = lab.compare(*job, 4, so_far=steps.append)
    assert len(result.models) == 6
    for score in result.models:
        assert score.error_rate < 0.4, score
        assert score.trained_on == f"{270 if score.epochs else 300} MNIST digits"
        assert 0 < score.seconds_per_digit < 1000 * score.training_seconds
        assert score.cut_short == (score.epochs == 4) == ("cut short" in score.description)
    assert [len(step.learning.get("convnet", ())) for step in steps[-6:]] == [0, 1, 2, 3, 4, 4]
    with monkeypatch.context() as patch:
        patch.setattr(lab, "run_keras", lambda *_, **__: pytest.fail("trained again"))
        assert lab.compare(*job, 4) == result

    def stop_at_the_first(part):
        steps.append(part)
        if len(part.models) == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        lab.compare(*job, so_far=stop_at_the_first)
    softmax = steps[-1].models[-1]
    assert 5 < softmax.epochs < 100
    assert not softmax.cut_short and "cut short" not in softmax.description


def test_without_keras_the_other_rows_are_right_and_it_says_why(without_keras, mnist_train, mnist_test):
    own, test, settings = mnist_train[:500], mnist_test[:300], Settings(CLASSIC, 12, 3)
    result = lab.compare(own, test + own[:7], None, settings)
    pixels, classic, default = result.models
    knn = KNeighborsClassifier(3).fit(own.glyphs.reshape(500, -1), own.labels)
    assert pixels.errors == (knn.predict(test.glyphs.reshape(300, -1)) != test.labels).sum()
    for score, used in (classic, settings), (default, Settings.of(DIRECTIONS)):
        assert score.errors == evaluate(Recognizer(train(used.preset, own), used), test).errors
    assert (result.count, result.seen) == (300, 7)
    assert "Keras is not part of" in result.note


def test_each_preset_has_a_row_and_taught_digits_under_test_are_left_out_of_training(
    without_keras, mnist_train, mnist_test, monkeypatch
):
    monkeypatch.setattr(lab, "load_mnist", lambda part: mnist_train[:500])
    monkeypatch.setattr(lab, "train", lambda *_: train(CLASSIC, mnist_train[:500]))
    # Wrong labels: only a model that was trained on them could give them back.
    taught = Digits.of(mnist_test.glyphs[:8], (mnist_test.labels[:8] + 1) % 10, Origin.TAUGHT)
    _, *presets = lab.compare(None, taught[:5], taught, Settings.of(k=2)).models
    assert [score.model for score in presets] == ["classic", "directions", "learned"]
    assert [score.description[-5:] for score in presets] == ["k = 6", "k = 8", "k = 2"]
    assert [score.trained_on.endswith("+ 3 taught digits") for score in presets] == [False, True, True]
    assert [score.errors for score in presets] == [5, 5, 5]


def test_testing_on_the_training_data_is_refused(mnist_train):
    with pytest.raises(InputError, match="every test digit is in the training data"):
        lab.compare(mnist_train[:20], mnist_train[:10], None, Settings.of())
