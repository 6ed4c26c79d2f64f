import json
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from tests import schoolbooks
from tests.harness import (
    answers,
    build_folders,
    build_here,
    bundle_of,
    indexes_for,
    one_sentence,
    readers,
    served,
    solr_of,
    tiny_project,
    write_pages,
    write_settings,
)
from tests.running import eventually, serving, topoi
from topoi.builds import cite_build, publish, published, release_build
from topoi.errors import Unavailable
from topoi.outlines import load_outlines
from topoi.project import Project
from topoi.solr.indexes import drop_index, indexed_pages, new_index
from topoi.solr.naming import index_name


@pytest.fixture(scope="module")
def site(tmp_path_factory, solr_env):
    folder = tiny_project(tmp_path_factory.mktemp("publishing"))
    build_here(folder, solr_env)
    with serving(folder, env=solr_env) as portal:
        yield folder, portal


def test_twenty_readers_see_whole_builds_through_publishing_and_pruning(site, solr_env):
    folder, portal = site
    question = {"concept": "Krieg,words:1", "rows": 3}
    quiet = {served(folder): portal.api("search", **question)}
    with readers(portal.url, 20, **question) as replies:
        for number in range(1, 4):
            # Rows shift and topics change, so that a bundle read with another build's index would show.
            rows = schoolbooks.pages(seed=number + 1, volumes=number)[:-5]
            write_pages(folder, "first", [row | {"id": f"x{row['id']}"} for row in rows])
            build = build_here(folder, solr_env)
            quiet[build] = portal.api("search", **question)
            eventually(lambda build=build: sum(build in str(body) for _, body in replies[-20:]) == 20)
    assert {status for status, _ in replies} == {200}
    assert all(body == quiet[body["build"]] for _, body in replies)
    assert len({str(body["hits"]) for _, body in replies}) == 4
    assert build_folders(folder) == set(list(quiet)[2:])


def test_pruning_keeps_cited_builds_and_every_outline(site, solr_env):
    folder, _ = site
    project, solr, cited = Project.open(folder), solr_of(solr_env), served(folder)
    cite_build(project, cited)
    builds = [build_here(folder, solr_env) for _ in range(3)]
    assert build_folders(folder) == {cited, *builds[1:]}
    assert indexes_for(solr, cited) and not indexes_for(solr, builds[0])
    assert f"{cited}: cited" in topoi("status", folder, env=solr_env).stdout
    release_build(project, cited)
    build_here(folder, solr_env)
    assert cited not in build_folders(folder) and not indexes_for(solr, cited)
    assert load_outlines(project, cited)


def test_rollback_serves_the_build_before_even_if_solr_lost_its_index(site, solr_env):
    folder, portal = site
    old, before = served(folder), answers(portal)
    write_settings(folder, seed=7)
    new = build_here(folder, solr_env)
    assert answers(portal) != before
    drop_index(solr_of(solr_env), index_name(folder / "builds" / old))
    topoi("rollback", folder, env=solr_env)
    assert answers(portal) == before
    assert new in one_sentence(topoi("rollback", folder, "--to", "../x", check=False, env=solr_env))
    topoi("rollback", folder, env=solr_env)
    assert portal.get("healthz").json()["build"] == new


def test_a_lost_index_comes_back_under_the_portal_and_is_never_seen_in_part(site, solr_env):
    folder, portal = site
    whole = portal.api("search", rows=1)
    drop_index(solr_of(solr_env), index_name(bundle_of(folder).folder))
    with readers(portal.url, 1, rows=1) as replies:
        eventually(lambda: replies and replies[-1][0] == 200)
    assert all(status == 503 or body == whole for status, body in replies)


def test_reindexing_fails_no_request(site, solr_env):
    folder, portal = site
    whole, solr = portal.api("search", rows=1), solr_of(solr_env)
    with readers(portal.url, 2, rows=1) as replies:
        topoi("reindex", folder, env=solr_env)
    assert all(body == whole for _, body in replies)
    assert indexes_for(solr, served(folder)) == [index_name(bundle_of(folder).folder)]


def test_serve_completes_an_index_without_the_training_libraries(tmp_path, solr_env):
    build_here(tiny_project(tmp_path), solr_env)
    solr = solr_of(solr_env)
    solr.request(
        f"{index_name(bundle_of(tmp_path).folder)}/update",
        {"commit": "true"},
        b'{"delete": {"query": "volume:v1"}}',
    )
    shutil.rmtree(tmp_path / ".topoi")
    shutil.rmtree(tmp_path / "pages")
    assert "incomplete" in one_sentence(topoi("status", tmp_path, check=False, env=solr_env))
    with serving(tmp_path, env=solr_env) as portal:
        assert portal.total() == 197
    check = "import sys, topoi_pipeline.publish.repair, topoi_app.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    assert not {"spacy", "gensim", "sklearn"} & set(loaded.split())


def test_a_draft_answers_to_no_reader(solr_env):
    solr, name = solr_of(solr_env), "topoi-20000101-000000-0000"
    with suppress(InterruptedError), new_index(solr, name, 2) as draft:
        solr.add(draft, [{"id": "only"}])
        solr.commit(draft)
        with pytest.raises(Unavailable, match="does not have the index"):
            solr.select(name, {"q": "*:*"})
        raise InterruptedError
    assert indexed_pages(solr, name) is None and not indexes_for(solr, name)


def test_commands_explain_a_project_without_builds(tmp_path, solr_env):
    tiny_project(tmp_path)
    for command in ("status", "rollback"):
        assert "no build yet" in one_sentence(topoi(command, tmp_path, check=False, env=solr_env))


@pytest.mark.parametrize("damage", [b'{"current": "../..', b"", b"\0" * 90, b"{}", None])
def test_a_damaged_pointer_is_repaired_under_the_portal_and_remembers_a_rollback(site, damage):
    folder, portal = site
    project, pointer = Project.open(folder), folder / "builds/published.json"
    publish(project, published(project).previous)
    before = pointer.read_bytes()
    pointer.unlink() if damage is None else pointer.write_bytes(damage)
    assert portal.get("api/corpus").json()["build"] == json.loads(before)["current"]
    assert pointer.read_bytes() == before


def test_without_its_spare_the_pointer_names_the_newest_finished_build_and_nothing_is_pruned(
    tmp_path, solr_env
):
    tiny_project(tmp_path)
    builds = [build_here(tmp_path, solr_env) for _ in range(2)]
    before = published(Project.open(tmp_path))
    shutil.copytree(tmp_path / "builds" / builds[0], tmp_path / "builds/29990101-000000-dead")
    for pointer in (tmp_path / "builds").glob("published*.json"):
        pointer.write_text("{")
    assert f"{builds[1]}: served" in topoi("status", tmp_path, env=solr_env).stdout
    assert published(Project.open(tmp_path)) == before
