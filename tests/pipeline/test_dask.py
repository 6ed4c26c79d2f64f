from functools import partial

import pytest
from distributed import LocalCluster

from tests.harness import build_here, models_of, one_sentence, tiny_project
from tests.running import topoi
from tests.solrs import free_port
from topoi.errors import TopoiError
from topoi.project import Project
from topoi_pipeline import cluster
from topoi_pipeline.cluster import View, check_worker


def test_a_cluster_gives_the_same_models(tmp_path, solr_env):
    local, spread = (tiny_project(tmp_path / name, files=3) for name in ("local", "spread"))
    build_here(local, solr_env)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
        in_pieces = partial(
            exec, "from topoi_pipeline.publish import index; index._WORDS_A_PIECE = 10_000", {}
        )
        topoi("build", spread, "--dask", dask.scheduler_address, env=solr_env, before=[in_pieces])
        # Reading and annotating each of the three files, and indexing.
        assert dask.scheduler.n_tasks >= 9
    assert models_of(spread) == models_of(local)


def test_no_scheduler_or_no_workers(tmp_path, monkeypatch):
    project = Project.open(tiny_project(tmp_path))
    assert "No Dask scheduler" in one_sentence(topoi("build", tmp_path, "--dask", "what://ever", check=False))
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as empty:
        cases = {f"127.0.0.1:{free_port()}": "No Dask scheduler", empty.scheduler_address: "no workers"}
        for address, cause in cases.items():
            with pytest.raises(TopoiError, match=cause), cluster.dask_executor(address, project):
                pass


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [
        (ModuleNotFoundError(), "lacks Topoi 1.0"),
        (View("here", "0.9", True), "lacks Topoi 1.0"),
        (View("here", "1.0", False), "mount them there"),
        (View("there", "1.0", True), "set TOPOI_SOLR_URL"),
    ],
)
def test_an_unfit_worker_is_refused_before_any_work(tmp_path, monkeypatch, theirs, cause):
    monkeypatch.delenv("TOPOI_SOLR_URL", raising=False)
    with pytest.raises(TopoiError, match=cause):
        check_worker("tcp://worker", theirs, View("here", "1.0", True), Project.open(tiny_project(tmp_path)))
