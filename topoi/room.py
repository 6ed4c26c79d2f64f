"""How much memory there is. In a container, psutil reports the host's."""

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


class Memory(NamedTuple):
    total: int
    available: int


def memory(cgroup: Path = _CGROUP) -> Memory:
    host = psutil.virtual_memory()
    for limit, statistics, held in _LAYOUTS:
        # Without a limit the file is missing, or says "max".
        with suppress(OSError, ValueError, KeyError):
            most = int((cgroup / limit).read_text())
            used = int(dict(map(str.split, (cgroup / statistics).read_text().splitlines()))[held])
            return Memory(min(host.total, most), min(host.available, most - used))
    return Memory(host.total, host.available)
