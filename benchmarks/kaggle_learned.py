"""Kaggle's job with one more row: the feature network trained on its data, which takes minutes."""

from benchmarks import kaggle


def main() -> None:
    kaggle.main(learned=True)
