import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from model.errors import InputError
from model.glyphs.pictures import open_picture
from model.reading.picture import glyph_of
from model.reading.read import read_picture


def in_alpha(ink, colour):
    picture = Image.new("RGBA", ink.size, colour)
    picture.putalpha(ink)
    return picture


def lost(ink):
    page = Image.new("L", (4000, 3000), 255)
    page.paste(ImageOps.invert(ink).reduce(2), (3100, 400))
    return page


def on_a_card(ink):
    return ImageOps.expand(ImageOps.invert(ink).convert("RGBA"), 200, (0, 0, 0, 0))


FORMS = {
    "light on dark.png": lambda ink: ink,
    "blue.jpg": lambda ink: ImageOps.colorize(ink, "white", "blue"),
    "yellow.bmp": lambda ink: ImageOps.colorize(ink, "white", "yellow"),
    "red on green of equal brightness.png": lambda ink: ImageOps.colorize(ink, (0, 130, 0), (255, 0, 0)),
    "black alpha.png": lambda ink: in_alpha(ink, "black"),
    "white alpha.webp": lambda ink: in_alpha(ink, "white"),
    "transparent surroundings.png": on_a_card,
    "16-bit.png": lambda ink: Image.fromarray(65535 - np.asarray(ink, np.uint16) * 200),
    "float.tiff": lambda ink: Image.fromarray(np.asarray(ink, np.float32) / 255),
    "1-bit.tiff": lambda ink: ImageOps.invert(ink).convert("1"),
    "palette.gif": lambda ink: ImageOps.colorize(ink, "ivory", "maroon").quantize(8),
    "cmyk.jpg": lambda ink: ImageOps.invert(ink).convert("CMYK"),
    "phone.avif": lambda ink: ImageOps.invert(ink).convert("RGB"),
    "cropped tight.png": lambda ink: ImageOps.invert(ink.crop(ink.getbbox())),
    "16 pixels high.png": lambda ink: ImageOps.pad(ink.crop(ink.getbbox()), (16, 16)),
    "lost in a page.png": lost,
}


@pytest.mark.parametrize("name", FORMS)
def test_a_digit_reads_the_same_in_every_form(recognizer, paint, tmp_path, name):
    for digit in "147" if name.startswith("lost") else "0123456789":
        FORMS[name](paint(digit, pen=9)).save(tmp_path / name)
        picture = open_picture(tmp_path / name)
        assert read_picture(recognizer, picture).text == digit
        assert recognizer.classify(glyph_of(picture)[None]) == int(digit)


@pytest.mark.parametrize("pen", [1, 4, 18])
@pytest.mark.parametrize("tight", [False, True])
def test_the_pens_width_does_not_change_the_answer(recognizer, paint, pen, tight):
    inks = [paint(digit, pen) for digit in "0123456789"]
    pictures = [ImageOps.invert(ink.crop(ink.getbbox()) if tight else ink) for ink in inks]
    assert [read_picture(recognizer, picture).text for picture in pictures] == list("0123456789")


def test_a_picture_is_turned_as_its_exif_says(recognizer, paint, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    paint("27").transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.jpg", exif=exif)
    assert read_picture(recognizer, open_picture(tmp_path / "turned.jpg")).text == "27"


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (300, 2), (28, 28), (900, 600)])
@pytest.mark.parametrize(("shade", "noise"), [(0, 0), (255, 0), (200, 4), (180, 15), (30, 6)])
def test_bare_paper_reads_as_nothing(recognizer, size, shade, noise):
    pixels = np.random.default_rng(0).normal(shade, noise, size[::-1]).clip(0, 255)
    picture = Image.fromarray(pixels.astype(np.uint8))
    assert read_picture(recognizer, picture).text == ""
    assert not glyph_of(picture).any()


def test_a_filled_blob_is_no_digit(recognizer):
    y, x = np.ogrid[-100:100, -100:100]
    assert read_picture(recognizer, Image.fromarray(x * x + y * y > 60**2)).text in ("", "?")


def test_a_tiff_of_several_pages_is_refused(paint, tmp_path):
    paint("1").save(tmp_path / "pages.tif", save_all=True, append_images=[paint("2")])
    with pytest.raises(InputError, match=r"pages\.tif: it has 2 pages"):
        open_picture(tmp_path / "pages.tif")


def test_too_many_pixels_are_refused_before_decoding(tmp_path):
    Image.new("1", (8, 8)).save(path := tmp_path / "vast.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", 16_000, 16_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(InputError, match="250 megapixels"):
        open_picture(path)


def test_a_large_jpeg_is_decoded_smaller(tmp_path):
    Image.new("L", (6000, 4000), 255).save(tmp_path / "large.jpg")
    picture = open_picture(tmp_path / "large.jpg")
    assert picture.width * picture.info["scale"] == 6000 > picture.width


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("suffix", [".png", ".jpg", ".gif", ".tif", ".webp", ".bmp"])
def test_a_damaged_picture_is_read_or_gets_a_message_that_names_it(recognizer, paint, tmp_path, suffix):
    paint("3").reduce(4).save(path := tmp_path / f"broken{suffix}")
    whole, random = path.read_bytes(), np.random.default_rng(0)
    refused = 0
    for length in random.integers(len(whole), size=12):
        data = bytearray(whole[: length + 1])
        data[random.integers(len(data))] ^= 0xFF
        path.write_bytes(data)
        try:
            read_picture(recognizer, open_picture(path))
        except InputError as error:
            assert str(error).startswith(f"{path}: ")
            refused += 1
    assert refused
