"""How fast the views of a word's company are, and whether they find what is not there or miss what is.

    python -m bench.company speed PROJECT URL
    python -m bench.company halves PROJECT URL WORD... [--works 100 10] [--draws 40]
    python -m bench.company planted DATA FOLDER [--draws 40]

`speed` asks a running portal for words of about 10,000 occurrences, each new to it, and for the commonest.
`halves` deals its works at random into two groups. `planted` builds the novels in FOLDER three times over: in
long pages, in short ones, and with words planted.
"""

import argparse
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import orjson
import psutil

from bench.placebo_corpora import Row, cut, novels
from bench.placebos import Question, Trial, serving
from topoi.builds import current_bundle
from topoi.bundle import Bundle
from topoi.project import Project

OCCURRENCES, WORDS = 10_000, 3
# What is put after a word, and how often.
PLANTS = {
    "Hand": (["Seide"], 0.1),
    "Augen": (["grausam", "böse", "elend", "feige"], 0.3),
    "und": (["Fenster"], 0.04),
}
TARGETS = ["Hand", "Auge", "Herz", "Vater", "Frau", "Haus", "Leben", "Zeit"]
SETTINGS = 'language = "de"\nsources = ["pages.jsonl"]\n[models.nouns]\ntopics = 4\niterations = 10\n'


def timed_views(bundle: Bundle) -> dict[str, tuple[str, Question]]:
    middle = int(np.nanmedian(bundle.column("year")))
    two, decades = {"a": f"year:..{middle}", "b": f"year:{middle + 1}.."}, {"split": "decade"}
    views: dict[str, tuple[str, Question]] = {
        "concordance": ("concordance", {}),
        "concordance, by the words before": ("concordance", {"line_order": "left"}),
        "concordance, at random": ("concordance", {"line_order": "random"}),
        "concordance, near a common word": ("concordance", {"near": "und"}),
    }
    for view in ("collocates", "phrases", "tone"):
        views |= {
            view: (view, {}),
            f"{view}, two periods": (view, two),
            f"{view}, by decade": (view, decades),
        }
    return views | {
        "collocates of a concept": ("collocates", {"concept": ""}),
        "collocates, without reprints": ("collocates", {"reprints": "once"}),
        "words of two periods": ("distinctive", two),
    }


def speed(project: Path, url: str) -> None:
    bundle, session = current_bundle(Project.open(project)), Trial(url, [], 0, "").session
    totals = bundle.lemma_forms @ bundle.forms["count"].to_numpy()
    written, nearest = bundle.lemmas["word"], np.argsort(np.abs(np.log((totals + 1) / OCCURRENCES)))
    fresh = (n for n in nearest.tolist() if re.fullmatch(r"[^\W\d]{4,}", written[n].as_py()))
    port = urlsplit(url).port
    working = [
        psutil.Process(c.pid)
        for c in psutil.net_connections()
        if c.status == "LISTEN" and c.laddr.port == port
    ]
    working += [
        each
        for each in psutil.process_iter(["name", "cmdline"])
        if each.info["name"] == "java" and str(project.resolve()) in " ".join(each.info["cmdline"])
    ]

    def timed(view: str, question: Question, lemma: int) -> np.ndarray:
        def clocks() -> np.ndarray:
            return np.array([time.perf_counter(), sum(sum(each.cpu_times()[:2]) for each in working)])

        asked = question | {"concept" if "concept" in question else "q": written[lemma].as_py()}
        started = clocks()
        session.get(f"{url.rstrip('/')}/{view}", params=asked, timeout=600).raise_for_status()
        return 1000 * (clocks() - started)

    commonest, used = int(totals.argmax()), []
    print("| page | wall, ms | processor, portal and Solr | commonest word: wall | processor |")
    for name, (view, question) in timed_views(bundle).items():
        used += (lemmas := [next(fresh) for _ in range(WORDS)])
        usual = np.median([timed(view, question, each) for each in lemmas], axis=0)
        print(
            "",
            name,
            *(f"{ms:,.0f}" for ms in (*usual, *timed(view, question, commonest))),
            "",
            sep=" | ",
            flush=True,
        )
    print(
        f"{totals[used].min():,} to {totals[used].max():,} occurrences;",
        f"“{written[commonest]}” has {totals.max():,}",
    )


