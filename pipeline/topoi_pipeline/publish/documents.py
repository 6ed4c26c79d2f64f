"""Pages as Solr's documents. `schema.xml` describes the fields."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi.arrays import covered, largest_columns, load_matrix
from topoi.bundle import Bundle
from topoi.corpus import days, field_names
from topoi.solr.fields import BLOCK, LONGEST_VALUE, draws, facet_field, scaled, size_field


def described(bundle: Bundle, rows: np.ndarray) -> pa.Table:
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
    return described(bundle, rows).append_column("words", _words(bundle, rows))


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
