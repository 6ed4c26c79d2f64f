"""A portal with two real workers."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from tests.running import eventually
from tests.sharing import PASSWORD, logged, shared_copy, sign_in, visitor
from topoi_app.routes.guard.lanes import LANES
from topoi_app.workspace.accounts import Accounts
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.sessions import MAX_FAILURES_OF_NAME_AT_ADDRESS

_unasked = (f"Krieg OR x{number}" for number in count())


def workers(portal, ever):
    """Those that live, once so many have been ready."""

    def ready():
        pids = re.findall(r"Worker (\d+) is ready", str(portal.log()))
        return len(pids) >= ever and pids

    return [psutil.Process(pid) for pid in map(int, eventually(ready)) if psutil.pid_exists(pid)]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def paused(*processes):
    for each in processes:
        each.suspend()
    try:
        yield
    finally:
        for each in processes:
            with suppress(psutil.NoSuchProcess):
                each.resume()


@contextmanager
def one_held(portal, worker):
    """Of two new questions, the one that the other worker has answered, and the one that waits for this."""
    with ThreadPoolExecutor(4) as pool, paused(worker):
        while True:
            asked = {
                pool.submit(visitor(portal.url).get, "api/search", params={"q": q}): q
                for q in islice(_unasked, 2)
            }
            answered = next(as_completed(asked))
            (waiting,) = asked.keys() - {answered}
            # The other may have been so quick as to get both.
            with suppress(TimeoutError):
                waiting.result(0.5)
                continue
            yield asked[answered], asked[waiting], waiting
            return


@pytest.fixture(scope="module")
def shared(built, solr_env, tmp_path_factory):
    folder = shared_copy(built, tmp_path_factory.mktemp("workers"), "public")
    Accounts(Workspace(folder / "workspace.sqlite")).add("anna", PASSWORD)
    with logged(folder, "--workers", "2", env=solr_env) as portal:
        workers(portal, 2)
        yield portal
        last = workers(portal, 2)
        sockets = {
            Path(each.laddr).parent for one in last for each in one.net_connections("unix") if each.laddr
        }
        assert len(sockets) == 2 and {each.stat().st_mode & 0o777 for each in sockets} == {0o700}
        portal.process.kill()
    eventually(lambda: all(map(has_ended, last)))
    assert not any(each.exists() for each in sockets)


def test_what_one_worker_saves_the_other_shows_at_once(shared):
    first, second = workers(shared, 2)
    with one_held(shared, second) as (of_first, of_second, _waiting):
        pass
    anna, build = visitor(shared.url), shared.get("healthz").json()["build"]
    sign_in(anna, "anna")
    for text in "abcdef":
        # Each question stays with its worker, or these would never be answered.
        with paused(second):
            form = {"made_in": build, "topic": "nouns:0", "text": text}
            assert anna.post("labels", form, params={"q": of_first}, allow_redirects=False).status_code == 303
        with paused(first):
            assert shared.api("labels", q=of_second)["labels"]["nouns:0"]["text"] == text


def test_workers_answer_as_one_process_does(shared, portal):
    page = portal.api("search", q="Krieg")["hits"][0]["id"]
    for path in (
        "api/search?concept=Krieg",
        f"api/pages/{page}?q=Krieg",
        "export/texts.csv",
        "api/topics/none:1?lang=de",
        "api/search?rows=-1",
    ):
        ours, theirs = visitor(shared.url).get(path), visitor(portal.url).get(path)
        assert (ours.status_code, ours.content) == (theirs.status_code, theirs.content), path
    assert shared.head("search?q=Krieg").status_code == 200
    eventually(lambda: shared.log()[-1].get("path") == "/search")
    assert not [line for line in shared.log() if "reason" in line or line["level"] != "info"]


def test_limits_hold_for_all_processes_together(shared):
    places, guesses = LANES["export"][1], MAX_FAILURES_OF_NAME_AT_ADDRESS
    with ThreadPoolExecutor(2 * places) as pool:
        with paused(*workers(shared, 2)):
            exports = [pool.submit(visitor(shared.url).get, "export/volumes.csv") for _ in range(2 * places)]
            assert {each.result().status_code for each in islice(as_completed(exports, 20), places)} == {429}
        assert sum(each.result().status_code == 200 for each in exports) == places
        tried = pool.map(lambda _: sign_in(visitor(shared.url), "bert").status_code, range(3 * guesses))
        assert sorted(tried) == [403] * guesses + [429] * 2 * guesses


def test_a_worker_that_dies_fails_only_its_own_readers_and_is_replaced(shared):
    doomed, _other = workers(shared, 2)
    with one_held(shared, doomed) as (_answered, lost, waiting):
        os.kill(doomed.pid, signal.SIGKILL)
    assert waiting.result().status_code == 503 and "has been stopped" in waiting.result().text
    eventually(lambda: any("has ended" in line["message"] for line in shared.log()))
    assert shared.total(q=lost) == shared.total(q="Krieg")
    assert len(workers(shared, 3)) == 2
