"""Work done for someone who may leave before it is finished.

A thread cannot be stopped from outside, so the work asks: before and after every request to Solr, and
at each step of a long loop.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_helper = ThreadPoolExecutor(2)


class Abandoned(BaseException):
    """Nobody waits for the result. Like a cancellation it is no fault, so nothing may handle it as one."""


class Errand:
    def __init__(self) -> None:
        self.is_abandoned = False
        # While another process works on it: what asks that one to stop, and says whether it listens.
        self.recall: Callable[[], bool] | None = None


errand: ContextVar[Errand | None] = ContextVar("errand", default=None)


def stop_if_abandoned() -> None:
    if (current := errand.get()) and current.is_abandoned:
        raise Abandoned


@contextmanager
def delegated(recall: Callable[[], bool]) -> Iterator[None]:
    """Around a wait for another process. Once that is recalled, neither its result nor its error counts."""
    stop_if_abandoned()
    current = errand.get() or Errand()
    current.recall = recall
    try:
        yield
    finally:
        current.recall = None
        stop_if_abandoned()


def meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Begin work on another thread; call what is returned for its result.

    NumPy and waiting for Solr leave a core free. If no thread has been, the caller does the work itself.
    """
    begun = _helper.submit(copy_context().run, work)
    return lambda: work() if begun.cancel() else begun.result()


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    listed = list(items)
    others = [meanwhile(partial(work, item)) for item in listed[1:]]
    return [*map(work, listed[:1]), *(finish() for finish in others)]
