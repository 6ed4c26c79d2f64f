import random

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from tests.harness import build_here, bundle_of, write_pages, write_settings
from topoi.bags import Bags
from topoi.errors import TopoiError
from topoi.tables import save_table
from topoi_pipeline.models.alignment import first_astray
from topoi_pipeline.models.export import export_model
from topoi_pipeline.shards import Shard

STEMS = [a + b + c + d for a in "bdfglmnr" for b in "aeiou" for c in "klmnprst" for d in "aeo"]


def documents(count):
    draw = random.Random(count)
    return [draw.choices(range(len(STEMS)), 1 / np.arange(1, len(STEMS) + 1), k=80) for _ in range(count)]


def text(document):
    return " ".join(f"{STEMS[word].title()}ten" for word in document)


@pytest.mark.parametrize(
    ("types", "edit", "expected"),
    [
        (STEMS, lambda pages: pages, None),
        (STEMS, lambda pages: ["torn out", *pages[1:]], None),
        ([f"code{word}" for word in STEMS], lambda pages: pages, None),
        (STEMS, lambda pages: [*pages[:280], "inserted", *pages[280:]], 280),
        (STEMS, lambda pages: pages[::-1], 0),
    ],
)
def test_documents_that_are_other_pages_are_noticed(tmp_path, types, edit, expected):
    drawn = documents(300)
    counts = csr_array(np.array([np.bincount(each, minlength=len(STEMS)) for each in drawn]))
    pages, shards = edit([text(each) for each in drawn]), []
    for number, part in enumerate((pages[:100], pages[100:])):
        save_table(tmp_path / str(number), pa.table({"text": part}))
        shards.append(Shard(tmp_path / str(number), len(part), ""))
    assert first_astray(Bags(types, counts, {}), shards) == expected


def test_a_build_refuses_a_state_whose_pages_have_shifted(tmp_path, solr_env):
    rows = [{"school": "s", "subject": "s", "text": text(each)} for each in documents(60)]
    write_pages(tmp_path, "rows", rows)
    write_settings(tmp_path)
    build_here(tmp_path, solr_env)
    bundle = bundle_of(tmp_path)
    export_model(
        "words", bundle.models["words"], bundle.pages["id"].to_pylist(), "mallet-state", tmp_path / "s.gz"
    )
    with (tmp_path / "corpus.toml").open("a") as settings:
        settings.write('[models.theirs]\nmallet_state = "s.gz"\n')
    build_here(tmp_path, solr_env)
    write_pages(tmp_path, "rows", [rows[-1], *rows[:-1]])
    with pytest.raises(TopoiError, match="does not fit the corpus"):
        build_here(tmp_path, solr_env)