def report(trial: Trial, label: str, pairs: list[Question], targets: list[str]) -> None:
    asked = [groups | {"q": targets[at % len(targets)]} for at, groups in enumerate(pairs)]

    def differs(tone: Any) -> bool:
        gap = tone["difference"]
        return gap["low"] is not None and gap["low"] * gap["high"] > 0

    trial.report(
        f"{label}: any changed neighbour",
        lambda q: bool(trial.ask("collocates", q)["changes"]["words"]),
        asked,
    )
    trial.report(f"{label}: tone differs", lambda q: differs(trial.ask("tone", q)), asked)
    trial.report(
        f"{label}: any distinguishing word",
        lambda q: trial.ask("distinctive", q | {"rows": 0})["discovered"] > 0,
        asked,
    )


def halves(project: Path, url: str, targets: list[str], sizes: list[int], draws: int) -> None:
    pages = current_bundle(Project.open(project)).pages.select(["work", "volume"])
    works = (
        pages.group_by("work", use_threads=False)
        .aggregate([("volume", "distinct")])["volume_distinct"]
        .to_pylist()
    )
    random = np.random.default_rng(1)

    def group(chosen: np.ndarray) -> str:
        # A group has at most 100 filters, but one filter may hold a list.
        inside = orjson.dumps([f".volume:{volume}" for work in chosen for volume in works[work]]).decode()
        return f"-.outside:{inside}"

    for size in sizes:
        dealt = (random.permutation(len(works)) for _ in range(draws))
        pairs = [{"a": group(each[:size]), "b": group(each[-sizes[0] :])} for each in dealt]
        report(
            Trial(url.rstrip("/") + "/", [], draws, ""), f"{size} against {sizes[0]} works", pairs, targets
        )


def planted_novels(data: Path) -> Iterator[Row]:
    random = np.random.default_rng(1)
    for row in novels(data):
        words, planted = row["text"].split(), []
        for word in words:
            options, chance = PLANTS.get(word.strip(".,;:!?"), ([], 0))
            planted += [word, random.choice(options)] if random.random() < chance else [word]
        for name, own, length in (("long", words, 400), ("short", words, 20), ("planted", planted, 400)):
            described = {"volume": f"{row['volume']}-{name}", "format": name, "work": row["unit"]}
            yield from cut(row | described, own, length, 0.1, random)


def planted(data: Path, folder: Path, draws: int) -> None:
    rows = list(planted_novels(data))
    if not (folder / "builds").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pages.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
        (folder / "corpus.toml").write_text(SETTINGS)
        subprocess.run(["topoi", "build", folder], check=True, stdout=subprocess.DEVNULL)
    with serving("topoi", folder) as url:
        trial = Trial(url, rows, draws, "")

        def dealt(size: int, a: str, b: str, **asked: Any) -> list[Question]:
            return [each | asked for each in trial.dealt(size, {"format": a}, {"format": b})]

        def lists(word: str, listed: list[Any]) -> bool:
            return any(each["word"] == word for each in listed)

        report(trial, "16 novels a side", dealt(16, "long", "long"), TARGETS)
        report(trial, "16 a side, pages of 20 against 400 words", dealt(16, "short", "long"), TARGETS)
        same = [{"a": "format:short", "b": "format:long"}] * len(TARGETS)
        report(trial, "the same novels, pages of 20 against 400 words", same, TARGETS)
        trial.report(
            "“Seide” after one “Hand” in ten: found",
            lambda q: lists("Seide", trial.ask("collocates", q)["changes"]["words"]),
            dealt(16, "planted", "long", q="Hand"),
        )
        trial.report(
            "a disapproving word after three “Augen” in ten: found",
            lambda q: trial.ask("tone", q)["difference"]["high"] < 0,
            dealt(16, "planted", "long", q="Auge"),
        )
        trial.report(
            "“Fenster” after one “und” in 25: found",
            lambda q: lists("Fenster", trial.ask("distinctive", q)["words"]),
            dealt(16, "planted", "long"),
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["speed", "halves", "planted"])
    parser.add_argument("source", type=Path, help="PROJECT or DATA")
    parser.add_argument("target", help="URL or FOLDER")
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--works", type=int, nargs="+", default=[100, 10], help="the first is the size of group b"
    )
    parser.add_argument("--draws", type=int, default=40)
    given = parser.parse_args()
    if given.task == "speed":
        speed(given.source, given.target)
    elif given.task == "halves":
        halves(given.source, given.target, given.words, given.works, given.draws)
    else:
        planted(given.source, Path(given.target), given.draws)


if __name__ == "__main__":
    main()
