import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw

from model.storage.files import ROOT
from model.storage.output import write_csv

SEVEN = [[10, 12], [80, 10], [40, 120]]
ONE = [[50, 10], [48, 120]]
TWO = [[12, 35], [25, 13], [50, 10], [72, 25], [70, 52], [10, 120], [82, 118]]
A = [[[0, 100], [34, 0], [68, 100]], [[12, 64], [56, 62]]]

posix_only = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's file names, signals and terminals"
)
pytestmark = pytest.mark.usefixtures("recognizer")


def draw(path, points, zoom=1):
    picture = Image.new("RGB", (120 * zoom, 140 * zoom), "white")
    ImageDraw.Draw(picture).line([(x * zoom, y * zoom) for x, y in points], "black", 9 * zoom, "curve")
    path.parent.mkdir(exist_ok=True)
    picture.save(path)


def write_strokes(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def reports(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_one_picture_prints_its_text_and_nothing_else(eigendigit, tmp_path):
    draw(tmp_path / "a.png", SEVEN)
    run = eigendigit("read", "a.png")
    assert (run.returncode, run.stdout, run.stderr) == (0, "7\n", "")


def test_json_has_a_line_for_each_picture_and_drawing_in_order(eigendigit, tmp_path):
    draw(tmp_path / "a.png", SEVEN)
    write_strokes(tmp_path / "b.jsonl", {"strokes": [ONE], "label": "any text"}, {"strokes": []})
    picture, one, nothing = reports(eigendigit("read", "./a.png", "b.jsonl", "--json", "-k", 3))
    assert (picture["source"], picture["text"], one["text"]) == ("./a.png", "7", "1")
    assert (nothing["source"], nothing["line"], nothing["text"], nothing["digits"]) == ("b.jsonl", 2, "", [])
    (digit,) = one["digits"]
    assert (digit["label"], digit["accepted"], digit["box"]) == (1, True, [48, 10, 2, 110])
    assert [neighbour["label"] for neighbour in digit["neighbours"]] == [1, 1, 1]
    assert {neighbour["origin"] for neighbour in digit["neighbours"]} <= {"mnist", "generated"}
    assert "60,000 MNIST" in one["trained_on"]


def test_json_gives_the_rival_and_follows_the_vote_that_is_asked_for(eigendigit, tmp_path):
    write_strokes(tmp_path / "b.jsonl", {"strokes": [ONE]})
    (digit,) = reports(eigendigit("read", "b.jsonl", "--json", "-k", 4, "--vote", "equal"))[0]["digits"]
    rival, last = digit["rival"], digit["neighbours"][-1]
    assert [neighbour["share"] for neighbour in digit["neighbours"]] == [0.25] * 4
    assert rival.keys() == last.keys()
    assert rival["label"] not in (1, -1)
    assert rival["share"] == 0
    assert rival["distance"] > last["distance"]


def test_boxes_are_in_the_pixels_of_the_file_however_large(eigendigit, tmp_path):
    draw(tmp_path / "a.jpg", SEVEN, zoom=40)
    (digit,) = reports(eigendigit("read", "a.jpg", "--json"))[0]["digits"]
    assert np.array(digit["box"]) / 40 == pytest.approx([10, 6, 74, 116], abs=6)


def test_the_box_of_a_small_picture_is_in_whole_pixels(eigendigit, mnist_test, tmp_path):
    Image.fromarray(mnist_test.glyphs[0]).save(tmp_path / "a.png")
    (digit,) = reports(eigendigit("read", "a.png", "--json"))[0]["digits"]
    assert {type(value) for value in digit["box"]} == {int}
    assert digit["box"] == pytest.approx([6, 7, 16, 20], abs=1)


def test_json_and_csv_give_each_number_with_its_doubt(eigendigit, tmp_path):
    write_strokes(tmp_path / "a.jsonl", {"strokes": [SEVEN]}, {"strokes": A})
    run = eigendigit("read", "a.jsonl", "--json", "--csv", "a.csv")
    seven, letter = reports(run)
    (number,) = seven["numbers"]
    assert (number["text"], number["box"], number["doubtful"]) == ("7", [10, 10, 70, 110], False)
    assert (seven["doubtful"], seven["turned"], seven["page"]) == (False, 0, 1)
    (digit,) = letter["digits"]
    assert (letter["text"], letter["doubtful"], digit["accepted"], digit["confidence"]) == (
        "?",
        True,
        False,
        0,
    )
    assert -1 in [neighbour["label"] for neighbour in digit["neighbours"]]
    assert run.stderr == "a.jsonl: doubtful: ? (line 2)\n"
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [float(row["confidence"]) for row in rows] == pytest.approx([number["confidence"], 0], abs=1e-4)


def test_a_turned_picture_is_read_and_its_boxes_stay_where_a_viewer_shows_them(eigendigit, tmp_path):
    picture = Image.new("L", (560, 200), "white")
    for place, points in enumerate([SEVEN, TWO, SEVEN, TWO]):
        ImageDraw.Draw(picture).line([(x + 60 + 105 * place, y + 35) for x, y in points], 0, 8, "curve")
    picture.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.png")
    (report,) = reports(eigendigit("read", "a.png", "--json"))
    assert (report["text"], report["turned"]) == ("7272", 90)
    assert report["numbers"][0]["box"] == pytest.approx([42, 100, 116, 394], abs=20)


def test_bad_files_are_reported_and_the_rest_are_read(eigendigit, tmp_path):
    draw(tmp_path / "a.png", SEVEN)
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    write_strokes(tmp_path / "b.jsonl", {"strokes": [ONE]}, {"strokes": [[[0, float("nan")]]]})
    (tmp_path / "empty").mkdir()
    run = eigendigit("read", "cut.png", "b.jsonl", "gone.png", "empty", "a.png", "--json")
    assert run.returncode == 2
    assert [report.get("text") for report in reports(run)] == [None, "1", None, None, None, "7"]
    errors = [f"Error: {report['error']}" for report in reports(run) if "error" in report]
    assert run.stderr.splitlines() == errors
    assert "b.jsonl, line 2" in errors[1]


def test_bad_training_data_is_one_message_and_blames_no_picture(eigendigit, tmp_path):
    draw(tmp_path / "a.png", SEVEN)
    (tmp_path / "train.csv").write_text("1,2,3\n")
    run = eigendigit("read", "a.png", "a.png", "--json", "--train", "train.csv")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.count("train.csv, line 1") == len(run.stderr.splitlines()) == 1


def test_a_folder_is_read_in_counting_order_into_csv_and_annotated_pictures(eigendigit, tmp_path):
    for name, points in {"10.png": ONE, "2.png": SEVEN, "2.jpg": SEVEN}.items():
        draw(tmp_path / "=in" / name, points)
    run = eigendigit("read", "=in", "--csv", "out.csv", "--annotate", "pages")
    expected = [
        (f"=in{os.sep}{name}", text) for name, text in [("2.jpg", "7"), ("2.png", "7"), ("10.png", "1")]
    ]
    assert run.stdout.splitlines() == [f"{name}: {text}" for name, text in expected]
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["source"], row["text"]) for row in rows] == [(f"'{name}", text) for name, text in expected]
    pages = sorted((tmp_path / "pages").iterdir())
    assert [page.name for page in pages] == ["10-read.png", "2-read-2.png", "2-read.png"]
    with Image.open(pages[0]) as page:
        assert np.ptp(page, axis=2).max() > 100, "the box is in colour"


