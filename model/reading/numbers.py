"""A line of characters → its numbers and words, with what only the company of a mark can tell."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from model.reading.characters import PRESENT, Character
from model.reading.kinds import CROSSED_OUT, DIGIT, LETTER, POINTS, SIGNS, WORD

# The finder can't see across a blank of this many heights, so it always parts two numbers.
WIDEST_BLANK = 1.6
# A space is a close call if neither answer has a chance below this.
CLOSE_CALL = 0.25
# Then it takes a blank of this many heights.
NARROWEST_SPACE = 0.5
# A point stands midway if the blank after it is less than this many times the one before.
MIDWAY = 2
# A digit is raised if it ends this share of the last one's height above its foot, and starts about as high.
RAISED = 0.38
# A digit, a letter or a crossed-out mark gets odds of this, plus the share of its like in its own run.
# Less makes a run more nearly all of one kind.
MIXED = 0.1
# A sign's odds against a digit are multiplied by this; for one that lacks its other half, by the second.
SIGN_ODDS, LOOSE_SIGN_ODDS = 0.3, 0.06

BRACKETS = {"(": ")", ")": "("}

Run = tuple[Character, ...]


def numbers_of(line: Sequence[Character]) -> list[Run]:
    runs: list[list[Character]] = []
    # Evenly spaced digits are one number or several, so the close calls on a line all go the same way.
    close_calls = fmean(
        [each.starts for each in line[1:] if CLOSE_CALL < each.starts < 1 - CLOSE_CALL] or [0]
    )
    for place, character in enumerate(line):
        starts = close_calls if CLOSE_CALL < character.starts < 1 - CLOSE_CALL else character.starts
        if not runs or _parted(line, place, starts > 0.5):
            runs.append([])
        runs[-1].append(_sign_or_digit(line, place))
    return [tuple(_with_words(_in_company(run))) for run in runs]


def _parted(line: Sequence[Character], place: int, as_seen: bool) -> bool:
    """Whether a space stands before a character. The finder's word holds, but for what it can't see."""
    character, before = line[place], line[place - 1]
    blank = character.corners[0] - before.corners[2]
    if blank > WIDEST_BLANK * character.size or raised(character, before):
        return True
    # A point that stands midway joins its digits, however widely they are spaced.
    lead = (
        before.corners[0] - line[place - 2].corners[2]
        if place > 1
        else before.size * (before.presence >= PRESENT) / 2.5
    )
    midway = before.kind in POINTS and blank < MIDWAY * lead
    narrow = character.starts < 1 - CLOSE_CALL and blank < NARROWEST_SPACE * character.size
    return as_seen and not midway and not narrow


def raised(character: Character, before: Character) -> bool:
    """Small, high digits, such as cents. The finder sees them best at another size than what they follow."""
    (_, top, _, bottom), (_, its_top, _, its_bottom) = character.corners, before.corners
    height = its_bottom - its_top
    return character.kind == before.kind == DIGIT and its_bottom - bottom > RAISED * height > 3 * (
        top - its_top
    )


def _sign_or_digit(line: Sequence[Character], place: int) -> Character:
    character = line[place]
    kind, odds = character.kind, SIGN_ODDS
    # A slash stands between things; any other slanted stroke is a 1, or whatever the vote says.
    if kind == "/" and place in (0, len(line) - 1):
        odds = 0
    elif kind in BRACKETS and all(each.kind != BRACKETS[kind] for each in line):
        odds = LOOSE_SIGN_ODDS
    digit = (
        kind in SIGNS and kind not in POINTS and odds * character.sureness <= character.chances.get(DIGIT, 0)
    )
    return replace(character, kind=DIGIT) if digit else character


def _in_company(run: list[Character]) -> list[Character]:
    """Among letters an O is a letter, and among digits a 0."""
    kinds = DIGIT, LETTER, CROSSED_OUT
    members = [each for each in run if each.kind in kinds]
    if len(members) < 2:
        return run
    odds = {kind: MIXED + fmean(each.chances.get(kind, 0) for each in members) for kind in kinds}
    likeliest = {
        each: max(kinds, key=lambda kind: odds[kind] * each.chances.get(kind, 0)) for each in members
    }
    return [replace(each, kind=likeliest.get(each, each.kind)) for each in run]


def _with_words(run: list[Character]) -> list[Character]:
    """Letters that stand together are one word, with their stops. So is what was crossed out together."""
    kinds = [each.kind for each in run]
    # What is hemmed in by letters, and outnumbered, is an O or an l.
    hemmed = kinds[0] == kinds[-1] == LETTER and 2 * kinds.count(LETTER) > len(run)
    if len(run) > 1 and (hemmed or (DIGIT not in kinds and {LETTER, CROSSED_OUT} & set(kinds))):
        return [_merged(run)]
    groups = [
        (unread, list(group))
        for unread, group in groupby(run, lambda each: each.kind in (LETTER, CROSSED_OUT))
    ]
    return [
        each for unread, group in groups for each in ([_merged(group)] if unread and group[1:] else group)
    ]


def _merged(run: list[Character]) -> Character:
    lefts, tops, rights, bottoms = zip(*(each.corners for each in run), strict=True)
    kinds = [each.kind for each in run]
    return replace(
        run[0],
        corners=(min(lefts), min(tops), max(rights), max(bottoms)),
        kind=WORD if kinds.count(LETTER) >= kinds.count(CROSSED_OUT) else CROSSED_OUT,
        strokes=tuple(stroke for each in run for stroke in each.strokes),
    )
