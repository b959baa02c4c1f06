"""Inputs named by a pattern, such as `*.png`, which Windows' shells leave to the program."""

import glob
import os
from pathlib import Path

import click


def matches(name: str) -> list[str]:
    """The files that `name` stands for: itself, if it exists or if nothing matches."""
    if os.path.lexists(name):
        return [name]
    # Only * and ? are wild. Brackets are common in names, and a missing scan[1].png is not scan1.png.
    pattern = os.path.expanduser(name).replace("[", "[[]")  # noqa: PTH111
    return sorted(glob.glob(pattern, recursive=True), key=Path) or [name]  # noqa: PTH207


def every_match(
    context: click.Context, parameter: click.Parameter, names: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(match for name in names for match in matches(name))


def only_match(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    first, *others = matches(name)
    if others:
        raise click.BadParameter(f"{name} matches {len(others) + 1:,} files; name one")
    return first
