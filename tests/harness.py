"""Tiny projects, and ways to watch and disturb the processes that work on them."""

import json
import os
import secrets
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil
import requests

from tests import schoolbooks
from tests.running import Command
from topoi.builds import current_bundle, published
from topoi.files import fingerprint
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.indexes import indexes_of
from topoi_pipeline.build import build
from topoi_pipeline.readers.read import SHARD_BYTES
from topoi_pipeline.runner import Runner

OWN_SOLR = {"TOPOI_SOLR_URL": ""}
# No tagger or dictionary knows this language, which keeps a build to seconds.
SETTINGS = """
language = "und"
sources = ["pages"]
facets = ["school", "subject"]
{extra}
[models.words]
vocabulary = "words"
merge = "none"
max_share = 0.5
topics = 6
iterations = 30
seed = {seed}
"""
QUESTIONS = [
    ("search", {"q": "Krieg", "rows": 50}),
    ("search", {"q": '"der Krieg" OR Kolo*', "sort": "date", "start": 5, "facet": "volume"}),
    ("search", {"concept": ["China,Japan", "Seide"], "filter": "school:Knaben", "rows": 50}),
    ("search", {"concept": ["words:1", "words:2"], "rank": "paper", "cut": 0, "rows": 50}),
    ("search", {"concept": "Papst", "rank": "keywords", "reprints": "fold", "from": 1872}),
    ("search", {"filter": f"subject:{schoolbooks.HOSTILE}"}),
    ("timeline", {"concept": "Krieg,Heer"}),
    ("timeline", {"concept": "words:3", "measure": "proportion", "filter": "subject:Geschichte"}),
    ("compare", {"concept": "Krieg", "a": "school:Knaben", "b": "school:Mädchen"}),
    ("concordance", {"q": "Porzellan"}),
    ("pages/hostile", {}),
    ("topics", {"model": "words"}),
]


def write_settings(folder, seed=1, extra=""):
    (folder / "corpus.toml").write_text(SETTINGS.format(seed=seed, extra=extra), encoding="utf-8")


def write_pages(folder, name, rows, own_batch=False):
    lines = "\n".join(json.dumps({k: v for k, v in row.items() if k != "themes"}) for row in rows)
    # A file this large is read, cached and indexed on its own, and so by a worker.
    padding = " " * (SHARD_BYTES // 2) if own_batch else ""
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    (folder / "pages" / f"{name}.jsonl").write_text(f"{lines}{padding}\n", encoding="utf-8")


def tiny_project(folder, volumes=24, files=1, extra=""):
    rows = schoolbooks.pages(volumes=volumes)
    size = -(-len(rows) // files // 8) * 8 + 8
    for number in range(files):
        write_pages(folder, f"part{number}", rows[number * size : (number + 1) * size], own_batch=files > 1)
    write_settings(folder, extra=extra)
    return folder


def report_here(folder, env, **options):
    """In this process, which has the sampler loaded already. It builds even if nothing has changed."""
    with mock.patch.dict(os.environ, env):
        project = Project.open(folder)
        return build(project, Runner(project.cache), **{"force": True} | options)


def build_here(folder, env, **options):
    return report_here(folder, env, **options).build


def served(folder):
    return published(Project.open(folder)).current


def bundle_of(folder):
    return current_bundle(Project.open(folder))


def models_of(folder):
    """Equal for two builds whose models agree to the last bit."""
    return {
        name: fingerprint(model.bags.words, *_arrays(model.topic_words), *_arrays(model.mixtures))
        for name, model in bundle_of(folder).models.items()
    }


def _arrays(matrix):
    return matrix.data, matrix.indices, matrix.indptr


def build_folders(folder):
    return {path.name for path in (folder / "builds").iterdir() if path.is_dir()} - {"anchors", "outlines"}


def files_of(folder):
    return {
        path.relative_to(folder): fingerprint(path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }


def solr_of(env):
    return Solr.at(env["TOPOI_SOLR_URL"], env.get("TOPOI_SOLR_PASSWORD"))


def indexes_for(solr, build):
    return [name for name in indexes_of(solr).names() if build in name]


def answers(portal, questions=QUESTIONS):
    """Sums may be added in another order, so the last digits of a double do not count."""
    replies = [portal.api(path, **params) for path, params in questions]
    return json.loads(json.dumps(replies), parse_float=lambda text: round(float(text), 9))


def one_sentence(done):
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    lines = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    assert len(lines) == 1 and done.stderr.strip().endswith(lines[0]), done.stderr
    return lines[0]


def _alive(test):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if process.status() != psutil.STATUS_ZOMBIE and test(process):
                found.append(process)
    return found


def solr_processes(folder):
    """The keeper and the Java of a project's own Solr."""
    home = str(folder.resolve() / ".topoi" / "solr")
    return _alive(lambda process: {home, f"-Dsolr.solr.home={home}"} & set(process.cmdline()))


def java_of(folder):
    return next((process for process in solr_processes(folder) if process.name() == "java"), None)


class Run(Command):
    """A command in the background, whose descendants can be found even after it has died."""

    def __init__(self, *arguments, env, before=(), **how):
        self.mark = secrets.token_hex(8)
        super().__init__(*arguments, env=env | {"MARK": self.mark}, before=[os.setsid, *before], **how)
        self.pid, self.kill = self.process.pid, self.process.kill

    def family(self):
        # The system shows the environment that a program began with, which in a fork lacks the mark.
        return _alive(
            lambda process: os.getsid(process.pid) == self.pid or process.environ().get("MARK") == self.mark
        )

    def workers(self):
        return _alive(lambda process: process.ppid() == self.pid and "--process-name" in process.cmdline())

    def stop(self):
        self.kill()
        self.process.join()


@contextmanager
def readers(url, count, **params):
    """Yield a list that fills with the (status, body) of searches, asked without a pause."""
    replies, done = [], threading.Event()

    def read():
        with requests.Session() as session:
            session.trust_env = False
            while not done.is_set():
                try:
                    reply = session.get(f"{url}api/search", params=params, timeout=120)
                    replies.append((reply.status_code, reply.json()))
                except requests.RequestException as error:
                    replies.append((0, repr(error)))

    threads = [threading.Thread(target=read) for _ in range(count)]
    for thread in threads:
        thread.start()
    try:
        yield replies
    finally:
        done.set()
        for thread in threads:
            thread.join()


def remains(folder: Path):
    places = [folder / "builds", *(folder / ".topoi" / "cache").glob("*")]
    return [path for place in places for path in place.glob(".d*") if path.is_dir() or place.name != "builds"]
