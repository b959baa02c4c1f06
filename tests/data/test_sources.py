import gzip
import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from model.data.source import load_digits, load_questions
from model.errors import InputError
from model.glyphs import stroke_file
from model.glyphs.strokes import rasterise

SEVEN = [[[10, 12], [80, 10], [40, 120]]]


@pytest.fixture
def digits(mnist_test):
    return mnist_test[:20]


def same(loaded, digits):
    return np.array_equal(loaded.glyphs, digits.glyphs) and np.array_equal(loaded.labels, digits.labels)


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    "change",
    [
        lambda x, y: (x, y),
        lambda x, y: (np.asfortranarray(x.reshape(-1, 784), np.int64), y[:, None]),
        lambda x, y: (x[..., None] / np.float32(255), np.eye(10)[y]),
        lambda x, y: ((x / 255).astype(np.float16), y.astype(str)),
        lambda x, y: (255 - x, y.astype(float)),
        lambda x, y: (1 - x / 255, y),
        lambda x, y: ((x / 255 - 0.1307) / 0.3081, y),
    ],
)
def test_arrays_of_any_usual_shape_scale_and_polarity_give_the_same_digits(change, digits, write):
    x, y = change(digits.glyphs, digits.labels)
    assert same(load_digits(write("a.npz", npz(x_train=x, y_train=y)), "train"), digits)


def test_each_part_of_an_npz_file_comes_from_its_own_arrays(digits, write):
    x, y = digits.glyphs, digits.labels
    path = write("a.npz", npz(x_train=x[:5], y_train=y[:5], x_test=x[5:]))
    assert same(load_digits(path, "train"), digits[:5])
    assert np.array_equal(load_questions(path).digits.glyphs, x[5:])
    with pytest.raises(InputError, match="no y_test"):
        load_digits(path, "test")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x, y: (x.astype(object), y), "holds object values"),
        (lambda x, y: (x, y[1:]), "19 labels for 20 images"),
        (lambda x, y: (x, y + 3), "y_train, index 0: the label is 10"),
        (lambda x, y: (x * np.r_[[1] * 19, -1][:, None, None], y), r"x_train, index 19: pixel \d+ is -25"),
        (lambda x, y: (x * np.nan, y), "pixel 0 is nan"),
        (lambda x, y: (x[:, :9, :4], y), r"shape \(20, 9, 4\)"),
        (lambda x, y: (x[:0], y[:0]), "no digits"),
        (lambda x, y: (y, x), "a square from"),
        (lambda x, y: (x, np.ones((20, 10))), "one-hot"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(change, cause, digits, write):
    x, y = change(digits.glyphs, digits.labels)
    with pytest.raises(InputError, match=rf"a\.npz.*{cause}"):
        load_digits(write("a.npz", npz(x_train=x, y_train=y)), "train")


@pytest.mark.parametrize("shape", [(2_000_000, 28, 28), (900_000, 784)])
def test_a_huge_array_is_refused_from_its_header(shape, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("x_test.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": shape})
    with pytest.raises(InputError, match="limit"):
        load_questions(str(tmp_path / "a.npz"))


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"),
        ("t10k-images.idx3-ubyte.gz", "t10k-labels.idx1-ubyte"),
        ("t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"),
    ],
)
def test_an_idx_pair_is_found_from_either_file_or_their_folder(images, labels, digits, write, tmp_path):
    write("train-labels-idx1-ubyte", idx(digits.labels[::-1]))
    paths = [
        write(name, gzip.compress(idx(array)) if name.endswith(".gz") else idx(array))
        for name, array in [(images, digits.glyphs), (labels, digits.labels)]
    ]
    for spec in *paths, ",".join(paths), str(tmp_path):
        assert same(load_digits(spec, "test"), digits)


