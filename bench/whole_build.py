"""`topoi build` beside the usual script: spaCy's `ner` on every page, MALLET, and pysolr.

    python -m bench.whole_build PAGES.jsonl.xz... --mallet FOLDER [--every 16]

Both start from JSON Lines with an empty project, train the three default models with the same numbers of
topics and 1,000 sweeps on all cores, and end with a committed index. `--every N` takes each Nth volume.
With `--nouns`, Topoi builds one noun model of 500 topics and 600 sweeps, and MALLET only imports and trains
the same tokens. Without `--mallet`, only Topoi runs. `--beside COMMAND` also times another `topoi` command.
`--at-most X` stops the other side when it has had X times as long as Topoi, and `--keep FOLDER` leaves the
project there.
"""

import argparse
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import orjson
import psutil
import pysolr
from loky import cpu_count

from bench.peers import Mallet
from topoi.arrays import row_of
from topoi.builds import current_bundle
from topoi.bundle import Bundle
from topoi.project import Project
from topoi.solr.runtime import ready, running_solr
from topoi_pipeline.readers.decoding import open_bytes
from topoi_pipeline.vocabularies import taggers

TOPOI = Path(sys.executable).with_name("topoi")
SWEEPS = 1000
NOUN_TOPICS, NOUN_SWEEPS = 500, 600
NOUN_MODEL = f'[models.nouns]\nvocabulary = "nouns"\ntopics = {NOUN_TOPICS}\niterations = {NOUN_SWEEPS}\n'


def chosen_lines(sources: list[str], every: int) -> Iterator[bytes]:
    volumes: dict[str, int] = {}
    for source in sources:
        with open_bytes(Path(source)) as file:
            yield from (
                line
                for line in file
                if volumes.setdefault(orjson.loads(line)["volume"], len(volumes)) % every == 0
            )


def write_project(folder: Path, sources: list[str], language: str, models: str = "") -> Path:
    folder.mkdir(exist_ok=True)
    settings = f'language = "{language}"\nsources = {orjson.dumps(sources).decode()}\n{models}'
    (folder / "corpus.toml").write_text(settings, "utf-8")
    return folder


def topoi(name: str, folder: Path, *options: str, command: Path = TOPOI) -> float:
    """Time a build, and set each of its estimates beside the time that was left."""
    started, peak, told = time.perf_counter(), 0, []

    def listen(lines: Iterable[str]) -> None:
        told.extend((line.rstrip(), time.perf_counter()) for line in lines)

    with psutil.Popen([command, "build", folder, *options], stderr=subprocess.PIPE, text=True) as build:
        (listener := threading.Thread(target=listen, args=[build.stderr])).start()
        while listener.is_alive():
            with suppress(psutil.Error):
                family = [build, *build.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family if each.name() != "java"))
            listener.join(0.5)
    ended = time.perf_counter()
    for line, then in told:
        print(f"{ended - then:6.0f} s before the end: {line}")
    if build.returncode:
        raise subprocess.CalledProcessError(build.returncode, "topoi build")
    print(f"{name}: {ended - started:.1f} s, at most {peak / 2**30:.1f} GB beside Solr", flush=True)
    return ended - started


def mallet_alone(folder: Path, bundle: Bundle, mallet: Mallet) -> Callable[[], object]:
    """Its input is written beforehand."""
    bags, text = bundle.models["nouns"].bags, folder / "nouns.txt"
    spelt = np.array([word.replace(" ", "_") for word in bags.words], object)
    with text.open("w", encoding="utf-8") as file:
        for row in range(bundle.manifest.pages):
            columns, counts = row_of(bags.counts, row)
            print(row, "page", *np.repeat(spelt[columns], counts), file=file)
    return partial(train, mallet, text, NOUN_TOPICS, NOUN_SWEEPS)


def train(mallet: Mallet, text: Path, topics: int, sweeps: int, **options: object) -> None:
    options |= {"num_topics": topics, "num_iterations": sweeps, "num_threads": cpu_count()}
    mallet.run("topics.tui.TopicTrainer", input=mallet.import_file(text), optimize_interval=10, **options)


