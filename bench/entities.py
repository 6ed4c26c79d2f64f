"""Topoi's names against spaCy's `ner` run over every page.

    python bench/entities.py quality HIPE-FILE.tsv...    precision, recall and F1 on labelled newspapers
    python bench/entities.py speed PAGES.jsonl.xz...     processor time on a corpus

Both sides use the same spaCy model, in one process, and load it within the measured time.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from topoi_pipeline.annotate.tokens import Tokens, tokenise
from topoi_pipeline.readers.decoding import open_bytes
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import taggers
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.names import find_names

# First token, the token after the last, both counted through the whole corpus, and the kind.
Span = tuple[int, int, str]
# The labelled data has no class for nationalities, events and the like, so neither side is scored on them.
SCORED = {"PER": "person", "LOC": "place", "ORG": "organisation"}
PAGE_WORDS = 300


def labelled_pages(paths: list[Path]) -> Iterator[tuple[str, list[Span]]]:
    """Pages, and their names as offsets of characters. Words divided at a line's end are joined."""
    for path in paths:
        text, names, size = "", [], 0
        for line in path.read_text("utf-8").splitlines()[1:]:
            cells = line.split("\t")
            if len(cells) < 10:
                continue
            word, label, notes = cells[0], cells[1], cells[9]
            if size >= PAGE_WORDS and text.endswith(". ") and label == "O":
                yield text, names
                text, names, size = "", [], 0
            joined = word.endswith("¬") or ("NoSpaceAfter" in notes and "EndOf" not in notes)
            word = word.removesuffix("¬")
            if label[2:].upper() in SCORED:
                start = names.pop()[0] if label[0] == "I" and names else len(text)
                names.append((start, len(text) + len(word), SCORED[label[2:].upper()]))
            text += word + ("" if joined else " ")
            size += 1
        yield text, names


def by_topoi(texts: list[str], language: str) -> tuple[Forms, list[Span]]:
    forms = Forms(tokenise(pa.array(texts)), language)
    with tempfile.TemporaryDirectory() as cache:
        names = find_names(forms, [], Runner(Path(cache)))
    mentions = names.mentions
    kinds = names.found.table["kind"].take(mentions.values).to_pylist()
    found = zip(mentions.starts.tolist(), mentions.ends.tolist(), kinds, strict=True)
    return forms, [span for span in found if span[2] in SCORED.values()]


def by_spacy(texts: list[str], language: str) -> list[list[Span]]:
    import spacy

    nlp = spacy.load(taggers.fetch(language), enable=["ner"])
    return [
        [(name.start_char, name.end_char, SCORED[name.label_]) for name in doc.ents if name.label_ in SCORED]
        for doc in nlp.pipe(texts, batch_size=32)
    ]


def in_tokens(texts: list[str], tokens: Tokens, pages: list[list[Span]]) -> list[Span]:
    spans = []
    for text, first, names in zip(texts, tokens.starts, pages, strict=False):
        edges = tokenise(pa.array([text[:edge] for name in names for edge in name[:2]], pa.string()))
        bounds = (first + np.diff(edges.starts)).reshape(-1, 2).tolist()
        spans += [(start, end, name[2]) for (start, end), name in zip(bounds, names, strict=True)]
    return spans


def words_of(spans: list[Span], forms: Forms) -> dict[tuple[int, ...], str]:
    """Each span as the positions of its words, so that punctuation at its edges does not count."""
    inside = ((np.arange(start, end), kind) for start, end, kind in spans)
    found = {tuple(at[forms.is_word[forms.tokens.ids[at]]].tolist()): kind for at, kind in inside}
    return {positions: kind for positions, kind in found.items() if positions}


def singly(names: dict[tuple[int, ...], str]) -> dict[int, str]:
    return {position: kind for positions, kind in names.items() for position in positions}


def scores(found: dict, true: dict) -> str:
    """Whatever the kind; the share of the right ones that have the right kind; and with the kind required."""

    def three(right: int) -> str:
        return (
            f"{right / len(found):9.3f} {right / len(true):6.3f} {2 * right / (len(found) + len(true)):6.3f}"
        )

    right, of_kind = len(found.keys() & true.keys()), len(found.items() & true.items())
    return f"{three(right)} {of_kind / max(right, 1):10.3f} {three(of_kind)}"


def quality(paths: list[Path], language: str) -> None:
    texts, labels = map(list, zip(*labelled_pages(paths), strict=True))
    forms, ours = by_topoi(texts, language)
    true = words_of(in_tokens(texts, forms.tokens, labels), forms)
    methods = {"spaCy": in_tokens(texts, forms.tokens, by_spacy(texts, language)), "Topoi": ours}
    # NewsEye has long stretches without any label, though they are full of names.
    labelled = np.array(list(map(bool, labels)))
    for title, pages in ("pages", np.ones_like(labelled)), ("pages with a label", labelled):
        print(f"\n{f'{pages.sum()} {title}, {len(true)} names':49} with the kind:")
        print(f"{'':12} precision recall     F1 right kind precision recall     F1")
        for name, spans in methods.items():
            found = words_of([span for span in spans if pages[forms.page_of(np.array(span[0]))]], forms)
            print(f"{name} words ", scores(singly(found), singly(true)))
            print(f"{name} spans ", scores(found, true))


def speed(paths: list[Path], language: str, sample: int) -> None:
    texts = []
    for path in paths:
        with open_bytes(Path(path)) as lines:
            texts += [json.loads(line)["text"] for line in lines]
    start = time.process_time()
    by_topoi(texts, language)
    ours = time.process_time() - start
    some = texts[:: max(1, len(texts) // sample)]
    by_spacy([], language)
    loading = time.process_time() - start - ours
    by_spacy(some, language)
    tagging = time.process_time() - start - ours - 2 * loading
    theirs = loading + tagging * sum(map(len, texts)) / sum(map(len, some))
    print(f"{len(texts)} pages; Topoi {ours:.0f} s; spaCy {theirs:.0f} s, scaled from {len(some)} pages")
    print(f"ratio {theirs / ours:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--language", default="de")
    parser.add_argument("--sample", type=int, default=1000, help="pages on which spaCy is timed")
    arguments = parser.parse_args()
    taggers.fetch(arguments.language)
    with threadpool_limits(1):
        if arguments.measure == "quality":
            quality(arguments.paths, arguments.language)
        else:
            speed(arguments.paths, arguments.language, arguments.sample)


if __name__ == "__main__":
    main()
