"""Does one job for the process that started it."""

import os
import socket
import sys
from multiprocessing.connection import wait
from threading import Thread

import numpy as np

from model.errors import InputError
from model.keras_process import Connection, receive, send
from model.progress import Progress
from model.storage.cache import Arrays

# A download that is silent for this long has failed.
TIMEOUT_SECONDS = 20


def main(job: str, parent: Connection) -> None:
    arguments = receive(parent)
    Thread(target=_die_with, args=[parent], daemon=True).start()

    def progress(done: float, stage: str) -> None:
        send(parent, done=done, stage=stage)

    try:
        if job == "mnist":
            result = _load_mnist(progress)
        elif job == "tsne":
            from model.keras_child.tsne import unfold

            result = unfold(arguments, progress)
        elif job == "features":
            from model.keras_child.feature_network import learn

            result = {
                "network": np.frombuffer(learn(arguments["glyphs"], arguments["labels"], progress), np.uint8)
            }
        else:
            from model.keras_child.baselines import train_and_test

            result = train_and_test(job, arguments, progress, lambda part: send(parent, so_far=True, **part))
        send(parent, **result)
    except InputError as error:
        send(parent, error=str(error))
    except Exception as error:
        send(parent, error=f"{'t-SNE' if job == 'tsne' else 'Keras'} failed: {error!r}")


def _die_with(parent: Connection) -> None:
    # The parent sends nothing more, so this waits for its end of the pipe to close.
    wait([parent])
    os._exit(1)


def _load_mnist(progress: Progress) -> Arrays:
    import keras

    progress(0.5, "downloading")
    socket.setdefaulttimeout(TIMEOUT_SECONDS)
    try:
        (x_train, y_train), (x_test, y_test) = keras.datasets.mnist.load_data()
    except Exception as error:
        # Keras raises ValueError for a wrong hash, and a bare Exception around the network's errors.
        cause = (
            "the download is damaged"
            if isinstance(error, ValueError)
            else f"Keras could not download it; you may be offline ({error.__context__ or error})"
        )
        raise InputError(f"keras:mnist: {cause}. The bundled `mnist` holds the same digits.") from error
    return {"x_train": x_train, "y_train": y_train, "x_test": x_test, "y_test": y_test}


if __name__ == "__main__":
    main(sys.argv[1], Connection(int(sys.argv[2])))
