"""Who gets in, in each of the three modes, and through a reverse proxy."""

import re
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.running import eventually, topoi
from tests.sharing import PASSWORD, logged, proxy, shared_copy, sign_in, visitor, web_server
from topoi_app.workspace.accounts import Accounts
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.sessions import Sessions

CROSS_SITE = [
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
    {"Origin": "http://other.test"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
]


def served(access, *options):
    @pytest.fixture(scope="module")
    def fixture(built, solr_env, tmp_path_factory):
        folder = shared_copy(built, tmp_path_factory.mktemp(access), access)
        workspace = Workspace(folder / "workspace.sqlite")
        Accounts(workspace).add("anna", PASSWORD)
        with logged(folder, *options, env=solr_env) as portal:
            portal.token = Sessions(workspace).issue("anna", 1)
            yield portal

    return fixture


public = served("public")
closed = served("accounts", "--root-path", "lab/topoi/")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--host", "0.0.0.0"], 'access = "public"'),
        (["--root-path", "https://example.org/topoi"], "only the path"),
        (["--root-path", "/corpus"], "an address within the portal"),
    ],
)
def test_serve_refuses_what_would_be_unsafe_or_ambiguous(built, solr_env, options, remedy):
    done = topoi("serve", built, "--port", 0, "--no-browser", *options, env=solr_env, check=False)
    assert done.returncode and remedy in done.stderr


