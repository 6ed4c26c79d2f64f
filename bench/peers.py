"""Other programs' Gibbs samplers, driven alike for bench/sampler.py. None is a dependency of Topoi."""

import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse import csr_array

from topoi.arrays import row_of
from topoi.bags import Bags

ALPHA_SUM, BETA = 5.0, 0.01
# Sweeps between two readings of the log-likelihood.
STEP = 10


@dataclass(frozen=True)
class Job:
    bags: Bags
    topics: int
    threads: int
    seed: int

    def documents(self) -> list[list[str]]:
        """The pages as tokens, shuffled since a bag has lost the order of the text."""
        random, words = np.random.default_rng(0), np.array(self.bags.words, object)
        rows = (row_of(self.bags.counts, row) for row in range(self.bags.counts.shape[0]))
        return [words[random.permutation(np.repeat(*row))].tolist() for row in rows]


@dataclass(frozen=True)
class Point:
    sweeps: int
    seconds: float
    cpu_seconds: float
    # For each token.
    log_likelihood: float
    # Of the state at this sweep, where it can be read.
    topic_words: csr_array | None = None


class Clock:
    """Sums the time inside its `with` blocks."""

    seconds = cpu_seconds = 0.0

    def __enter__(self) -> None:
        self._started = time.perf_counter(), time.process_time()

    def __exit__(self, *_error: object) -> None:
        self.seconds += time.perf_counter() - self._started[0]
        self.cpu_seconds += time.process_time() - self._started[1]

    def point(self, sweeps: int, log_likelihood: float, topic_words: csr_array | None = None) -> Point:
        return Point(sweeps, self.seconds, self.cpu_seconds, log_likelihood, topic_words)


def tomotopy(job: Job) -> Iterator[Point]:
    from tomotopy import LDAModel

    model = LDAModel(k=job.topics, alpha=ALPHA_SUM / job.topics, eta=BETA, seed=job.seed)
    model.optim_interval = 0
    for document in job.documents():
        model.add_doc(document)
    clock = Clock()
    while True:
        with clock:
            model.train(STEP, workers=job.threads, show_progress=False)
        yield clock.point(model.global_step, model.ll_per_word)


def topica(job: Job, sweeps: int) -> Iterator[Point]:
    """topica cannot pause, so it runs all sweeps and its time is spread evenly over them."""
    from topica import LDA, Corpus

    corpus, clock = Corpus.from_documents(job.documents()), Clock()
    priors = {"alpha_sum": ALPHA_SUM, "beta": BETA, "optimize_interval": 0}
    model = LDA(job.topics, **priors, seed=job.seed, num_threads=job.threads)
    with clock:
        model.fit(
            corpus, iters=sweeps, num_samples=1, sample_interval=1, keep_theta_draws=False, check_every=STEP
        )
    for sweep, total in model.fit_history:
        share = sweep / sweeps
        yield Point(sweep, clock.seconds * share, clock.cpu_seconds * share, total / job.bags.counts.sum())


@dataclass(frozen=True)
class Mallet:
    # As conda-forge installs it: bin/java, class/ and dist/.
    home: Path

    def _command(self, tool: str, options: dict[str, object]) -> list[str]:
        java = self.home / "bin" / "java"
        classes = f"{self.home}/class:{self.home}/dist/mallet-deps.jar"
        flags = [
            part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", str(value))
        ]
        start = [str(java) if java.exists() else "java", "-Xmx8g", "-Dfile.encoding=UTF-8", "-cp", classes]
        return [*start, f"cc.mallet.{tool}", *flags]

    def run(self, tool: str, **options: object) -> Point:
        started, before = time.perf_counter(), psutil.Process().cpu_times()
        subprocess.run(self._command(tool, options), check=True, capture_output=True)
        cpu = sum(psutil.Process().cpu_times()[2:4]) - sum(before[2:4])
        return Point(0, time.perf_counter() - started, cpu, np.nan)

    def import_file(self, text: Path, **options: object) -> Path:
        output = text.with_suffix(".mallet")
        options |= {"keep_sequence": True, "preserve_case": True, "token_regex": r"\S+"}
        self.run("classify.tui.Csv2Vectors", input=text, output=output, **options)
        return output

    def train(self, job: Job, documents: Path, sweeps: int, **options: object) -> Iterator[Point]:
        """The clock starts when Java has loaded the corpus and drawn its first topics."""
        options |= {"input": documents, "num_topics": job.topics, "num_threads": job.threads}
        options |= {"alpha": ALPHA_SUM, "beta": BETA, "random_seed": job.seed, "show_topics_interval": 0}
        command = self._command("topics.tui.TopicTrainer", options | {"num_iterations": sweeps})
        with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as java:
            for line in java.stderr:
                if line.startswith("total tokens"):
                    started = time.perf_counter(), sum(java.cpu_times()[:2])
                elif found := re.match(r"<(\d+)> LL/token: (\S+)", line):
                    spent = time.perf_counter() - started[0], sum(java.cpu_times()[:2]) - started[1]
                    yield Point(int(found[1]), *spent, float(found[2].replace(",", ".")))
        if java.returncode:
            raise subprocess.CalledProcessError(java.returncode, command)
