"""Keras, in a process of its own: it takes seconds to load, and only a process can be stopped at will."""

import io
import os
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from multiprocessing import Pipe
from typing import Any

import numpy as np

from model.errors import InputError
from model.progress import Progress
from model.storage.cache import Arrays
from model.storage.files import ROOT

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

KERAS_ABSENT = (
    "Keras is not part of this copy of Eigendigit: to get it, install Eigendigit with Python, "
    "on a system that docs/install.md lists for Keras."
)

# How often a silent child's progress is reported again, which is when a cancel takes effect.
POLL_SECONDS = 0.05


def has_keras() -> bool:
    return find_spec("keras") is not None


def run_keras(
    job: str, progress: Progress, so_far: Callable[[Arrays], None] = lambda part: None, **arguments: Any
) -> Arrays:
    """The result of a `job` in `keras_child`, whose process is gone when this returns or raises."""
    if not has_keras():
        raise InputError(KERAS_ABSENT)
    return run_child("Keras", job, progress, so_far, **arguments)


def run_child(
    library: str,
    job: str,
    progress: Progress,
    so_far: Callable[[Arrays], None] = lambda part: None,
    **arguments: Any,
) -> Arrays:
    """The same for any `library` that is too heavy for the window's process."""
    ours, theirs = Pipe()
    with ours:
        with theirs:
            child = _start(job, theirs.fileno())
        try:
            send(ours, **arguments)
            return _outcome(library, ours, progress, so_far)
        except (EOFError, OSError) as error:
            raise InputError(
                f"{library} stopped before it finished; it may have run out of memory"
            ) from error
        finally:
            child.kill()
            child.wait()


def _start(job: str, pipe: int) -> subprocess.Popen[bytes]:
    """The child, which inherits `pipe`. A `multiprocessing.Process` would unpickle its orders."""
    inherited: dict[str, Any]
    if sys.platform == "win32":
        os.set_handle_inheritable(pipe, True)
        inherited = {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [pipe]})}
    else:
        inherited = {"pass_fds": [pipe]}
    return subprocess.Popen(
        [sys.executable, "-m", "model.keras_child", job, str(pipe)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=ROOT,
        env=_environment(job),
        **inherited,
    )


def _environment(job: str) -> dict[str, str]:
    """Ours, without the user's settings for Keras, such as `channels_first`, which would break our models."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("KERAS_")}
    # Keras's home holds its keras.json, but also its downloads, which are worth sharing.
    if home := os.environ.get("KERAS_HOME") if job == "mnist" else os.devnull:
        kept["KERAS_HOME"] = home
    return kept | {"KERAS_BACKEND": "jax"}


def _outcome(library: str, child: Connection, progress: Progress, so_far: Callable[[Arrays], None]) -> Arrays:
    done, stage = 0.0, f"loading {library}"
    while True:
        progress(done, stage)
        if child.poll(POLL_SECONDS):
            message = receive(child)
            if "error" in message:
                raise InputError(str(message["error"]))
            if "so_far" in message:
                so_far(message)
            elif "stage" in message:
                done, stage = float(message["done"]), str(message["stage"])
            else:
                return message


def send(pipe: Connection, **values: Any) -> None:
    """One message, as an `.npz`: the pipe's own `send` would pickle it."""
    body = io.BytesIO()
    np.savez(body, **values)
    pipe.send_bytes(body.getbuffer())


def receive(pipe: Connection) -> Arrays:
    return dict(np.load(io.BytesIO(pipe.recv_bytes()), allow_pickle=False))
