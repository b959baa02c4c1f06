"""Damage in fax code (CCITT T.4 and T.6), past which libtiff and PDFium draw junk and report nothing."""

import io
from itertools import product
from typing import Literal

import numpy as np
from PIL import ExifTags, Image, ImageChops, TiffImagePlugin

# The codings without line ends, by Pillow's names. Each has just one code for a picture.
_PLAIN_CODINGS = "group4", "tiff_ccitt"
CODINGS = *_PLAIN_CODINGS, "group3"
# A picture that has lost more than this share is refused. Less may be an encoder's quirk, and raises doubt.
MOST_LOST = 0.05
FLAW = "the scan seems to be damaged in places"

# A byte for each bit.
_LINE_END = bytes(11) + b"\1"
# Bits that may follow whole code: a part of its closing mark, or the line break that ends a PDF's stream.
_TAIL = 32


def share_lost(picture: Image.Image, code: bytes, bit_order: Literal["big", "little"] = "big") -> float:
    """Roughly how much of the `picture`, in mode 1, is not what its `code` holds. 0 if all is well."""
    bits = _bits(code, bit_order)
    if bits.startswith(bytes(11)):
        # Group 3 starts each row with a line end, and damage wipes those out.
        return max(1 - bits.count(_LINE_END) / picture.height, 0)
    stored, least = _rows(bits), 1.0
    for coding, way in product(_PLAIN_CODINGS, (ImageChops.invert(picture), picture)):
        again = _rows(_bits(_encoded(way, coding), "big"))
        # Encoders pad with zeros as they please, so only the ones count.
        ones = stored.count(1), again.count(1)
        least = min(least, 1 - min(ones) / max(ones))
        if not least or (stored.startswith(again) and len(stored) - len(again) <= _TAIL):
            return 0
    return least


def _bits(code: bytes, order: Literal["big", "little"]) -> bytes:
    return np.unpackbits(np.frombuffer(code, np.uint8), bitorder=order).tobytes()


def _rows(bits: bytes) -> bytes:
    """Without the closing mark and the padding."""
    return bits.partition(2 * _LINE_END)[0].rstrip(b"\0")


def _encoded(picture: Image.Image, coding: str) -> bytes:
    file = io.BytesIO()
    # A new picture, since one from a TIFF would pass on its tags.
    bare = Image.frombytes("1", picture.size, picture.tobytes())
    bare.save(file, "TIFF", compression=coding, strip_size=picture.width * picture.height)
    file.seek(0)
    tags = TiffImagePlugin.TiffImageFile(file).tag_v2
    file.seek(tags[ExifTags.Base.StripOffsets][0])
    return file.read(tags[ExifTags.Base.StripByteCounts][0])
