import shutil

import orjson
import pytest

from tests.sharing import shared_copy
from topoi.builds import current_build, publish
from topoi.errors import TopoiError
from topoi.project import Project
from topoi_app.routes.portal import unguarded_portal
from topoi_app.workers import pool as pools
from topoi_app.workers.pool import CROWD, Pool, Setup, Worker
from topoi_app.workers.worker import portal_of


def pool_on(monkeypatch, cores, room=99):
    monkeypatch.setattr(pools.loky, "cpu_count", lambda: cores)
    monkeypatch.setattr(pools, "has_room", lambda workers: workers <= room)
    monkeypatch.setattr(Pool, "_start", lambda pool: pool._workers.append(Worker(address=b"ready")))
    return Pool(None)


@pytest.mark.parametrize(("cores", "room", "started"), [(1, 99, 0), (4, 99, 4), (4, 2, 2), (4, 0, 0)])
def test_workers_start_only_for_a_crowd_and_as_cores_and_memory_allow(monkeypatch, cores, room, started):
    pool = pool_on(monkeypatch, cores, room)
    assert not any(pool.choose(question).address for question in range(10 * CROWD))
    for question in range(10 * CROWD):
        pool.choose(question).requests += 1
    assert sum(bool(each.address) for each in pool.computing()) == started


def test_a_class_with_one_question_spreads_over_the_workers(monkeypatch):
    pool = pool_on(monkeypatch, 4)
    pool._wanted = 4
    pool.grow()
    for _ in range(40):
        pool.choose("Krieg").requests += 1
    assert min(each.requests for each in pool.computing()) >= 7


def test_a_late_worker_does_not_show_a_build_made_after_closing(built, tmp_path):
    project = Project.open(shared_copy(built, tmp_path, "public"))
    setup = Setup.of(unguarded_portal(project, None, ""))
    closed = project.builds / "29990101-000000-0000"
    shutil.copytree(project.builds / current_build(project), closed)
    manifest = orjson.loads((closed / "manifest.json").read_bytes()) | {"id": closed.name}
    manifest["settings"]["access"] = "accounts"
    (closed / "manifest.json").unlink()
    (closed / "manifest.json").write_bytes(orjson.dumps(manifest))
    publish(project, closed.name)
    with pytest.raises(TopoiError, match="has to be restarted"):
        portal_of(setup).state.builds.current()
