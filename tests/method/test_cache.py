from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from model.presets import CLASSIC, DEFAULT
from model.progress import Cancelled
from model.storage import cache
from model.storage.files import atomic_write
from model.training import MEASURED, extractor, train


@pytest.fixture(autouse=True)
def folder(own_folders, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path))
    return cache.FOLDERS.user_cache_path


@pytest.fixture
def digits(mnist_train):
    return mnist_train[:300]


def trains(preset, digits):
    """Whether training was needed, rather than the cache."""
    stages = []
    train(preset, digits, lambda done, stage: stages.append(stage))
    return bool(stages)


def test_a_model_is_trained_once_for_its_data_and_preset(digits, mnist_train):
    assert trains(DEFAULT, digits)
    assert not trains(DEFAULT, digits)
    assert trains(CLASSIC, digits)
    assert trains(DEFAULT, mnist_train[1:301])


def test_other_code_makes_the_cache_stale(digits, monkeypatch):
    train(DEFAULT, digits)
    monkeypatch.setattr(cache, "_code", lambda: "the next release")
    assert trains(DEFAULT, digits)


def test_a_damaged_cache_is_rebuilt(digits, folder):
    expected = train(DEFAULT, digits)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    for at in [0, 40, 90, len(whole) // 3, len(whole) - 300, len(whole) - 10]:
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            space = train(DEFAULT, digits)
            np.testing.assert_array_equal(space.features, expected.features)
            np.testing.assert_array_equal(space.pca.components, expected.pca.components)


def test_a_cache_that_cannot_be_written_does_no_harm(digits, folder):
    folder.parent.mkdir(exist_ok=True)
    folder.write_text("a file where the folder should be")
    assert len(train(CLASSIC, digits).digits) == 300


def test_two_copies_can_train_at_once(digits, folder):
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda _: train(DEFAULT, digits), range(2))
    np.testing.assert_array_equal(one.features, other.features)
    assert len(list(folder.iterdir())) == 1


def test_cancelled_training_leaves_nothing_behind(mnist_train, folder):
    def cancel_halfway(done, stage):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(DEFAULT, mnist_train[:3000], cancel_halfway)
    assert not list(folder.glob("*"))


def test_a_file_that_is_replaced_keeps_its_permissions(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    before = path.stat().st_mode
    with atomic_write(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", before)


def test_the_oldest_entries_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 25_000)
    for key in "abcd":
        cache.cached("test", [key], lambda: {"array": np.zeros(10_000, np.uint8)})
    assert len(list(folder.iterdir())) == 2


def test_the_shipped_features_of_mnist_are_those_of_the_shipped_network(mnist_train):
    extract = extractor(DEFAULT, None)
    with np.load(MEASURED) as stored:
        assert stored["network"] == cache.digest([extract.network])
        np.testing.assert_allclose(stored["features"][::100], extract(mnist_train.glyphs[::100]), atol=1)
