"""Pages as Solr's documents. `schema.xml` describes the fields."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from loky import cpu_count
from scipy.sparse import csr_array

from topoi.arrays import covered, largest_columns, load_matrix
from topoi.bundle import Bundle
from topoi.corpus import days, field_names
from topoi.solr.fields import BLOCK, LONGEST_VALUE, draws, facet_field, scaled, size_field
from topoi_pipeline.publish.serials import numbered_parts


def _described(bundle: Bundle, rows: np.ndarray) -> pa.Table:
    """All but their words. None may depend on its row, or an added volume would change them all."""
    pages = bundle.pages.take(rows)
    serials = pages["serial"].to_numpy()
    columns = {name: pages[name] for name in ("id", "serial", "year", "ocr", "length")}
    columns |= {name: _cut(pages[name]) for name in ("volume", "chapter")}
    columns |= {
        "draw": draws(serials),
        "block": serials // BLOCK,
        "bit": 1 << serials % BLOCK,
        "reprint": (pages["original"].to_numpy() != rows).astype(np.int8),
        "day": days(pages),
    }
    for name in field_names(pages):
        values = pc.map_lookup(pages["metadata"], name, "first").combine_chunks()
        columns[facet_field(name)] = _lists(_bounds(values), _cut(values.flatten()))
    if bundle.names:
        counts = bundle.names.counts[rows]
        columns["spellings"] = _lists(counts.indptr, _cut(bundle.names.terms(counts.indices)))
    return pa.table(columns | _topics(bundle, rows))


def documents(bundle: Bundle, rows: np.ndarray) -> pa.Table:
    return _described(bundle, rows).append_column("words", _words(bundle, rows))


def unchanged(ours: Bundle, theirs: Bundle) -> np.ndarray:
    """The pages whose documents another bundle has too."""
    known, same = numbered_parts(theirs), np.zeros(ours.manifest.pages, bool)
    shared = {part: rows for part, rows in numbered_parts(ours).items() if part in known}
    renamed = pc.index_in(theirs.forms["key"], ours.forms["key"].combine_chunks()).fill_null(-1).to_numpy()

    def compare(part: tuple[str, int]) -> None:
        same[shared[part]] = ~_differing(ours, shared[part], theirs, known[part], renamed)

    with ThreadPoolExecutor(cpu_count()) as threads:
        list(threads.map(compare, shared))
    return same


def _differing(
    ours: Bundle, rows: slice, theirs: Bundle, their_rows: slice, renamed: np.ndarray
) -> np.ndarray:
    """Of a part with the same text in both. `renamed` has our row for each of their forms."""
    one, other = _described(ours, np.r_[rows]), _described(theirs, np.r_[their_rows])
    if one.column_names != other.column_names or one["length"] != other["length"]:
        return np.ones(len(one), bool)
    found = reduce(np.logical_or, map(_unequal, one.columns, other.columns))
    starts, their_starts = _starts(ours, rows), _starts(theirs, their_rows)
    forms = renamed.take(theirs.running.forms[their_starts[0] : their_starts[-1]])
    places = starts[0] + np.flatnonzero(forms != ours.running.forms[starts[0] : starts[-1]])
    found[starts.searchsorted(places, "right") - 1] = True
    return found


def _unequal(one: pa.ChunkedArray, other: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_list(one.type):
        one, other = pc.binary_join(one, "\x1f"), pc.binary_join(other, "\x1f")
    return pc.coalesce(pc.not_equal(one, other), pc.xor(one.is_null(), other.is_null())).to_numpy()


def _starts(bundle: Bundle, rows: slice) -> np.ndarray:
    return bundle.running.starts[rows.start : rows.stop + 1]


def _words(bundle: Bundle, rows: np.ndarray) -> pa.Array:
    """Spaces between the places, and a new string for a place's second key."""
    text, keys = bundle.running, bundle.forms["key"]
    firsts, sizes = text.starts[rows], text.starts[rows + 1] - text.starts[rows]
    forms, bounds = text.forms[covered(firsts, sizes)], np.append(0, np.cumsum(sizes))
    first_joined, beyond = text.joined_at.searchsorted([firsts, firsts + sizes])
    joined = covered(first_joined, beyond - first_joined)
    at = text.joined_at[joined] + np.repeat(bounds[:-1] - firsts, beyond - first_joined)
    stacked = pc.binary_join_element_wise(keys.take(forms[at]), keys.take(text.joined[joined]), "|")
    forms[at] = len(keys) + np.arange(len(at))
    places = _lists(bounds, pa.concat_arrays([*keys.chunks, *stacked.chunks]).take(forms))
    return pc.split_pattern(pc.binary_join(places, " "), "|")


def _topics(bundle: Bundle, rows: np.ndarray) -> dict[str, pa.Array]:
    columns, weights, strongest = {}, [], []
    for name in bundle.settings.models:
        own = load_matrix(bundle.folder / "models" / name / "mixtures")[rows]
        columns[size_field(name)] = load_matrix(bundle.folder / "models" / name / "counts")[rows].sum(axis=1)
        terms = pa.array([f"{name}:{topic}" for topic in range(own.shape[1])])
        weights.append(_weights(terms, own))
        strongest.append(terms.take(pa.array(best := largest_columns(own), mask=best < 0)))
    listed = pc.binary_join_element_wise(*strongest, " ", null_handling="replace")
    return columns | {"mixtures": pc.binary_join_element_wise(*weights, " "), "strongest": listed}


def _weights(terms: pa.Array, mixtures: csr_array) -> pa.Array:
    held = pa.array(scaled(mixtures.data).astype(np.int64)).cast(pa.string())
    weighted = pc.binary_join_element_wise(terms.take(mixtures.indices), held, "|")
    return pc.binary_join(_lists(mixtures.indptr, weighted), " ")


def _cut(values: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(values, 0, LONGEST_VALUE)


def _bounds(lists: pa.Array) -> np.ndarray:
    return np.append(0, np.cumsum(pc.list_value_length(lists).fill_null(0)))


def _lists(bounds: np.ndarray, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(bounds.astype(np.int32), values)
