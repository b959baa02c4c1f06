"""What `read` reports of a given reading, whatever the finder would make of the picture."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageColor

from cli.doubts import NAMED
from cli.read import read
from model.document.annotation import DOUBTFUL_COLOUR, SURE_COLOUR
from model.document.kinds import WORD
from model.document.reading import Mark, Number, Reading


@pytest.fixture
def number(recognizer, mnist_test):
    """Makes a number of marks of the given kinds, each a sure 7 to the vote, `down` pixels down the page."""
    (verdict,) = recognizer.explain(mnist_test.glyphs[:1])

    def number(confidence, *kinds, down=100):
        marks = [
            Mark((50 + 40 * place, down, 30, 40), verdict, verdict.glyph, kind)
            for place, kind in enumerate(kinds or ["digit"])
        ]
        return Number(tuple(marks), confidence)

    return number


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(reading, *options):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("model.reading.files.read_picture", lambda *_: reading)
        Image.new("L", (500, 400), "white").save("a.png")
        return CliRunner().invoke(read, ["a.png", *options], catch_exceptions=False)

    return run


def test_a_page_of_words_and_doubts_takes_one_line_of_standard_error(run, number):
    words, doubts = (number(0, WORD),) * 300, (number(0.5, "digit", ".", "digit"),) * (NAMED + 2)
    reading = Reading((words, (number(0.99),), doubts), unread=((300, 200, 40, 60),))
    done = run(reading)
    assert done.stdout == f"{reading.text}\n"
    assert done.stderr == (
        f"a.png: doubtful: {', '.join(['7.7'] * NAMED)} and 2 more; 300 marks read as ?; "
        "something that may be a digit was left unread\n"
    )


def test_plain_words_raise_no_doubt(run, number):
    words = (replace(number(0, WORD), word=True), number(0.99))
    done = run(Reading((words,)), "--json")
    assert (done.stderr, json.loads(done.stdout)["doubtful"]) == ("", False)


def test_a_mark_without_a_vote_claims_nothing_and_a_sign_is_no_digit(run, number):
    report = json.loads(run(Reading(((number(0, "digit", "+", WORD),),)), "--json").stdout)
    assert report["text"] == "7+?"
    seven, word = report["digits"]
    assert (seven["kind"], seven["accepted"], seven["tied"]) == ("digit", True, False)
    assert (word["kind"], word["accepted"], word["confidence"], word["runner_up"]) == (WORD, False, 0, None)


def test_the_csv_has_the_least_sure_number_and_keeps_a_sum_as_text(run, number, tmp_path):
    run(Reading(((number(0.95, "=", "digit", "+", "digit"), number(0.4)),)), "--csv", "a.csv")
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert (row["text"], row["confidence"]) == ("'=7+7 7", "0.4")


@pytest.mark.parametrize(
    ("facts", "strip"),
    [({}, None), ({"unread": ((300, 200, 40, 60),)}, DOUBTFUL_COLOUR), ({"turned": 90}, SURE_COLOUR)],
)
def test_an_annotated_picture_shows_doubt_by_number_and_notes_below(run, number, tmp_path, facts, strip):
    run(Reading(((number(0.99),), (number(0.5, down=300),)), **facts), "--annotate", "out")
    pixels = np.array(Image.open(tmp_path / "out" / "a-read.png"))
    edges = [tuple(pixels[y, 50]) for y in (120, 320)]
    assert edges == [ImageColor.getrgb(SURE_COLOUR), ImageColor.getrgb(DOUBTFUL_COLOUR)]
    assert {tuple(pixel) for pixel in pixels[400:, 0]} == ({ImageColor.getrgb(strip)} if strip else set())
