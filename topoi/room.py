"""How much memory there is, and keeping hold of it."""

import ctypes
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_CGROUP = Path("/sys/fs/cgroup")
# In both versions of Linux's control groups: the limit, the statistics, and what cannot be paged out.
_LAYOUTS = [
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
]
# glibc's settings: arrays up to the one size come from the heap, which keeps up to the other when it is free.
_MMAP_THRESHOLD, _TRIM_THRESHOLD = -3, -1
_KEEPING = {_MMAP_THRESHOLD: 2**25, _TRIM_THRESHOLD: 2**26}


class Memory(NamedTuple):
    total: int
    available: int


def memory(cgroup: Path = _CGROUP) -> Memory:
    """In a container, psutil would report the host's."""
    host = psutil.virtual_memory()
    for limit, statistics, held in _LAYOUTS:
        # Without a limit the file is missing, or says "max".
        with suppress(OSError, ValueError, KeyError):
            most = int((cgroup / limit).read_text())
            used = int(dict(map(str.split, (cgroup / statistics).read_text().splitlines()))[held])
            return Memory(min(host.total, most), min(host.available, most - used))
    return Memory(host.total, host.available)


def reuse_memory() -> None:
    """Or that of every array goes back to the system, and is faulted in again for the next."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting, size in _KEEPING.items():
            tune(setting, size)
