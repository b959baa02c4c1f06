import io
import os
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageDraw, ImageOps, TiffImagePlugin

from model.data.source import load_digits
from model.errors import InputError
from model.glyphs import documents
from model.glyphs.documents import open_page, page_count
from model.glyphs.pictures import HEIC_ABSENT, WORKING_PIXELS, flaw_of, opaque

HERE = Path(__file__).parent
A4 = "/MediaBox[0 0 595 842]"
# A black block, 100 points from the left and 200 from the top of an A4 page.
BLOCK, BLOCK_PLACE = "100 592 80 50 re f", [100, 200, 180, 250]


def ink_of(picture):
    """Left, top, right and bottom of all that is dark, in the file's own units."""
    box = opaque(picture).convert("L").point(lambda grey: grey < 128).getbbox()
    return [value * picture.info["scale"] for value in box]


def numbered(number, mode="L"):
    """A page whose ink begins at ten times its number."""
    page = Image.new("L", (400, 300), 255)
    page.paste(0, (10 * number, 20, 390, 60))
    return page.convert(mode)


def save_pages(path, count, mode="L", **options):
    first, *rest = (numbered(number, mode) for number in range(1, count + 1))
    first.save(path, save_all=True, append_images=rest, **options)
    return path


def numbers_in(path):
    """What `numbered` drew on each page, or else the error."""

    def number(page):
        try:
            return round(ink_of(open_page(path, page))[0] / 10)
        except InputError as error:
            return str(error).removeprefix(str(path))

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(number, range(1, page_count(path) + 1)))


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *(("a.pdf", mode, {}) for mode in ("1", "L", "P", "RGB", "CMYK")),
        *(("a.tif", "1", {"compression": kind}) for kind in ("raw", "tiff_ccitt", "group3", "group4")),
        *(("a.tif", "RGB", {"compression": kind}) for kind in ("jpeg", "tiff_lzw", "packbits")),
        ("a.tif", "I;16B", {}),
        ("a.tif", "L", {"big_tiff": True}),
    ],
)
def test_threads_open_every_page_of_a_scan_at_its_own_size(name, mode, options, tmp_path):
    path = save_pages(tmp_path / name, 12, mode, **options)
    assert numbers_in(path) == list(range(1, 13))
    assert open_page(path, 12).size == (400, 300)


@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_a_document_is_known_by_its_content_and_as_it_is_now(name, tmp_path):
    path = tmp_path / (os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café")
    for count in 2, 3:
        save_pages(tmp_path / name, count).replace(path)
        assert numbers_in(path) == list(range(1, count + 1))
    for page in 0, 4:
        with pytest.raises(InputError, match=f"there is no page {page}"):
            open_page(path, page)


@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_too_many_pages_are_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="limit of 2 pages"):
        page_count(save_pages(tmp_path / name, 3))


@pytest.mark.parametrize(
    ("entries", "place"),
    [
        ("", BLOCK_PLACE),
        ("/Rotate 90", [592, 100, 642, 180]),
        ("/CropBox[50 0 595 742]", [50, 100, 130, 150]),
        ("/UserUnit 1.5", [150, 300, 270, 375]),
    ],
)
def test_a_page_is_drawn_as_a_viewer_shows_it_and_measured_in_points(entries, place, pdf):
    assert ink_of(open_page(pdf((A4 + entries, BLOCK)), 1)) == pytest.approx(place, abs=0.6)


def test_each_page_has_its_own_unit(pdf):
    assert numbers_in(pdf((A4, BLOCK), (A4 + "/UserUnit 3", BLOCK), (A4, BLOCK))) == [10, 30, 10]


@pytest.mark.parametrize("size", [(3, 4), (595, 842), (14_400, 14_400), (14_400, 3)])
def test_a_page_of_any_size_has_enough_pixels_and_not_too_many(size, pdf):
    page = open_page(pdf(("/MediaBox[0 0 {} {}]".format(*size), "0 0 1 1 re f")), 1)
    assert max(page.size) > 2000
    assert page.width * page.height < 1.01 * WORKING_PIXELS


