"""What lies under and around the ink, and what a camera makes of it. Pictures run from 0, black, to 1."""

from functools import cache

import cv2
import numpy as np

from training.pages.chance import Chance

Size = tuple[int, int]
"""Height and width."""

GRAINS = 0, 0.7, 1.4, 3, 7, 18
_NOISE_SIDE = 768


def noise(chance: Chance, size: Size, grain: float) -> np.ndarray:
    """A field with a deviation of 1, smooth over one of the `GRAINS`."""
    top, left = (chance.randrange(_NOISE_SIDE - side) for side in size)
    return _noise(grain)[top : top + size[0], left : left + size[1]]


def pattern(chance: Chance, size: Size) -> np.ndarray:
    """The fine print of cheques and forms: waves, rosettes, nets and screens, from 0 to 1."""
    kind = chance.choice(["waves", "waves", "net", "net", "screen", "mottled"])
    if kind == "mottled":
        return (0.5 + 0.25 * noise(chance, size, chance.choice(GRAINS[1:3]))).clip(0, 1)
    period, angle = chance.scale(2.2, 8), chance.gauss(0, 0.35) if chance(0.6) else chance.uniform(0, np.pi)
    if kind == "screen":
        across, down = (np.cos(_ramp(size, angle + turn) * (6.3 / period)) for turn in (0, 1.57))
        dots = ((1 + across) * (1 + down) / 4) ** chance.choice([1, 2])
        return 1 - dots if chance(0.5) else dots
    total = np.zeros(size, np.float32)
    for _ in range(1 + (kind == "net")):
        wave = chance.scale(8, 50)
        phase = _ramp(size, angle + 1.57) + np.sin(_ramp(size, angle) / wave + chance.uniform(0, 6)) * (
            wave * chance.uniform(0, 0.7)
        )
        phase += noise(chance, size, GRAINS[-1]) * chance.uniform(0, 3)
        total = np.maximum(total, (0.5 + 0.5 * np.cos(phase * (6.3 / period))) ** chance.choice([1, 2, 4]))
        angle, period = angle + chance.uniform(0.5, 2.6), period * chance.uniform(1, 2.2)
    return total


def surface(chance: Chance, size: Size) -> np.ndarray:
    """Anything but paper: a desk, cloth, or a heap of things."""
    texture = sum(
        noise(chance, size, grain) * chance.scale(0.005, 0.16) for grain in chance.sample(GRAINS, 3)
    )
    if chance(0.4):
        grain = noise(chance, (size[0], 2 + size[1] // chance.randint(6, 40)), chance.choice(GRAINS[:3]))
        grain = cv2.resize(grain, size[::-1])
        texture = texture + (grain if chance(0.5) else cv2.resize(grain.T, size[::-1])) * chance.scale(
            0.04, 0.3
        )
    if chance(0.35):
        # Leather or plaster: bumps, lit from one side.
        bumps = np.abs(noise(chance, size, chance.choice(GRAINS[2:5])))
        bumps = cv2.GaussianBlur(
            bumps - np.roll(bumps, (chance.randint(-2, 2), 2), (0, 1)), (0, 0), chance.uniform(0.5, 2)
        )
        texture = texture + bumps / bumps.std() * chance.scale(0.05, 0.45)
    if chance(0.15):
        texture = texture - pattern(chance, size) * chance.uniform(0.2, 1)
    if chance(0.2):
        texture = texture * 0.1
    things = np.full(size, chance.scale(0.05, 0.9), np.float32)
    for _ in range(chance.choice([0, 0, 2, 6, 25])):
        centre, reach = (chance.uniform(0, size[1]), chance.uniform(0, size[0])), chance.scale(5, 90)
        box = centre, (reach, reach * chance.scale(0.3, 3)), chance.uniform(0, 180)
        if chance(0.5):
            cv2.ellipse(things, box, (chance.scale(0.05, 1),), -1)
        else:
            cv2.fillConvexPoly(things, cv2.boxPoints(box).astype(np.int32), (chance.scale(0.05, 1),))
    return things * np.exp(texture)


def beyond_edge(chance: Chance, size: Size) -> np.ndarray:
    """How far each pixel lies past a straight edge, or a corner, that cuts off part of the picture."""
    angle = chance.randrange(4) * np.pi / 2 + chance.gauss(0, 0.15)
    ramps = [_ramp(size, angle + turn) for turn in (0, np.pi / 2)[: 1 + chance(0.4)]]
    return np.maximum.reduce(
        [ramp - ramp.max() + np.ptp(ramp) * chance.uniform(0.03, 0.45) for ramp in ramps]
    )


def photographed(chance: Chance, picture: np.ndarray, contrast: float) -> np.ndarray:
    """Under uneven light, blurred, noisy and compressed, as uint8. The ink's `contrast` bounds the noise."""
    size = picture.shape
    light = np.exp(noise(chance, size, GRAINS[-1]) * chance.scale(0.003, 0.06)) * chance.uniform(0.35, 1.05)
    if chance(0.15):
        light *= 1 - chance.uniform(0.1, 0.6) * (beyond_edge(chance, size) / chance.scale(1.5, 40)).clip(0, 1)
    picture = picture * light
    if chance(0.65):
        picture = cv2.GaussianBlur(picture, (0, 0), chance.scale(0.35, 1.1), sigmaY=chance.scale(0.35, 1.1))
    if chance(0.12):
        picture = picture + (picture - cv2.GaussianBlur(picture, (0, 0), 1.5)) * chance.uniform(0.3, 1.2)
    # A closer look enlarges the camera's noise and blocks along with the writing.
    enlarged = chance.uniform(1.3, 2) if chance(0.22) else 1
    coarse = max(round(size[0] / enlarged), 1), max(round(size[1] / enlarged), 1)
    picture = cv2.resize(picture, coarse[::-1], interpolation=cv2.INTER_AREA)
    spread = chance.scale(0.002, 0.11 if chance(0.85) else 0.3) * contrast * float(light.mean())
    picture = picture + noise(chance, coarse, chance.choice(GRAINS[:2])) * spread
    pixels = (picture.clip(0, 1) * 255).astype(np.uint8)
    if chance(0.3 if enlarged == 1 else 0.7):
        file = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(30, 85)])[1]
        pixels = np.asarray(cv2.imdecode(file, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(pixels, size[::-1], interpolation=cv2.INTER_CUBIC)


def _ramp(size: Size, angle: float) -> np.ndarray:
    down, across = (np.arange(side, dtype=np.float32) for side in size)
    return across * float(np.cos(angle)) + down[:, None] * float(np.sin(angle))


@cache
def _noise(grain: float) -> np.ndarray:
    field: np.ndarray = np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)
    field = cv2.GaussianBlur(field, (0, 0), grain) if grain else field
    return field / field.std()
