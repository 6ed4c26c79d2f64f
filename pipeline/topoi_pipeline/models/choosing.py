"""The pages that a model is trained on."""

import numpy as np
import pyarrow as pa

from topoi.errors import TopoiError
from topoi.filters import Filter
from topoi.table_sieve import TableSieve


def chosen_pages(pages: pa.Table, train_on: list[str]) -> np.ndarray:
    sieve = TableSieve(pages)
    for condition in map(Filter.parse, train_on):
        if condition.excludes and condition.value and not sieve.named(condition).any():
            raise TopoiError(f"“{condition}” in train_on excludes no page; `topoi check` lists the values.")
    if not (passing := sieve.passing(train_on)).any():
        raise TopoiError(f"No page passes train_on = {train_on}; `topoi check` lists the values.")
    return passing