def test_a_transposed_idx_pair_is_read_upright_whatever_its_name(mnist_test, write):
    digits = mnist_test[:300]
    write("my-labels", idx(digits.labels))
    path = write("my-images", idx(digits.glyphs.swapaxes(1, 2)))
    assert same(load_digits(path, "test"), digits)
    assert np.array_equal(load_questions(path).digits.glyphs, digits.glyphs)


def test_idx_images_alone_can_be_predicted_but_not_scored(digits, write):
    path = write("my-images.idx", idx(digits.glyphs))
    assert np.array_equal(load_questions(path).digits.glyphs, digits.glyphs)
    with pytest.raises(InputError, match="no labels file"):
        load_digits(path, "test")
    with pytest.raises(InputError, match="cut off"):
        load_questions(write("my-images.idx", idx(digits.glyphs)[:-1]))


def test_a_folder_of_mnist_pictures_gives_them_back_unchanged(digits, tmp_path):
    for number, (glyph, label) in enumerate(zip(digits.glyphs, digits.labels, strict=True)):
        (folder := tmp_path / "testing" / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(glyph).save(folder / f"{number}.png")
        (folder / f"._{number}.png").write_bytes(b"left by macOS")
        (folder / "Thumbs.db").write_bytes(b"left by Windows")
    assert same(load_digits(str(tmp_path), "test"), digits[np.argsort(digits.labels, kind="stable")])

    Image.fromarray(digits.glyphs[0]).save(tmp_path / "testing" / "stray.png")
    with pytest.raises(InputError, match=r"stray\.png: it has no label"):
        load_digits(str(tmp_path), "test")


def test_a_saved_drawing_opens_exactly_as_it_was(tmp_path):
    drawing = [np.random.default_rng(0).random((5, 2)), np.array([[1.0, 2.0]])]
    stroke_file.save_drawing(tmp_path / "a.jsonl", drawing)
    (opened,) = stroke_file.load_drawings(tmp_path / "a.jsonl")
    assert [stroke.tolist() for stroke in opened] == [stroke.tolist() for stroke in drawing]


def test_a_lone_picture_and_a_zip_archive_of_pictures_are_told_what_to_give_instead(digits, tmp_path):
    Image.fromarray(digits.glyphs[0]).save(tmp_path / "seven.png")
    with pytest.raises(InputError, match=r"single picture.*FOLDER/<label>/seven\.png"):
        load_digits(str(tmp_path / "seven.png"), "train")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "seven.png", "7/seven.png")
    with pytest.raises(InputError, match="no CSV file: unpack it"):
        load_digits(str(tmp_path / "a.zip"), "train")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.NDJSON"])
def test_a_stroke_file_as_people_save_it_gives_the_same_digits(name, write):
    lines = [json.dumps({"label": label, "strokes": [[], *SEVEN], "writer": "é"}) for label in (7, "7", 7.0)]
    loaded = load_digits(write(name, "\ufeff" + "\r\n\r\n".join(lines)), "test")
    assert loaded.labels.tolist() == [7, 7, 7]
    assert (loaded.glyphs == rasterise([np.array(SEVEN, float)])).all()


