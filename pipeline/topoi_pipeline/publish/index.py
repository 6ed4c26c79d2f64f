"""Write a bundle's pages to Solr: all of them, or those that a copy of an earlier index lacks."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from topoi.bundle import Bundle
from topoi.errors import TopoiError
from topoi.solr.client import Solr
from topoi.solr.indexes import Cores, indexes_of, new_index
from topoi.solr.naming import index_name
from topoi_pipeline.publish.differences import pages_in_common
from topoi_pipeline.publish.documents import documents
from topoi_pipeline.runner import Runner

# What one request to Solr holds. A page's other fields cost as much as some words.
_WORDS_A_PIECE, _WORDS_A_PAGE = 700_000, 50
# A copy is worth making if it has this share of the pages as they should be.
_WORTH_COPYING = 0.5


def index(bundle: Bundle, solr: Solr, runner: Runner, earlier: Bundle | None = None) -> None:
    # SolrCloud copies a collection only by way of a file system that all nodes share.
    if earlier and isinstance(cores := indexes_of(solr), Cores):
        same = pages_in_common(bundle, earlier)
        if same.mean() > _WORTH_COPYING:
            # That index may be lost or damaged.
            with suppress(TopoiError):
                return _amend(bundle, earlier, same, cores, runner)
    with new_index(solr, index_name(bundle.folder), bundle.manifest.pages) as draft:
        return _fill(bundle, np.ones(bundle.manifest.pages, bool), solr, draft, runner)


def _amend(bundle: Bundle, earlier: Bundle, same: np.ndarray, cores: Cores, runner: Runner) -> None:
    stale = np.setdiff1d(earlier.column("serial"), bundle.column("serial")[same])
    with new_index(cores.solr, index_name(bundle.folder), bundle.manifest.pages) as draft:
        cores.copy(index_name(earlier.folder), draft)
        cores.solr.delete(draft, stale.tolist())
        _fill(bundle, ~same, cores.solr, draft, runner)


def _fill(bundle: Bundle, wanted: np.ndarray, solr: Solr, draft: str, runner: Runner) -> None:
    rows = np.flatnonzero(wanted)
    piece = np.cumsum(bundle.column("length")[rows] + _WORDS_A_PAGE, dtype=np.int64) // _WORDS_A_PIECE
    pieces = list(filter(len, np.split(rows, np.flatnonzero(np.diff(piece)) + 1)))
    for _ in runner.map("Indexing", partial(_send, bundle.folder, solr, draft), pieces):
        pass


def _send(folder: Path, solr: Solr, draft: str, rows: np.ndarray) -> None:
    solr.add(draft, documents(Bundle(folder), rows).to_pylist())
