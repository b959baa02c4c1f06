"""Kaggle submissions."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from model.data import upright
from model.data.likeness import check_like
from model.data.source import files_of, load_data, load_questions
from model.errors import InputError
from model.glyphs.digits import Digits
from model.lab.evaluate import seen_in
from model.progress import Cancelled, Progress, silent, step
from model.recognizer import Recognizer
from model.storage.output import check_outputs, saving

Make = Callable[[Progress, Digits | None], Recognizer]
"""Trains on the user's own digits, if there are any."""


class SeenInTraining(InputError):
    """The remedy is to name other training data, and the caller knows how its user does that."""


def write_submission(
    spec: str,
    train: str | None,
    make: Make,
    output: Path,
    progress: Progress = silent,
) -> tuple[Recognizer, int]:
    """Write `ImageId,Label` for DATA, by the recognizer that `make` trains on the user's `train`, if any.

    Returns the recognizer, and the number of labels.
    """
    check_outputs(
        [output], files_of(spec, "test", labelled=False) + (files_of(train, "train") if train else [])
    )
    questions, recognizer = _load_while_training(spec, train, make, step(progress, 0, 0.6))
    check_like(recognizer.space.digits, questions, spec)
    glyphs = questions.glyphs
    if train is None and (seen := seen_in(recognizer.space.digits.glyphs, glyphs)).any():
        raise SeenInTraining(
            f"{spec}: {seen.sum():,} of its {len(glyphs):,} digits (first, number {seen.argmax() + 1:,}) "
            "are in the model's own training data, so their answers would be looked up, not predicted. "
            "Kaggle's images all come from MNIST: train on its train.csv alone"
        )
    labels = recognizer.classify(glyphs, step(progress, 0.6, 1, "Reading test digits"))
    rows = "".join(f"{number},{label}\n" for number, label in enumerate(labels.tolist(), 1))
    with saving(output) as file:
        file.write(f"ImageId,Label\n{rows}".encode())
    return recognizer, len(labels)


def _load_while_training(
    spec: str, train: str | None, make: Make, progress: Progress
) -> tuple[Digits, Recognizer]:
    """Each leaves a core idle at times, which the other fills. A fault in either stops both."""
    stopped, loaded = Event(), (0.0, "")

    def loading(done: float, stage: str) -> None:
        nonlocal loaded
        loaded = done, stage
        if stopped.is_set():
            raise Cancelled

    def training(done: float, stage: str) -> None:
        if asked.done():
            asked.result()
        progress(done, stage)

    with ThreadPoolExecutor(1, "questions") as pool:
        asked = pool.submit(load_questions, spec, loading)
        try:
            own = load_data(train, "train", step(training, 0, 0.4)) if train else None
            recognizer = make(step(training, 0.4, 1), own.digits if own else None)
            while wait([asked], 0.1).not_done:
                progress(*loaded)
        finally:
            stopped.set()
    if own is None:
        return asked.result().digits, recognizer
    mended, questions = upright.together(own, asked.result())
    return questions.digits, recognizer if mended is own else make(step(progress, 1, 1), mended.digits)