def picture_object(width=2, height=2, data="\xff" * 4, entries=""):
    form = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
    return f"<<{form}{entries}/Length {len(data)}>>stream\n{data}\nendstream"


SCAN = A4 + "/Resources<</XObject<</Scan 3 0 R>>>>", "q 595 0 0 842 0 0 cm /Scan Do Q "


@pytest.mark.parametrize(
    "annotation",
    [
        "/Subtype/Ink/Rect[100 592 180 642]/InkList[[101 593 179 641]]/C[0 0 0]/BS<</W 2>>",
        "/Subtype/Widget/FT/Tx/T(mark)/V(888)/Rect[100 592 180 642]/DA(/Helv 44 Tf 0 g)",
    ],
)
def test_tablet_ink_and_filled_fields_are_drawn_sharply_over_a_coarse_scan(annotation, pdf):
    form = "/AcroForm<</Fields[4 0 R]/DR<</Font<</Helv<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
    page = SCAN[0] + "/Annots[4 0 R]", SCAN[1]
    path = pdf(page, catalog=form * ("Widget" in annotation), objects=[picture_object(), f"<<{annotation}>>"])
    assert ink_of(picture := open_page(path, 1)) == pytest.approx(BLOCK_PLACE, abs=12)
    assert picture.height > 2000


@pytest.mark.parametrize("form", ["", "/AcroForm<</Fields[3 0 R]/XFA 4 0 R>>"], ids=["merged", "static XFA"])
def test_a_filled_field_is_drawn_whatever_became_of_its_form(form, pdf):
    field = "<</Subtype/Widget/FT/Tx/T(mark)/V(8)/F 4/Rect[100 592 180 642]/AP<</N 4 0 R>>>>"
    look = "<</Subtype/Form/BBox[0 0 80 50]/Length 14>>stream\n0 0 80 50 re f\nendstream"
    path = pdf((A4 + "/Annots[3 0 R]", ""), catalog=form, objects=[field, look])
    assert ink_of(open_page(path, 1)) == pytest.approx(BLOCK_PLACE, abs=0.6)


def test_tablet_ink_alone_is_drawn_from_a_file_that_needs_repair(pdf):
    ink = "<</Subtype/Ink/Rect[100 592 180 642]/InkList[[101 593 179 641]]/C[0 0 0]/BS<</W 2>>>>"
    path = pdf((A4 + "/Annots[3 0 R]", ""), objects=[ink])
    path.write_bytes(path.read_bytes().replace(b"1.7\n", b"1.7\n%moved\n"))
    assert numbers_in(path) == [10]


@pytest.mark.parametrize("tap", ["100 600", "100 600 100 600"])
def test_a_tap_of_a_tablets_pen_is_a_dot(tap, pdf):
    ink = f"<</Subtype/Ink/Rect[90 590 110 610]/InkList[[{tap}]]/C[0 0 0]/BS<</W 2>>>>"
    page = open_page(pdf((A4 + "/Annots[3 0 R]", ""), objects=[ink]), 1)
    assert ink_of(page) == pytest.approx([99, 241, 101, 243], abs=0.6)


@pytest.mark.parametrize("side", [2, 300])
@pytest.mark.parametrize(("key", "kind"), [("SMask", "/ColorSpace/DeviceGray"), ("Mask", "/ImageMask true")])
def test_writing_in_a_fine_mask_over_coarse_colours_is_drawn_sharply(side, key, kind, pdf):
    mask = Image.new("1", (1190, 1684), key == "Mask")
    mask.paste(key == "SMask", (200, 400, 360, 500))
    data = zlib.compress(mask.tobytes()).decode("latin-1")
    entries = f"/Subtype/Image/Width 1190/Height 1684/BitsPerComponent 1{kind}/Filter/FlateDecode"
    black = picture_object(side, side, "\0" * side**2, f"/{key} 4 0 R")
    path = pdf(SCAN, objects=[black, f"<<{entries}/Length {len(data)}>>stream\n{data}\nendstream"])
    assert ink_of(picture := open_page(path, 1)) == pytest.approx(BLOCK_PLACE, abs=0.6)
    assert picture.height >= mask.height


