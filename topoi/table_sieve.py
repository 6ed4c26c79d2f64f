"""The table of filters, applied to a table of pages: for `train_on`, and for the cells of a build."""

from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi.corpus import days, field_names
from topoi.errors import TopoiError
from topoi.filters import Fields, Sieve
from topoi.names import Name
from topoi.steps import Step


class TableSieve(Sieve[np.ndarray]):
    def __init__(self, pages: pa.Table) -> None:
        super().__init__(Fields(field_names(pages)))
        self._pages = pages.append_column("date number", days(pages))

    def equal(self, field: str, value: str) -> np.ndarray:
        if field in self.fields.own:
            found = pc.map_lookup(self._pages["metadata"], field, "first").combine_chunks()
            if not value:
                return pc.list_value_length(found).fill_null(0).to_numpy() == 0
            having = pc.list_parent_indices(found).filter(pc.equal(pc.list_flatten(found), value))
            return np.bincount(having.to_numpy(), minlength=len(found)) > 0
        return self._pages[field[1:]].cast(pa.string()).fill_null("").to_numpy() == value

    def between(self, field: str, low: float | None, high: float | None) -> np.ndarray:
        values = self._pages["date number" if field == ".day" else field[1:]].to_numpy()
        return (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))

    def vague(self, step: Step) -> np.ndarray:
        return np.isnan(step.of(self._pages["date number"].to_numpy().astype(float)))

    def all_of(self, sets: list[np.ndarray], but: list[np.ndarray]) -> np.ndarray:
        return np.logical_and.reduce([np.ones(len(self._pages), bool), *sets, *(~each for each in but)])

    def any_of(self, sets: list[np.ndarray]) -> np.ndarray:
        return np.logical_or.reduce(sets)

    def copies(self, page: str) -> np.ndarray:
        originals = self._pages["original"].to_numpy()
        return np.isin(originals, originals[self.equal(".id", page)])

    def keywords(self, text: str) -> NoReturn:
        raise TopoiError(f"train_on cannot choose pages by “{text}”, since that needs a finished build.")

    def strongest(self, topic: str) -> NoReturn:
        self.keywords(topic)

    def bearing(self, name: Name, spelling: str | None) -> NoReturn:
        self.keywords(str(name))

    def described(self, text: str) -> NoReturn:
        self.keywords(text)
