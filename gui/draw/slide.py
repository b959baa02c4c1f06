"""The Draw page's explanation as a figure: the digit, its neighbours and rival, and what parts them."""

from functools import partial

from PySide6.QtGui import QImage

from gui.draw.explainer import Explainer
from gui.draw.gaps import paint_gaps, squared_gaps, sum_in_words
from gui.draw.rival import paint_scale
from gui.images import glyph_image, signed_image
from gui.lab.figures import Chart, Column, Panel, Recording
from gui.lab.sheet import Sheet, Tile
from gui.labels import LABELS, distance_text, score_text, winner_of
from model.method.space import Space
from model.method.verdict import Neighbour, Verdict

# More than these would be too small to read on a slide.
NEIGHBOURS, EIGENIMAGES = 14, 6


def explanation(explainer: Explainer, compared: Neighbour | None, model: str) -> Chart:
    """The scores lie beside those of the `compared` example, or else the rival's."""
    verdict, rival, recognizer = explainer.verdict, explainer.rival, explainer.recognizer
    assert verdict and recognizer
    winner, other = winner_of(verdict), compared or rival
    votes = sorted(
        ((share, label) for label, share in enumerate(verdict.votes.tolist()) if share), reverse=True
    )
    shares = [f"“{LABELS[label]}” has {share:.1%} of the vote" for share, label in votes[:3]]
    own = [Sheet([Tile(glyph_image(verdict.glyph), shares)], "Rebuilt" if explainer.moved else "The digit")]
    if rival and not explainer.moved:

        def weighed() -> QImage:
            return glyph_image(verdict.glyph, recognizer.deciding_ink(verdict, winner, rival.label))

        legend = [f"Blue speaks for {LABELS[winner]},", f"orange for {rival.label}"]
        own.append(Sheet([Tile(weighed, legend)], "Deciding ink"))
    scale = Recording(partial(paint_scale, verdict=verdict, rival=rival))
    too_far = not (verdict.accepted or verdict.outvoted)
    sentences = [
        "Its scores were moved from those of the drawing." * explainer.moved,
        "Under each neighbour are its label, its share of the vote and its distance; a dashed one is against "
        "the winner. On the scale, the dots are the neighbours and the ring is the rival.",
        "Even the nearest is too far away for a digit." * too_far,
        "In an eigen-image, orange adds ink and blue takes it away.",
        recognizer.space.preset.words.eigenimages,
        _sum(verdict, other) if other else "",
        model,
    ]
    return Chart(
        f"Why this reads as “{verdict.text}”" + (f", and not {rival.label}" if rival and not too_far else ""),
        [
            Column(own, [1] * len(own)),
            Column([_neighbours(verdict, rival), scale], (6, 1)),
            _scores(verdict, other, rival, recognizer.space),
        ],
        " ".join(filter(None, sentences)),
        (4, 8, 7),
        width=960,
    )


def _neighbours(verdict: Verdict, rival: Neighbour | None) -> Sheet:
    def tile(each: Neighbour, words: str) -> Tile:
        return Tile(
            glyph_image(each.glyph), [words, distance_text(each.distance)], each.label != winner_of(verdict)
        )

    k = len(verdict.neighbours)
    tiles = [
        tile(each, f"“{LABELS[each.label]}”, {each.share:.0%}") for each in verdict.neighbours[:NEIGHBOURS]
    ]
    heading = f"Its {k} nearest" if k <= NEIGHBOURS else f"{NEIGHBOURS} of its {k} nearest"
    if rival is None:
        return Sheet(tiles, heading)
    vote = " (it has no vote)" * (not rival.share)
    return Sheet([*tiles, tile(rival, f"Rival “{rival.label}”")], f"{heading}, and the rival{vote}")


def _scores(verdict: Verdict, other: Neighbour | None, rival: Neighbour | None, space: Space) -> Panel:
    yours = verdict.scores[:EIGENIMAGES].tolist()
    lines = [[f"PC {number}: {score_text(score)}"] for number, score in enumerate(yours, 1)]
    tiles = [Tile(signed_image(image), own) for image, own in zip(space.eigenimages, lines, strict=False)]
    if other is None:
        return Sheet(tiles, "Its first PCA scores")
    squares = squared_gaps(verdict.scores, other.scores)
    for own, theirs, square in zip(lines, other.scores.tolist(), squares.tolist(), strict=False):
        own += f"theirs {score_text(theirs)}", f"gap² {square:,.0f}"
    gaps = Recording(partial(paint_gaps, squares=squares))
    heading = "Its first scores, and " + ("the rival’s" if other.same_example(rival) else "another example’s")
    return Column([Sheet(tiles, heading), gaps], (7, 2))


def _sum(verdict: Verdict, other: Neighbour) -> str:
    squares = squared_gaps(verdict.scores, other.scores)
    return f"The squared gaps add up: {' '.join(sum_in_words(squares, EIGENIMAGES))}, which is the distance."
