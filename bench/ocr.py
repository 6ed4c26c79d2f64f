"""The OCR score against the true word error rate of three engines' readings of the same pages.

python bench/ocr.py DATA/ocr-pairs
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Levenshtein
from scipy.stats import spearmanr

from topoi import words
from topoi_pipeline.annotate.ocr import ocr_quality
from topoi_pipeline.annotate.tokens import tokenise

TRUTH = "ground-truth"


def read(path: Path) -> str:
    """The text, with the words joined that a line's end divides. The files are UTF-8 or Windows-1252."""
    try:
        text = path.read_text("utf-8")
    except UnicodeDecodeError:
        text = path.read_text("cp1252")
    return re.sub(r"[-¬⸗]\s*\n\s*", "", text)


def error_rate(text: str, truth: str) -> float:
    return Levenshtein.distance(words.keys(text), words.keys(truth)) / len(words.keys(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    folder = parser.parse_args().pairs
    truths = {path.name: text for path in (folder / TRUTH).iterdir() if words.keys(text := read(path))}
    paths = [path for path in sorted(folder.glob("*/*.txt")) if path.name in truths]
    texts = [read(path) for path in paths]
    errors = np.array([error_rate(text, truths[path.name]) for path, text in zip(paths, texts, strict=True)])
    engine = np.array([path.parent.name for path in paths])
    scores = ocr_quality(tokenise(pa.array(texts)), "de")
    is_ocr = (engine != TRUTH) & ~np.isnan(scores)
    print(f"{TRUTH}: median score {np.median(scores[engine == TRUTH]):.3f}")
    for name, chosen in {
        **{e: is_ocr & (engine == e) for e in np.unique(engine[is_ocr])},
        "all": is_ocr,
    }.items():
        print(
            f"{name}: {chosen.sum()} pages, median error rate {np.median(errors[chosen]):.1%},",
            f"median score {np.median(scores[chosen]):.3f},",
            f"rank correlation {spearmanr(scores[chosen], -errors[chosen]).statistic:.2f}",
        )
    for low, high in [(0.95, 1.01), (0.9, 0.95), (0.85, 0.9), (0.8, 0.85), (0.7, 0.8), (0, 0.7)]:
        if (chosen := is_ocr & (scores >= low) & (scores < high)).any():
            print(
                f"score from {low}: {chosen.sum()} pages, median error rate {np.median(errors[chosen]):.1%}"
            )


if __name__ == "__main__":
    main()
