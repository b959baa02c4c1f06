import json

import pytest

from model.keras_process import run_keras
from model.progress import silent


@pytest.mark.needs("keras")
def test_the_users_settings_for_keras_do_not_reach_our_models(mnist_test, tmp_path, monkeypatch):
    settings = {"image_data_format": "channels_first", "floatx": "float16", "backend": "torch"}
    (tmp_path / "keras.json").write_text(json.dumps(settings))
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))
    monkeypatch.setenv("KERAS_MAX_STEPS_PER_EPOCH", "1")
    own, test = mnist_test[:400], mnist_test[400:500]
    data = {"glyphs": own.glyphs, "labels": own.labels, "test": test.glyphs}
    data |= {"validation_glyphs": own.glyphs[:50], "validation_labels": own.labels[:50]}
    result = run_keras("convnet", silent, epochs=2, **data)
    assert (result["labels"] == test.labels).mean() > 0.7
