"""What every stage is handed: a cache, workers and progress bars."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

import loky
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from topoi.errors import TopoiError
from topoi.files import clear_drafts
from topoi.room import memory, reuse_memory
from topoi_pipeline.forecast import Forecast

Item = TypeVar("Item")
Result = TypeVar("Result")

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def _progress(console: Console | None = None) -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    shown = console and console.is_terminal
    return Progress(*columns, TimeRemainingColumn(), console=console, disable=not shown, transient=True)


@dataclass
class Runner:
    """`Runner(folder)` runs everything in this process, in silence."""

    cache: Path
    executor: Executor | None = None
    progress: Progress = field(default_factory=_progress)
    forecast: Forecast = field(default_factory=Forecast)
    used: set[Path] = field(default_factory=set)
    # By a folder in the cache: the archive that was unpacked into it.
    unpacked: dict[Path, Path] = field(default_factory=dict)

    def cached(self, stage: str, name: str) -> Path:
        """The place of one cached result. What a build never asks for is deleted after it."""
        path = self.cache / stage / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self.used.add(path)
        return path

    @contextmanager
    def bar(self, label: str, total: float) -> Iterator[Callable[[float], None]]:
        """Yield a function that advances a progress bar."""
        task = self.progress.add_task(label, total=total)
        self.forecast.advance(done := 0.0)

        def advance(steps: float) -> None:
            nonlocal done
            done += steps
            self.progress.advance(task, steps)
            self.forecast.advance(min(done / (total or 1), 1))

        try:
            yield advance
        finally:
            self.progress.remove_task(task)

    def map(self, label: str, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Results in the order of `items`. The function and the items must be picklable."""
        spread = self.executor.map if self.executor and len(items) > 1 else map
        with self.bar(label, len(items)) as advance:
            for result in spread(function, items):
                advance(1)
                yield result

    def has_room(self, size: int) -> bool:
        """Whether this machine has another core and so many bytes for jobs `aside`."""
        is_local = isinstance(self.executor, _Pool) and loky.cpu_count() > 1
        return is_local and memory().available > size

    def preload(self, module: str) -> None:
        """Have the workers for two jobs aside load a module now, while this process is busy with its own."""
        for _ in range(2 * self.has_room(0)):
            self.aside(partial(_load, module))

    def aside(self, job: Callable[["Runner"], Result]) -> Callable[[], Result]:
        """Start a picklable job in a worker, and return a function that waits for its result."""
        assert self.executor
        future = self.executor.submit(_by_itself, job, self.cache)

        def result() -> Result:
            found, used = future.result()
            self.used |= used
            return found

        return result


def _load(module: str, _runner: Runner) -> None:
    import_module(module)


def _by_itself(job: Callable[[Runner], Result], cache: Path) -> tuple[Result, set[Path]]:
    return job(runner := Runner(cache)), runner.used


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The stages keep millions of small objects, which Python would search for cycles again and again."""
    # Once more at the exit, which would take seconds.
    atexit.register(gc.freeze)
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    reuse_memory()
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def running(cache: Path, console: Console, executor: Executor | None = None) -> Iterator[Runner]:
    """A runner with progress bars, on `executor` or else on a local pool of processes."""
    try:
        with nullcontext(executor) if executor else _pool() as workers, _progress(console) as progress:
            yield Runner(cache, workers, progress, Forecast(partial(console.out, highlight=False)))
    finally:
        # A worker that was stopped while it wrote has left its draft, perhaps on a full disk.
        for stage in cache.glob("*"):
            clear_drafts(stage)


class _Pool(loky.ProcessPoolExecutor):
    def submit(self, *task: Any, **options: Any) -> Future:
        # Workers start here and inherit the mask, so Ctrl-C reaches none of them, even while it loads.
        # Python's tracker lifts the mask when it starts, so it goes first.
        resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*task, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _pool() -> Iterator[Executor]:
    # Every core has a worker already.
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
    # A worker that a large job has bloated is replaced, and that is no news. spaCy alone must not count.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs")
    env = one_thread | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
    pool = _Pool(initializer=_follow, initargs=[os.getpid()], env=env)
    try:
        yield pool
    except (BrokenProcessPool, MemoryError) as error:
        raise TopoiError(
            "A worker process was killed or memory ran out; free some memory, or use fewer workers "
            "with LOKY_MAX_CPU_COUNT, and run the command again."
        ) from error
    finally:
        # Whatever still runs is a job aside that nobody waits for.
        pool.shutdown(kill_workers=True)


def kill_workers() -> None:
    for worker in multiprocessing.active_children():
        worker.terminate()


def _follow(parent: int) -> None:
    """After `kill -9`, no one is left to shut the pool down."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    reuse_memory()
