"""Doing beforehand what the first reader of a process, or of a new build, would have to wait for."""

import gc
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from topoi import dictionary
from topoi.errors import TopoiError
from topoi.room import reuse_memory
from topoi_app.research.corpus.build import Build, Builds
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.relatives import lemma_list
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import as_seed
from topoi_app.research.views.explorer import warming
from topoi_app.research.views.timeline import timeline

_LOOK_SECONDS = 1
# A process is idle if it has computed for less than this part of that time.
_IDLE = 0.05
# A request makes some ten thousand, and at Python's 700 most of them would count as old.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def prepare(portal: FastAPI) -> None:
    """What a search needs, before the process answers."""
    # Readers keep the cores busy, and idle threads of the linear algebra would spin on them.
    threadpool_limits(1)
    reuse_memory()
    _rehearse(portal.state.builds.current())
    # Or every full collection would walk through the vocabularies, while a reader waits.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@remembered()
def _rehearse(build: Build) -> None:
    """Chart each model's commonest word, which loads the compiled loops and fills what all charts share."""
    build.warm()
    for topics in build.models.values():
        seed = as_seed(topics.model.bags.words[topics.word_totals.argmax()])
        with suppress(TopoiError):
            timeline(Selection(build, Query(concept=[seed])))


@asynccontextmanager
async def following_builds(portal: FastAPI) -> AsyncIterator[None]:
    """The rest, when readers leave time for it. So, too, an idle process lets go of an earlier build."""
    done = threading.Event()
    threading.Thread(target=_follow, args=[portal.state.builds, done], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _follow(builds: Builds, done: threading.Event) -> None:
    used = time.process_time()
    while not done.wait(_LOOK_SECONDS):
        if time.process_time() - used < _IDLE * _LOOK_SECONDS:
            # Whoever asks meets the same fault, and is told.
            with suppress(TopoiError, OSError):
                _warm(builds.current())
        used = time.process_time()


@remembered()
def _warm(build: Build) -> None:
    _rehearse(build)
    lemma_list(build)
    warming.warm(build)
    # For the first word that the corpus lacks.
    dictionary.lemmas(build.settings.language)
