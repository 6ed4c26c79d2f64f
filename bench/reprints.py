"""How many known copies are found, how many pages are folded wrongly, and how long it takes.

python bench/reprints.py quality DATA/ocr-pairs
python bench/reprints.py speed DATA/dingler --language de
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from ocr import TRUTH, read

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.annotate.ocr import ocr_quality
from topoi_pipeline.annotate.reprints import find_reprints
from topoi_pipeline.annotate.tokens import annotate, tokenise
from topoi_pipeline.annotate.works import find_works
from topoi_pipeline.readers.read import read_corpus
from topoi_pipeline.runner import Runner


def quality(folder: Path, runner: Runner) -> None:
    """Each engine's reading of a page stands for a later edition of the corrected page."""
    paths = sorted(folder.glob("*/*.txt"))
    is_copy = np.array([path.parent.name != TRUTH for path in paths])
    originals = find_reprints(tokenise(pa.array(map(read, paths))), is_copy.astype(float), runner)
    names = np.array([path.name for path in paths])
    found = is_copy & ~is_copy[originals] & (names == names[originals])
    print(f"{found.sum()} of {is_copy.sum()} copies found")
    print(f"{(names != names[originals]).sum()} pages folded into another page")


def speed(project: Project, runner: Runner) -> None:
    corpus = read_corpus(project, runner)
    tokens = annotate(corpus.shards, runner)
    # A build has these already.
    print(f"{tokens.counts[tokens.keys.is_valid().to_numpy(zero_copy_only=False)].sum():,} words")
    clock = [time.process_time()]
    originals = find_reprints(tokens, corpus.pages["year"].to_numpy().astype(float), runner)
    clock.append(time.process_time())
    works = find_works(corpus.pages, originals, None)
    clock.append(time.process_time())
    scores = ocr_quality(tokens, project.settings.language)
    seconds = np.diff([*clock, time.process_time()])
    reprints = (originals != np.arange(len(originals))).sum()
    print(f"{seconds[0]:.1f} s of processor time: {reprints:,} reprints among {len(originals):,} pages")
    print(
        f"{seconds[1]:.1f} s: {works.max() + 1:,} works in {len(corpus.pages['volume'].unique()):,} volumes"
    )
    print(
        f"{seconds[2]:.1f} s: median OCR score {np.nanmedian(scores):.3f},",
        f"{(scores < 0.9).mean():.1%} below 0.9",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--language", default="de")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(language=arguments.language, sources=[str(arguments.path.resolve())])
        project = Project(Path(scratch), settings)
        if arguments.measure == "quality":
            quality(arguments.path, Runner(project.cache))
        else:
            speed(project, Runner(project.cache))


if __name__ == "__main__":
    main()
