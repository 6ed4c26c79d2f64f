"""How much exports slow down a reader: python -m bench.exports_and_readers PROJECT WORD"""

import statistics
import sys
import threading
import time
from pathlib import Path

from tests.running import Portal, serving

SECONDS = 6


def export_until(done: threading.Event, url: str) -> None:
    with Portal(url, None) as client:
        while not done.is_set():
            with client.get("export/texts.xlsx", stream=True) as reply:
                reply.raise_for_status()
                for _piece in reply.iter_content(2**16):
                    if done.is_set():
                        break


def main(project: Path, word: str) -> None:
    with serving(project) as portal:
        portal.get("search", params={"concept": word})
        for exports in (0, 1, 8):
            done, times = threading.Event(), []
            for _ in range(exports):
                threading.Thread(target=export_until, args=[done, portal.url], daemon=True).start()
            end = time.perf_counter() + SECONDS
            while (start := time.perf_counter()) < end:
                portal.get("search", params={"concept": word}).raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            done.set()
            print(f"{exports} exports: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