@pytest.mark.parametrize("indent", [0, 2, "\t"])
@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_indented_drawings_are_read_and_named_by_their_first_line(indent, name, write):
    text = json.dumps({"note": '}]" \\', "label": 7, "strokes": SEVEN, "pen": {}}, indent=indent) + "\n"
    path = write(name, "\ufeff\n" + text * 2)
    assert [line.number for line in stroke_file.read_lines(Path(path))] == [2, 2 + text.count("\n")]
    assert np.array_equal(load_questions(path).digits.glyphs, rasterise([np.array(SEVEN, float)] * 2))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"label": 1, "strokes": [[[0, NaN]]]}', "NaN"),
        ('{"label": 1, "strokes": [[[0, 1e999]]]}', "is inf"),
        ('{"label": 1, "strokes": [[[0, 1' + "0" * 400 + "]]]}", "list of strokes"),
        ('{"label": 1, "strokes": [[0, 1]]}', "list of strokes"),
        ('{"label": 1, "strokes": [[[0, 1], [2]]]}', "list of strokes"),
        ('{"label": 1, "strokes": [[[0, 1', "not valid JSON"),
        ('{"label": 1, "strokes": [[' + "[0,1]," * 1_000_000 + "[0,1]]]}", "limit is 1,000,000"),
        ('{"label": 1, "glyph": "AAAA"}', "damaged"),
        ('{"label": 12, "strokes": []}', "label is 12"),
        ('{"label": true, "strokes": []}', "label is True"),
        ('{"strokes": []}', 'no "label"'),
        ('{"label": 1}', 'no "strokes"'),
        ('{"version": 2}', "newer Eigendigit"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "one JSON object"),
        (json.dumps([{"strokes": SEVEN}], indent=2), "in no list"),
        ('{\n"label": 1,\n"strokes": [x]\n}', "not valid JSON .*line 5, column 13"),
        ('{"label": 1, "strokes": [[[0\n{"label": 1, "strokes": []}\n' + "[\n" * 2_100_000, "not valid JSON"),
    ],
    ids=range(18),
)
def test_a_bad_drawing_is_named_with_its_line(line, cause, write):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 3: .*{cause}"):
        load_digits(write("a.jsonl", json.dumps({"label": 7, "strokes": SEVEN}) + "\n\n" + line), "test")


@pytest.mark.parametrize("name", ["missing.csv", "", "a,b", "x" * 5000])
def test_a_name_that_is_no_file_is_refused(name):
    with pytest.raises(InputError, match=r"no such file|too long"):
        load_digits(name, "train")


def samples(digits):
    x, y = digits.glyphs[:3], digits.labels[:3]
    rows = "".join(
        ",".join(map(str, [label, *glyph.ravel()])) + "\n" for glyph, label in zip(x, y, strict=True)
    )
    header = ",label," + ",".join(f"pixel{number}" for number in range(784)) + "\n"
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr(zipfile.ZipInfo("test.csv"), rows, zipfile.ZIP_DEFLATED)
    return {
        "a.zip": archive.getvalue(),
        "a.csv": rows.encode(),
        "b.csv": (header + "".join(f"{i},{row}" for i, row in enumerate(rows.splitlines(True)))).encode(),
        "a.csv.gz": gzip.compress(rows.encode(), mtime=0),
        "a.npz": npz(x_test=x, y_test=y),
        "a-images": idx(x),
        "a.jsonl": (json.dumps({"label": 7, "strokes": SEVEN}) + "\n").encode() * 2,
    }


PIECES = st.binary(max_size=4) | st.sampled_from(
    [
        b",",
        b"\n",
        b"\r",
        b'"',
        b";",
        b"-",
        b".",
        b"e99",
        b"999",
        b"[",
        b"]",
        b"{}",
        b"nan",
        b"inf",
        b"null",
        b" ",
    ]
)
EDITS = st.lists(
    st.tuples(st.integers(-60, 60) | st.integers(0, 12_000), st.sampled_from([0, 1, 3, 99_999]), PIECES),
    max_size=4,
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.csv", "b.csv", "a.csv.gz", "a.zip", "a.npz", "a-images", "a.jsonl"])
@settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(edits=EDITS)
def test_a_damaged_file_gives_digits_or_one_line_that_names_it(name, edits, digits, write):
    content = bytearray(samples(digits)[name])
    for place, length, piece in edits:
        place %= len(content) + 1
        content[place : place + length] = piece
    write("a-labels", idx(digits.labels[:3]))
    try:
        loaded = load_digits(path := write(name, content), "test")
    except InputError as error:
        assert str(error).startswith(path.removesuffix("images"))
        assert "\n" not in str(error)
    else:
        assert loaded.glyphs.shape == (len(loaded), 28, 28)
        assert loaded.labels.max() <= 9