def test_csv_cells_keep_readings_as_written_and_never_run_as_formulas(tmp_path):
    kept, quoted = (
        ["-4", "007", "-3.5 ?", "-1,5", "a=b.png"],
        ["=5+3", "+4", "-5+3", "-5-3", "-5\n-3", "-A1", "@SUM(1)", "+cmd|x", " =1"],
    )
    write_csv(tmp_path / "a.csv", [kept, quoted])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [kept, [f"'{cell}" for cell in quoted]]


@pytest.mark.parametrize("option", ["--csv", "--annotate"])
def test_an_output_option_taken_for_a_flag_destroys_no_picture(option, eigendigit, tmp_path):
    draw(tmp_path / "a.png", SEVEN)
    draw(tmp_path / "b.png", ONE)
    before = (tmp_path / "a.png").read_bytes()
    assert eigendigit("read", option, "a.png", "b.png").returncode == 2
    assert (tmp_path / "a.png").read_bytes() == before


@posix_only
def test_it_needs_no_display_locale_or_well_formed_file_name_and_loads_no_qt(eigendigit, tmp_path):
    draw(tmp_path / (name := os.fsdecode(b"caf\xe9.png")), SEVEN)
    folders = {key: value for key, value in os.environ.items() if key.startswith("XDG_")}
    run = eigendigit("read", name, name, "--csv", "a.csv", env={**folders, "PYTHONVERBOSE": "1"})
    assert (run.returncode, run.stdout.count(".png: 7\n")) == (0, 2)
    assert "import 'numpy'" in run.stderr
    assert "import 'PySide6" not in run.stderr


