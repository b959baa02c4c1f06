"""`teach` refuses a large batch that has gone wrong as a whole, and says how."""

import json

import numpy as np
import pytest

from benchmarks.inputs import write_pictures
from model.data import taught
from model.data.inks import encode

pytestmark = pytest.mark.usefixtures("recognizer")

COUNT = 60


def write(path, glyphs, labels):
    """As ready glyphs in a stroke file, which no loader sets right."""
    lines = (
        json.dumps({"label": int(label), **encode(glyph)})
        for glyph, label in zip(glyphs, labels, strict=True)
    )
    path.write_text("\n".join(lines))


@pytest.fixture
def digits(mnist_test):
    return mnist_test.glyphs[:COUNT], mnist_test.labels[:COUNT]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda x, y: (x, np.roll(y, 1)), "each comes 1 row too late"),
        (lambda x, y: (x, np.roll(y, -2)), "each comes 2 rows too early"),
        (lambda x, y: (x, (y + 1) % 10), "stand for other digits: 0 for 9, 1 for 0"),
        (lambda x, y: (x, np.random.default_rng(0).permutation(y)), "shuffled"),
        (lambda x, y: (x, np.arange(COUNT) % 10), "row numbers"),
        (lambda x, y: (x, 0 * y), "All are labelled 0"),
        (lambda x, y: (np.rot90(x, -1, (1, 2)), y), "turned a quarter clockwise"),
        (lambda x, y: (x[:, ::-1], y), "mirrored top to bottom"),
        (lambda x, y: (x.swapaxes(1, 2), y), "transposed"),
        (lambda x, y: (255 - x, y), "inverted"),
    ],
)
def test_a_spoilt_batch_is_refused_with_its_cause(eigendigit, digits, tmp_path, spoil, cause):
    write(tmp_path / "a.jsonl", *spoil(*digits))
    run = eigendigit("teach", "a.jsonl")
    assert (run.returncode, run.stdout, len(taught.load().ids)) == (2, "", 0)
    assert all(part in run.stderr for part in ("a.jsonl", cause, "--force")), run.stderr


def test_force_teaches_it_and_its_export_needs_none_unless_its_labels_are_edited(
    eigendigit, digits, tmp_path
):
    glyphs, labels = digits
    write(tmp_path / "a.jsonl", glyphs, (labels + 1) % 10)
    assert f"Taught {COUNT} new digits" in eigendigit("teach", "a.jsonl", "--force").stdout
    taught.export(export := tmp_path / "export.jsonl")
    assert eigendigit("teach", export).returncode == 0
    lines = map(json.loads, export.read_text().splitlines())
    export.write_text("\n".join(json.dumps(line | {"label": 3}) for line in lines))
    assert eigendigit("teach", export).returncode == 2


def test_a_few_corrections_pass_but_not_a_bad_batch_in_pieces_or_beside_a_good_one(
    eigendigit, digits, mnist_test, tmp_path
):
    glyphs, labels = digits
    pieces = [f"{start}.jsonl" for start in range(6)]
    for start, name in enumerate(pieces):
        write(tmp_path / name, glyphs[start::6], (labels[start::6] + 1) % 10)
    write(tmp_path / "good.jsonl", mnist_test.glyphs[100:300], mnist_test.labels[100:300])
    assert "the 6 small files" in eigendigit("teach", "good.jsonl", *pieces).stderr
    assert "Taught 210 new digits" in eigendigit("teach", "good.jsonl", pieces[0]).stdout


def test_teaching_pictures_leaves_the_glyphs_that_the_next_command_would_make(
    eigendigit, mnist_test, tmp_path, monkeypatch
):
    pictures = write_pictures(tmp_path / "mine", mnist_test[:6])
    assert eigendigit("teach", pictures).returncode == 0
    with monkeypatch.context() as patch:
        patch.setattr(taught, "glyphs_in", lambda texts: pytest.fail("the glyphs were made again"))
        kept = taught.load().digits.glyphs
    monkeypatch.setattr(taught, "_drawn", {})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    assert np.array_equal(taught.load().digits.glyphs, kept)
