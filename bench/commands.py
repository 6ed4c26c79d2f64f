"""How long each command takes on a built project, which is left as it was but for one more build.

python -m bench.commands PROJECT WORD

WORD is a word of the corpus, for the finding that is verified and the question that is evaluated.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.running import TOPOI, Portal
from topoi.project import Project


def timed(name: str, *arguments: object, **variables: str) -> None:
    started = time.perf_counter()
    command = [TOPOI, *name.split(), *map(str, arguments)]
    done = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=os.environ | variables
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    print(f"{name:44}{time.perf_counter() - started:8.2f} s", flush=True)


@contextmanager
def serving(name: str, *arguments: object) -> Iterator[Portal]:
    """Timed until the first page has come."""
    started, command = time.perf_counter(), [TOPOI, name, *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.search(r"(http://\S+) ", line)))
            (portal := Portal(address, server)).get("").raise_for_status()
            print(f"{name + ', to the first page':44}{time.perf_counter() - started:8.2f} s", flush=True)
            yield portal
        finally:
            server.terminate()


def main(folder: Path, word: str, scratch: Path) -> None:
    project = Project.open(folder)
    timed("--help")
    timed("init", scratch / "new", "--from", *map(project.path, project.settings.sources))
    for name in ("read", "check", "status", "user list", "build --keep-models", "reindex"):
        timed(name, folder)
    timed("build --keep-models --force", folder)
    timed("tune --topics 20 --seeds 2 --iterations 20", folder, "--plot", scratch / "tune.html")
    timed("solr-config", scratch / "configsets")
    for kind in ("csv", "parquet", "doc-topics", "mallet-state"):
        timed(f"export --format {kind}", folder, "--to", scratch / kind)
    timed("backup", folder, "--to", scratch / "backup.tar.gz")
    timed("restore", scratch / "backup.tar.gz", restored := scratch / "restored")

    timed("claim", folder, TOPOI_STATE_DIR=str(scratch / "state"))
    for command in (["open", folder], ["demo", "--folder", scratch / "demo"]):
        with serving(*command):
            pass
    with serving("serve", restored) as portal:
        best = portal.api("search", concept=word)["hits"][0]["id"]
        saved = portal.post("findings", params={"concept": word}, data={"view": "search", "title": word})
    timed("verify", restored, saved.url.rpartition("/")[2])
    (scratch / "qrels").write_text(f"1 0 {best} 1\n")
    timed("evaluate", restored, "--concept", word, "--qrels", scratch / "qrels")
    timed("rollback", restored)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2], Path(scratch))
