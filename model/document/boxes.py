"""Plain arithmetic on boxes."""

from collections.abc import Iterable

Box = tuple[float, float, float, float]
"""x, y, width, height: in the drawing's units, or in the picture's pixels."""
Size = tuple[int, int]


def middle(box: Box) -> tuple[float, float]:
    x, y, width, height = box
    return x + width / 2, y + height / 2


def holds(box: Box, point: tuple[float, float]) -> bool:
    x, y, width, height = box
    return x <= point[0] <= x + width and y <= point[1] <= y + height


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def covered(box: Box, other: Box) -> float:
    """The share of `box` that lies in the other."""
    x, y, width, height = box
    across = min(x + width, other[0] + other[2]) - max(x, other[0])
    down = min(y + height, other[1] + other[3]) - max(y, other[1])
    return across * down / (width * height) if across > 0 and down > 0 else 0


def likeness(box: Box, other: Box) -> float:
    """1 for the same box, and less as either sticks out of the other."""
    return min(covered(box, other), covered(other, box))


def to_shares(box: Box, size: Size, turned: int) -> Box:
    """A box in a picture's pixels, in shares of the page as it looks when turned clockwise."""
    x, y, width, height = box
    return turn((x / size[0], y / size[1], width / size[0], height / size[1]), turned)


def to_pixels(shares: Box, size: Size, turned: int) -> Box:
    x, y, width, height = turn(shares, -turned)
    return x * size[0], y * size[1], width * size[0], height * size[1]


def turn(shares: Box, degrees: int) -> Box:
    """Where a box, in shares of a page, comes to lie as the page is turned clockwise."""
    x, y, width, height = shares
    for _ in range(degrees // 90 % 4):
        x, y, width, height = 1 - y - height, x, height, width
    return x, y, width, height
