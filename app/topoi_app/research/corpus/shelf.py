"""The volumes of a build as a catalogue has them, in columns, to sort and search thousands at once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered

# A field with more values in one volume, such as the senders of its letters, describes pages.
MOST_VALUES = 8


def _folded(texts: pa.Array) -> pa.Array:
    """Without capitals, accents and the long s."""
    bare = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKD"), "[\u0300-\u036f]", "")
    return pc.replace_substring(pc.utf8_lower(bare), "ß", "ss")


def alphabetical(texts: pa.Array) -> np.ndarray:
    """A rank for each text, NaN for none. Leading signs do not count, and volume 2 precedes volume 10."""
    plain = pc.replace_substring_regex(_folded(texts), r"^[^\pL\pN]+", "")
    padded = pc.replace_substring_regex(plain, r"(\d+)", r"00000\1")
    keys = pc.replace_substring_regex(padded, r"0*(\d{6,})", r"\1")
    ranks = pc.rank(keys, tiebreaker="dense").to_numpy()
    return np.where(texts.is_valid().to_numpy(zero_copy_only=False), ranks, np.nan)


class Shelf:
    """Every column has an entry for each volume, in the order of `cells.volume_ids`."""

    def __init__(self, build: Build) -> None:
        cells, pages = build.cells, build.cells.first_pages
        self.ids, self.titles = (
            pa.array(cells.volume_ids, pa.string()),
            pa.array(cells.volume_titles, pa.string()),
        )
        self.count = len(self.ids)
        # A date too vague for a chart still has its place in a list.
        days = np.where(np.isnan(cells.date), pages["year_from"].to_numpy() * 10_000.0, cells.date)
        starts = np.searchsorted(np.sort(cells.volume), np.arange(self.count))
        first, last = (np.lexsort((each, cells.volume))[starts] for each in (days, -days))
        self.day = days[first]
        self.first_dates, self.last_dates = (
            pages["date"].take(each).combine_chunks() for each in (first, last)
        )
        self.metadata = {
            field: self._values(
                cells.volume, pc.map_lookup(pages["metadata"], field, "first").combine_chunks()
            )
            for field in build.bundle.manifest.fields
        }
        ocr = build.bundle.column("ocr")
        volumes = cells.volume[build.bundle.column("cell")]
        sums, scored = (np.bincount(volumes, each) for each in (np.nan_to_num(ocr), ~np.isnan(ocr)))
        self.ocr = sums / np.where(scored, scored, np.nan)

    def _values(self, volumes: np.ndarray, by_cell: pa.Array) -> pa.Array:
        """Each volume's different values, in the order in which they are met."""
        owners = volumes[pc.list_parent_indices(by_cell).to_numpy()]
        values = by_cell.flatten()
        codes = values.dictionary_encode().indices.to_numpy()
        _, firsts = np.unique(owners.astype(np.int64) * len(values) + codes, return_index=True)
        firsts = firsts[np.lexsort((firsts, owners[firsts]))]
        offsets = np.searchsorted(owners[firsts], np.arange(self.count + 1))
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values.take(firsts))

    @remembered()
    def text(self, field: str) -> pa.Array:
        """Null where a volume has no value, or where its pages have values of their own."""
        sizes = pc.list_value_length(self.metadata[field]).to_numpy()
        return pc.if_else(
            (sizes > 0) & (sizes <= MOST_VALUES), pc.binary_join(self.metadata[field], "; "), None
        )

    @remembered()
    def ranks(self, field: str | None) -> np.ndarray:
        """In the alphabet, by a field or by the title."""
        return alphabetical(self.titles if field is None else self.text(field))

    @remembered()
    def _descriptions(self) -> pa.Array:
        parts = [self.titles, self.ids, self.first_dates, *map(self.text, self.metadata)]
        return _folded(pc.binary_join_element_wise(*parts, "\n", null_handling="replace"))

    @remembered(64)
    def described(self, text: str) -> np.ndarray:
        """The volumes with all these words, or parts of words, in title, id, date or metadata."""
        found, descriptions = np.arange(self.count), self._descriptions()
        for word in set(_folded(pa.array([text]))[0].as_py().split()):
            having = pc.match_substring(descriptions, word.strip(',;:"“”„') or word)
            found, descriptions = found[having.to_numpy(zero_copy_only=False)], descriptions.filter(having)
        return found


@remembered()
def shelf(build: Build) -> Shelf:
    return Shelf(build)