def start(tmp_path, *arguments, **streams):
    write_strokes(tmp_path / "many.jsonl", *[{"strokes": [SEVEN]}] * 5000)
    command = [sys.executable, ROOT / "main.py", "read", *arguments]
    return subprocess.Popen(
        command, cwd=tmp_path, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    )


@posix_only
@pytest.mark.parametrize("stop", [lambda p: p.send_signal(signal.SIGINT), lambda p: p.stdout.close()])
def test_ctrl_c_and_a_closed_pipe_end_it_quietly_and_leave_no_partial_file(stop, tmp_path):
    # Tests run as a shell's background job would pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with start(tmp_path, "many.jsonl", "--json", "--csv", "out.csv", preexec_fn=listen) as process:
        process.stdout.readline()
        stop(process)
        assert process.communicate()[1] == b""
    assert process.returncode != 0
    assert [path.name for path in tmp_path.iterdir()] == ["many.jsonl"]


@posix_only
def test_a_terminal_is_shown_progress_and_what_the_model_was_trained_on(tmp_path):
    import termios

    draw(tmp_path / "a.png", SEVEN)
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with start(tmp_path, "a.png", stderr=terminal) as process:
        assert process.communicate()[0] == b"7\n"
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", 0) as file, suppress(OSError):
        while part := file.read(4096):
            shown += part
    assert b"% |" in shown
    assert b"Trained on 60,000 MNIST" in shown


@pytest.mark.parametrize("stage", ["files.read_picture", "annotation.save_annotated"])
def test_the_batch_and_the_csv_go_on_after_a_picture_runs_out_of_memory(stage, tmp_path):
    for name, zoom in ("a.png", 2), ("b.png", 1):
        draw(tmp_path / name, SEVEN, zoom)
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import main\nfrom model.document import annotation; from model.reading import files\n"
        f"real = {stage}\n"
        f"{stage} = lambda *given: bytes(1 << 62) if given[1].width > 120 else real(*given)\nmain.main()"
    )
    arguments = "read", "a.png", "b.png", "--csv", "out.csv", "--annotate", "pages"
    run = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    error = "a.png: there is not enough memory to read it"
    assert (run.returncode, run.stdout) == (2, "b.png: 7\n")
    assert error in run.stderr
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["source"], row["text"], row["error"]) for row in rows] == [
        ("a.png", "", error),
        ("b.png", "7", ""),
    ]
    assert [page.name for page in (tmp_path / "pages").iterdir()] == ["b-read.png"]
