"""The three Keras models that Compare trains, each until it stops improving."""

from collections.abc import Callable, Iterator

import keras
import numpy as np
from keras import callbacks, layers

from model.glyphs.digits import CLASSES
from model.keras_child import feature_network
from model.keras_child.distortion import distort
from model.lab.timing import Classifier, trial
from model.method.features import pixels
from model.method.pca import PCA
from model.progress import Progress
from model.storage.cache import Arrays

# Three times Adam's usual rate: it gets most of the way in the first few epochs.
LEARNING_RATE = 0.003
# An epoch improves a model if it lowers the validation loss by this much. Less trains on for rounding's sake.
IMPROVEMENT = 0.001
# After this many epochs without improvement the rate falls to a quarter, and after so many training ends.
SLOW_AFTER, STOP_AFTER = 2, 5
# Small data gets smaller batches, so that an epoch still takes about this many steps.
STEPS = 50
TEST_BATCH = 500

Encoder = Callable[[np.ndarray], np.ndarray]


def train_and_test(name: str, data: Arrays, progress: Progress, so_far: Callable[[Arrays], None]) -> Arrays:
    keras.utils.set_random_seed(0)
    errors: list[float] = []

    def record(epoch: int, logs: dict[str, float]) -> None:
        errors.append(round(1 - logs["val_accuracy"], 6))
        so_far({"validation_errors": np.array(errors)})

    stop = callbacks.EarlyStopping(min_delta=IMPROVEMENT, patience=STOP_AFTER, restore_best_weights=True)
    slow = callbacks.ReduceLROnPlateau(factor=0.25, patience=SLOW_AFTER, min_delta=IMPROVEMENT)
    watchers = [callbacks.LambdaCallback(on_epoch_end=record), slow, stop]
    figures = trial(lambda report: _train(name, data, watchers, report), 0.95, data["test"], progress)
    return figures | {"validation_errors": np.array(errors), "cut_short": np.array(not stop.stopped_epoch)}


def _design(name: str, data: Arrays) -> tuple[Encoder, keras.Model]:
    """What turns glyphs into the model's input, and the model, which gives logits."""
    if name == "convnet":
        glyphs, _, logits = feature_network.design()
        return lambda glyphs: glyphs[..., None].astype(np.float32), keras.Model(glyphs, logits)
    # Starting from zero, the layer has no random weights to unlearn first.
    model = keras.Sequential([layers.Rescaling(1 / 255), layers.Dense(CLASSES, kernel_initializer="zeros")])
    if name == "softmax":
        return pixels, model
    pca = PCA.fit(pixels(data["glyphs"]))
    return lambda glyphs: pca.project(pixels(glyphs), pca.count_for(float(data["components"]))), model


def _train(name: str, data: Arrays, watchers: list[callbacks.Callback], progress: Progress) -> Classifier:
    encode, model = _design(name, data)
    glyphs, labels, epochs = data["glyphs"], data["labels"], int(data["epochs"])
    size = min(max(len(labels) // STEPS, 8), feature_network.BATCH, len(labels))
    steps = len(labels) // size

    def batches() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        random = np.random.default_rng(0)
        while True:
            for rows in random.permutation(len(labels))[: steps * size].reshape(steps, size):
                # The convnet learns from distorted digits, as for `learned`. They harm a single layer.
                yield (
                    encode(distort(glyphs[rows], random) if name == "convnet" else glyphs[rows]),
                    labels[rows],
                )

    def report(batch: int, logs: object) -> None:
        if batch % 10 == 0:
            done = len(model.history.epoch) + batch / steps
            # How many epochs it will take is not known, so the bar slows down.
            progress(max(done / epochs, 1 - 0.92**done), "")

    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(LEARNING_RATE), loss, metrics=["accuracy"])
    model.fit(
        batches(),
        epochs=epochs,
        steps_per_epoch=steps,
        validation_data=(encode(data["validation_glyphs"]), data["validation_labels"]),
        validation_batch_size=TEST_BATCH,
        callbacks=[*watchers, callbacks.LambdaCallback(on_train_batch_end=report)],
        shuffle=False,
        verbose=0,
    )

    def classify(glyphs: np.ndarray, _: Progress) -> np.ndarray:
        batches = np.array_split(encode(glyphs), range(TEST_BATCH, len(glyphs), TEST_BATCH))
        return np.concatenate([model.predict_on_batch(batch)[:, :CLASSES].argmax(1) for batch in batches])

    return classify
