"""Write a build's index again from its bundle, when Solr has lost it. This needs no model code."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from pipeline.index import index
from pipeline.work import working
from topoi.builds import cited_builds, current_build, pruning_lock
from topoi.bundle import Bundle
from topoi.errors import TopoiError, Unavailable
from topoi.locks import lock
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.indexes import index_name, indexed_pages
from topoi.solr.runtime import ready

log = logging.getLogger(__name__)

LOADING_SECONDS = 30
_CHECK_SECONDS = 3
_RETRY_SECONDS = 60


def ensure_index(project: Project, build: str, address: Callable[[], Solr], *, force: bool = False) -> None:
    """Return when Solr has all pages of the build."""
    solr, bundle = ready(address), Bundle(project.builds / build)
    if not force and _is_whole(solr, bundle):
        return
    with lock(project.builds / "index.lock"), pruning_lock(project, shared=True):
        # Another process may have been quicker, or have pruned the build.
        if force or not _is_whole(solr, Bundle(bundle.folder)):
            console = Console(stderr=True)
            console.out(f"Writing the index of build {build} from its bundle.", highlight=False)
            with working(project.cache, console) as work:
                index(bundle, solr, work)


def _is_whole(solr: Solr, bundle: Bundle) -> bool:
    deadline = time.monotonic() + LOADING_SECONDS
    while True:
        try:
            return indexed_pages(solr, index_name(bundle.id)) == bundle.manifest.pages
        except Unavailable:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def needed_builds(project: Project) -> list[str]:
    """The builds that readers can reach: the served one first, then those that findings cite."""
    current = current_build(project)
    cited = sorted(cited_builds(project) - {current})
    return [current, *(build for build in cited if (project.builds / build).is_dir())]


@contextmanager
def keeping_indexed(project: Project, address: Callable[[], Solr]) -> Iterator[None]:
    """Repair the served index now if Solr answers, and from then on whenever one goes missing."""
    done = threading.Event()
    try:
        ensure_index(project, current_build(project), address)
    except Unavailable as error:
        log.warning("%s Until then the portal answers 503.", error)

    def watch() -> None:
        pause = _CHECK_SECONDS
        while not done.wait(pause):
            pause = _CHECK_SECONDS
            try:
                for build in needed_builds(project):
                    ensure_index(project, build, address)
            except Unavailable:
                continue
            except (TopoiError, OSError) as error:
                log.warning("%s", error)
                pause = _RETRY_SECONDS

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
