"""What a rebuild redoes shows in the cache: an entry that keeps its inode and time was not written again."""

import shutil

import numpy as np
import pytest

from tests import schoolbooks
from tests.harness import (
    build_here,
    bundle_of,
    models_of,
    report_here,
    solr_of,
    tiny_project,
    write_pages,
    write_settings,
)
from topoi.solr.fields import facet_field
from topoi.solr.naming import index_name

NEW_VOLUME = [
    row | {"id": f"new-{row['page']}", "volume": "new"} for row in schoolbooks.pages(seed=2, volumes=1)[:8]
]


def entries(folder):
    found = ((path, path.stat()) for path in (folder / ".topoi/cache").glob("*/*"))
    return {(path.parent.name, path.name, status.st_ino, status.st_mtime_ns) for path, status in found}


@pytest.fixture
def folder(tmp_path, solr_env):
    build_here(tiny_project(tmp_path, files=2), solr_env)
    return tmp_path


@pytest.fixture
def rebuild(folder, solr_env):
    def redone(**options):
        before = entries(folder)
        build_here(folder, solr_env, **options)
        return sorted(stage for stage, *_ in entries(folder) - before)

    return redone


@pytest.fixture
def count(folder, solr_env):
    def indexed(query):
        reply = solr_of(solr_env).select(index_name(bundle_of(folder).folder), {"q": query, "rows": 0})
        return reply["response"]["numFound"]

    return indexed


def test_nothing_changed_nothing_is_redone(rebuild):
    assert rebuild() == []


def test_an_added_volume_is_read_alone_and_gives_what_a_clean_build_gives(
    folder, rebuild, count, solr_env, tmp_path_factory
):
    clean = tiny_project(tmp_path_factory.mktemp("clean"), files=2)
    for each in (folder, clean):
        write_pages(each, "part1b", NEW_VOLUME, own_batch=True)
    assert rebuild() == ["models", "places", "read", "signatures", "tokens"]
    assert count("volume:new") == 8
    build_here(clean, solr_env)
    assert models_of(folder) == models_of(clean)


def test_a_corrected_catalogue_only_reindexes(folder, rebuild, count):
    write_settings(folder, extra='metadata = "catalogue.csv"')
    for place in ("Lipzig", "Leipzig"):
        (folder / "catalogue.csv").write_text(f"volume,place\nv1,{place}\nv2,Berlin\n")
        assert rebuild() == []
        assert count(f"{facet_field('place')}:{place}") == 8


def test_metadata_corrected_in_a_source_is_read_but_not_annotated_or_trained(folder, rebuild, count):
    source = folder / "pages/part0.jsonl"
    source.write_text(source.read_text().replace('"Knaben"', '"Jungen"'))
    assert rebuild() == ["read"]
    assert count(f"{facet_field('school')}:Jungen")


def test_a_removed_volume_disappears(folder, rebuild, count):
    assert count("volume:v0") == 8
    (folder / "pages/part0.jsonl").unlink()
    assert rebuild() == ["models", "places"]
    assert count("volume:v0") == 0 and "v0" not in bundle_of(folder).pages["volume"].to_pylist()
    assert sorted(stage for stage, *_ in entries(folder)) == [
        "models",
        "places",
        "read",
        "signatures",
        "tokens",
    ]


def test_an_added_model_is_trained_alone(folder, rebuild, count):
    before = models_of(folder)
    write_settings(
        folder, extra='[models.few]\nvocabulary = "words"\nmerge = "none"\ntopics = 3\niterations = 10'
    )
    assert rebuild() == ["models", "places"]
    assert models_of(folder)["words"] == before["words"]
    assert count(r"mixtures:few\:0")


def test_keep_models_keeps_topics_and_old_mixtures_and_infers_new_ones(folder, rebuild, count):
    old = bundle_of(folder)
    before, ids = old.models["words"], old.pages["id"].to_pylist()
    write_pages(folder, "first", NEW_VOLUME, own_batch=True)
    rebuild(keep_models=True)
    new = bundle_of(folder)
    after, rows = new.models["words"], {page: row for row, page in enumerate(new.pages["id"].to_pylist())}
    assert after.bags.words == before.bags.words
    assert np.array_equal(after.topic_words.toarray(), before.topic_words.toarray())
    assert np.array_equal(after.mixtures[[rows[page] for page in ids]].toarray(), before.mixtures.toarray())
    assert count("volume:new AND strongest:*") == 8


def test_keep_models_gives_the_same_build_without_the_cache(folder, solr_env, tmp_path_factory):
    bare = shutil.copytree(
        folder, tmp_path_factory.mktemp("bare") / "copy", ignore=shutil.ignore_patterns(".topoi")
    )
    found = []
    for each in (folder, bare):
        write_pages(each, "part1b", NEW_VOLUME, own_batch=True)
        build_here(each, solr_env, keep_models=True)
        built = bundle_of(each).folder
        files = (path for path in built.rglob("*.*") if path.suffix in (".npy", ".arrow"))
        terms = {
            "facet": "true",
            "facet.field": ["words", "mixtures"],
            "facet.limit": -1,
            "facet.method": "enum",
        }
        counts = solr_of(solr_env).select(index_name(built), {"q": "*:*", "rows": 0} | terms)["facet_counts"]
        found.append(({path.relative_to(built): path.read_bytes() for path in files}, counts))
    assert found[0] == found[1]
    assert len(found[0][0]) > 30 and len(found[0][1]["facet_fields"]["words"]) > 100


def test_keep_models_says_when_it_passes_over_a_changed_setting(folder, solr_env):
    assert not report_here(folder, solr_env, keep_models=True).notes
    before = models_of(folder)
    write_settings(folder, seed=2)
    assert "changed settings" in report_here(folder, solr_env, keep_models=True).notes[0]
    assert models_of(folder) == before
