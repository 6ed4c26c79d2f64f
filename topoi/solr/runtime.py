"""Getting hold of a Solr: the one that `TOPOI_SOLR_URL` names, or else the project's own."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from topoi.errors import Unavailable
from topoi.i18n import _
from topoi.locks import is_locked, lock, try_lock
from topoi.room import memory
from topoi.solr import keeper
from topoi.solr.client import Solr
from topoi.solr.configset import write_configset
from topoi.solr.download import solr_prefix

START_SECONDS = 180
# Little patience with an existing Solr, since its address may be wrong.
EXISTING_SECONDS = 5
_WATCH_SECONDS = 1
_STARTS = 3
# Java's best compiler takes half of the time of Solr's start, and earns that back only on a large index.
_QUICK_COMPILER, _PAGES_FOR_BEST_COMPILER = "-XX:TieredStopAtLevel=1", 100_000


def existing_solr() -> Solr | None:
    url = os.environ.get("TOPOI_SOLR_URL")
    return Solr.at(url, os.environ.get("TOPOI_SOLR_PASSWORD")) if url else None


@dataclass
class ManagedSolr:
    """Call it for Solr's present address, which changes with every start."""

    home: Path
    starts: int = 0

    def __call__(self) -> Solr:
        try:
            address = (self.home / keeper.ADDRESS).read_text()
        except FileNotFoundError:
            raise Unavailable(_("The search engine (Solr) is not running; try again in a moment.")) from None
        return replace(Solr.at(address), log_file=self.home / keeper.LOG)

    def is_kept(self) -> bool:
        return is_locked(self.home / keeper.KEEPER)

    def revive(self, prefix: Path, options: list[str]) -> None:
        """Start a keeper unless there is one. The options are Java's."""
        if not (unkept := try_lock(self.home / keeper.KEEPER)):
            return
        self.starts += 1
        with unkept:
            (self.home / keeper.ADDRESS).unlink(missing_ok=True)
            write_configset(self.home / "configsets")
            log = self.home / keeper.LOG
            with suppress(FileNotFoundError):
                log.replace(self.home / keeper.LAST_LOG)
            command = [sys.executable, "-P", "-m", keeper.__name__, str(self.home), str(prefix), *options]
            with log.open("w") as output:
                # Its own session, so that Ctrl-C in one terminal leaves Solr to the other lease holders.
                process = subprocess.Popen(
                    command, stdin=unkept, stdout=output, stderr=output, start_new_session=True
                )
        threading.Thread(target=process.wait, daemon=True).start()

    def failure(self) -> Unavailable:
        log, lines = self.home / keeper.LAST_LOG, []
        with suppress(OSError):
            lines = [line for line in log.read_text(errors="replace").splitlines() if line[:1].strip()]
        return Unavailable(
            f"Solr does not start{f' ({lines[-1][:200]})' if lines else ''}; check that the disk has room "
            f"and see {log}, or set TOPOI_SOLR_URL to the address of an existing Solr."
        )


def solr_address(home: Path) -> Callable[[], Solr]:
    """A function that gives Solr's address. Someone else keeps it running."""
    existing = existing_solr()
    return (lambda: existing) if existing else ManagedSolr(home.resolve())


@contextmanager
def running_solr(home: Path, pages: int, *, to_index: int | None = None) -> Iterator[Callable[[], Solr]]:
    """Yield `solr_address`. Solr starts in the background, and again if it dies.

    A command that ends after one task says about how many pages it has `to_index`.
    """
    if not isinstance(managed := solr_address(home), ManagedSolr):
        yield managed
        return
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    prefix = solr_prefix().resolve()
    is_brief = to_index is not None and to_index < _PAGES_FOR_BEST_COMPILER
    options = [f"-Xmx{heap_mb(pages)}m", *[_QUICK_COMPILER] * is_brief]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_WATCH_SECONDS):
            with suppress(OSError):
                managed.revive(prefix, options)

    with lock(home / keeper.LEASE, shared=True):
        managed.revive(prefix, options)
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield managed
        finally:
            done.set()


def heap_mb(pages: int) -> int:
    """A gigabyte for indexing, a kilobyte a page for caches and facets, and never over half the machine."""
    return min(1024 + pages // 1000, memory().total // 2**21)


def ready(address: Callable[[], Solr]) -> Solr:
    """Wait until Solr answers."""
    managed = address if isinstance(address, ManagedSolr) else None
    deadline = time.monotonic() + (START_SECONDS if managed else EXISTING_SECONDS)
    starts = managed.starts if managed else 0
    while True:
        try:
            solr = address()
            solr.admin("info/system")
        except Unavailable:
            late = time.monotonic() > deadline
            if managed and (late or managed.starts - starts >= _STARTS):
                raise managed.failure() from None
            if late:
                raise
            time.sleep(0.1)
        else:
            return solr
