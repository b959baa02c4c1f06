"""Accuracy and speed, beside the peers. Run them all with `python -m benchmarks`."""
