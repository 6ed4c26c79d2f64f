"""Topoi's Gibbs sampler beside MALLET's, tomotopy's and topica's, on the same tokens with the same priors.

    python bench/sampler.py SOURCE... --mallet FOLDER [--topics 25 500] [--peers tomotopy topica]

MALLET runs first and sets the goal: its log-likelihood after `--sweeps`. The others run until they reach it.
NPMI is the mean coherence of the state at that sweep. Then come the inference of pages and the exchange of
state files. Topoi's sweeps and time include its warm sweeps and laying out the tokens; no one's time includes
reading files or compiling.
"""

import argparse
import gzip
import itertools
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import peers
from peers import ALPHA_SUM, BETA, STEP, Clock, Job, Mallet, Point

from topoi.arrays import grouping
from topoi.bags import Bags
from topoi.model import Model
from topoi.model_settings import ModelSettings
from topoi.project import Project
from topoi_pipeline.models import gibbs
from topoi_pipeline.models.algorithm import Topics
from topoi_pipeline.models.export import export_model
from topoi_pipeline.models.mallet import import_model
from topoi_pipeline.models.mixtures import pruned
from topoi_pipeline.models.quality import coherence
from topoi_pipeline.models.sampler import Sampler, log_likelihood
from topoi_pipeline.models.train import train_model
from topoi_pipeline.prepare import prepare
from topoi_pipeline.runner import Runner

INFERRED_TOKENS = 500_000
MOST_SWEEPS = 100_000


def read_bags(options: argparse.Namespace, runner: Runner) -> Bags:
    """The pages that have words, through the stages of a build."""
    settings = {"language": options.language, "sources": [str(path.resolve()) for path in options.sources]}
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (runner.cache / "corpus.toml").write_text("\n".join([*lines, f"chunk_words = {options.chunk_words}"]))
    vocabularies = prepare(Project.open(runner.cache), runner).vocabularies
    bags = vocabularies.bags(ModelSettings(vocabulary=options.vocabulary))
    words = ["_".join(word.split()) for word in bags.words]
    return replace(bags, words=words, counts=bags.counts[bags.counts.sum(axis=1) > 0].sorted_indices())


def settings_of(job: Job, sweeps: int) -> ModelSettings:
    equal = {"topics": job.topics, "iterations": sweeps, "seed": job.seed, "blocks": job.threads}
    return ModelSettings(**equal, alpha=ALPHA_SUM, beta=BETA, optimise_alpha=False)


def topoi(job: Job) -> Iterator[Point]:
    Sampler(job.bags.counts[:10], job.topics, job.seed).sweep(np.ones(job.topics), BETA)
    states, clock = gibbs.chain(job.bags.counts, settings_of(job, MOST_SWEEPS)), Clock()
    for sweeps in range(STEP, MOST_SWEEPS, STEP):
        with clock:
            *_, (sampler, alpha) = itertools.islice(states, STEP)
        words = sampler.word_topics()
        yield clock.point(sweeps, log_likelihood(sampler.page_topics(), words, alpha, BETA), words.T.tocsr())


def race(points: Iterator[Point], goal: Point) -> tuple[Point | None, Point | None]:
    """The readings after the goal's sweeps and at its log-likelihood. None: not within twice its time."""
    equal_sweeps = reached = None
    for point in points:
        equal_sweeps = point if point.sweeps == goal.sweeps else equal_sweeps
        reached = reached or (point if point.log_likelihood >= goal.log_likelihood else None)
        if (equal_sweeps and reached) or point.seconds > 2 * goal.seconds:
            break
    return equal_sweeps, reached


def show(job: Job, title: str, points: dict[str, Point | None]) -> None:
    print(f"  {title:34} sweeps  seconds      CPU  log-likelihood    NPMI  over Topoi: seconds    CPU")
    ours = points["Topoi"]
    for name, point in points.items():
        if not point:
            print(f"    {name:32} not reached")
            continue
        times = f"{point.sweeps:6} {point.seconds:8.2f} {point.cpu_seconds:8.2f} {point.log_likelihood:15.3f}"
        scored = point.topic_words is not None
        times += f"{coherence(point.topic_words, job.bags.counts).mean():8.4f}" if scored else " " * 8
        ratios = (
            ours and f"{point.seconds / ours.seconds:19.1f}x {point.cpu_seconds / ours.cpu_seconds:5.1f}x"
        )
        print(f"    {name:32} {times} {ratios or ''}", flush=True)


def write_documents(documents: list[list[str]], path: Path) -> Path:
    path.write_text("".join(f"{n} page {' '.join(words)}\n" for n, words in enumerate(documents)), "utf-8")
    return path


