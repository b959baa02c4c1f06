"""Setting upright the files whose rows and columns are swapped, as EMNIST's are."""

from dataclasses import replace

import numpy as np

from model.data.data_set import DataSet
from model.data.likeness import are_transposed, may_be_transposed


def alone(data: DataSet) -> DataSet:
    """For the digits of an array or a table, by their own evidence."""
    return _swapped(data) if are_transposed(data.digits.glyphs) else replace(data, transposed=None)


def together(*sets: DataSet) -> list[DataSet]:
    """A file that is too small or too uniform to tell alone follows the others that it is used with."""
    guide = next((data.digits for data in sets if data.transposed), None)
    return [
        _swapped(data)
        if guide and data.transposed is None and may_be_transposed(data.digits.glyphs, guide)
        else data
        for data in sets
    ]


def _swapped(data: DataSet) -> DataSet:
    glyphs = np.ascontiguousarray(data.digits.glyphs.swapaxes(1, 2))
    return replace(data, digits=replace(data.digits, glyphs=glyphs), transposed=True)
