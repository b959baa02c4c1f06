"""What the window says of the chosen mark: how sure it is, or why it is no digit."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gui.draw.content import Sample
from gui.labels import LABELS, distance_text
from model.document.kinds import CROSSED_OUT, SIGNS

if TYPE_CHECKING:
    from model.document.reading import Mark, Number
    from model.method.verdict import Verdict


class Assessment(NamedTuple):
    lines: list[str]
    """Short ones, the most important first."""
    in_full: str = ""
    doubtful: bool = False


def assess(mark: Mark, number: Number) -> Assessment:
    """Of a mark, and of the number that it is part of."""
    lines, in_full, _ = _of_vote(mark.verdict) if mark.voted else _of_find(mark.kind)
    if number.doubtful and mark.text != "?" and (len(number.marks) > 1 or not mark.verdict.doubtful):
        lines = [*lines, f"Whole number: {_percent(number.confidence)}"]
        in_full += (
            f" The chance that all of {number.text} is right, with nothing missed, "
            f"is {_percent(number.confidence)}."
        )
    return Assessment(lines, in_full, number.doubtful)


def assess_sample(mark: Mark, number: Number, sample: Sample) -> Assessment:
    """Of a data set's digit. Evaluate refuses none, so what it would answer is shown beside a refusal."""
    (first, *rest), in_full, doubtful = assess(mark, number)
    if not mark.verdict.accepted:
        rest.insert(0, f"Best guess: {mark.verdict.label}")
        in_full += f" Evaluate must name a digit, and takes the best guess, {mark.verdict.label}."
    if sample.label is not None:
        rest.append(f"{sample.label_words} {LABELS[sample.label]}")
    return Assessment([first, *rest], in_full, doubtful)


def assess_moved(verdict: Verdict) -> Assessment:
    """Of scores that the user has moved."""
    return _of_vote(verdict)._replace(doubtful=verdict.doubtful)


def no_digit(kind: str) -> str:
    return (
        f"This mark reads as {_name_of(kind)}. The network that locates the marks suggests that, and the "
        "vote has a say too. If it is a digit, type that digit: taught digits can overrule this reading."
    )


def _of_find(kind: str) -> Assessment:
    return Assessment([_name_of(kind).capitalize(), "Not read as a digit"], no_digit(kind))


def _of_vote(verdict: Verdict) -> Assessment:
    if verdict.outvoted:
        share = f"{verdict.votes[-1]:.0%}"
        return Assessment(
            ["Not a digit", f"Outvoted: {share} for ?"],
            f"Examples that are no digits won, with {share} of the vote.",
        )
    if not verdict.accepted:
        nearest, limit = distance_text(verdict.neighbours[0].distance), distance_text(verdict.limit)
        return Assessment(
            ["Not a digit", f"Too far: {nearest} > {limit}"],
            f"The nearest example is at a distance of {nearest}. For a digit it may be {limit} at most.",
        )
    sure = f"{_percent(verdict.confidence)} sure of {verdict.label}"
    in_full = f"After a vote like this one, the answer is right {_percent(verdict.confidence)} of the time."
    if verdict.tied:
        return Assessment(
            [f"A tie: {verdict.label} or {verdict.runner_up}", sure],
            f"The vote is tied, and the lowest of the tied digits is the answer. {in_full}",
        )
    return Assessment(
        [sure] if verdict.runner_up is None else [sure, f"Could be {verdict.runner_up}"], in_full
    )


def _name_of(kind: str) -> str:
    return f"the sign “{kind}”" if kind in SIGNS else kind if kind == CROSSED_OUT else f"a {kind}"


def _percent(chance: float) -> str:
    # Rounded down, so that it never claims more than was measured.
    return f"{min(int(chance * 100), 99)}%"
