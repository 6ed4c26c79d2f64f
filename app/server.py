"""Running the portal as a process."""

import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from app.research.build import Builds
from app.research.clauses import Clauses
from app.routes.portal import create_portal
from topoi.errors import TopoiError, Unavailable
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.runtime import ready

DEFAULT_PORT = 8000


def listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(host, 0)
        raise TopoiError(
            f"Cannot listen on {host}:{port} ({error.strerror}); choose another --host or --port."
        ) from None


def run(
    project: Project,
    solr: Callable[[], Solr],
    host: str,
    port: int | None,
    root_path: str,
    *,
    open_browser: bool,
) -> None:
    with listen(host, port) as listener:
        # Without this, small replies on a kept connection wait for the peer's delayed acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        portal = create_portal(project, solr, root_path)
        _wait_for_index(portal.state.builds, solr)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{root_path}/"
        print(f"Serving {project.settings.title} at {address} (Ctrl-C stops it)", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(portal, log_level="warning")).run([listener])


def _wait_for_index(builds: Builds, solr: Callable[[], Solr]) -> None:
    build = builds.current()
    build.warm()
    ready(solr)
    for _attempt in range(100):
        with suppress(Unavailable):
            build.select(Clauses().params())
            return
        time.sleep(0.1)