@pytest.mark.parametrize(
    "headers",
    [
        *CROSS_SITE,
        *({"Host": host} for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "[")),
        *(
            {name: "127.0.0.1"}
            for name in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")
        ),
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_a_personal_portal_tells_strangers_nothing(portal, headers):
    for path in ("", "api/search", "healthz", "nowhere"):
        reply = portal.get(path, headers=headers)
        assert reply.status_code == 403 and "Schulb" not in reply.text


def test_a_personal_portal_knows_nginx_without_its_headers(portal):
    with socket.create_connection(("127.0.0.1", urlsplit(portal.url).port)) as connection:
        connection.sendall(b"GET / HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert b" 403 " in connection.makefile("rb").readline()


def test_a_personal_portal_needs_no_sign_in(portal):
    for host in ("localhost:8000", "LOCALHOST", "[::1]:8000"):
        reply = portal.get("sign-in", headers={"Host": host})
        assert reply.url == portal.url and "Schulb" in reply.text and "Sign in" not in reply.text


def test_another_site_can_link_to_a_personal_portal_and_do_no_more(portal, browser):
    page = f"""<img src="{portal.url}static/icon.svg"> <a href="{portal.url}corpus">link</a>
        <form method="post" action="{portal.url}sign-out"><button>send</button></form>"""
    with (
        web_server(lambda _: (200, [("Content-Type", "text/html")], page.encode())) as other,
        browser.new_context(locale="en") as context,
    ):
        tab = context.new_page()
        tab.goto(other.replace("127.0.0.1", "localhost"))
        assert tab.locator("img").evaluate("image => image.naturalWidth") == 0
        tab.get_by_role("button").click()
        expect(tab.get_by_role("alert")).to_contain_text("may not change anything")
        tab.go_back()
        tab.get_by_role("link").click()
        expect(tab.locator(".brand")).to_contain_text("Schulbücher")


@pytest.mark.parametrize("headers", CROSS_SITE)
def test_another_site_can_write_in_no_mode(portal, public, closed, headers):
    for each in (portal, public, closed):
        reply = sign_in(visitor(each.url), "anna", headers=headers)
        assert reply.status_code == 403 and "Another web site" in reply.text and not reply.cookies


def test_anyone_reads_a_public_portal_and_nobody_writes(public):
    guest = visitor(public.url, "192.0.2.1")
    assert guest.get("api/search", headers={"Host": "institute.test"}).json()["total"]
    assert 'href="sign-in?next=.%2Fcorpus"' in guest.get("corpus").text
    for method in ("POST", "PUT", "PATCH", "DELETE"):
        assert guest.request(method, "api/anything").status_code == 401
    assert "Nothing was saved" in guest.post("workspace").text
    assert sign_in(guest, "anna").status_code == 303
    assert guest.post("api/anything").status_code == 404


def test_a_closed_portal_shows_nothing_of_the_corpus(closed):
    member, guest = visitor(closed.url), visitor(closed.url)
    member.headers["Authorization"] = f"Bearer {closed.token}"
    build = member.get("healthz").json()["build"]
    documented = [re.sub(r"{.*}", "hostile", path[1:]) for path in member.get("openapi.json").json()["paths"]]
    assert "api/search" in documented
    for path in {*documented, "openapi.json"} - {"healthz"}:
        assert guest.get(path).status_code == 401 or "/sign-in?" in guest.get(path).url, path
    for path in ("", "docs", "pages/hostile", "nowhere", "static", "sign-in/x"):
        assert "/lab/topoi/sign-in?next=" in guest.get(path).url, path
    assert guest.get("healthz").json() == {"healthy": True}
    assert guest.get("api/search", headers={"Authorization": "Bearer wrong"}).status_code == 401
    replies = [
        guest.get("sign-in"),
        guest.get("static/base.css"),
        guest.get("static/%2e%2e%2ftemplates/base.html"),
        guest.get("static/%00"),
        guest.put("sign-in"),
        guest.post("search"),
        guest.get("search", params={"q": "x" * 70_000}),
        sign_in(guest, "x" * 2000),
        sign_in(guest, "anna", "wrong"),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 404, 404, 405, 401, 414, 422, 403]
    assert not any(word in reply.text for reply in replies for word in ("Schulb", build))


def test_signing_out_ends_the_session_for_a_copied_cookie_too(closed):
    member = visitor(closed.url)
    sign_in(member, "anna")
    copied = member.cookies.get_dict()
    assert member.get("corpus").headers["Cache-Control"] == "no-store"
    assert visitor(closed.url).get("api/corpus", cookies=copied).status_code == 200
    member.post("sign-out")
    assert not member.cookies
    assert visitor(closed.url).get("api/corpus", cookies=copied).status_code == 401


def test_throttling_goes_by_the_address_that_the_proxy_names(public):
    stranger = visitor(public.url, "192.0.2.66")
    assert [sign_in(stranger, "anna", "guess").status_code for _ in range(6)] == [403] * 5 + [429]
    assert "try again in 15 min" in sign_in(stranger, "anna").text
    assert sign_in(visitor(public.url, "192.0.2.2"), "anna").status_code == 303


@pytest.mark.parametrize("name", ["Host", "X-Forwarded-Host"])
def test_behind_tls_the_origin_is_recognised_and_the_cookie_is_secure(closed, name):
    headers = {"Origin": "https://institute.test:8443", name: "institute.test:8443"}
    reply = sign_in(visitor(closed.url), "anna", headers=headers, next="//other.test")
    assert reply.headers["Location"] == "/lab/topoi/"
    flags = set(reply.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=lax", "Path=/lab/topoi"} <= flags


@pytest.mark.parametrize("strips", [True, False])
def test_a_visit_through_a_proxy(closed, tab, strips):
    with proxy(closed.url, strips=strips) as front:
        root = f"{front}lab/topoi"
        tab.goto(f"{root}/timeline?concept=Krieg")
        tab.get_by_label("Name").fill("Anna")
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_role("button", name="Sign in").click()
        expect(tab).to_have_url(f"{root}/timeline?concept=Krieg")
        tab.locator(".chart .main-svg").first.wait_for()
        tab.goto(root)
        tab.get_by_role("link", name="Deutsch").click()
        tab.get_by_role("link", name="English").click()
        assert [cookie["path"] for cookie in tab.context.cookies()] == ["/lab/topoi"] * 2
        addresses = tab.locator("a").evaluate_all("links => links.map(link => link.href)")
        assert all(address.startswith(f"{root}/") for address in addresses)
        assert '<base href="/lab/topoi/">' in tab.request.get(f"{root}/static/missing.css").text()
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_label("Password")).to_be_visible()
        tab.wait_for_load_state("networkidle")


def test_the_log_has_a_line_a_request_and_no_secrets(public):
    member = visitor(public.url, "192.0.2.9")
    sign_in(member, "anna")
    member.get("api/search?q=Geheimnis")

    def lines():
        return [line for line in public.log() if line.get("client") == "192.0.2.9"]

    eventually(lambda: len(lines()) == 2)
    assert [(line["method"], line["path"], line["status"], line["user"]) for line in lines()] == [
        ("POST", "/sign-in", 303, None),
        ("GET", "/api/search", 200, "anna"),
    ]
    assert not any(
        secret in str(public.log()) for secret in ("ttingen", "Geheimnis", *member.cookies.values())
    )


def test_shared_portals_compress(public, portal):
    for path in ("static/plotly.min.js", "search?q=Krieg"):
        assert public.get(path).headers["Content-Encoding"] == "gzip"
        assert "Content-Encoding" not in portal.get(path).headers
