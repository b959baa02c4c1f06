import gzip
import os

import numpy as np
import pandas as pd
import pytest

from model.data.source import load_digits, load_questions
from model.errors import InputError

PIXELS = [f"pixel{number}" for number in range(784)]


@pytest.fixture
def digits(mnist_test):
    return mnist_test[:30]


def frame_of(digits):
    frame = pd.DataFrame(digits.glyphs.reshape(-1, 784), columns=PIXELS)
    frame.insert(0, "label", digits.labels)
    return frame


def text(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n", **options})


def scaled(frame):
    return pd.concat([frame["label"], frame[PIXELS] / 255], axis=1)


def inverted(frame):
    return pd.concat([frame["label"], 255 - frame[PIXELS]], axis=1)


def renamed(frame, names):
    return frame.set_axis(names, axis=1)


@pytest.fixture
def write(tmp_path):
    def write(content):
        (path := tmp_path / "digits.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return str(path)

    return write


FORMS = {
    "Kaggle's": text,
    "no header": lambda f: text(f, header=False),
    "1x1 header": lambda f: text(renamed(f, ["label"] + [f"{y + 1}x{x + 1}" for y, x in np.ndindex(28, 28)])),
    "capitals": lambda f: text(f).upper(),
    "label last": lambda f: text(f[[*PIXELS, "label"]].rename(columns={"label": "class"})),
    "label last, any name": lambda f: text(f[[*PIXELS, "label"]].rename(columns={"label": "Ziffer"})),
    "label last, no header": lambda f: text(f[[*PIXELS, "label"]], header=False),
    "columns sorted by name": lambda f: text(f.sort_index(axis=1)),
    "index": lambda f: text(f.set_axis(range(990, 1020)), index=True),
    "index, saved twice": lambda f: text(f.reset_index(names="Unnamed: 0"), index=True),
    "index, no header": lambda f: text(f, index=True, header=False),
    "numbered columns": lambda f: text(renamed(f, range(785))),
    "numbered columns and index": lambda f: text(renamed(f, range(785)), index=True),
    "numbered pixels": lambda f: text(renamed(f, ["label", *range(784)])),
    "semicolons": lambda f: text(f, sep=";"),
    "tabs": lambda f: text(f, sep="\t"),
    "tabs and index": lambda f: text(f, sep="\t", index=True),
    "spaces": lambda f: text(f, sep=" ", header=False),
    "spaces after commas": lambda f: text(f).replace(",", ", "),
    "aligned with spaces": lambda f: f.to_string(header=False, index=False),
    "quoted index that holds the separator": lambda f: text(f.set_axis(["a,b"] * 30), index=True),
    "quoted, after spaces": lambda f: text(f, quoting=1).replace(",", ", "),
    "-1 to 1": lambda f: text(pd.concat([f["label"], f[PIXELS] / 127.5 - 1], axis=1)),
    "16 bits": lambda f: text(pd.concat([f["label"], f[PIXELS].astype(int) * 257], axis=1)),
    "BOM": lambda f: "\ufeff" + text(f, header=False),
    "CRLF": lambda f: text(f, lineterminator="\r\n"),
    "CR": lambda f: text(f, lineterminator="\r"),
    "no last line end": lambda f: text(f).rstrip(),
    "title": lambda f: "Digits, 2nd export\n\n" + text(f),
    "title and date, no header": lambda f: "Exported,2027\n2027\n" + text(f, header=False),
    "padded title": lambda f: "2027" + "," * 784 + "\n" + text(f),
    "empty rows": lambda f: "\n" + text(f).replace("\n", "\n\n" + "," * 784 + "\n"),
    "empty last columns": lambda f: text(f).replace("\n", ",,\n"),
    "quoted": lambda f: text(f, quoting=1),
    "whole floats": lambda f: text(f.astype(float)),
    "0 to 1": lambda f: text(scaled(f)),
    "0 to 1, decimal commas": lambda f: text(scaled(f), sep=";", decimal=","),
    "numpy.savetxt": lambda f: text(scaled(f).astype(float), header=False, float_format="%.18e"),
    "dark on light": lambda f: text(inverted(f)),
    "row numbers, and a label of any name": lambda f: text(f.reset_index(names="No.")).replace("label", "Z"),
    "transposed, as EMNIST's": lambda f: text(
        f[["label", *np.reshape(PIXELS, (28, 28)).T.ravel()]], header=False
    ),
    "gzipped": lambda f: gzip.compress(text(f).encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_same_digits(form, digits, write):
    loaded = load_digits(write(FORMS[form](frame_of(digits))), "train")
    assert np.array_equal(loaded.glyphs, digits.glyphs)
    assert np.array_equal(loaded.labels, digits.labels)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
def test_a_file_without_labels_can_be_predicted_but_not_trained_on(header, index, digits, write):
    path = write(text(frame_of(digits)[PIXELS], header=header, index=index))
    assert np.array_equal(load_questions(path).digits.glyphs, digits.glyphs)
    with pytest.raises(InputError, match=r"digits\.csv, line 1: there is no label column"):
        load_digits(path, "train")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(("first", "count"), [(0, 2), (0, 10), (1, 9), (4, 5), (1, 30), (990, 30)])
def test_row_numbers_are_not_taken_for_labels(header, first, count, digits, write):
    frame = frame_of(digits[:count])[PIXELS].set_axis(range(first, first + count))
    path = write(text(frame, header=header, index=True, index_label="row"))
    assert np.array_equal(load_questions(path).digits.glyphs, digits.glyphs[:count])
    with pytest.raises(InputError, match="no label column"):
        load_digits(path, "train")


def test_labels_that_count_up_are_kept_if_the_digits_or_the_header_bear_them_out(digits, mnist_test, write):
    in_order = frame_of(mnist_test[np.unique(mnist_test.labels, return_index=True)[1]])
    for content in text(in_order, header=False), text(frame_of(digits[:10]).assign(label=range(10))):
        assert load_digits(write(content), "train").labels.tolist() == [*range(10)]


def test_every_pixel_value_is_read_in_every_place(write):
    pixels = np.random.default_rng(0).integers(0, 256, (1500, 784))
    assert np.array_equal(
        load_questions(write(text(pd.DataFrame(pixels)))).digits.glyphs.reshape(-1, 784), pixels
    )


FAULTS = {
    "the row must have 785 values, but has 784": lambda cells: cells[:-1],
    "the row must have 785 values, but has 20": lambda cells: cells[:20],
    "the label is 12,": lambda cells: ["12", *cells[1:]],
    "the label is 2.5,": lambda cells: ["2.5", *cells[1:]],
    "the label is '',": lambda cells: ["", *cells[1:]],
    **{
        f"pixel 9 is {shown},": lambda cells, cell=cell: [*cells[:10], cell, *cells[11:]]
        for cell, shown in [
            *((c, c) for c in ("256", "300", "356", "1000", "-1", "nan")),
            ("x", "'x'"),
            ("", "''"),
        ]
    },
}


@pytest.mark.parametrize("cause", FAULTS)
@pytest.mark.parametrize(("header", "line"), [(True, 2), (False, 1), (True, 690)])
def test_a_fault_is_named_with_its_line(cause, header, line, long_lines, write):
    lines = long_lines[not header :]
    lines[line - 1] = ",".join(FAULTS[cause](lines[line - 1].split(",")))
    with pytest.raises(InputError, match=rf"digits\.csv, line {line}: {cause}"):
        load_digits(write("\n".join(lines)), "train")


@pytest.fixture(scope="module")
def long_lines(mnist_test):
    """Of several chunks."""
    return text(frame_of(mnist_test[:700])).splitlines()


@pytest.mark.parametrize("first", ["7", "7,0,0,x"])
def test_a_broken_first_row_is_not_dropped_as_a_title(first, long_lines, write):
    with pytest.raises(InputError, match="line 1: the row must have 785 values"):
        load_digits(write("\n".join([first, *long_lines[1:9]])), "train")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_whole_and_counted_wherever_a_chunk_ends(end, long_lines, write, monkeypatch):
    path = write(end.join([*long_lines[1:12], "1,2"]))
    monkeypatch.setattr("model.data.csv_file.ROUND", 2)
    first = len(end.join(long_lines[1:3]))
    for size in range(first - 2, first + 4):
        monkeypatch.setattr("model.data.csv_file.CHUNK", size)
        with pytest.raises(InputError, match="line 12: the row must have 785 values, but has 2"):
            load_digits(path, "train")


def test_empty_lines_count_towards_a_line_number(long_lines, write):
    with pytest.raises(InputError, match="line 1405: the row must have 785 values, but has 2"):
        load_digits(write("\r\n\r\n".join(["Title", *long_lines, "1,2"])), "train")


@pytest.mark.parametrize(("most", "odd"), [(scaled, lambda f: f), (lambda f: f, scaled)])
def test_a_row_on_another_scale_is_refused(most, odd, digits, write):
    frame = frame_of(digits)
    with pytest.raises(InputError, match=r"line 32: .*the other digits"):
        load_digits(write(text(most(frame)) + text(odd(frame[:1]), header=False)), "train")


@pytest.mark.parametrize("zeros", [50, 100])
def test_an_unnamed_last_label_is_never_taken_for_a_pixel(zeros, mnist_test, write):
    digits = mnist_test[mnist_test.labels == 0][:zeros] + mnist_test[:10]
    path = write(text(frame_of(digits)[[*PIXELS, "label"]], header=False))
    if zeros == 50:
        assert np.array_equal(load_digits(path, "train").labels, digits.labels)
    else:
        with pytest.raises(InputError, match="last column"):
            load_digits(path, "train")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n\n", "empty"),
        (",".join(["label", *PIXELS]), "no digits"),
        ("name,age\nAda,36\n", "2 columns"),
        (",".join(["label", *PIXELS[1:]]) + "\n", "names 783 pixels"),
        (",".join(["a", "b", *PIXELS]) + "\n", "could be in 'a' or 'b'"),
        ("label,pixel0".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"0," * 4000)[:-12], "cut off"),
        (gzip.compress(b"0," * 4_000_000), "longer than the limit"),
    ],
    ids=range(9),
)
def test_a_file_that_holds_no_digits_says_why(content, cause, write):
    with pytest.raises(InputError, match=rf"digits\.csv.*{cause}"):
        load_digits(write(content), "train")


def test_an_edit_shows_even_if_the_files_size_and_times_stay(long_lines, write):
    path = write("\n".join(long_lines))
    assert load_digits(path, "train").labels[0] == 7
    before = os.stat(path)  # noqa: PTH116
    write("\n".join(long_lines).replace("\n7", "\n3", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_digits(path, "train").labels[0] == 3
