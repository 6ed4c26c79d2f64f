import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from urllib.parse import urlsplit

import pysolr
import pytest
import requests
from fastapi.responses import StreamingResponse

from tests.app.routes.guard.conftest import first_route
from tests.cancelling import cancelled_search
from tests.running import eventually
from tests.sharing import in_this_process, visitor
from topoi.solr.client import Solr
from topoi_app.routes.guard import lanes
from topoi_app.routes.guard.lanes import BEGINNING, LANES


def sent(url, path, method="GET"):
    """A request whose reader leaves when the socket is closed."""
    address = urlsplit(url)
    connection = socket.create_connection((address.hostname, address.port))
    connection.sendall(f"{method} /{path} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
    return connection


def test_a_crowd_of_exports_stalls_no_reader(app):
    computing, places = LANES["export"]
    started, finish = [], threading.Event()

    def slow():
        started.append(1)
        finish.wait(60)

    first_route(app, "/export/slow", slow)
    with in_this_process(app) as url, ThreadPoolExecutor(50) as pool:
        try:
            asked = as_completed([pool.submit(visitor(url).get, "export/slow") for _ in range(50)])
            assert {each.result().status_code for each in islice(asked, 50 - places)} == {429}
            assert visitor(url).total(q="Krieg")
            assert len(started) == computing
        finally:
            finish.set()
        assert [each.result().status_code for each in asked] == [200] * places


def test_a_burst_lets_others_pass_and_ends_when_its_reader_leaves(app, build, monkeypatch, caplog):
    monkeypatch.setattr(lanes, "_BEGINNING_SECONDS", 600)
    project = app.state.project
    app.state.project = replace(project, settings=project.settings.model_copy(update={"access": "public"}))
    started, ended = [], []

    def endless():
        started.append(1)
        try:
            while True:
                build.index.count()
        finally:
            ended.append(1)

    first_route(app, "/search/endless", endless)
    with in_this_process(app) as url:
        with ExitStack() as connections:
            for _ in range(20):
                connections.enter_context(sent(url, "search/endless"))
            eventually(lambda: len(started) == BEGINNING)
            assert visitor(url, "192.0.2.1").total(q="Krieg") and len(started) == BEGINNING and not ended
        assert visitor(url).total(q="Krieg")
    assert len(ended) == len(started) < 20
    assert not [record for record in caplog.records if record.levelname != "INFO"]


def test_what_was_sent_to_be_saved_is_finished(app, build):
    begun, left, saved = threading.Event(), threading.Event(), []

    def save():
        begun.set()
        left.wait(60)
        saved.append(build.index.count())

    first_route(app, "/save", save, "POST")
    with in_this_process(app) as url:
        with sent(url, "save", "POST"):
            begun.wait(60)
        visitor(url).get("healthz")
        left.set()
        assert eventually(lambda: saved) == [build.bundle.manifest.pages]


def test_solr_is_told_when_a_reader_leaves(app, monkeypatch):
    waiting, recalled = threading.Event(), threading.Event()

    search = pysolr.Solr.search

    def slow(client, **params):
        if params.get("canCancel"):
            waiting.set()
            recalled.wait(60)
        return search(client, **params)

    monkeypatch.setattr(pysolr.Solr, "search", slow)
    monkeypatch.setattr(Solr, "_cancel", lambda *_: recalled.set())
    with in_this_process(app) as url:
        with sent(url, "healthz"):
            assert waiting.wait(60)
        assert recalled.wait(20)


def test_solr_cuts_a_search_short_and_remembers_nothing_of_it(build):
    cancelled_search(build.index.solr(), build.index.name, build.bundle.manifest.pages)


@pytest.fixture
def endless(app):
    first_route(app, "/export/endless", lambda: StreamingResponse(iter(lambda: b"x" * 2**18, None)))
    with in_this_process(app) as url, ExitStack() as replies:
        yield url, lambda: replies.enter_context(visitor(url).get("export/endless", stream=True))


def test_downloads_that_nobody_reads_block_no_other_export(endless):
    url, begin = endless
    assert {begin().status_code for _ in range(LANES["export"][1] + 10)} == {200}
    assert visitor(url).get("export/search.csv?q=Krieg").status_code == 200


@pytest.mark.parametrize("limit", [{"MOST_STALLED": 2}, {"STALLED_SECONDS": 0.2}])
def test_a_download_that_has_stalled_longest_is_broken_off(endless, monkeypatch, caplog, limit):
    monkeypatch.setattr(lanes, *limit.popitem())
    caplog.set_level("INFO", "topoi.portal")
    _, begin = endless
    first = begin()
    while not any("stopped receiving" in str(vars(record)) for record in caplog.records):
        time.sleep(0.3)
        begin()
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        for _piece in islice(first.iter_content(2**18), 1000):
            pass
