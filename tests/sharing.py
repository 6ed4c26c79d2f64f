"""Portals that more than one person uses."""

import json
import shutil
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import uvicorn

from tests.running import Command, Portal, topoi
from topoi_app.server import listen

PASSWORD = "Grüße aus Göttingen"


def shared_copy(built, folder, access):
    """The built project with another `access`, and no rebuild."""
    shutil.copytree(built / "builds", folder / "builds")
    settings = (built / "corpus.toml").read_text(encoding="utf-8")
    (folder / "corpus.toml").write_text(f'access = "{access}"\n{settings}', encoding="utf-8")
    return folder


def user(*arguments, typed=""):
    return topoi("user", *arguments, typed=typed, check=False)


@contextmanager
def logged(folder, *options, env):
    """A served portal, whose `log()` gives the JSON lines that it has written while serving."""
    with Command("serve", folder, "--port", 0, "--no-browser", *options, env=env) as server:
        with server.portal() as portal:
            start = len(server.stderr())
            portal.log = lambda: [json.loads(line) for line in server.stderr()[start:].splitlines()]
            yield portal
        server.stop()
        assert len(server.stdout().splitlines()) == 1


@contextmanager
def in_this_process(app):
    with listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def visitor(url, address=None):
    """A reader with no cookies yet, who comes from `address` by way of a proxy on this machine."""
    session = Portal(url, None)
    if address:
        session.headers["X-Forwarded-For"] = address
    return session


def sign_in(session, name, password=PASSWORD, headers=None, **more):
    form = {"name": name, "password": password, **more}
    return session.post("sign-in", data=form, headers=headers, allow_redirects=False)


@contextmanager
def web_server(answer):
    """Answers every request with `answer(request)`: a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response_only(status)
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def proxy(url, *, strips):
    """A reverse proxy for one sub-path, which does not pass on the Host header."""
    portal = urlsplit(url)
    root = portal.path.rstrip("/")

    def forward(request):
        if not request.path.startswith(root):
            return 404, [], b""
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        body = request.rfile.read(int(headers.get("Content-Length", 0)))
        path = (request.path.removeprefix(root) or "/") if strips else request.path
        connection = HTTPConnection(portal.netloc)
        connection.request(request.command, path, body, headers)
        reply = connection.getresponse()
        passed = [pair for pair in reply.getheaders() if pair[0] != "transfer-encoding"]
        return reply.status, passed, reply.read()

    return web_server(forward)
