"""Number the sets of pages that agree in volume, date and metadata. Statistics need only their sums."""

import numpy as np
import pyarrow as pa


def find_cells(pages: pa.Table) -> np.ndarray:
    columns = (pages[name].to_pylist() for name in ("volume", "date", "metadata"))
    numbers: dict[str, int] = {}
    rows = map(repr, zip(*columns, strict=True))
    return np.array([numbers.setdefault(row, len(numbers)) for row in rows], np.int32)
