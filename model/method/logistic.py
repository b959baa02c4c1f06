"""Between chances and log-odds."""

import numpy as np

# No chance is taken to be nearer than this to 0 or 1.
NEARLY = 1e-4


def chance(odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(odds / 2)) / 2


def chances(odds: np.ndarray) -> np.ndarray:
    """The softmax of each row."""
    weights = np.exp(odds - odds.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def log_chance(chance: np.ndarray) -> np.ndarray:
    return np.log(np.clip(chance, 0, 1) + NEARLY)


def log_odds(chance: np.ndarray) -> np.ndarray:
    return log_chance(chance) - log_chance(1 - chance)
