"""What every stage is handed: a cache, workers and progress bars."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import joblib
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from threadpoolctl import threadpool_limits

from topoi.errors import TopoiError

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The cores that this process may use, within a container's quota."""
    return joblib.cpu_count()


def _progress(console: Console | None = None) -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    shown = console and console.is_terminal
    return Progress(*columns, TimeRemainingColumn(), console=console, disable=not shown, transient=True)


@dataclass
class Work:
    """`Work(folder)` runs everything in this process, in silence."""

    cache: Path
    executor: Executor | None = None
    progress: Progress = field(default_factory=_progress)
    used: set[Path] = field(default_factory=set)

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
        try:
            yield lambda steps: self.progress.advance(task, steps)
        finally:
            self.progress.remove_task(task)

    def map(self, label: str, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Results in the order of `items`. The function and the items must be picklable."""
        spread = self.executor.map if self.executor and len(items) > 1 else map
        with self.bar(label, len(items)) as advance:
            for result in spread(function, items):
                advance(1)
                yield result


@contextmanager
def working(cache: Path, console: Console, executor: Executor | None = None) -> Iterator[Work]:
    """Work with progress bars, on `executor` or else on a local pool of processes."""
    with nullcontext(executor) if executor else _pool() as workers, _progress(console) as progress:
        yield Work(cache, workers, progress)


class _Pool(ProcessPoolExecutor):
    def submit(self, *task: Any, **options: Any) -> Future:
        # Workers start here and inherit the mask, so Ctrl-C reaches none of them, even while it loads.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*task, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _pool() -> Iterator[Executor]:
    pool = _Pool(cores(), multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except (BrokenProcessPool, MemoryError) as error:
        raise TopoiError(
            "A worker process was killed or memory ran out; free some memory, or use fewer workers "
            "with LOKY_MAX_CPU_COUNT, and run the command again."
        ) from error
    except KeyboardInterrupt:
        kill_workers()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def kill_workers() -> None:
    for worker in multiprocessing.active_children():
        worker.kill()


def _start_worker() -> None:
    # Every core has a worker already. NumPy is loaded by now; the variables are for what loads later.
    threadpool_limits(1)
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