def compare_inference(job: Job, model: Model, mallet: Mallet, folder: Path) -> None:
    """Both infer the same pages on one thread, with MALLET's topics and their own default sweeps."""
    counts = model.bags.counts[:: max(1, model.lengths.sum() // INFERRED_TOKENS)]
    pages = replace(job, bags=replace(model.bags, counts=counts)).documents()
    text = write_documents([[word.replace(" ", "_") for word in page] for page in pages], folder / "new.txt")
    options = {"input": mallet.import_file(text, use_pipe_from=folder / "pages.mallet")}
    options |= {"inferencer": folder / "inferencer", "output_doc_topics": folder / "mixtures.txt"}
    idle = mallet.run("topics.tui.InferTopics", **options, num_iterations=0)
    full = mallet.run("topics.tui.InferTopics", **options, num_iterations=100)
    theirs = np.loadtxt(folder / "mixtures.txt", usecols=range(2, 2 + job.topics))

    topics, settings, clock = Topics(model.topic_words, model.alpha, model.beta), ModelSettings(), Clock()
    gibbs.infer(counts[:1], topics, settings)
    with clock:
        held = pruned(gibbs.infer(counts, topics, settings).weights, counts.sum(axis=1))
    ours = (held.toarray() + model.alpha) / (counts.sum(axis=1)[:, None] + ALPHA_SUM)
    words = (model.topic_words.T.toarray() + BETA) / (model.topic_sizes + BETA * counts.shape[1])

    def fit(mixtures: np.ndarray) -> float:
        rows = zip(mixtures, itertools.pairwise(counts.indptr), strict=True)
        total = sum(
            counts.data[a:b] @ np.log(words[counts.indices[a:b]] @ mixture) for mixture, (a, b) in rows
        )
        return total / counts.sum()

    spent = full.seconds - idle.seconds, full.cpu_seconds - idle.cpu_seconds
    points = {"MALLET": Point(100, *spent, fit(theirs))}
    points["Topoi"] = clock.point(gibbs.INFER_SWEEPS, fit(ours))
    show(job, f"inferring {counts.shape[0]:,} pages", points)


def check_export(job: Job, model: Model, mallet: Mallet, folder: Path) -> None:
    """MALLET loads our state, and writes it back with every token in its topic."""
    ids = [str(row) for row in range(len(model.lengths))]
    export_model("bench", model, ids, "mallet-input", folder / "ours.txt")
    export_model("bench", model, ids, "mallet-state", folder / "ours.gz")
    files = {"input_state": folder / "ours.gz", "output_state": folder / "back.gz"}
    list(mallet.train(job, mallet.import_file(folder / "ours.txt"), 0, **files))
    with gzip.open(folder / "ours.gz") as ours, gzip.open(folder / "back.gz") as back:
        lines = itertools.islice(zip(ours, back, strict=True), 3, None)
        if any(a.split()[2:] != b.split()[2:] for a, b in lines):
            raise SystemExit("MALLET did not load Topoi's state as it was written.")
    print("  MALLET loads Topoi's state")


def compare(job: Job, options: argparse.Namespace, documents: Path, runner: Runner) -> None:
    mallet, folder, pages = Mallet(options.mallet), documents.parent, job.bags.counts.shape[0]
    outputs = {"output_state": folder / "state.gz", "inferencer_filename": folder / "inferencer"}
    *_, goal = mallet.train(job, documents, options.sweeps, **outputs)
    theirs = Model.load(import_model("bench", folder / "state.gz", list(map(str, range(pages))), runner))
    rescored = log_likelihood(theirs.mixtures, theirs.topic_words.T.tocsr(), theirs.alpha, theirs.beta)
    print(f"  MALLET's state imports; log-likelihood {rescored:.3f}, in its log {goal.log_likelihood:.3f}")
    # The import numbers the words anew.
    ours = {word: column for column, word in enumerate(job.bags.words)}
    columns = np.array([ours[word.replace(" ", "_")] for word in theirs.bags.words])
    in_order = theirs.topic_words @ grouping(columns, len(ours))
    goal = replace(goal, log_likelihood=max(rescored, goal.log_likelihood), topic_words=in_order)
    runs = {"tomotopy": peers.tomotopy(job), "topica": peers.topica(job, options.sweeps * 5 // 4)}
    results = {"MALLET": (goal, goal)} | {name: race(runs[name], goal) for name in options.peers}
    results["Topoi"] = race(topoi(job), goal)
    show(job, "equal sweeps", {name: result[0] for name, result in results.items()})
    show(job, "to MALLET's log-likelihood", {name: result[1] for name, result in results.items()})

    if "export" in options.also:
        model = Model.load(
            train_model("bench", job.bags, settings_of(job, STEP), np.ones(pages, bool), runner)
        )
        check_export(job, model, mallet, folder)
    if "inference" in options.also:
        compare_inference(job, theirs, mallet, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument(
        "--mallet", type=Path, required=True, help="the folder with MALLET's class/ and dist/"
    )
    parser.add_argument("--peers", nargs="*", choices=["tomotopy", "topica"], default=[])
    checks = ["inference", "export"]
    parser.add_argument("--also", nargs="*", choices=checks, default=checks)
    parser.add_argument("--language", default="de")
    parser.add_argument("--vocabulary", default="nouns")
    parser.add_argument("--chunk-words", type=int, default=1000)
    parser.add_argument("--topics", nargs="+", type=int, default=[500])
    parser.add_argument("--threads", nargs="+", type=int, default=[2])
    parser.add_argument("--sweeps", type=int, default=200, help=f"a multiple of {STEP}")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Path(scratch))
        bags = read_bags(options, runner)
        text = write_documents(Job(bags, 0, 0, 0).documents(), runner.cache / "pages.txt")
        documents = Mallet(options.mallet).import_file(text)
        print("{:,} pages, {:,} words, {:,} tokens".format(*bags.counts.shape, bags.counts.sum()))
        for topics, threads in itertools.product(options.topics, options.threads):
            print(f"\n{topics} topics, {threads} threads", flush=True)
            compare(Job(bags, topics, threads, options.seed), options, documents, runner)


if __name__ == "__main__":
    main()
