"""A slice is the pages of one cell that are about equally long. Blank pages are in none."""

import numpy as np

from topoi.arrays import grouping
from topoi.bundle import Bundle
from topoi_app.research.corpus import loops

# Each band of length is 9% wider than the one before.
BANDS_TO_DOUBLE = 8
_BANDS = 256


class Slices:
    def __init__(self, bundle: Bundle) -> None:
        cells, lengths, ocr = map(bundle.column, ("cell", "length", "ocr"))
        bands = 1 + (BANDS_TO_DOUBLE * np.log2(lengths + 0.5).clip(0)).astype(np.int64)
        # A page without a word has no OCR quality.
        written = ~np.isnan(ocr)
        numbers, own = np.unique((cells.astype(np.int64) * _BANDS + bands)[written], return_inverse=True)
        self.count = len(numbers)
        self.cell, self.band = np.divmod(numbers, _BANDS)
        # Cells by slices.
        self.into_cells = grouping(self.cell, cells.max() + 1).T.tocsr().astype(float)
        # By a page's row; -1 for a blank one.
        self.of_page = np.full(len(cells), -1, np.int32)
        self.of_page[written] = own

    def add(self, values: np.ndarray | None, rows: np.ndarray) -> np.ndarray:
        """The sum in each slice, of a value for each of these pages. Without values, their number."""
        return loops.add_by_group(
            self.of_page, rows, None if values is None else values.astype(float), self.count
        )
