"""A first build with its estimates of the time left, builds of the same pages, and one with a volume added.

    python -m bench.rebuilding PAGES.jsonl.xz... [--every 10] [--language en] [--keep FOLDER]

Each volume becomes a file, and the middle one is held back for the last build. The models are the default
ones. All times are wall time.
"""

import argparse
import os
import shutil
from itertools import groupby
from pathlib import Path

import orjson

from bench.whole_build import chosen_lines, topoi, write_project
from topoi.files import scratch_folder


def lay_out(folder: Path, sources: list[str], every: int, language: str) -> Path:
    (pages := folder / "pages").mkdir(parents=True)
    volumes = groupby(chosen_lines(sources, every), lambda line: orjson.loads(line)["volume"])
    for number, (_, lines) in enumerate(volumes):
        (pages / f"{number:05}.jsonl").write_bytes(b"".join(lines))
    files = sorted(pages.iterdir())
    (folder / "held").mkdir()
    shutil.move(files[len(files) // 2], folder / "held")
    return write_project(folder, ["pages"], language)


def rebuild(folder: Path, whole: float) -> None:
    def again(name: str, *options: str) -> None:
        print(f"{topoi(name, folder, *options) / whole:.1%} of the first build", flush=True)

    again("nothing changed")
    for path in (folder / "pages").iterdir():
        os.utime(path)
    again("every file touched")
    shutil.move(next((folder / "held").iterdir()), folder / "pages")
    again("one volume added", "--keep-models")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--language", default="de")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    with scratch_folder() as scratch:
        folder = lay_out(given.keep or scratch, given.sources, given.every, given.language)
        rebuild(folder, topoi("the first build", folder))


if __name__ == "__main__":
    main()
