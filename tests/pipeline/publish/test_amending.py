"""An index that began as a copy of the last one holds what a new one would."""

import random
from unittest import mock

import numpy as np
import orjson
import pytest

from tests import schoolbooks
from tests.harness import (
    build_here,
    bundle_of,
    indexes_for,
    solr_of,
    tiny_project,
    write_pages,
    write_settings,
)
from topoi.bundle import TextPart
from topoi.solr.client import Solr
from topoi.solr.indexes import drop_index
from topoi.solr.naming import index_name
from topoi_pipeline.publish.index import index
from topoi_pipeline.publish.serials import number_pages, spans
from topoi_pipeline.runner import Runner


@pytest.mark.parametrize("seed", range(20))
def test_serials_rise_whatever_happens_and_outlast_what_is_added_or_removed(seed):
    rng, parts, earlier = random.Random(seed), [], []

    def new_part():
        # Some are equal, and some would not fit into a gap.
        kind = rng.randrange(40)
        return TextPart(digest=str(kind), pages=3_000_000 if kind == seed == 0 else 1 + kind**2)

    for _ in range(15):
        before = list(parts)
        parts = [part for part in parts if rng.random() < 0.9]
        for _ in range(rng.randint(1, 3)):
            parts.insert(rng.choice([1, rng.randint(0, len(parts))]), new_part())
        if is_moved := rng.random() < 0.2:
            rng.shuffle(parts)
        serials = number_pages(parts, earlier)
        assert len(serials) == sum(part.pages for part in parts) and (np.diff(serials, prepend=-1) > 0).all()
        now = [
            (part.digest, int(serials[rows.start])) for part, rows in zip(parts, spans(parts), strict=True)
        ]
        digests = [part.digest for part in {id(part): part for part in before + parts}.values()]
        if seed and not is_moved and len(set(digests)) == len(digests):
            assert len(set(now) & set(earlier)) == sum(part in before for part in parts)
        earlier = now


def contents(solr, bundle):
    """Every stored or sortable value of each page, and for every term its pages and frequencies."""
    name = index_name(bundle.folder)
    pages = solr.select(name, {"q": "*:*", "fl": "*", "sort": "serial asc", "rows": 10_000})["response"][
        "docs"
    ]
    terms = {}
    for field in ("words", "mixtures", "strongest", "spellings"):
        counted = {"type": "terms", "field": field, "limit": -1, "method": "enum", "sort": "index asc"}
        counted["facet"] = {"pages": "sum(serial)"}
        body = orjson.dumps({"query": "*:*", "limit": 0, "facet": {"terms": counted}})
        terms[field] = solr.request(f"{name}/select", {}, body)["facets"].get("terms")
    weights = ",".join(f"termfreq(mixtures,'words:{topic}')" for topic in range(6))
    held = solr.select(name, {"q": "*:*", "fl": weights, "sort": "serial asc", "rows": 10_000})
    return [page | {"_version_": 0} for page in pages], terms, held["response"]["docs"]


def built_from(folder, files, env, **options):
    """How many pages were sent to Solr."""
    for path in (folder / "pages").glob("*"):
        if path.stem not in files:
            path.unlink()
    for name, rows in files.items():
        write_pages(folder, name, rows)
    with mock.patch.object(Solr, "add", autospec=True, side_effect=Solr.add) as add:
        build_here(folder, env, **options)
    return sum(len(call.args[2]) for call in add.call_args_list)


def test_only_the_pages_that_changed_are_indexed_again(tmp_path, solr_env, monkeypatch):
    monkeypatch.setattr("topoi_pipeline.readers.read.SHARD_BYTES", 4000)
    rows, solr = schoolbooks.pages(volumes=24), solr_of(solr_env)
    files = {f"part{at:03}": rows[at : at + 16] for at in range(0, len(rows), 16)}
    files["part000"] = [*files["part000"], rows[0] | {"id": "road", "text": "der Weg zur Mühle am Nord-See"}]
    added = files.pop("part096")
    write_settings(tmp_path)
    settings = (tmp_path / "corpus.toml").read_text("utf-8").replace('"und"', '"de"')
    names = '[models.names]\nvocabulary = "entities"\ntopics = 3\niterations = 10\n'
    (tmp_path / "corpus.toml").write_text(settings + names, "utf-8")
    sent, first = built_from(tmp_path, files, solr_env), bundle_of(tmp_path)
    assert sent == first.manifest.pages
    before = contents(solr, first)

    # The added text makes two words of Weg and weg, which changes a key on a page that is itself unchanged.
    files["part096"] = [*added, added[0] | {"id": "away", "text": "sie lief weg, ganz weg von Paris"}]
    del files["part032"]
    files["part144"][3] = files["part144"][3] | {"school": None, "year": 1850}
    files["part160"][5] = files["part160"][5] | {"id": "renamed"}
    sent, second = built_from(tmp_path, files, solr_env, keep_models=True), bundle_of(tmp_path)
    assert "weg" in second.twofold - first.twofold
    assert len(added) < sent < second.manifest.pages / 2
    amended = contents(solr, second)
    assert contents(solr, first) == before != amended
    index(second, solr, Runner(tmp_path / "cache"))
    assert contents(solr, second) == amended

    drop_index(solr, index_name(second.folder))
    assert built_from(tmp_path, files, solr_env, keep_models=True) == second.manifest.pages
    assert len(indexes_for(solr, bundle_of(tmp_path).id)) == 1


def test_a_build_replaces_one_whose_files_were_emptied(tmp_path, solr_env):
    build_here(tiny_project(tmp_path), solr_env)
    whole = contents(solr := solr_of(solr_env), bundle_of(tmp_path))
    for kind in ("*.npy", "*.arrow"):
        for path in list(bundle_of(tmp_path).folder.rglob(kind)):
            # The cache has a link to the same file.
            path.unlink()
            path.touch()
        build_here(tmp_path, solr_env, force=True)
        assert contents(solr, bundle_of(tmp_path)) == whole
