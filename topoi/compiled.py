"""Loops compiled by Numba, which refuses to load a cached function if it has nowhere to write."""

import atexit
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from topoi.files import scratch_folder
from topoi.paths import downloads

_VARIABLE = "NUMBA_CACHE_DIR"


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function, once for an installation, so that it runs without the interpreter's lock."""
    place_cache()
    from numba import njit

    return njit(nogil=True, error_model="numpy", cache=True)(function)


@cache
def place_cache() -> None:
    """Beside the source if that can be written, else in the user's cache, else for this command alone."""
    chosen = os.environ.get(_VARIABLE)
    if _is_writable(lambda: Path(chosen) if chosen else Path(__file__).parent / "__pycache__"):
        return
    if _is_writable(lambda: downloads() / "numba"):
        os.environ[_VARIABLE] = str(downloads() / "numba")
    else:
        atexit.register((held := ExitStack()).close)
        os.environ[_VARIABLE] = str(held.enter_context(scratch_folder()))


def _is_writable(place: Callable[[], Path]) -> bool:
    with suppress(OSError):
        (folder := place()).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False