def with_solr(project: Project, sources: list[str], scratch: Path, mallet: Mallet) -> None:
    with running_solr(project.solr, 0) as address:
        solr = ready(address)
        solr.admin("cores", action="CREATE", name="usual", configSet="topoi")
        pages = [orjson.loads(line) for line in chosen_lines(sources, 1)]
        index = pysolr.Solr(f"{solr.url}/usual", auth=solr.auth, timeout=900)
        usual_script(scratch, pages, current_bundle(project), mallet, index)


def usual_script(folder: Path, pages: list[dict], bundle: Bundle, mallet: Mallet, solr: pysolr.Solr) -> None:
    tagger = taggers.load(bundle.settings.language, True)
    sentiment = bundle.models["sentiment"].bags.forms
    words = [re.findall(r"\w+", page["text"]) for page in pages]
    tagged = tagger.pipe((page["text"] for page in pages), n_process=cpu_count(), batch_size=64)
    vocabularies = {
        "entities": [["_".join(entity.text.split()) for entity in document.ents] for document in tagged],
        "nouns": [
            [w for w in page if w[0].isupper() and w.lower() not in tagger.Defaults.stop_words]
            for page in words
        ],
        "sentiment": [[word for word in page if word.lower() in sentiment] for page in words],
    }
    documents = [{"id": page["id"], "words": page["text"], "mixtures": ""} for page in pages]
    for name, tokens in vocabularies.items():
        print(f"The usual script trains {name}.", flush=True)
        text, topics = folder / f"{name}.txt", bundle.models[name].topics
        text.write_text("".join(f"{n} page {' '.join(page)}\n" for n, page in enumerate(tokens)), "utf-8")
        train(mallet, text, topics, SWEEPS, output_doc_topics=folder / "out.txt")
        for document, mixture in zip(
            documents, np.loadtxt(folder / "out.txt", usecols=range(2, 2 + topics)), strict=True
        ):
            document["mixtures"] += "".join(
                f" {name}:{t}|{int(mixture[t] * 10_000)}" for t in np.flatnonzero(mixture > 0.01)
            )
    for start in range(0, len(documents), 2000):
        solr.add(documents[start : start + 2000])
    solr.commit()


def stop(*_signal: object) -> None:
    for child in psutil.Process().children(recursive=True):
        child.kill()
    raise TimeoutError


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", nargs="+", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--mallet", type=Path)
    parser.add_argument("--language", default="de")
    parser.add_argument("--nouns", action="store_true")
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--at-most", type=float, default=0)
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, sources = (given.keep or Path(scratch, "ours")).resolve(), given.sources
        folder.mkdir()
        if given.every > 1:
            (folder / "pages.jsonl").write_bytes(b"".join(chosen_lines(sources, given.every)))
            sources = [str(folder / "pages.jsonl")]
        settings = sources, given.language, NOUN_MODEL * given.nouns
        ours = topoi("Topoi", write_project(folder, *settings))
        if given.beside:
            topoi(str(given.beside), write_project(Path(scratch, "beside"), *settings), command=given.beside)
        if given.mallet:
            project, mallet = Project.open(folder), Mallet(given.mallet)
            if given.nouns:
                name, other = "MALLET", mallet_alone(Path(scratch), current_bundle(project), mallet)
            else:
                name, other = "The usual script", partial(with_solr, project, sources, Path(scratch), mallet)
            started = time.perf_counter()
            signal.signal(signal.SIGALRM, stop)
            signal.alarm(math.ceil(given.at_most * ours))
            try:
                other()
            except TimeoutError:
                print("Stopped unfinished.")
            theirs = time.perf_counter() - started
            print(f"{name}: {theirs:.0f} s, {theirs / ours:.1f}x", flush=True)
    if given.at_most:
        # spaCy's queues would wait for ever for the workers that were stopped.
        os._exit(0)


if __name__ == "__main__":
    main()
