"""Cells: sets of pages that agree in volume, date and metadata.

Years, groups, strata and works are all unions of cells.
"""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi.arrays import grouping, row_of
from topoi.bundle import Bundle
from topoi.corpus import days
from topoi.steps import TIME_FIELDS, Unit, filled, suited
from topoi.table_sieve import TableSieve
from topoi_app.research.corpus.memory import remembered


class Cells:
    def __init__(self, bundle: Bundle) -> None:
        _, first_rows, self.sizes = np.unique(bundle.column("cell"), return_index=True, return_counts=True)
        self.first_pages = bundle.pages.take(first_rows)
        self.count = len(first_rows)
        self.work = self.first_pages["work"].to_numpy()
        # NaN when undated.
        self.year = self.first_pages["year"].to_numpy().astype(float)
        self.date = days(self.first_pages).to_numpy().astype(float)
        volumes = self.first_pages["volume"].combine_chunks().dictionary_encode()
        self.volume = volumes.indices.to_numpy()
        self.volume_ids: list[str] = volumes.dictionary.to_pylist()
        self._page_cells = bundle.column("cell")

    @remembered(64)
    def values(self, field: str) -> list[tuple[str, ...]]:
        """Each cell's values in a metadata field, its `.volume`, or a step of time such as `.decade`."""
        if field == ".volume":
            return [(self.volume_ids[volume],) for volume in self.volume]
        if step := TIME_FIELDS.get(field):
            steps, which = np.unique(step.of(self.date), return_inverse=True)
            named = [() if np.isnan(each) else (step.when(int(each)),) for each in steps]
            return [named[each] for each in which.tolist()]
        found = pc.map_lookup(self.first_pages["metadata"], field, "first")
        return [tuple(sorted(values or ())) for values in found.to_pylist()]

    @remembered(256)
    def passing(self, *conditions: str) -> np.ndarray:
        """A mask, for filters by metadata, volume and time."""
        return self._sieve.passing(conditions)

    @cached_property
    def _sieve(self) -> TableSieve:
        return TableSieve(self.first_pages)

    @remembered(64)
    def strata(self, *fields: str) -> np.ndarray:
        """A number for each cell; equal where all of the fields are equal."""
        numbers: dict[tuple, int] = {}
        cells = zip(*map(self.values, fields), strict=True) if fields else [()] * self.count
        return np.array([numbers.setdefault(values, len(numbers)) for values in cells])

    @cached_property
    def volume_numbers(self) -> dict[str, int]:
        return {volume: number for number, volume in enumerate(self.volume_ids)}

    @cached_property
    def volume_titles(self) -> list[str]:
        _, first_cells = np.unique(self.volume, return_index=True)
        titles = self.first_pages["title"].take(first_cells).to_pylist()
        return [title or volume for title, volume in zip(titles, self.volume_ids, strict=True)]

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The first and the last year."""
        years = self.year[~np.isnan(self.year)]
        return (int(years.min()), int(years.max())) if len(years) else None

    @cached_property
    def unit(self) -> Unit | None:
        """The step that suits a chart of the whole corpus; None if there would be only one."""
        unit = suited(self.date, self.sizes)
        return unit if len(filled(unit, self.date)) > 1 else None

    def title(self, volume: str) -> str:
        return self.volume_titles[self.volume_numbers[volume]] if volume in self.volume_numbers else volume

    def rows_of(self, volume: str) -> np.ndarray:
        """A volume's pages in reading order."""
        if volume not in self.volume_numbers:
            return np.zeros(0, np.int64)
        return row_of(self._by_volume, self.volume_numbers[volume])[0].astype(np.int64)

    @cached_property
    def _by_volume(self) -> csr_array:
        return grouping(self.volume[self._page_cells], len(self.volume_ids)).T.tocsr()
