"""A training run that can be stopped, and takes up again where it was."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import keras

from model.keras_child.onnx_file import to_onnx
from model.storage.files import ROOT, atomic_write
from training.quantising import quantised

# Batches between two checkpoints.
ROUND = 500
# Batches that the quantiser is shown.
SAMPLES = 8


@dataclass(frozen=True)
class Run:
    steps: int
    seed: int
    output: Path
    checkpoints: Path
    start_from: Path | None

    @classmethod
    def from_command_line(cls, description: str | None, steps: int, output: Path) -> "Run":
        parser = argparse.ArgumentParser(
            description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
        )
        parser.add_argument("--steps", type=int, default=steps, help="how many batches")
        parser.add_argument("--seed", type=int, default=0, help="decides the first weights and every batch")
        parser.add_argument("--output", type=Path, default=output, help="the ONNX file to write")
        parser.add_argument(
            "--checkpoints", type=Path, default=ROOT / "build" / output.stem, help="their folder"
        )
        parser.add_argument("--start-from", type=Path, help="another run's checkpoint, for its weights")
        run = cls(**vars(parser.parse_args()))
        if keras.backend.backend() == "torch":
            from training import bfloat16

            bfloat16.switch_on()
        keras.utils.set_random_seed(run.seed)
        return run

    def fit(self, network: keras.Model, trainee: keras.Model, batch: Callable[[int], Any]) -> None:
        """Train through `trainee`, on the `batch` of each step, and write the `network` inside it."""
        # The learning rate's cycle depends on the number of steps, so only the same run can be resumed.
        folder = self.checkpoints / f"seed-{self.seed}-steps-{self.steps}"
        folder.mkdir(parents=True, exist_ok=True)
        latest, draft = folder / "latest.weights.h5", folder / "draft.weights.h5"
        trainee.optimizer.build(trainee.trainable_variables)
        fresh = [keras.ops.convert_to_numpy(variable) for variable in trainee.optimizer.variables]
        if latest.exists():
            trainee.load_weights(latest)
            print(f"Resuming at step {int(trainee.optimizer.iterations)}", flush=True)
        elif self.start_from:
            trainee.load_weights(self.start_from)
            trainee.optimizer.set_weights(fresh)
        while (done := int(trainee.optimizer.iterations)) < self.steps:
            steps = min(ROUND, self.steps - done)
            batches = (batch(step) for step in count(done))
            history = trainee.fit(batches, steps_per_epoch=steps, shuffle=False, verbose=0).history
            trainee.save_weights(draft)
            draft.replace(latest)
            losses = ", ".join(f"{name} {values[0]:.4f}" for name, values in history.items())
            print(f"Step {done + steps} of {self.steps}: {losses}", flush=True)
        with atomic_write(self.output) as file:
            file.write(
                quantised(to_onnx(network), (batch(step)[0] for step in range(min(self.steps, SAMPLES))))
            )
        # A finished run is not taken up again: the generator may have changed since.
        latest.replace(folder / "final.weights.h5")
