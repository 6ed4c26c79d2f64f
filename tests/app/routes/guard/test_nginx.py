"""The portal behind nginx, as the manual sets it up: HTTPS, a sub-path and accounts."""

import csv
import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.nginx import nginx
from tests.running import eventually
from tests.sharing import PASSWORD, logged, shared_copy, sign_in, user, visitor
from topoi_app.routes.guard.limits import MAX_BODY


@pytest.fixture(scope="module")
def site(built, solr_env, tmp_path_factory):
    folder = shared_copy(built, tmp_path_factory.mktemp("nginx"), "accounts")
    assert not user("add", folder, "anna", typed=PASSWORD).returncode
    with logged(folder, "--root-path", "/topoi", env=solr_env) as portal, nginx(folder, portal.url) as url:

        def reader(address=None):
            session = visitor(url, address)
            session.verify = str(folder / "topoi.crt")
            return session

        yield url, reader, portal.log


@pytest.fixture
def anna(site):
    session = site[1]()
    assert sign_in(session, "anna").status_code == 303
    return session


def test_a_visit_from_signing_in_to_a_download(site, browser):
    url = site[0]
    with browser.new_context(ignore_https_errors=True, locale="en") as context:
        tab = context.new_page()
        tab.goto(f"{url}timeline?concept=Krieg")
        tab.get_by_label("Name").fill("anna")
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_role("button", name="Sign in").click()
        expect(tab).to_have_url(f"{url}timeline?concept=Krieg")
        tab.locator(".chart .main-svg").first.wait_for()
        assert [(c["path"], c["secure"], c["httpOnly"]) for c in context.cookies()] == [
            ("/topoi", True, True)
        ]
        addresses = tab.locator("a").evaluate_all("links => links.map(link => link.href)")
        assert all(address.startswith(url) for address in addresses)
        with tab.expect_download() as download:
            tab.locator("a[href*='export/timeline.csv']").first.dispatch_event("click")
        assert len(download.value.path().read_text(encoding="utf-8-sig").splitlines()) > 10
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_label("Password")).to_be_visible()


def test_downloads_arrive_whole_and_cite_the_public_address(site, anna):
    assert site[1]().get("export/texts.csv", allow_redirects=False).status_code == 303
    rows = list(csv.reader(io.StringIO(anna.get("export/texts.csv").content.decode("utf-8-sig"))))
    assert len(rows) - 1 == anna.total()
    assert zipfile.ZipFile(io.BytesIO(anna.get("export/texts.xlsx").content)).testzip() is None
    cited = anna.get("export/citations/search.ris", headers={"X-Forwarded-Host": "chosen.test"}).text
    assert f"{site[0]}pages/" in cited and "chosen.test" not in cited


def test_the_limits_are_the_portals_own(site, anna):
    long = [("off", f"{number}{'x' * 1900}") for number in range(30)]
    assert anna.get("api/search", params=[("q", "Krieg"), *long]).status_code == 200
    # The way back from signing in stands in a header.
    assert site[1]().get("search", params=long, allow_redirects=False).status_code == 303
    reply = anna.post("sign-out", data=b"x" * (MAX_BODY + 1))
    assert reply.status_code == 413 and "at most 2 MB" in reply.text


def test_a_reader_cannot_choose_an_address_to_get_round_the_throttle(site):
    _, reader, log = site
    statuses = [sign_in(reader(f"192.0.2.{number}"), "bert", "guess").status_code for number in range(6)]
    assert statuses == [403] * 5 + [429]
    eventually(lambda: any(line.get("status") == 429 for line in log()))
    assert {line["client"] for line in log() if "client" in line} == {"127.0.0.1"}
