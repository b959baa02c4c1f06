"""Train the feature network on MNIST, generated styles and non-digits, and crops of generated pages."""

import numpy as np

from model.data.mnist import load_mnist
from model.data.styles import generate, generate_non_digits
from model.glyphs.digits import held_back
from model.keras_child.feature_network import Batch, Examples, batch_of, build, styles_of
from model.training import SHIPPED_NETWORK
from training.crops import crops
from training.runs import Run

STEPS = 36_000
# Of each batch: real digits, generated ones, non-digits, the pages' characters as a pen would draw them, and
# their crops. The last are not distorted again.
MIX = 70, 38, 14, 22, 64
# How often a generated example is used, on average. Fewer takes longer to prepare.
USES = 12


def main() -> None:
    run = Run.from_command_line(__doc__, STEPS, SHIPPED_NETWORK)
    real = load_mnist("train")
    totals = [max(run.steps * size // USES, 500) for size in MIX]
    # The digits that the recognizer searches are drawn with seed 0; these are others.
    clean = (
        real[~held_back(real)],
        generate(totals[1], run.seed + 1),
        generate_non_digits(totals[2], run.seed + 1),
    )
    cropped, labels, originals = crops(totals[-1], run.seed)
    glyphs = [digits.glyphs for digits in clean]
    styles = np.split(styles_of(np.concatenate([*glyphs, originals])), np.cumsum(list(map(len, glyphs))))
    sets = list(map(Examples, [*glyphs, originals], [*(digits.labels for digits in clean), labels], styles))
    sets.append(Examples(cropped, labels, styles[-1]))

    def batch(step: int) -> Batch:
        random = np.random.default_rng([run.seed, step])
        *drawn, cut = (examples.sample(size, random) for examples, size in zip(sets, MIX, strict=True))
        return batch_of(*(examples.distorted(random) for examples in drawn), cut)

    run.fit(*build(run.steps), batch)
