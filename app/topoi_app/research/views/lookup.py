"""What a few typed letters may name: words, volumes, or a page."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from topoi import words
from topoi.errors import TopoiError, Unavailable
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.shelf import shelf
from topoi_app.research.corpus.topics import largest
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.question import keywords
from topoi_app.research.question.wording import as_seed
from topoi_app.research.views.explorer.word import as_keywords
from topoi_app.research.views.volumes import ListedVolume, listed

WORDS = VOLUMES = 6


@dataclass(frozen=True)
class OfferedWord:
    word: str
    # Those that have it in any inflection or spelling.
    pages: int


@dataclass(frozen=True)
class LookedUp:
    build: str
    text: str
    # The word as typed and the commonest that begin so, or else those that are spelt nearly so.
    words: list[OfferedWord]
    # The first of `total` volumes.
    volumes: list[ListedVolume]
    total: int
    # The one that has this id.
    page: Reference | None


def look_up(build: Build, text: str) -> LookedUp:
    if not (text := " ".join(text.split())):
        return LookedUp(build.id, text, [], [], 0, None)
    books, row = shelf(build), build.row(text)
    found = books.described(text)
    in_title = pc.match_substring(books.titles.take(found), text, ignore_case=True).to_numpy(
        zero_copy_only=False
    )
    best = np.lexsort((books.day[found], ~in_title, found != build.cells.volume_numbers.get(text)))
    volumes = listed(build, found[best[:VOLUMES]])
    page = None if row is None else references(build, [row])[0]
    return LookedUp(build.id, text, _words(build, as_seed(text)), volumes, len(found), page)


def _words(build: Build, seed: str) -> list[OfferedWord]:
    if not seed:
        return []
    beginning = _beginning(build, seed)
    # "krieg" is offered as "Krieg".
    same = [word for word in beginning if word.casefold() == seed.casefold()]
    found = _occurring(build, [*(same or [seed]), *beginning])
    return found or _occurring(build, [] if " " in seed else build.vocabulary.nearest(seed))


def _beginning(build: Build, seed: str) -> list[str]:
    vocabulary, keys = build.vocabulary, build.bundle.lemmas["key"]
    start = words.modern(words.key(seed), vocabulary.language)
    lemmas = pc.indices_nonzero(pc.or_(pc.starts_with(keys, start), pc.starts_with(keys, start.capitalize())))
    commonest = lemmas.to_numpy()[largest(vocabulary.lemma_counts[lemmas.to_numpy()], WORDS)]
    return list(map(vocabulary.lemma_word, commonest.tolist()))


def _occurring(build: Build, candidates: list[str]) -> list[OfferedWord]:
    counted = (OfferedWord(word, _pages(build, word)) for word in list(dict.fromkeys(candidates))[:WORDS])
    return [each for each in counted if each.pages]


def _pages(build: Build, word: str) -> int:
    try:
        return build.index.count(keywords.pages(keywords.parse(build, as_keywords(build, word))[0]))
    except Unavailable:
        raise
    except TopoiError:
        # What cannot be searched for is no word, but may well be a title.
        return 0
