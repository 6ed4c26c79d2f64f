"""Limits, headers and failures, which are the same in every mode."""

import logging
from pathlib import Path

import pytest
import requests
from fastapi.responses import StreamingResponse
from playwright.sync_api import expect

from tests.app.routes.guard.conftest import first_route
from tests.app.routes.test_browser import click_point
from tests.running import eventually, topoi
from tests.sharing import in_this_process, logged, shared_copy, visitor, web_server
from topoi.solr.client import Solr
from topoi_app.routes import rendering
from topoi_app.routes.guard.limits import MAX_BODY


def test_too_much_is_refused_with_the_reason(portal):
    for query in ("q=" + "x" * 64_000, "q=" + "x" * 900_000, "&".join(["q=x"] * 1001)):
        reply = portal.get(f"api/search?{query}")
        assert reply.status_code == 414 and "64,000 characters and 1,000 parameters" in reply.json()["detail"]
    for body in (b"x" * (MAX_BODY + 1), iter([b"x" * MAX_BODY, b"x"])):
        reply = portal.post("sign-out", data=body)
        assert reply.status_code == 413 and "at most 2 MB" in reply.text
    assert portal.post("sign-out", data=b"x" * MAX_BODY).status_code == 200


def test_every_reply_has_a_strict_policy(portal):
    for path in ("", "api/search", "static/base.css", "nowhere", "search?rows=x"):
        for headers in ({}, {"Host": "other.test"}):
            sent = portal.get(path, headers=headers).headers
            assert "default-src 'none'" in sent["Content-Security-Policy"]
            assert "unsafe" not in sent["Content-Security-Policy"]
            assert sent["X-Content-Type-Options"] == "nosniff"
            assert "Cross-Origin-Opener-Policy" not in sent
    assert portal.get("", headers={"Sec-Fetch-Site": "none"}).headers["Cross-Origin-Opener-Policy"]


@pytest.mark.parametrize("view", ["timeline?concept=Krieg", "compare?concept=Krieg&split=school"])
def test_charts_draw_save_and_hover_under_the_policy(portal, tab, view):
    tab.goto(portal.url + view)
    # Plotly's own rules are in force; without them its layers stand below one another.
    expect(tab.locator(".chart .main-svg").first).to_have_css("position", "absolute")
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with tab.expect_download() as download:
            tab.get_by_role("button", name=kind).first.click()
        assert download.value.path().read_bytes().startswith(start)
    click_point(tab, ".chart .scatterlayer .point")
    expect(tab.locator("#total")).to_be_visible()


def test_the_policy_admits_facsimiles_from_elsewhere_and_no_injected_script(portal, browser):
    image = (Path(__file__).parents[4] / "static" / "icon.svg").read_bytes()
    with (
        web_server(lambda _: (200, [("Content-Type", "image/svg+xml")], image)) as library,
        browser.new_context() as context,
    ):
        tab = context.new_page()
        tab.goto(portal.url)
        markup = f'<img src="{library}scan" onload="document.title = 1">'
        tab.locator("main").evaluate("(main, markup) => main.innerHTML = markup", markup)
        eventually(lambda: tab.locator("img").evaluate("image => image.complete && image.naturalWidth"))
        assert "Schulb" in tab.title()


def test_a_reply_past_the_limit_is_refused(app, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_REPLY", 100_000)
    with in_this_process(app) as url:
        for path in ("search", "api/search"):
            assert visitor(url).get(f"{path}?q=der&rows=5").status_code == 200
            reply = visitor(url).get(f"{path}?q=der&rows=1000")
            assert reply.status_code == 400 and "ask for less at once" in reply.text


def test_a_crash_gives_a_plain_page_and_a_logged_traceback(app, caplog):
    def half():
        yield b"a,b\n"
        raise KeyError("inner detail")

    first_route(app, "/broken", lambda: {}["inner detail"])
    first_route(app, "/half", lambda: StreamingResponse(half()))
    with in_this_process(app) as url:
        reply = visitor(url).get("broken?q=Krieg&password=secret")
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            visitor(url).get("half")
    assert reply.status_code == 500 and "its log has the details" in reply.text
    assert "inner detail" not in reply.text and "Content-Security-Policy" in reply.headers
    crashes = [record for record in caplog.records if record.name == "topoi.portal"]
    assert [(each.levelno, each.exc_info[0]) for each in crashes] == [(logging.ERROR, KeyError)] * 2
    assert crashes[0].fields["query"] == "q=Krieg"


def test_without_solr_the_portal_starts_and_logs_only_the_failures(built, tmp_path):
    folder = shared_copy(built, tmp_path, "personal")
    with (
        web_server(lambda _: (502, [], b"Bad gateway")) as down,
        logged(folder, env={"TOPOI_SOLR_URL": down}) as portal,
    ):
        statuses = [portal.get(path).status_code for path in ("docs", "nowhere", "healthz", "search?q=Krieg")]
        assert statuses == [200, 404, 503, 503]
        eventually(lambda: "/search" in str(portal.log()))
        assert [line["path"] for line in portal.log() if "path" in line] == ["/healthz", "/search"]
        assert "Krieg" not in str(portal.log())


def test_wrong_credentials_for_solr_stop_the_portal(built, solr_env):
    wrong = Solr.at(solr_env["TOPOI_SOLR_URL"]).url.replace("//", "//nobody:wrong@")
    done = topoi("serve", built, "--port", 0, "--no-browser", env={"TOPOI_SOLR_URL": wrong}, check=False)
    assert done.returncode and "refuses the credentials" in done.stderr


def test_head_answers_like_get_without_a_body(portal):
    for path, status in {"healthz": 200, "search?concept=Krieg": 200, "nowhere": 404}.items():
        reply = portal.head(path)
        assert (reply.status_code, reply.content) == (status, b"")


def test_a_damaged_build_does_not_tell_readers_where_it_lies(built, solr_env, tmp_path):
    with logged(shared_copy(built, tmp_path, "personal"), env=solr_env) as portal:
        (tmp_path / "builds/published.json").write_text('{"current": "20000101-000000-abcd"}')
        reply = portal.get("api/search")
        assert reply.status_code == 503 and "damaged" in reply.text
        assert str(tmp_path) not in reply.text
