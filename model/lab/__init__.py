"""Experiments on the method: evaluate, tune, map, compare."""
