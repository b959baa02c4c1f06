"""The Draw page's explanation as a figure: the digit, its neighbours, and its scores on the eigen-images."""

from gui.images import glyph_image, signed_image
from gui.lab.figures import Chart
from gui.lab.sheet import Sheet, Tile
from gui.labels import LABELS, distance_text, winner_of
from model.method.space import Space
from model.method.verdict import Verdict

# More than these would be too small to read on a slide.
NEIGHBOURS, EIGENIMAGES = 15, 6


def explanation(verdict: Verdict, space: Space, model: str) -> Chart:
    k, winner = len(verdict.neighbours), winner_of(verdict)
    votes = sorted(
        ((share, label) for label, share in enumerate(verdict.votes.tolist()) if share), reverse=True
    )
    own = Tile(
        glyph_image(verdict.glyph),
        [f"“{LABELS[label]}” has {share:.1%} of the vote" for share, label in votes],
    )
    neighbours = [
        Tile(
            glyph_image(each.glyph),
            [f"“{LABELS[each.label]}”, {each.share:.0%}", distance_text(each.distance)],
            each.label != winner,
        )
        for each in verdict.neighbours[:NEIGHBOURS]
    ]
    eigenimages = [
        Tile(signed_image(image), [f"Component {number}", f"score {round(score):+}".replace("-", "−")])
        for number, (image, score) in enumerate(
            zip(space.eigenimages, verdict.scores[:EIGENIMAGES].tolist(), strict=False), 1
        )
    ]
    nearest = f"Its {k} nearest" if k <= NEIGHBOURS else f"The first {NEIGHBOURS} of its {k} nearest"
    too_far = " Even the nearest is too far away for a digit." * (
        not verdict.accepted and not verdict.outvoted
    )
    return Chart(
        f"Why this reads as “{verdict.text}”",
        [Sheet([own], "The digit"), Sheet(eigenimages, "Its first PCA scores"), Sheet(neighbours, nearest)],
        f"In an eigen-image, orange adds ink and blue takes it away. Under each neighbour are its label, its "
        f"share of the vote and its distance; a dashed one votes against the winner.{too_far} {model}",
        (4, 5, 10),
    )
