"""The compose services; their Solr is also the existing, user-managed one with credentials."""

import shutil

import pytest

from tests.cancelling import cancelled_search
from tests.harness import (
    answers,
    build_here,
    files_of,
    one_sentence,
    solr_of,
    tiny_project,
    write_pages,
    write_settings,
)
from tests.running import Portal, eventually, topoi
from tests.stack import DOCKERFILE, Stack, compose_file, instructions
from topoi.errors import TopoiError
from topoi.project import Project
from topoi.solr.download import SOLR_VERSION
from topoi.solr.indexes import indexes_of
from topoi.solr.naming import index_name

PASSWORD = {"TOPOI_SOLR_PASSWORD": 'p@ss/wörd: "$x" 100%\\n#'}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compose")
    project = tiny_project(folder / "corpus", extra='access = "public"')
    stack = Stack(folder, PASSWORD | {"TOPOI_PROJECT": str(project)})
    # The sampler is compiled already; an empty cache would have it compiled again.
    stack.services["pipeline"]["environment"]["NUMBA_CACHE_DIR"] = ""
    assert not stack.healthy("solr")
    with stack.solr():
        eventually(lambda: stack.healthy("solr"))
        yield stack


@pytest.fixture(scope="module")
def env(stack):
    return {name: value for name, value in stack.env("portal").items() if name.startswith("TOPOI_SOLR")}


@pytest.fixture(scope="module")
def built(stack):
    before = files_of(stack.folder / "corpus")
    done = stack.run("pipeline", "build")
    assert "Published build" in done.stdout, done.stderr
    return before


def test_the_file_keeps_its_promises():
    with pytest.raises(KeyError, match="choose a password"):
        compose_file({})
    solr, portal, pipeline = compose_file(PASSWORD)["services"].values()
    assert solr["image"] == f"solr:{SOLR_VERSION}" and "ports" not in solr
    assert portal["ports"] == ["127.0.0.1:8000:8000"]
    assert "demo:/project:ro" in portal["volumes"] and portal["volumes"] == pipeline["volumes"]
    assert pipeline["profiles"] and int(instructions(DOCKERFILE, "USER")[-1]) > 0


def test_the_demo_is_public_and_never_sees_another_projects_builds(stack):
    demo = Stack(stack.folder, PASSWORD)
    demo.write_demo()
    assert Project.open(stack.folder / "demo").settings.access == "public"
    assert demo.env("portal")["TOPOI_STATE_DIR"] != stack.env("portal")["TOPOI_STATE_DIR"]


def test_build_then_up(stack, built, env):
    assert not stack.healthy("portal")
    with stack.portal(), Portal(f"http://127.0.0.1:{stack.port}/", None) as portal:
        eventually(lambda: stack.healthy("portal"))
        assert all(answers(portal))
    assert files_of(stack.folder / "corpus") == built
    (bundle,) = (stack.folder / "state/own-project/builds").glob("2*")
    cancelled_search(solr_of(env), index_name(bundle), 197)
    logs = [stack.folder / "solr.log", *(stack.folder / "solr/logs").iterdir()]
    assert not any(word in log.read_text().lower() for log in logs for word in ("porzellan", "strdist"))


def test_another_project_is_refused_the_state(stack, built):
    other = stack.folder / "other"
    write_pages(other, "part0", [{"id": "only", "text": "Ein ganz anderer Text, der allen offen steht."}])
    write_settings(other, extra='access = "public"')
    changed = Stack(stack.folder, PASSWORD | {"TOPOI_PROJECT": str(other)}, stack.solr_port)
    for service in ("portal", "pipeline"):
        assert "of another project" in one_sentence(changed.run(service))


def test_a_personal_project_is_not_opened_to_the_network(stack, built):
    write_settings(stack.folder / "corpus")
    try:
        assert "personal" in one_sentence(stack.run("portal", **{"0.0.0.0": "0.0.0.0"}))
    finally:
        write_settings(stack.folder / "corpus", extra='access = "public"')


@pytest.mark.parametrize("change", [{"TOPOI_SOLR_PASSWORD": "wrong"}, {"TOPOI_SOLR_PASSWORD": ""}])
def test_wrong_credentials(env, change, tmp_path):
    with pytest.raises(TopoiError, match="refuses the credentials"):
        build_here(tiny_project(tmp_path), env | change)


def test_a_missing_or_outdated_configset_is_found_before_training(stack, env, tmp_path):
    configsets, indexes = stack.folder / "solr/data/configsets", indexes_of(solr_of(env))
    schema, known = configsets / "topoi/conf/schema.xml", set(indexes.names())
    faults = {
        r"is not that of this version of Topoi \(schema.xml differs\)": lambda: schema.write_text(
            schema.read_text().replace('name="draw"', 'name="drawn"')
        ),
        "cannot be loaded": lambda: schema.write_text("<schema"),
        "is missing": lambda: shutil.rmtree(configsets),
    }
    tiny_project(tmp_path)
    for cause, spoil in faults.items():
        spoil()
        with pytest.raises(TopoiError, match=f"{cause}; write it with `topoi solr-config"):
            build_here(tmp_path, env)
    assert not (tmp_path / ".topoi/cache/models").exists() and set(indexes.names()) == known
    topoi("solr-config", configsets)
    build_here(tmp_path, env)


def test_the_portal_starts_without_solr_and_fills_an_empty_one_when_it_comes(stack, built, tmp_path):
    late = Stack(tmp_path, PASSWORD | {"TOPOI_PROJECT": str(stack.folder / "corpus")})
    shutil.copytree(stack.folder / "state", tmp_path / "state")
    with late.portal(), Portal(f"http://127.0.0.1:{late.port}/", None) as portal:
        eventually(lambda: "Serving" in (tmp_path / "portal.log").read_text(), 60)
        assert [portal.get(path).status_code for path in ("healthz", "api/search")] == [503, 503]
        assert not late.healthy("portal")
        with late.solr():
            eventually(lambda: late.healthy("portal"))
            assert portal.total() == 197
