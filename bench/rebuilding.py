"""A first build with its estimates of the time left, and then builds in which nothing has changed.

python -m bench.rebuilding PROJECT

All is in processor seconds, Solr's included, and the first build runs on one core, so that a busy machine
gives the same figures. The project's settings are used in a scratch folder.
"""

import os
import resource
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import tomlkit

from tests.running import TOPOI
from topoi.files import scratch_folder
from topoi.project import Project
from topoi_pipeline.build import build
from topoi_pipeline.forecast import Forecast
from topoi_pipeline.runner import Runner


class Clock:
    """Of this process and all that it has started."""

    def __init__(self) -> None:
        self._others: dict[int, float] = {}
        self._looked = 0.0

    def __call__(self) -> float:
        if time.monotonic() - self._looked > 1:
            self._looked = time.monotonic()
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    self._others[child.pid] = sum(child.cpu_times()[:2])
        return time.process_time() + sum(self._others.values())


def first(project: Project) -> float:
    clock, told = Clock(), []
    forecast = Forecast(lambda line: told.append((line, forecast.left(), clock())), clock)
    build(project, Runner(project.cache, forecast=forecast))
    time.sleep(1)
    total = clock()
    print(f"{'at':>6}{'said':>7}{'was':>7}")
    for line, left, then in told:
        print(f"{then:6.0f}{'' if left is None else f'{left:.0f}':>7}{total - then:7.0f}  {line}")
    print(f"the first build: {total:.0f} s")
    return total


def again(name: str, folder: Path, whole: float) -> None:
    # The first build's Solr must not end, and be counted, meanwhile.
    while psutil.Process().children():
        time.sleep(0.5)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([TOPOI, "build", folder], capture_output=True, text=True, check=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{name}: {seconds:.1f} s ({seconds / whole:.1%}). {done.stdout.splitlines()[-1]}")


def main(original: Project, folder: Path) -> None:
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    (folder / "sources").mkdir()
    for path in map(original.path, original.settings.sources):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / "sources" / path.name)
    changed = {
        "sources": ["sources"],
        "metadata": original.settings.metadata and str(original.path(original.settings.metadata)),
    }
    settings = original.settings.model_copy(update=changed).model_dump(exclude_defaults=True)
    (folder / "corpus.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
    whole = first(Project.open(folder))
    again("nothing changed", folder, whole)
    for path in (folder / "sources").rglob("*"):
        os.utime(path)
    again("every file touched", folder, whole)


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(Project.open(Path(sys.argv[1])), scratch)
