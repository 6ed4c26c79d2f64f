"""Write a bundle's text, metadata and mixtures to Solr."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi.arrays import load_matrix
from topoi.bundle import Bundle
from topoi.corpus import days
from topoi.solr.client import Solr
from topoi.solr.fields import BLOCK, LONGEST_VALUE, draws, facet_field, scaled, size_field
from topoi.solr.indexes import new_index
from topoi.solr.naming import index_name
from topoi_pipeline.annotate.keys import Keys
from topoi_pipeline.annotate.tokens import shard_tokens, token_cache
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Shard, bundle_shards

_BATCH = 2000


def index(bundle: Bundle, solr: Solr, runner: Runner) -> None:
    shards = bundle_shards(bundle.folder, bundle.manifest)
    firsts = np.cumsum([0, *(shard.pages for shard in shards[:-1])]).tolist()
    with new_index(solr, index_name(bundle.folder), bundle.manifest.pages) as draft:
        send = partial(_send, bundle.folder, solr, draft, token_cache(shards, runner))
        for _ in runner.map("Indexing", send, list(zip(firsts, shards, strict=True))):
            pass


def _send(folder: Path, solr: Solr, draft: str, cache: Path, part: tuple[int, Shard]) -> None:
    first, shard = part
    bundle = Bundle(folder)
    documents = _documents(bundle, first, shard, Keys(shard_tokens(cache, shard), bundle.twofold).pages())
    for start in range(0, len(documents), _BATCH):
        solr.add(draft, documents[start : start + _BATCH])


def _documents(bundle: Bundle, first: int, shard: Shard, keys: pa.Array) -> list[dict[str, Any]]:
    pages = bundle.pages.slice(first, shard.pages)
    rows = np.arange(first, first + shard.pages)
    columns = {name: pages[name] for name in ("id", "original", "year", "ocr", "length")}
    columns |= {
        name: pc.utf8_slice_codeunits(pages[name], 0, LONGEST_VALUE) for name in ("volume", "chapter")
    }
    columns |= {
        "row": rows,
        "draw": draws(rows),
        "block": rows // BLOCK,
        "bit": 1 << rows % BLOCK,
        "reprint": (pages["original"].to_numpy() != rows).astype(np.int8),
        "day": days(pages),
        "text": shard.texts(),
        "words": keys,
    }
    if bundle.names:
        columns["spellings"] = _numbers(bundle.names.counts[first : first + shard.pages])
    weights, strongest = [], []
    for name in bundle.settings.models:
        model = bundle.folder / "models" / name
        mixtures = load_matrix(model / "mixtures")[first : first + shard.pages]
        columns[size_field(name)] = load_matrix(model / "counts")[first : first + shard.pages].sum(axis=1)
        weights.append(_weights(name, mixtures))
        stored = np.diff(mixtures.indptr) > 0
        strongest.append(
            [f"{name}:{t}" if has else None for t, has in zip(mixtures.argmax(axis=1), stored, strict=True)]
        )
    columns["mixtures"] = pc.binary_join_element_wise(*weights, " ")
    fields = {name: facet_field(name) for name in bundle.manifest.fields}
    described = zip(pa.table(columns).to_pylist(), pages["metadata"].to_pylist(), *strongest, strict=True)
    return [
        {name: value for name, value in document.items() if value is not None}
        | {fields[name]: sorted({value[:LONGEST_VALUE] for value in values}) for name, values in metadata}
        | {"strongest": [topic for topic in topics if topic]}
        for document, metadata, *topics in described
    ]


def _weights(name: str, mixtures: csr_array) -> pa.Array:
    whole = scaled(mixtures.data).astype(np.int64)
    topics, held = (pa.array(values).cast(pa.string()) for values in (mixtures.indices, whole))
    return _terms(mixtures, pc.binary_join_element_wise(f"{name}:", topics, "|", held, ""))


def _numbers(matrix: csr_array) -> pa.Array:
    return _terms(matrix, pa.array(matrix.indices).cast(pa.string()))


def _terms(matrix: csr_array, terms: pa.Array) -> pa.Array:
    """Each row as text, given a term for each entry."""
    return pc.binary_join(pa.ListArray.from_arrays(matrix.indptr.astype(np.int32), terms), " ")
