"""When workers start, and which of them gets a request.

Uvicorn's and Gunicorn's workers share a socket, so that chance would decide. A reader's chart would then
compute again what her search has left in another process's memory.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass

import loky
import psutil
from fastapi import FastAPI

from topoi.project import Project
from topoi.room import memory
from topoi_app.routes.guard.logs import log

# Another worker starts when so many requests, within so many seconds, have found every process busy.
CROWD, _CROWD_SECONDS = 20, 10
# A question stays with the process that knows it, unless that has more requests than another by this many.
_LOYALTY = 3
_KNOWN_QUESTIONS = 2000
_RETRY_SECONDS = 60


@dataclass(frozen=True)
class Setup:
    """What the main process started with. The files may say something else by now."""

    project: Project
    root_path: str
    version: str
    earlier_builds: set[str]

    @classmethod
    def of(cls, portal: FastAPI) -> "Setup":
        return cls(portal.state.project, portal.root_path, portal.version, portal.state.builds.earlier)


@dataclass(eq=False)
class Worker:
    # Its socket, from when it is ready. The main process has none.
    address: bytes = b""
    requests: int = 0


class Pool:
    def __init__(self, setup: Setup, wanted: int | None = None) -> None:
        """Without a number, workers start as readers crowd, while there are cores and memory for them."""
        self._setup, self._wanted = setup, wanted
        # On one core, there is nothing to gain.
        self._most = cores if (cores := loky.cpu_count()) > 1 else 0
        self._main = Worker()
        self._workers: list[Worker] = []
        self._known: dict[Hashable, Worker] = {}
        self._crowded: deque[float] = deque(maxlen=CROWD)
        self._not_before = 0.0

    def computing(self) -> list[Worker]:
        """Once two can do it, the main process computes nothing, since all replies would wait for that."""
        ready = [each for each in self._workers.copy() if each.address]
        return ready if len(ready) > 1 else [*ready, self._main]

    def choose(self, question: Hashable) -> Worker:
        computing = self.computing()
        idlest = min(computing, key=lambda each: each.requests)
        if idlest.requests:
            self._crowded.append(time.monotonic())
        self.grow()
        known = self._known.pop(question, None)
        stays = known and known in computing and known.requests <= idlest.requests + _LOYALTY
        chosen = known if known and stays else idlest
        if question:
            self._known[question] = chosen
            if len(self._known) > _KNOWN_QUESTIONS:
                del self._known[next(iter(self._known))]
        return chosen

    def grow(self) -> None:
        while time.monotonic() >= self._not_before and self._needs_another():
            self._crowded.clear()
            try:
                self._start()
            except OSError as error:
                self._failed(str(error))

    def _needs_another(self) -> bool:
        if self._wanted is not None:
            return len(self._workers) < self._wanted
        return (
            len(self._workers) < self._most
            and len(self._crowded) == CROWD
            and self._crowded[0] > time.monotonic() - _CROWD_SECONDS
            and has_room(len(self._workers) + 1)
        )

    def _start(self) -> None:
        # Its own session, so that Ctrl-C reaches the main process alone, which first lets replies finish.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __package__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._workers.append(worker := Worker())
        threading.Thread(target=self._keep, args=[worker, process], daemon=True).start()

    def _keep(self, worker: Worker, process: subprocess.Popen) -> None:
        assert process.stdin and process.stdout
        address = b""
        with suppress(BrokenPipeError), process:
            pickle.dump(self._setup, process.stdin)
            process.stdin.flush()
            worker.address = address = process.stdout.readline().strip()
            if address:
                log.info("Worker %d is ready.", process.pid)
            process.wait()
            worker.address = b""
        if address:
            log.warning("Worker %d has ended with status %d.", process.pid, process.returncode)
        else:
            self._failed(f"status {process.returncode}")
        self._workers.remove(worker)

    def _failed(self, cause: str) -> None:
        self._not_before = time.monotonic() + _RETRY_SECONDS
        log.warning("A worker does not start (%s); the portal goes on without it.", cause)


def has_room(workers: int) -> bool:
    """Each may grow as large as this process. Half of the memory is left to Solr and the mapped files."""
    (total, available), used = memory(), psutil.Process().memory_info()
    own = used.rss - getattr(used, "shared", 0)
    return (workers + 1) * own <= total / 2 and 2 * own <= available
