"""Running the real command, as a user does."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

import requests

INSTALLED = TOPOI = str(Path(sys.executable).with_name("topoi"))
# Variables that are read as Python starts or imports.
_READ_EARLY = "PYTHON", "LC_", "NUMBA_"

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["pytest", "tests.environment", "tests.running", "tests.warm"])


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        asked = time.monotonic()
        if found := condition():
            return found
        assert asked < deadline, "waited in vain"
        # A costly question is asked less often, or it would take the core from what it waits for.
        time.sleep(min(0.02 + 3 * (time.monotonic() - asked), 0.5))


def _become(arguments, env, streams, fresh, before):
    for step in before:
        step()
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), number)
    if fresh:
        os.execve(arguments[0], arguments, env)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    from tests import warm

    warm.run(arguments, env)


class Command:
    """`topoi` in a process of its own: a fork of `warm.py`, or if `fresh` the installed program.

    What it says on standard error goes to the test's own, unless it is to be `heard`.
    The picklable steps `before` are taken in the new process.
    """

    def __init__(self, *arguments, env=None, typed="", fresh=False, heard=True, before=()):
        self.arguments, self._folder = [TOPOI, *map(str, arguments)], TemporaryDirectory()
        self._streams = [Path(self._folder.name, name) for name in ("in", "out", "err")[: 2 + heard]]
        for stream, text in zip(self._streams, (typed, "", ""), strict=False):
            stream.write_text(text, encoding="utf-8")
        fresh = fresh or TOPOI != INSTALLED or any(name.startswith(_READ_EARLY) for name in env or ())
        self.process = _forks.Process(
            target=_become, args=[self.arguments, os.environ | (env or {}), self._streams, fresh, before]
        )
        self.process.start()

    def stdout(self):
        return self._streams[1].read_text(encoding="utf-8")

    def stderr(self):
        return self._streams[2].read_text(encoding="utf-8")

    def finish(self):
        self.process.join(600)
        assert not self.process.is_alive(), self.stderr()
        return subprocess.CompletedProcess(
            self.arguments, self.process.exitcode, self.stdout(), self.stderr()
        )

    def portal(self):
        """Once it says where it serves."""

        def address():
            return re.search(r"(http://\S+) .*\n", self.stdout())

        eventually(lambda: address() or not self.process.is_alive(), 600)
        assert address(), "the portal did not start"
        return Portal(address()[1], self.process)

    def stop(self):
        self.process.terminate()
        self.process.join()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        self._folder.cleanup()


def topoi(*arguments, check=True, **options):
    with Command(*arguments, **options) as command:
        done = command.finish()
    assert "Traceback" not in done.stderr, done.stderr
    assert not (check and done.returncode), done.stderr
    return done


class Portal(requests.Session):
    def __init__(self, url, process):
        super().__init__()
        self.url, self.process, self.trust_env = url, process, False
        # The server closes an idle connection after five seconds, perhaps just as it is used again.
        self.headers["Connection"] = "close"

    def request(self, method, url, **options):
        return super().request(method, urljoin(self.url, url), timeout=120, **options)

    def api(self, path, **params):
        reply = self.get(f"api/{path}", params={name.rstrip("_"): value for name, value in params.items()})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def ids(self, **params):
        """All matching pages, in order."""
        found = []
        while True:
            reply = self.api("search", rows=1000, start=len(found), **params)
            found += [hit["id"] for hit in reply["hits"]]
            if not reply["has_more"]:
                return found

    def total(self, **params):
        return self.api("search", rows=0, **params)["total"]


@contextmanager
def serving(folder, *options, command="serve", **how):
    with (
        Command(command, folder, "--port", 0, "--no-browser", *options, heard=False, **how) as server,
        server.portal() as portal,
    ):
        yield portal
