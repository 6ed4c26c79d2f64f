"""What a worker does: it answers the requests that the main process has admitted."""

import asyncio
import os
import signal
import sys
from functools import partial
from pathlib import Path

from fastapi import FastAPI

from topoi.errors import TopoiError
from topoi.solr.runtime import solr_address
from topoi_app.routes.guard.errors import Faults
from topoi_app.routes.portal import unguarded_portal
from topoi_app.routes.readiness import prepare
from topoi_app.workers.pool import Setup
from topoi_app.workers.relay import answer


def portal_of(setup: Setup) -> FastAPI:
    portal = unguarded_portal(setup.project, solr_address(setup.project.solr), setup.root_path)
    if portal.version != setup.version:
        raise TopoiError("Topoi has been upgraded since the portal was started; restart it.")
    portal.add_middleware(Faults)
    portal.state.builds.earlier = setup.earlier_builds
    return portal


def work(setup: Setup, socket: Path) -> None:
    prepare(portal := portal_of(setup))
    asyncio.run(_serve(portal, socket))


async def _serve(portal: FastAPI, socket: Path) -> None:
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with portal.router.lifespan_context(portal):
        server = await asyncio.start_unix_server(partial(answer, portal), socket, backlog=1000)
        os.write(sys.stdout.fileno(), os.fsencode(socket) + b"\n")
        await stop.wait()
        server.close()
        # A service manager signals all processes at once, and replies under way are to finish.
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
