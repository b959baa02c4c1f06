"""What becomes of corrections when a page is read anew, and of boxes when it is turned."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from model.checking.sources import MOST_PAGES, open_stack, read_framed
from model.checking.stack import Framing, StackPage
from model.checking.transcript import Block, Entry, Transcript
from model.document.boxes import to_pixels, to_shares
from model.errors import InputError
from model.progress import silent


def line(*spans):
    """Numbers, each as its text, left and right."""
    boxes = [(text, (left, 0, right - left, 20)) for text, left, right in spans]
    row = tuple(Entry(box, text, ink=box) for text, box in boxes)
    return Transcript((400, 100), 0, (Block((row,), False),))


def after(first, texts, second):
    page = StackPage("page", None)
    page.take(first)
    for entry, text in zip(list(page.entries.values()), texts, strict=False):
        page.mark_up(page.corrected(text, entry))
    page.take(second)
    return [(each.text, each.doubtful) for each in page.entries.values()]


@pytest.mark.parametrize(
    ("first", "texts", "second", "expected"),
    [
        ([("12", 0, 40)], ["17"], [("13", 1, 42)], [("17", False)]),
        ([("12", 0, 40)], ["17"], [("1", 0, 15), ("2", 20, 40)], [("1", False), ("17", True)]),
        ([("1", 0, 15), ("2", 20, 40)], ["7"], [("12", 0, 40)], [("7", True)]),
        ([("1", 0, 15), ("2", 20, 40)], ["7", "3"], [("12", 0, 40)], [("7 3", True)]),
        ([("12", 0, 40)], ["17"], [("5", 100, 120)], [("5", False), ("17", False)]),
    ],
    ids=["moved a little", "split", "joined to another", "two joined", "no longer found"],
)
def test_a_correction_is_never_lost_and_is_doubtful_where_it_no_longer_fits(first, texts, second, expected):
    assert after(line(*first), texts, line(*second)) == expected


@given(st.tuples(*[st.integers(0, 200)] * 4), st.sampled_from([0, 90, 180, 270]))
def test_shares_of_a_turned_page_lead_back_to_the_same_pixels(box, turned):
    assert to_pixels(to_shares(box, (400, 500), turned), (400, 500), turned) == pytest.approx(box, abs=1e-6)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_one_region_fits_pages_that_lie_any_way_up(recognizer, paint, degrees):
    picture = ImageOps.invert(paint("2745\n3962", margin=120)).rotate(degrees, expand=True)
    framing = Framing(turned=degrees or None, region=(0, 0.5, 1, 0.5))
    assert read_framed(recognizer, picture, framing, silent).text == "3962"


def test_a_box_adds_what_the_region_left_out_and_repeats_nothing(recognizer, paint):
    picture = ImageOps.invert(paint("2745\n3962", margin=120))
    lower = 0, picture.height / 2, picture.width, picture.height / 2
    for region in None, (0, 0, 1, 0.5):
        assert read_framed(recognizer, picture, Framing(0, region, (lower,)), silent).text == "2745\n3962"


def test_too_many_pages_are_refused(tmp_path):
    Image.new("L", (9, 9)).save(path := tmp_path / "a.png")
    with pytest.raises(InputError, match=f"{MOST_PAGES:,} pages"):
        open_stack([path] * (MOST_PAGES + 1), silent)
