"""Getting hold of a Solr: the one that `TOPOI_SOLR_URL` names, or else the project's own."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from topoi.errors import Unavailable
from topoi.locks import lock, try_lock
from topoi.solr import keeper
from topoi.solr.client import Solr
from topoi.solr.download import solr_prefix

START_SECONDS = 180


@contextmanager
def running_solr(home: Path, pages: int) -> Iterator[Callable[[], Solr]]:
    """Yield a function that gives Solr's present address. Solr starts in the background, and again if it dies."""
    if url := os.environ.get("TOPOI_SOLR_URL"):
        existing = Solr.at(url)
        yield lambda: existing
        return
    home = home.resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    command = [
        sys.executable,
        "-P",
        "-m",
        keeper.__name__,
        str(home),
        str(solr_prefix()),
        str(heap_mb(pages)),
    ]
    done = threading.Event()

    def revive() -> None:
        if unkept := try_lock(home / keeper.KEEPER):
            (home / keeper.ADDRESS).unlink(missing_ok=True)
            unkept.close()
            # Its own session, so that Ctrl-C in one terminal leaves Solr to the other lease holders.
            silent = subprocess.DEVNULL
            process = subprocess.Popen(
                command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True
            )
            threading.Thread(target=process.wait, daemon=True).start()

    def watch() -> None:
        while not done.wait(2):
            with suppress(OSError):
                revive()

    def address() -> Solr:
        try:
            return Solr.at((home / keeper.ADDRESS).read_text())
        except FileNotFoundError:
            raise Unavailable(f"Solr is not running; {home / keeper.LOG} may say why.") from None

    with lock(home / keeper.LEASE, shared=True):
        revive()
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield address
        finally:
            done.set()


def heap_mb(pages: int) -> int:
    """A gigabyte for indexing, a kilobyte a page for caches and facets, and never over half the machine."""
    return min(1024 + pages // 1000, psutil.virtual_memory().total // 2**21)


def ready(address: Callable[[], Solr]) -> Solr:
    """Wait until Solr answers. An existing one gets little patience, since its address may be wrong."""
    deadline = time.monotonic() + (15 if os.environ.get("TOPOI_SOLR_URL") else START_SECONDS)
    while True:
        try:
            solr = address()
            solr.admin("info/system")
        except Unavailable:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
        else:
            return solr
