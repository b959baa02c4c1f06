import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from model.data import taught
from model.data.inks import glyphs_of
from model.errors import InputError
from model.glyphs.digits import Origin
from model.presets import CLASSIC, DEFAULT
from model.storage import taught as store
from model.storage.files import ROOT
from model.training import train


def drawing(number):
    return [np.array([[0, 0], [40, number], [20, 90.5]])]


def state():
    loaded = taught.load()
    return loaded.ids, loaded.digits.labels.tolist(), loaded.digits.glyphs.tobytes()


def another_copy(code):
    start = (
        "import numpy as np, os\nfrom model.data import taught\nfrom model.storage import taught as store\n"
    )
    start += "many = lambda first, count: [([np.full((200, 2), first + n)], 1) for n in range(count)]\n"
    return subprocess.Popen([sys.executable, "-c", start + code], cwd=ROOT, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def inks(mnist_test):
    picture = Image.fromarray(255 - mnist_test.glyphs[1]).resize((90, 90))
    return [drawing(0), mnist_test.glyphs[0], picture, picture.convert("CMYK"), picture.convert("P")]


def test_nothing_is_taught_at_first_and_looking_makes_no_file():
    assert len(taught.load().digits) == 0
    assert not store.path().exists()


def test_strokes_pictures_and_glyphs_come_back_as_the_glyphs_that_were_read(inks):
    taught.add(zip(inks, range(5), strict=True))
    digits = taught.load().digits
    assert np.array_equal(digits.glyphs, glyphs_of(inks))
    assert digits.labels.tolist() == [0, 1, 2, 3, 4]
    assert set(digits.origins) == {Origin.TAUGHT}


def test_teaching_the_same_ink_again_replaces_its_label(inks):
    taught.add((ink, 1) for ink in inks)
    taught.add((ink, 2) for ink in inks)
    assert state()[1] == [2] * 5


def test_ink_that_could_not_be_loaded_again_is_not_stored():
    with pytest.raises(InputError, match="NaN"):
        taught.add([(drawing(1), 7), (drawing(np.nan), 7)])
    assert state()[0] == []


def test_every_change_can_be_undone_and_redone():
    taught.add([(drawing(0), 7), (drawing(1), 7), (drawing(2), 7)])
    history = []
    for act, labels in [
        (lambda: store.relabel([1, 3], 4), [4, 7, 4]),
        (lambda: store.delete([2, 99]), [4, 4]),
        (lambda: taught.add([(drawing(0), 5), (drawing(9), 6)]), [5, 4, 6]),
    ]:
        history.append((state(), act()))
        assert state()[1] == labels
    undone = []
    for before, change in reversed(history):
        undone.append((state(), store.undo(change)))
        assert state() == before
    for after, undoing in reversed(undone):
        store.undo(undoing)
        assert state() == after


def test_undo_and_redo_keep_ink_that_another_copy_taught_meanwhile():
    taught.add([(drawing(0), 7)])
    deletion = store.delete([1])
    taught.add([(drawing(0), 1)])
    undoing = store.undo(deletion)
    assert state()[1] == [7]
    store.undo(undoing)
    assert state()[1] == [1]


def test_an_export_is_imported_whole(inks, tmp_path):
    taught.add(zip([*inks, Image.new("L", (9, 9), 255)], range(6), strict=True))
    before = state()
    taught.export(tmp_path / "first.jsonl")
    store.path().unlink()
    taught.add_batches([taught.read_batch(str(tmp_path / "first.jsonl"))])
    taught.export(tmp_path / "second.jsonl")
    assert state() == before
    assert (tmp_path / "second.jsonl").read_bytes() == (tmp_path / "first.jsonl").read_bytes()
    with pytest.raises(InputError, match="an input too"):
        taught.export(store.path())


def test_only_a_preset_with_styles_and_without_own_data_uses_them(mnist_test):
    taught.add([(drawing(0), 7)])
    own = train(DEFAULT, mnist_test[:20])
    # Built-in training takes long, and differs only in its preset and its digits.
    spaces = [replace(own, preset=DEFAULT), own, replace(own, preset=CLASSIC)]
    assert [len(space.with_taught(taught.load().digits).digits) for space in spaces] == [21, 20, 20]


@pytest.mark.parametrize("earlier", [0, 3])
def test_a_kill_in_mid_write_loses_nothing(earlier):
    for number in range(earlier):
        taught.add([(drawing(number), 7)])
    before = state()
    # Far enough into the change that SQLite has had to write some of it to the file.
    copy = another_copy(
        "checksum = store.checksum\n"
        "store.checksum = lambda ink: os._exit(9) if '1999.0' in ink else checksum(ink)\n"
        "taught.add(many(0, 2000))"
    )
    copy.communicate()
    assert copy.returncode == 9
    assert store.path().stat().st_size > 1_000_000
    assert state() == before
    taught.add([(drawing(50), 2)])
    assert state()[1] == [7] * earlier + [2]


def test_a_full_disk_is_reported_and_loses_nothing():
    pytest.importorskip("resource")
    taught.add([(drawing(0), 7)])
    before = state()
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))\n"
    _, errors = another_copy(limit + "taught.add(many(0, 100))").communicate()
    assert "InputError" in errors
    assert "can't be used or changed now" in errors
    assert state() == before


def test_copies_that_teach_at_once_lose_nothing():
    copies = [another_copy(f"for n in range(20): taught.add(many({100 * c} + n, 1))") for c in range(3)]
    assert [copy.communicate()[1] for copy in copies] == [""] * 3
    assert len(taught.load().digits) == 60


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database",
        lambda data: data[:1],
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(b"90.5", b"10.5", 1),
        lambda data: data.replace(b"90.5", b"\xff\xfe.5", 1),
    ],
)
def test_a_damaged_file_is_reported_and_never_overwritten(damage):
    taught.add((drawing(number), 7) for number in range(50))
    store.path().write_bytes(damaged := damage(store.path().read_bytes()))
    for act in taught.load, lambda: taught.add([(drawing(99), 1)]), lambda: store.delete([1]):
        with pytest.raises(InputError, match=r"taught\.sqlite: the taught digits are damaged"):
            act()
    assert store.path().read_bytes() == damaged


def write_version_1(version):
    store.path().parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(store.path())) as database:
        database.executescript(f"""
            CREATE TABLE digits (id INTEGER PRIMARY KEY AUTOINCREMENT, label, sha256, ink);
            INSERT INTO digits VALUES (1, 1,
                '83e73601eb7e38bdc0163b7fc5c4ba229f88a9b16b710863e73d22b994d5f1ae',
                '{{"strokes":[[[0,0],[0,9]]]}}');
            PRAGMA user_version = {version};
        """)


def test_a_file_in_the_documented_format_opens():
    write_version_1(1)
    assert state() == ([1], [1], glyphs_of([[np.array([[0.0, 0], [0, 9]])]]).tobytes())


def test_a_file_from_a_newer_release_is_reported_and_never_overwritten():
    write_version_1(2)
    before = store.path().read_bytes()
    with pytest.raises(InputError, match="newer Eigendigit"):
        taught.add([(drawing(1), 1)])
    assert store.path().read_bytes() == before
