import os
import random
import resource
import shutil
import signal
import time
from functools import partial

import pytest

from tests.harness import (
    Run,
    answers,
    build_folders,
    build_here,
    files_of,
    indexes_for,
    models_of,
    one_sentence,
    remains,
    served,
    solr_of,
    tiny_project,
    write_settings,
)
from tests.running import eventually, serving, topoi
from topoi.builds import sole_builder
from topoi.errors import TopoiError, Unavailable
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_pipeline import build as pipeline


@pytest.fixture(scope="module")
def site(tmp_path_factory, solr_env):
    folder = tiny_project(tmp_path_factory.mktemp("crashes"), files=3)
    build_here(folder, solr_env)
    with serving(folder, env=solr_env) as portal:
        yield folder, portal


@pytest.fixture
def folder(site, solr_env):
    """With an empty cache. Whatever the test does, the portal stays whole and the next build is the same."""
    folder, portal = site
    build, models, before = served(folder), models_of(folder), answers(portal)
    files = files_of(folder / "builds" / build)
    shutil.rmtree(folder / ".topoi/cache")
    yield folder
    if served(folder) == build:
        assert answers(portal) == before
    assert portal.get("healthz").json()["build"] == served(folder)
    assert files_of(folder / "builds" / build) == files
    write_settings(folder)
    last, abandoned = served(folder), build_folders(folder) - {served(folder)}
    newest = build_here(folder, solr_env)
    assert models_of(folder) == models
    assert build_folders(folder) == {last, newest} and not remains(folder)
    assert not [name for each in abandoned for name in indexes_for(solr_of(solr_env), each)]


MOMENTS = {
    "reading": lambda folder, known: list((folder / ".topoi/cache").glob("read/*")),
    "training": lambda folder, known: (folder / ".topoi/cache/models").exists(),
    "indexing": lambda folder, known: build_folders(folder) - known,
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_kill_9(folder, solr_env, moment):
    known = build_folders(folder)
    # A fork would be through with indexing too soon.
    with Run("build", folder, "--force", env=solr_env, fresh=moment == "indexing") as run:
        eventually(lambda: MOMENTS[moment](folder, known))
        time.sleep(random.Random(moment).uniform(0, 0.2))
        assert run.workers()
        run.kill()
        eventually(lambda: not run.family(), 20)


def test_ctrl_c(folder, solr_env):
    # A suite that runs as a background job has inherited an ignored SIGINT.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with Run("build", folder, "--force", env=solr_env, fresh=True, before=[as_in_a_terminal]) as run:
        # While it loads its modules.
        eventually(lambda: [worker for worker in run.workers() if worker.cpu_times().user > 0.05])
        os.killpg(run.pid, signal.SIGINT)
        done = run.finish()
        assert done.returncode and "Traceback" not in done.stderr, done.stderr
        eventually(lambda: not run.family(), 20)


def test_a_killed_worker(folder, solr_env):
    with Run("build", folder, "--force", env=solr_env) as run:
        eventually(run.workers)[0].kill()
        assert "worker process was killed" in one_sentence(run.finish())
        eventually(lambda: not run.family(), 20)


@pytest.mark.parametrize("limit", [2_000, 60_000])
def test_no_room(folder, solr_env, limit):
    restrict = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    # At the limit, Python would cut a file of bytecode short and keep it.
    env = solr_env | {"PYTHONDONTWRITEBYTECODE": "1"}
    with Run("build", folder, "--force", env=env, before=[restrict]) as run:
        assert f"no room to write to {folder}" in one_sentence(run.finish())
        eventually(lambda: not run.family(), 20)
    assert not remains(folder)


def test_a_second_build_or_a_rollback_is_refused_while_one_runs(folder, solr_env):
    with sole_builder(Project.open(folder)):
        for command in ("build", "rollback"):
            assert "Another build" in one_sentence(topoi(command, folder, check=False, env=solr_env))
        assert "A build is running" in topoi("status", folder, env=solr_env).stdout


def test_a_faulty_setting(folder, solr_env):
    build = served(folder)
    write_settings(folder, extra='metadata = "gone.csv"')
    with pytest.raises(TopoiError, match=r"gone\.csv"):
        build_here(folder, solr_env)
    assert served(folder) == build


def test_an_index_that_lacks_pages_is_not_published_and_leaves_nothing(folder, solr_env, monkeypatch):
    known, add, drafts = build_folders(folder), Solr.add, set()

    def add_all_but_one(solr, index, documents):
        drafts.add(index)
        add(solr, index, documents[1:])

    with monkeypatch.context() as patch, pytest.raises(TopoiError, match="Solr holds 196 of 197 pages"):
        patch.setattr(Solr, "add", add_all_but_one)
        patch.setattr("topoi_pipeline.publish.index._WORTH_COPYING", 1)
        build_here(folder, solr_env)
    assert build_folders(folder) == known
    assert not indexes_for(solr_of(solr_env), drafts.pop())


def test_a_published_build_is_no_failure_because_pruning_failed(site, solr_env, monkeypatch):
    def fail(*_):
        raise Unavailable("Gone.")

    monkeypatch.setattr(pipeline, "prune_cache", fail)
    assert build_here(site[0], solr_env) == served(site[0])
