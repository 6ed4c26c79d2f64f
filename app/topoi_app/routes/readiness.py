"""Doing beforehand what the first reader of a process, or of a new build, would have to wait for."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from topoi.errors import TopoiError
from topoi_app.research.corpus.build import Build, Builds
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.views.explorer import warming

_LOOK_SECONDS = 3


def prepare(portal: FastAPI) -> None:
    """What a search needs, before the process answers."""
    # Readers keep the cores busy, and idle threads of the linear algebra would spin on them.
    threadpool_limits(1)
    portal.state.builds.current().warm()
    # Or every full collection would walk through the vocabularies, while a reader waits.
    gc.freeze()


@asynccontextmanager
async def following_builds(portal: FastAPI) -> AsyncIterator[None]:
    """The rest, in the background. So an idle process, too, lets go of a build that is no longer served."""
    done = threading.Event()
    threading.Thread(target=_follow, args=[portal.state.builds, done], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _follow(builds: Builds, done: threading.Event) -> None:
    while not done.is_set():
        # Whoever asks meets the same fault, and is told.
        with suppress(TopoiError, OSError):
            _warm(builds.current())
        done.wait(_LOOK_SECONDS)


@remembered()
def _warm(build: Build) -> None:
    build.warm()
    warming.warm(build)
