import os
import shutil
import signal
import stat

import psutil
import pytest
import requests

from tests.harness import (
    OWN_SOLR,
    Run,
    answers,
    build_here,
    java_of,
    one_sentence,
    solr_processes,
    tiny_project,
    write_settings,
)
from tests.running import eventually, serving, topoi
from topoi.errors import Unavailable
from topoi.solr import runtime
from topoi.solr.runtime import ManagedSolr, ready, running_solr

PLAIN_LOCALE = {"LC_ALL": "C", "ZK_HOST": "nonsense"}


@pytest.fixture(scope="module")
def first(tmp_path_factory, solr_env):
    """Built on another Solr, so that every copy's own Solr starts without the index."""
    folder = tiny_project(tmp_path_factory.mktemp("managed") / "project")
    build_here(folder, solr_env)
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first, tmp_path / "Schulbücher, 50% neu #1")


def test_a_projects_life_with_its_own_solr(folder, solr_env):
    with serving(folder, env=OWN_SOLR | PLAIN_LOCALE) as portal:
        java, solr = java_of(folder), ManagedSolr(folder / ".topoi/solr")()
        (listening,) = [each for each in java.net_connections() if each.status == psutil.CONN_LISTEN]
        assert listening.laddr.ip.endswith("127.0.0.1")
        for auth in (None, ("topoi", "topoi")):
            assert portal.get(f"{solr.url}/admin/cores", auth=auth).status_code == 401
        assert solr.auth[1] not in " ".join(java.cmdline())
        assert stat.S_IMODE((folder / ".topoi/solr/address").stat().st_mode) == 0o600
        assert "index whole" in topoi("status", folder, env=OWN_SOLR).stdout

        write_settings(folder, seed=2)
        second = build_here(folder, OWN_SOLR)
        assert java_of(folder) == java
        assert portal.get("healthz").json()["build"] == second
        before = answers(portal)

        java.kill()
        assert [portal.get(path).status_code for path in ("api/search", "search", "healthz")] == [503] * 3
        statuses = set()
        eventually(lambda: statuses.add(portal.get("api/search").status_code) or 200 in statuses)
        assert statuses <= {200, 503} and answers(portal) == before
    eventually(lambda: not solr_processes(folder), 20)
    assert "stopped" in topoi("status", folder, env=OWN_SOLR).stdout

    moved = folder.rename(folder.with_name("anderswo"))
    cores = set((moved / ".topoi/solr").glob("topoi-*"))
    with serving(moved, env=OWN_SOLR) as portal:
        assert answers(portal) == before
        assert set((moved / ".topoi/solr").glob("topoi-*")) == cores

        (segments,) = (moved / ".topoi/solr").glob(f"topoi-{second}_*/data/index/segments_*")
        segments.write_bytes(b"damaged")
        java_of(moved).kill()
        eventually(lambda: portal.get("healthz").ok and not segments.exists())
        assert answers(portal) == before


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_solr_goes_with_a_killed_topoi(folder, kill):
    with Run("serve", folder, "--port", "0", "--no-browser", env=OWN_SOLR) as run:
        eventually(lambda: java_of(folder))
        kill(run.pid, signal.SIGKILL)
        eventually(lambda: not solr_processes(folder) and not run.family(), 20)


def test_java_goes_with_a_killed_keeper_and_another_starts(folder, monkeypatch):
    monkeypatch.delenv("TOPOI_SOLR_URL", raising=False)
    with running_solr(folder / ".topoi/solr", 0):
        java = eventually(lambda: java_of(folder))
        java.parent().kill()
        eventually(lambda: java_of(folder) not in (None, java), 20)
        assert java not in solr_processes(folder)
    eventually(lambda: not solr_processes(folder), 20)


def test_each_project_has_one_solr_which_lives_while_any_lease_does(tmp_path, monkeypatch):
    monkeypatch.delenv("TOPOI_SOLR_URL", raising=False)
    one, other = tmp_path / "one", tmp_path / "other"
    with running_solr(one / ".topoi/solr", 0) as address, running_solr(other / ".topoi/solr", 0) as second:
        solr, neighbour = ready(address), ready(second)
        with running_solr(one / ".topoi/solr", 0) as shared:
            assert ready(shared) == solr
        assert solr.url != neighbour.url
        assert requests.get(f"{neighbour.url}/admin/cores", auth=solr.auth).status_code == 401
        assert ready(address) == solr
    eventually(lambda: not solr_processes(one) and not solr_processes(other), 20)


def test_a_solr_that_cannot_start_says_why_without_a_long_wait(tmp_path, monkeypatch):
    monkeypatch.delenv("TOPOI_SOLR_URL", raising=False)
    monkeypatch.setattr(runtime, "heap_mb", lambda pages: 1)
    with running_solr(tmp_path, 0) as address, pytest.raises(Unavailable, match=r"does not start \(.*heap"):
        ready(address)


@pytest.mark.parametrize("address", ["solr:8983", "http://topoi:se/cret@localhost/solr", "http://[secret"])
def test_a_faulty_address_is_refused_without_showing_its_password(folder, address):
    sentence = one_sentence(topoi("status", folder, check=False, env={"TOPOI_SOLR_URL": address}))
    assert "TOPOI_SOLR_URL is not an address" in sentence and "cret" not in sentence