def test_a_logo_that_is_lost_costs_a_page_only_if_nothing_else_is_on_it(pdf):
    logo = "q 90 0 0 40 480 780 cm /Scan Do Q "
    pages = (SCAN[0], logo + BLOCK), (SCAN[0], logo), (SCAN[0], SCAN[1] + BLOCK)
    path = pdf(*pages, objects=[picture_object(entries="/Filter/DCTDecode")])
    first, *rest = numbers_in(path)
    assert (first, flaw_of(open_page(path, 1))) == (10, "a picture on the page is damaged")
    assert all("a picture on the page is damaged" in error for error in rest)


@pytest.mark.parametrize("end", [-2, 200])
def test_a_packed_scan_that_is_not_whole_is_doubted(end, pdf):
    def flaw(data):
        scan = picture_object(400, 300, data.decode("latin-1"), "/Filter/FlateDecode")
        return flaw_of(open_page(pdf(SCAN, objects=[scan]), 1))

    whole = zlib.compress(numbered(1).tobytes())
    assert (flaw(whole), flaw(whole[:end])) == ("", "a picture on the page is damaged")


@pytest.mark.parametrize("padding", [b"", bytes(5000)], ids=["cut", "zeros in its place"])
def test_a_pdf_that_is_cut_short_gives_its_whole_pages_and_says_so(padding, tmp_path):
    numbered(1).save(path := tmp_path / "a.pdf")
    first = path.stat().st_size
    numbered(2).save(path, append=True)
    whole = path.read_bytes()
    path.write_bytes(whole + padding + b"<p>Sent by the scanner")
    assert numbers_in(path) == [1, 2]
    path.write_bytes(whole[: first + 500] + padding)
    assert numbers_in(path) == [
        1,
        ", page 2: the PDF is damaged: it is cut short, and all that followed is lost",
    ]


def fax_page():
    """With something on every row, and nothing the same on two."""
    page, random = Image.new("1", (800, 400), 1), np.random.default_rng(0)
    for corner in random.integers(0, (780, 380), (150, 2)):
        ImageDraw.Draw(page).ellipse([*corner, *(corner + 20)], outline=0, width=2)
    return page


FAXES = {
    "group 4": ("a.tif", {"compression": "group4"}),
    "in strips": ("a.tif", {"compression": "group4", "strip_size": 15_000}),
    "turned": ("a.tif", {"compression": "group4", "tiffinfo": {ExifTags.Base.Orientation: 6}}),
    "white is zero": ("a.tif", {"compression": "group4", "tiffinfo": {262: 0, ExifTags.Base.FillOrder: 2}}),
    "group 3": ("a.tif", {"compression": "group3"}),
    "2-D": ("a.tif", {"compression": "group3", "tiffinfo": {292: 5, ExifTags.Base.FillOrder: 2}}),
    "no line ends": ("a.tif", {"compression": "tiff_ccitt"}),
    "in a PDF": ("a.pdf", {}),
}


@pytest.mark.parametrize("kind", FAXES)
def test_a_fax_page_that_has_lost_a_stretch_is_refused_and_a_whole_one_is_not_doubted(kind, tmp_path):
    name, options = FAXES[kind]
    fax_page().save(path := tmp_path / name, **options)
    assert not flaw_of(open_page(path, 1))
    data = bytearray(path.read_bytes())
    third = len(data) // 3
    data[third : 2 * third] = bytes(third)
    path.write_bytes(data)
    with pytest.raises(InputError, match=r"picture.* is damaged"):
        open_page(path, 1)


def group_4(picture):
    picture.save(file := io.BytesIO(), "TIFF", compression="group4")
    with Image.open(file) as saved:
        (start,), (size,) = (saved.tag_v2[tag] for tag in (273, 279))
        return file.getvalue()[start : start + size]


