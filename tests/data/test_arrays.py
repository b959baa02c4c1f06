"""What is decided once for a whole file: which way its digits lie, and whether they are dark on light."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

from model.data.source import load_questions
from model.errors import InputError


@pytest.fixture
def loaded(tmp_path):
    def loaded(glyphs):
        np.savez(tmp_path / "a.npz", x_test=glyphs)
        return load_questions(str(tmp_path / "a.npz")).digits.glyphs

    return loaded


def framed_as_emnist(glyph):
    """Blurred, and with its box, not its mass, in the middle of the frame, which it nearly fills."""
    picture = Image.fromarray(glyph).resize((112, 112)).point(lambda grey: 255 * (grey > 110))
    picture = picture.filter(ImageFilter.GaussianBlur(2))
    left, top, right, bottom = picture.getbbox()
    x, y, half = (left + right) / 2, (top + bottom) / 2, max(right - left, bottom - top) / 2 + 4
    return np.asarray(picture.crop((x - half, y - half, x + half, y + half)).resize((28, 28)))


def test_digits_framed_as_emnists_come_upright_whichever_way_they_are_stored(mnist_test, loaded):
    upright = np.array([framed_as_emnist(glyph) for glyph in mnist_test.glyphs[:100]])
    for stored in upright, upright.swapaxes(1, 2):
        assert np.array_equal(loaded(stored), upright)


def test_every_digit_of_a_long_sorted_transposed_negative_file_is_mended(mnist_test, loaded):
    upright = mnist_test.glyphs[np.argsort(mnist_test.labels[:5000])]
    assert np.array_equal(loaded(255 - upright.swapaxes(1, 2)), upright)


def widest(digits, count):
    widths, heights = (digits.glyphs.any(axis).sum(1) for axis in (1, 2))
    return digits.glyphs[np.argsort(heights - widths)[:count]]


ODD = {
    "the widest digits": lambda digits: widest(digits, 40),
    "one wide zero, often": lambda digits: digits.glyphs[digits.labels == 0][[1] * 40].swapaxes(1, 2),
    "too few to tell": lambda digits: digits.glyphs[:10].swapaxes(1, 2),
    "turned left": lambda digits: np.rot90(digits.glyphs[:200], 1, (1, 2)),
    "turned right": lambda digits: np.rot90(digits.glyphs[:200], 3, (1, 2)),
    "squashed": lambda digits: np.pad(digits.glyphs[:200, ::2], ((0, 0), (7, 7), (0, 0))),
    "blank": lambda digits: np.zeros_like(digits.glyphs[:40]),
}


@pytest.mark.parametrize("kind", ODD)
def test_digits_that_are_not_clearly_transposed_stay_as_they_are(kind, mnist_test, loaded):
    glyphs = ODD[kind](mnist_test)
    assert np.array_equal(loaded(glyphs), glyphs)


@pytest.mark.parametrize("dark_on_light", [False, True])
def test_heavy_digits_go_the_way_of_their_file(dark_on_light, mnist_test, loaded):
    glyphs = mnist_test.glyphs[:20].copy()
    glyphs[:5, :4] = glyphs[:5, -4:] = 255
    glyphs[0, :, :4] = glyphs[0, :, -4:] = 255
    assert np.array_equal(loaded(255 - glyphs if dark_on_light else glyphs), glyphs)


@pytest.mark.parametrize(("rows", "cause"), [(slice(12, 20), "dark on light"), (slice(12), "light on dark")])
def test_a_file_that_mixes_negatives_and_positives_is_refused(rows, cause, mnist_test, loaded):
    glyphs = mnist_test.glyphs[:20].copy()
    glyphs[rows] = 255 - glyphs[rows]
    with pytest.raises(InputError, match=f"index 12: this digit is {cause}, but others"):
        loaded(glyphs)


def written_on(paper, ink, glyphs, grain=0):
    noise = np.random.default_rng(0).normal(0, grain, glyphs.shape)
    return (paper + (ink - paper) * (glyphs / 255) + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("grain", [0, 6])
@pytest.mark.parametrize(("paper", "ink"), [(160, 30), (90, 10), (245, 160), (70, 200), (0, 150)])
def test_ink_on_paper_of_any_grey_comes_white_on_black(paper, ink, grain, mnist_test, loaded, recognizer):
    digits = mnist_test[:100]
    glyphs = loaded(written_on(paper, ink, digits.glyphs, grain))
    assert np.median(glyphs) < 5 and glyphs.max((1, 2)).min() == 255
    assert np.mean(recognizer.classify(glyphs) == digits.labels) > 0.95


def test_each_digit_may_have_its_own_paper(mnist_test, loaded):
    glyphs = mnist_test.glyphs[:30]
    papers = np.linspace(100, 255, 30)[:, None, None]
    assert np.abs(loaded(written_on(papers, 0, glyphs)).astype(int) - glyphs).max() <= 4


@pytest.mark.parametrize("dark_on_light", [False, True])
def test_a_few_negatives_in_a_file_are_turned_over(dark_on_light, mnist_test, loaded):
    glyphs = mnist_test.glyphs[:40].copy()
    glyphs[[2, 12]] = 255 - glyphs[[2, 12]]
    assert np.array_equal(loaded(255 - glyphs if dark_on_light else glyphs), mnist_test.glyphs[:40])


def test_a_file_that_is_half_negatives_on_grey_paper_is_refused(mnist_test, loaded):
    glyphs = mnist_test.glyphs[:20]
    with pytest.raises(InputError, match="make them all alike"):
        loaded(np.concatenate([glyphs, written_on(150, 20, glyphs)]))


@pytest.mark.parametrize("dark_on_light", [False, True])
def test_the_boldest_negatives_are_turned_over_too(dark_on_light, mnist_test, loaded):
    upright = mnist_test.glyphs[np.argsort(mnist_test.glyphs[:300].sum((1, 2)))]
    glyphs = np.concatenate([upright[:-20], 255 - upright[-20:]])
    assert np.array_equal(loaded(255 - glyphs if dark_on_light else glyphs), upright)


def stretched_to_the_frame(glyphs):
    pictures = map(Image.fromarray, glyphs)
    return np.array([picture.crop(picture.getbbox()).resize((28, 28)) for picture in pictures])


@pytest.mark.parametrize("two_greys", [False, True])
def test_bold_digits_that_fill_their_frame_keep_all_their_ink(two_greys, mnist_test, loaded):
    glyphs = stretched_to_the_frame(mnist_test.glyphs[:200])
    glyphs = np.uint8(255) * (glyphs > 20) if two_greys else glyphs
    assert np.array_equal(loaded(glyphs), glyphs)


def test_grey_paper_inside_a_white_margin_is_removed(mnist_test, loaded):
    glyphs = mnist_test.glyphs[:40, 1:-1, 1:-1]
    margin = (0, 0), (1, 1), (1, 1)
    found = loaded(np.pad(written_on(140, 20, glyphs), margin, constant_values=255))[:, 1:-1, 1:-1]
    assert not found[glyphs == 0].any() and found[glyphs > 200].min() > 100
