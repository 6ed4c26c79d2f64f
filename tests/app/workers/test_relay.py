"""Both ends in this process, with routes that are slow or broken on demand."""

import asyncio
import threading
from contextlib import asynccontextmanager, nullcontext
from functools import partial

import pytest
import requests
from fastapi.responses import StreamingResponse

from tests.app.routes.guard.conftest import first_route
from tests.app.routes.guard.test_lanes import sent
from tests.running import eventually
from tests.sharing import in_this_process, visitor
from topoi.errands import stop_if_abandoned
from topoi.files import scratch_folder
from topoi.project import Project
from topoi_app.routes.exports import INCOMPLETE
from topoi_app.routes.guard.access import guard
from topoi_app.routes.guard.errors import Faults
from topoi_app.routes.portal import unguarded_portal
from topoi_app.workers.pool import Pool, Worker
from topoi_app.workers.relay import Relay, answer


@pytest.fixture
def ends(built, build):
    main, behind = (unguarded_portal(Project.open(built), build.index.solr, "") for _ in range(2))
    behind.add_middleware(Faults)
    behind.router.lifespan_context = nullcontext
    behind.state.lines = []

    def connected(reader, writer):
        behind.state.lines.append(partial(asyncio.get_running_loop().call_soon_threadsafe, writer.close))
        return answer(behind, reader, writer)

    @asynccontextmanager
    async def listening(_app):
        async with await asyncio.start_unix_server(connected, folder / "socket"):
            yield

    with scratch_folder() as folder:
        pool, worker = Pool(None, 0), Worker(address=bytes(folder / "socket"))
        pool.computing = lambda: [worker]
        main.add_middleware(Relay, pool=pool)
        main.router.lifespan_context = listening
        guard(main)
        with in_this_process(main) as url:
            yield url, behind, worker


def test_work_stops_when_its_reader_leaves(ends):
    url, behind, worker = ends
    begun, ended = threading.Event(), threading.Event()

    def endless():
        begun.set()
        try:
            while not ended.wait(0.01):
                stop_if_abandoned()
        finally:
            ended.set()

    first_route(behind, "/endless", endless)
    with sent(url, "endless"):
        assert begun.wait(20) and worker.requests == 1
    assert ended.wait(20)
    eventually(lambda: worker.requests == 0)


def test_a_crash_is_logged_with_the_workers_traceback(ends, caplog):
    url, behind, _worker = ends
    first_route(behind, "/api/broken", lambda: 1 / 0)
    assert visitor(url).get("api/broken").status_code == 500
    assert "1 / 0" in eventually(lambda: caplog.text) and "ZeroDivisionError" in caplog.text


def test_a_download_whose_worker_is_lost_is_broken_off_and_marked(ends):
    url, behind, _worker = ends
    first_route(behind, "/export/endless", lambda: StreamingResponse(iter(lambda: b"x" * 2**16, None)))
    reply, received = visitor(url).get("export/endless", stream=True), b""
    behind.state.lines[0]()
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        for piece in reply.iter_content(None):
            received += piece
    assert received.strip(b"x") == INCOMPLETE
