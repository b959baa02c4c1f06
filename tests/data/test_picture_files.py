import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from model.data.source import load_questions
from model.document.reading import Reading
from model.errors import InputError
from model.glyphs import pictures
from model.glyphs.pictures import opaque, open_picture
from model.progress import silent
from model.reading import files
from model.storage.files import ROOT

# No turn or mirror leaves it as it is.
PICTURE = Image.fromarray(np.kron([[0, 255, 255], [255, 255, 255]], np.ones((16, 16))).astype(np.uint8))


def alike(one, other):
    greys = [np.asarray(opaque(picture).convert("L"), float) for picture in (one, other)]
    return one.size == other.size and np.abs(greys[0] - greys[1]).mean() < 5


def exif_of(order, *tags):
    """Each tag is its number, its type, its count and its four bytes."""
    table = b"".join(struct.pack(f"{order}HHI4s", *tag) for tag in sorted(tags))
    head = {"<": b"II", ">": b"MM"}[order] + struct.pack(f"{order}HIH", 42, 8, len(tags))
    return b"Exif\0\0" + head + table + bytes(4)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_once_as_its_exif_says(suffix, orientation, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    for name in f"a.{suffix}", "reference.png":
        PICTURE.save(tmp_path / name, exif=exif.tobytes())
    with Image.open(tmp_path / "reference.png") as reference:
        assert alike(open_picture(tmp_path / f"a.{suffix}"), ImageOps.exif_transpose(reference))


JUNK = {
    "text for a number": [(ExifTags.Base.ResolutionUnit, 2, 3, b"ab")],
    "a float for a text": [(ExifTags.Base.Make, 11, 1, b"\1\1\1\1")],
    "a byte for the resolution": [
        (ExifTags.Base.XResolution, 1, 1, b"H"),
        (ExifTags.Base.ResolutionUnit, 3, 1, b"\2"),
    ],
    "a text past the end": [(ExifTags.Base.Make, 2, 99, b"\x7f\0\0\x7f")],
    "a table past the end": [(ExifTags.IFD.Exif, 4, 1, b"\x7f\0\0\x7f")],
}


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("junk", JUNK)
def test_junk_in_other_tags_does_not_keep_a_picture_from_coming_upright(suffix, order, junk, tmp_path):
    exif = exif_of(order, (ExifTags.Base.Orientation, 3, 1, struct.pack(f"{order}H", 6)), *JUNK[junk])
    PICTURE.transpose(Image.Transpose.ROTATE_90).save(path := tmp_path / f"a.{suffix}", exif=exif)
    assert alike(open_picture(path), PICTURE)


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("junk", [b"not a table of tags", b"II*\0", b"MM\0*\xff\xff\xff\xff"])
def test_a_picture_whose_exif_is_all_junk_is_read_as_it_lies(suffix, junk, tmp_path):
    PICTURE.save(path := tmp_path / f"a.{suffix}", exif=b"Exif\0\0" + junk)
    assert alike(open_picture(path), PICTURE)


def test_a_jpeg_past_the_limit_is_refused_from_its_header(tmp_path):
    PICTURE.save(path := tmp_path / "a.jpg")
    path.write_bytes(
        path.read_bytes().replace(struct.pack(">HH", 32, 48), struct.pack(">HH", 16_000, 16_000))
    )
    with pytest.raises(InputError, match="250 megapixels"):
        open_picture(path)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16", "I;16B", "I", "F"])
def test_a_large_picture_of_any_mode_comes_smaller_and_looks_the_same(mode, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "WORKING_PIXELS", 100_000)
    large = PICTURE.resize((901, 601), Image.Resampling.NEAREST)
    large.convert(mode).save(tmp_path / "a.tif")
    picture = open_picture(tmp_path / "a.tif")
    assert alike(picture, large.reduce(2))
    assert picture.width * picture.info["scale"] == pytest.approx(901)


def run_within(megabytes, code, folder):
    """What the code prints, given so much more memory than its imports take."""
    start = f"""
import pathlib, resource
from model.glyphs.pictures import *
from model.reading.files import *
size = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + {megabytes} * 10**6,) * 2)
folder = pathlib.Path({str(folder)!r})
"""
    return subprocess.check_output([sys.executable, "-c", start + code], cwd=ROOT, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_a_huge_picture_is_in_memory_once_or_else_is_named(tmp_path):
    Image.new("RGBA", (8000, 7000), "white").save(tmp_path / "a.png", compress_level=1)
    assert run_within(330, "print(opaque(open_picture(folder / 'a.png')).mode)", tmp_path) == "RGB\n"
    failure = run_within(100, "print(*read_files([str(folder / 'a.png')], None, lambda *_: None))", tmp_path)
    assert "a.png: there is not enough memory" in failure


def run_out(*arguments):
    raise MemoryError


def test_a_batch_goes_on_after_a_picture_that_memory_is_too_small_to_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "read_picture", lambda *given: run_out() if given[1].width < 48 else Reading())
    first, second = names = [str(tmp_path / name) for name in ("a.png", "b.png")]
    PICTURE.reduce(2).save(first)
    PICTURE.save(second)
    failure, result = files.read_files(names, lambda: None, silent)
    assert failure == files.Failure(first, f"{first}: there is not enough memory to read it")
    assert (result.source, result.picture.size) == (second, PICTURE.size)


def test_the_picture_in_a_folder_of_digits_that_memory_is_too_small_for_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("model.reading.picture.glyph_of", run_out)
    PICTURE.save(tmp_path / "a.png")
    with pytest.raises(InputError, match=r"a\.png: there is not enough memory"):
        load_questions(str(tmp_path))
