"""Labels as the window writes them. The model's own names for them come with NumPy, which must wait."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.method.verdict import Verdict

LABELS = "0123456789?"
"""By label: the last is that of the examples that are no digits."""


def winner_of(verdict: Verdict) -> int:
    """The label with most votes."""
    return LABELS.index("?") if verdict.outvoted else verdict.label


def score_text(score: float) -> str:
    return f"{round(score):+}".replace("-", "−")


def distance_text(distance: float) -> str:
    return f"{distance:,.0f}" if distance >= 10 else f"{distance:.2f}"
