"""Running the real command, as a user does."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import requests

TOPOI = str(Path(sys.executable).with_name("topoi"))


def topoi(*arguments, check=True, env=None):
    done = subprocess.run(
        [TOPOI, *map(str, arguments)], capture_output=True, text=True, env=os.environ | (env or {})
    )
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
def serving(folder, *options, env=None, command="serve"):
    command = [TOPOI, command, str(folder), "--port", "0", "--no-browser", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | (env or {})
    ) as process:
        try:
            address = next(filter(None, (re.search(r"http://\S+", line) for line in process.stdout)), None)
            assert address, "the portal did not start"
            with Portal(address[0], process) as portal:
                yield portal
        finally:
            process.terminate()
