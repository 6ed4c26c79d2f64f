"""Running the portal as a process."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from topoi.errors import TopoiError
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.routes.guard.access import guard
from topoi_app.routes.guard.limits import MAX_URL
from topoi_app.routes.guard.logs import log
from topoi_app.routes.guard.origins import is_loopback
from topoi_app.routes.guard.proxy import clean_root_path
from topoi_app.routes.portal import unguarded_portal
from topoi_app.routes.readiness import prepare
from topoi_app.workers.pool import Pool, Setup
from topoi_app.workers.relay import Relay
from topoi_app.workspace.accounts import Accounts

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
    workers: int | None,
) -> None:
    """Serve until interrupted. Whenever Solr or its index is not to be had, the portal answers 503."""
    access, root_path = project.settings.access, clean_root_path(root_path)
    if access == "personal" and not is_loopback(host):
        raise TopoiError(
            f"A personal portal has no sign-in, so it cannot listen on {host or 'every address'}; "
            'leave out --host, or set access = "public" or "accounts" in corpus.toml.'
        )
    with listen(host, port) as listener:
        # Without this, small replies on a kept connection wait for the peer's delayed acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        portal = unguarded_portal(project, solr, root_path)
        pool = Pool(Setup.of(portal), workers)
        portal.add_middleware(Relay, pool=pool)
        guard(portal)
        _check_unambiguous(portal)
        if access == "accounts" and all(each.removed for each in Accounts(portal.state.workspace).all()):
            log.warning("Nobody can sign in yet; make an account with `topoi user add`.")
        prepare(portal)
        pool.grow()
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{root_path}/"
        print(f"Serving {project.settings.title} at {address} (Ctrl-C stops it)", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            portal,
            log_config=None,
            access_log=False,
            server_header=False,
            # Uvicorn would skip every entry of X-Forwarded-For that lies in a proxy's network.
            proxy_headers=False,
            ws="none",
            # Room to read an address that is too long, and so to answer with the reason.
            http="h11",
            h11_max_incomplete_event_size=16 * MAX_URL,
            timeout_graceful_shutdown=8,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _check_unambiguous(portal: FastAPI) -> None:
    """Under /corpus, a request for /corpus is the home page or the corpus's, depending on the proxy."""
    if not portal.root_path:
        return
    first = portal.root_path.split("/")[1]
    if any(f"{route.path}/".startswith(f"/{first}/") for route in iter_route_contexts(portal.routes)):
        raise TopoiError(
            f"--root-path cannot begin with /{first}, which is an address within the portal; choose another."
        )
