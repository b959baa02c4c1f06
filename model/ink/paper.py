"""Telling ink from paper, whatever their colours and the light."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

# The paper's brightness is measured on a copy of about this size: light changes slowly.
THUMBNAIL = 256
# Windows that might span a stroke, as shares of the picture's longer side.
WINDOWS = (0.02, 0.04, 0.08, 0.16, 0.32, 0.64)
# The smallest window is taken that finds this share of the edges that the widest finds.
# More copes with thicker pens beside thin ones; less keeps shadows out.
ENOUGH = 0.85
# A change of this share of the picture's range is a step.
STEP = 0.4
# Writing is fine if, away from the steps, narrow marks hold this share of all edges.
# Less finds fainter pencil on a table, and takes noise beside bold ink for writing.
FINE_WRITING = 0.006
# A picture is taken for a clean drawing if this share of it is of its darkest or its lightest tone.
TWO_TONE = 0.85
# Less trusts a picture's corners more to show the colour of the paper.
CORNER_DOUBT = 0.4
# Paper darker than this share of the brightest counts as that bright, or its noise would pass for ink.
DARKEST_PAPER = 0.25


def darkness(picture: Image.Image) -> tuple[np.ndarray, float]:
    """The share of the paper's light that each pixel of an L or RGB picture lacks; and its noise."""
    factor = -(-max(picture.size) // THUMBNAIL)
    grey = _grey(picture, factor)
    light_on_dark, window = _survey(np.asarray(grey.reduce(factor), np.float32))
    if light_on_dark:
        grey = ImageOps.invert(grey)

    # The light is followed on a finer copy, so that the edge of a shadow or of the page leaves no trace.
    fine = -(-factor // 4)
    pixels = np.asarray(grey, np.float32)
    if max(grey.size) > THUMBNAIL:
        pixels = ndimage.uniform_filter(pixels, 3) * 0.7 + pixels * 0.3
    height, width = pixels.shape
    padded = np.pad(pixels, ((0, -height % fine), (0, -width % fine)), "edge")
    brightest = np.maximum.reduce([padded[y::fine, x::fine] for y in range(fine) for x in range(fine)])
    paper = _paper(brightest, int(1.5 * window * factor / fine) | 1)
    paper = paper.repeat(fine, 0).repeat(fine, 1)[:height, :width]
    lack = (paper - pixels) / np.maximum(paper, DARKEST_PAPER * paper.max() + 1)

    # Noise shows between nearby pixels, and in the spread of the lower quantiles unless ink fills those.
    steps = np.abs(np.diff(pixels[:: 3 * factor, ::3])) / (paper[:: 3 * factor, 3::3] + 1)
    grain = float(np.quantile(steps, 0.25)) / 0.3 if steps.size else 0
    low, high = np.quantile(lack[::factor, ::factor], [0.08, 0.3]).tolist()
    spread = min(high - low, 4 * grain + 0.02)
    noise = max(spread / 0.88, grain)
    # The paper was taken from the top of its noise.
    lack -= min(low + spread + noise / 2, 0.3)
    return lack.clip(0, 1, out=lack), noise


def _grey(picture: Image.Image, factor: int) -> Image.Image:
    """Brightness; or one channel, where ink and paper differ in colour far more than in brightness."""
    grey = picture.convert("L")
    if picture.mode == "L":
        return grey
    colours = picture.reduce(factor)
    usual, *channels = (
        _edges(np.asarray(band, np.float32)) for band in (colours.convert("L"), *colours.split())
    )
    return picture.getchannel(int(np.argmax(channels))) if max(channels) > 4 * usual else grey


def _paper(pixels: np.ndarray, window: int) -> np.ndarray:
    """The picture without whatever is dark and narrower than the window. Steps and slopes stay."""
    return (
        np.full_like(pixels, pixels.max())
        if window > 2 * max(pixels.shape)
        else ndimage.grey_closing(pixels, window)
    )


def _survey(small: np.ndarray) -> tuple[bool, int]:
    """Whether a thumbnail's ink is light on dark, and a window that spans its strokes."""
    windows = sorted({int(share * max(small.shape)) | 1 for share in WINDOWS} - {1})
    sides = small, 255 - small
    tones = (small - small.min()) / (np.ptp(small) + 1)
    corners = tones[:: max(small.shape[0] - 1, 1), :: max(small.shape[1] - 1, 1)].mean()

    fine = [_fine_writing(side, windows[1]) for side in sides] if max(small.shape) > THUMBNAIL / 2 else [0, 0]
    light = fine[1] > 1.5 * fine[0]
    if fine[light] > FINE_WRITING * _edges(small):
        papers = [_paper(sides[light], window) for window in windows]
        counted = ~_surroundings(papers[1] < 0.8 * papers[-1])
        edges = [_edges(paper - sides[light], counted) for paper in papers]
    elif (np.abs(tones - 0.5) > 0.45).mean() > TWO_TONE:
        # No shadows to follow: the paper is what the corners show, or else most of the picture.
        return bool(corners + tones.mean() / 2 < 0.75), 2 * max(small.shape)
    else:
        # Bold ink is narrower than the gaps in it. In a tight crop it hardly is, but the corners are paper.
        found = [[_edges(_paper(side, window) - side) for window in windows] for side in sides]
        light = bool(sum(found[1]) * (CORNER_DOUBT + 1 - corners) > sum(found[0]) * (CORNER_DOUBT + corners))
        edges = found[light]
    return light, next(
        window for window, own in zip(windows, edges, strict=True) if own >= ENOUGH * edges[-1]
    )


def _fine_writing(small: np.ndarray, window: int) -> float:
    """The edges of narrow dark marks, away from steps between wide areas, such as a sheet and its table."""
    paper = _paper(small, window)
    flat = ndimage.morphological_gradient(paper, max(small.shape) // 5 + 1) <= STEP * np.ptp(small)
    inner = tuple(slice(side // 10, side - side // 10) for side in small.shape)
    return _edges((paper - small)[inner], flat[inner])


def _surroundings(wide: np.ndarray) -> np.ndarray:
    """Those of the wide dark areas that reach the picture's edge, with their outlines."""
    labels, _ = ndimage.label(np.pad(wide, 1, constant_values=True))
    return ndimage.maximum_filter(labels[1:-1, 1:-1] == 1, 7)


def _edges(pixels: np.ndarray, counted: np.ndarray | None = None) -> float:
    """Grows with sharp, strong edges, and hardly with noise or soft shadows."""
    down, across = pixels[1:, 1:] - pixels[:-1, 1:], pixels[1:, 1:] - pixels[1:, :-1]
    steepness = np.abs(down) + np.abs(across)
    return float(
        np.vdot(steepness * steepness, steepness if counted is None else steepness * counted[1:, 1:])
    )
