"""Which of Solr's documents two bundles have in common, so that only the others are sent."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from loky import cpu_count

from topoi.bundle import Bundle
from topoi_pipeline.publish.documents import described
from topoi_pipeline.publish.serials import numbered_parts


def pages_in_common(ours: Bundle, theirs: Bundle) -> np.ndarray:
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
    one, other = described(ours, np.r_[rows]), described(theirs, np.r_[their_rows])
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