@pytest.mark.parametrize("kind", ["tinted", "no closing mark", "inline"])
def test_a_whole_fax_in_a_pdf_is_not_doubted_however_it_is_stored(kind, pdf):
    code = group_4(fax_page())
    if kind == "no closing mark":
        bits = np.trim_zeros(np.unpackbits(np.frombuffer(code, np.uint8)), "b")
        code = np.packbits(bits[:-24]).tobytes() + b"\r\n"
    colours = "[/Indexed/DeviceRGB 1<9090ffffffe0>]" if kind == "tinted" else "/DeviceGray"
    entries = f"/Width 800/Height 400/BitsPerComponent 1/ColorSpace{colours}"
    entries += "/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 800/BlackIs1 true>>"
    data = code.decode("latin-1")
    page = (A4, f"595 0 0 842 0 0 cm BI{entries} ID {data}\nEI") if kind == "inline" else SCAN
    scan = f"<</Subtype/Image{entries}/Length {len(data)}>>stream\n{data}\nendstream"
    picture = open_page(pdf(page, objects=[scan]), 1)
    assert not flaw_of(picture) and not picture.getcolors(1)


def test_a_fax_page_that_has_lost_a_few_rows_is_read_and_doubted(tmp_path):
    fax_page().save(path := tmp_path / "a.tif", compression="group3")
    data = path.read_bytes()
    path.write_bytes(data[:2000] + bytes(100) + data[2100:])
    assert "damaged" in flaw_of(open_page(path, 1))


@pytest.mark.parametrize(
    ("thing", "cause"),
    [
        (picture_object(entries="/Filter/DCTDecode"), "a picture on the page is damaged"),
        (picture_object(16_000, 16_000), "limit of 250 megapixels"),
    ],
)
def test_a_bad_scan_never_passes_for_a_blank_page_and_costs_no_other(thing, cause, pdf):
    first, second, third = numbers_in(pdf((A4, BLOCK), SCAN, (A4, BLOCK), objects=[thing]))
    assert (first, third) == (10, 10)
    assert second.startswith(", page 2: ")
    assert cause in second


