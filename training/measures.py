"""Measure MNIST's training digits with the feature network, so that no first launch has to."""

import numpy as np

from model.data.mnist import load_mnist
from model.method.features import learned
from model.storage.cache import digest
from model.storage.files import atomic_write
from model.training import MEASURED, SHIPPED_NETWORK


def main() -> None:
    extract = learned(SHIPPED_NETWORK.read_bytes())
    with atomic_write(MEASURED) as file:
        np.savez_compressed(
            file, network=digest([extract.network]), features=extract(load_mnist("train").glyphs)
        )
