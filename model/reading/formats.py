"""The ways to write a number. A new one is a line here; `train reader` then finds its weight."""

import re
from functools import cache, lru_cache

from model.document.kinds import CROSSED_OUT, LETTER

# In the patterns, these stand for letters that stand together, and for what was crossed out.
SYMBOLS = {LETTER: "a", CROSSED_OUT: "x"}

_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+(?:,\d+)?)"
_PLAIN = rf"(?:{_GROUPED}|\d+(?:[.,]\d+)?|\.\d+|\d*½)"
_TERM = rf"[-+(]*[$€£]?{_PLAIN}%?\)*"
_SUM = rf"{_TERM}(?:[-+×÷/=:±<>]{_TERM})*"

FORMATS = {
    "digit": r"\d",
    "whole": r"\d+",
    "decimal": r"\d+[.,]\d+",
    "decimal without its 0": r"\.\d+",
    "grouped": _GROUPED,
    "half": r"\d*½",
    "date": r"[0-3]?\d(?P<by>[-/.])[0-3]?\d(?P=by)(?:19|20)?\d\d"
    r"|(?:19|20)\d\d(?P<then>[-/.])[01]?\d(?P=then)[0-3]?\d",
    "time": r"[0-2]?\d(?::[0-5]\d){1,2}",
    "signed": rf"[-+±<>]{_PLAIN}",
    "percentage": rf"[-+]?{_PLAIN}%",
    "amount": rf"-?[$€£]{_PLAIN}(?:[.,/]?[-=]+)?|{_PLAIN}[$€£]",
    "amount with a closing stroke": rf"{_PLAIN}[.,/]?[-=]+",
    "number with a full stop": rf"{_PLAIN}\.",
    "fraction": r"\d{1,3}/\d{1,3}",
    "sum with one bracket": rf"(?=[^)]*\([^)]*$|[^(]*\)[^(]*$){_SUM}",
    "sum": rf"{_SUM}=?",
    "part of a sum": rf"[×÷=]{_SUM}|{_SUM}[-+×÷/:]",
    "sign": r"[-+×÷/=:±<>]",
    "dots": r"\.+",
    "crossed out": r"\d*x\d*",
    "number with letters": rf"{_PLAIN}\.?a\.?|a[-.:]?{_PLAIN}",
    "letters among digits": r"\d+(?:a\d+)+a?",
    "word": r"\(?a(?:[-/.,:()]+a)*[-+/.,:()]*",
}
OTHER = "other"
"""Anything else, such as 22..5, is read as it stands, and is never sure."""

# Texts whose format is remembered.
CACHED = 4096

_NAMES = [*FORMATS, OTHER]


@lru_cache(CACHED)
def format_of(text: str) -> str:
    """The first that fits."""
    match = _patterns().fullmatch(text)
    return _NAMES[int(match.lastgroup[1:])] if match and match.lastgroup else OTHER


@lru_cache(CACHED)
def gist(text: str) -> str:
    """What a text says. A comma for a point, and a stop or stroke that closes an amount, change nothing."""
    return re.sub(r"(?<=\d)(\.|[./]?[-=]+)$", "", text.replace(",", "."))


@lru_cache(CACHED)
def shape_of(text: str) -> str:
    """What the numbers of one column have in common: their signs, and how many digits follow a point."""
    if "a" in text:
        return "a"
    return re.sub(r"(?<![.\d])\d+|^[-+]|½", "", re.sub(r"\d", "0", gist(text)))


@cache
def _patterns() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<_{place}>{each})" for place, each in enumerate(FORMATS.values())))