def test_a_scan_that_is_cut_short_inside_its_pdf_is_damaged(pdf):
    Image.effect_noise((300, 300), 40).save(whole := io.BytesIO(), "JPEG")
    half = whole.getvalue()[: whole.tell() // 2].decode("latin-1")
    with pytest.raises(InputError, match="damaged"):
        open_page(pdf(SCAN, objects=[picture_object(300, 300, half, "/Filter/DCTDecode")]), 1)


@pytest.mark.parametrize(
    ("lost", "left", "error"),
    [
        (b"\n5 0 obj\n<<", b"\n5 0 xxx\n##", "the page is damaged"),
        (b"\n6 0 obj", b"", "the PDF is damaged, and nothing is left on this page"),
    ],
)
def test_a_lost_page_is_named_and_costs_no_other(lost, left, error, pdf):
    path = pdf(*[(A4, BLOCK)] * 3)
    path.write_bytes(path.read_bytes().replace(lost, left))
    assert numbers_in(path) == [10, f", page 2: {error}", 10]


def test_a_blank_page_is_no_error(pdf):
    assert open_page(pdf((A4, "")), 1).convert("L").getextrema() == (255, 255)


def test_a_pdf_with_a_wrong_index_or_something_before_it_opens(pdf):
    path = pdf((A4, BLOCK), name="a.PDF")
    path.write_bytes(b"From: scanner\r\n" + path.read_bytes().replace(b"1.7\n", b"1.7\n%moved\n"))
    assert numbers_in(path) == [10]


def test_only_a_password_to_open_keeps_a_pdf_shut(pdf, tmp_path):
    assert ink_of(open_page(HERE / "restricted.pdf", 1)) == pytest.approx(BLOCK_PLACE, abs=0.6)
    with pytest.raises(InputError, match=r"locked\.pdf: the PDF is locked"):
        page_count(HERE / "locked.pdf")
    (tmp_path / "cut.pdf").write_bytes(pdf((A4, BLOCK)).read_bytes()[:90])
    for path in pdf(), tmp_path / "cut.pdf":
        with pytest.raises(InputError, match="the PDF is damaged"):
            page_count(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_a_document_damaged_anywhere_opens_or_gets_a_message_that_names_it(name, tmp_path):
    whole, random = save_pages(path := tmp_path / name, 3, "1").read_bytes(), np.random.default_rng(0)
    refused = 0
    for length in random.integers(len(whole), size=20):
        data = bytearray(whole if length % 2 else whole[: length + 1])
        data[random.integers(len(data))] ^= 0xFF
        path.write_bytes(data)
        try:
            for page in range(page_count(path)):
                open_page(path, page + 1)
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
    assert refused


def save_frames(path, *frames):
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for picture, tags in frames:
            picture.save(file, "TIFF", tiffinfo=tags)
            file.newFrame()
    return path


@pytest.mark.parametrize("tags", [{254: 1}, {255: 2}, {254: 0, 255: 2}])
def test_thumbnails_are_no_pages(tags, tmp_path):
    thumbnail = numbered(9), tags
    page = numbered(2, "RGB"), {ExifTags.Base.NewSubfileType: 2}
    path = save_frames(tmp_path / "a.tif", thumbnail, (numbered(1), {}), thumbnail, page)
    assert numbers_in(path) == [1, 2]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_tiff_that_is_cut_short_gives_its_whole_pages_and_names_the_rest(tmp_path):
    whole = save_pages(path := tmp_path / "a.tif", 4).read_bytes()
    path.write_bytes(whole[: len(whole) * 5 // 8])
    first, second, *rest = numbers_in(path)
    assert (first, second) == (1, 2)
    assert [error.partition(" (")[0].partition(", or")[0] for error in rest] == [
        f", page {page}: the picture is damaged" for page in (3, 4)
    ]


@pytest.mark.parametrize("order", "<>")
def test_a_whole_tiff_of_a_kind_that_cannot_be_read_is_not_called_damaged(order, tmp_path):
    pixels = np.zeros((30, 40, 2), np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="minisblack", extrasamples=[2], byteorder=order)
    assert numbers_in(tmp_path / "a.tif") == [
        ": a TIFF with 2 channels of 16 bits can't be read: save it as PNG"
    ]


@pytest.mark.parametrize(
    ("name", "orientation"), [("a.bmp", 1), *product(["a.tif", "a.png", "a.jpg"], [1, 3, 6])]
)
def test_a_fax_is_stretched_to_its_true_shape(name, orientation, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    numbered(10).save(tmp_path / "true.png", exif=exif)
    squat = numbered(10, "1").resize((400, 150))
    options = {"compression": "group3", "tiffinfo": dict(exif)} if name == "a.tif" else {"exif": exif}
    squat.save(tmp_path / name, dpi=(200, 100), **options)
    with Image.open(tmp_path / "true.png") as true:
        expected = ImageOps.invert(ImageOps.exif_transpose(true)).getbbox()
    assert ink_of(open_page(tmp_path / name, 1)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(("name", "cause"), [("a.tif", "it has 2 pages"), ("a.pdf", "it is a PDF")])
def test_labelled_digits_never_come_from_part_of_a_document(name, cause, tmp_path):
    (tmp_path / "7").mkdir()
    numbered(1).save(tmp_path / "7" / "b.png")
    save_pages(tmp_path / "7" / name, 2)
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        load_digits(str(tmp_path), "train")


def test_without_pi_heif_only_heic_is_missing_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    numbered(3).save(tmp_path / "a.avif")
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    assert numbers_in(tmp_path / "a.avif") == [3]
    assert numbers_in(tmp_path / "a.heic") == [f": {HEIC_ABSENT}"]
