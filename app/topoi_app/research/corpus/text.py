"""A build's running text: where forms stand, and how often lemmas occur on some pages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import covered, grouping, joined_rows
from topoi_app.research.corpus import loops
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered


class Text:
    def __init__(self, build: Build) -> None:
        self._bundle = bundle = build.bundle
        self.running = bundle.running
        self.forms, self.starts = self.running.forms, self.running.starts
        self.lengths = np.diff(self.starts)
        self._ends = self.starts[1:].astype(self.running.places.dtype)
        self.likeliest = build.vocabulary.likeliest
        self.cell = bundle.column("cell")
        # A reprinted page is evidence of the work that printed it first.
        self.work = bundle.column("work")[bundle.column("original")]
        self.lemmas = len(bundle.lemmas)
        self.tones = bundle.lemmas["tone"].to_numpy()
        self.content = bundle.lemmas["content"].to_numpy()
        self.lexicon = bundle.lemmas.schema.metadata[b"lexicon"].decode()

    def places(self, forms: np.ndarray) -> np.ndarray:
        """Where any of the forms begins, in order."""
        return np.sort(self._unsorted(forms))

    def _unsorted(self, forms: np.ndarray) -> np.ndarray:
        return joined_rows(self.running.places, self.running.bounds, forms)

    def frequency(self, forms: np.ndarray) -> int:
        return int((self.running.bounds[forms + 1] - self.running.bounds[forms]).sum())

    def rows(self, places: np.ndarray) -> np.ndarray:
        """The page of each of some places."""
        return loops.pages_of(places, self._nearest, self._ends)

    @cached_property
    def _nearest(self) -> np.ndarray:
        """The page at every so many places, since looking is many times faster than searching."""
        sizes = np.diff(-(-self.starts >> loops.STRIDE))
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    @remembered(32)
    def on_pages(self, *forms: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the pages with any of the forms, and how often each has: as seed, keyword or rate."""
        running, listed = self.running, np.array(forms, int)
        return loops.count_by_page(running.bounds, running.places, listed, self._nearest, self._ends)

    def pages_with_pair(self, first: int, second: int) -> int:
        """How many have the one form just before the other. Neither has a hyphen."""
        pair = np.array([[first], [second]])
        rarer = int(self.frequency(pair[1]) < self.frequency(pair[0]))
        places = self._unsorted(pair[rarer])
        places = places[self.forms.take(places + (1 - 2 * rarer), mode="clip") == pair[1 - rarer]] - rarer
        places = places[places >= 0]
        rows = self.rows(places)
        return int(np.count_nonzero(np.diff(rows[places + 1 < self._ends[rows]], prepend=-1)))

    def works(self, rows: np.ndarray) -> int:
        """How many some pages are evidence of."""
        return int(np.count_nonzero(np.bincount(self.work[rows])))

    def lemmas_at(self, places: np.ndarray) -> np.ndarray:
        return self.likeliest[self.forms[places]]

    def forms_of(self, lemmas: np.ndarray) -> np.ndarray:
        """Those that `lemmas_at` counts for the lemmas."""
        table = self._bundle.lemma_forms
        firsts = table.indptr[lemmas]
        forms = np.unique(table.indices[covered(firsts, table.indptr[lemmas + 1] - firsts)])
        return forms[np.isin(self.likeliest[forms], lemmas) & (self.hyphens[forms] == 0)]

    def words(self, lemmas: np.ndarray) -> list[str]:
        return self._bundle.lemmas["word"].take(lemmas).to_pylist() if len(lemmas) else []

    def lemma(self, word: str) -> int | None:
        """The one that `words` writes just so."""
        found = pc.index(self._bundle.lemmas["word"], word).as_py()
        return None if found < 0 else found

    def spellings(self, forms: np.ndarray) -> list[str]:
        return self._bundle.forms["spelling"].take(forms).to_pylist()

    @cached_property
    def hyphens(self) -> np.ndarray:
        """For each form: how many places it takes besides its first."""
        return pc.count_substring(self._bundle.forms["key"], "-").to_numpy()

    @cached_property
    def modern(self) -> np.ndarray:
        """A number for each form, equal where they differ only in spelling or letter case."""
        return self._bundle.forms["modern"].combine_chunks().dictionary_encode().indices.to_numpy()

    @cached_property
    def alphabet(self) -> np.ndarray:
        """Each form's rank as in a dictionary, whatever its case and accents, with numbers last."""
        keys = pc.utf8_lower(pc.utf8_ltrim(self._bundle.forms["key"], words.OPENING)).combine_chunks()
        keys = pc.replace_substring(pc.utf8_normalize(keys, "NFD"), "ß", "ss")
        bare = pc.replace_substring_regex(keys, "[\u0300-\u036f]", "")
        kind = pc.if_else(pc.match_substring_regex(keys, r"^\pL"), "a", "b")
        ranks = pc.rank(pc.binary_join_element_wise(kind, bare, keys, " "), tiebreaker="dense")
        return ranks.cast(pa.int32()).to_numpy()

    @cached_property
    def lettered(self) -> np.ndarray:
        """For each lemma: whether it is no number, formula, single letter or short scrap of OCR."""
        written, known = self._bundle.lemmas["word"], self._bundle.forms["is_word"].to_numpy()
        letters = pc.match_substring_regex(written, r"^(\pL\pM*){2,}$|^\p{Han}$|^I$").to_numpy()
        scrap = pc.match_substring_regex(written, r"^\p{Latin}{1,3}$").to_numpy() & known.any()
        return letters & ~(scrap & (np.bincount(self.likeliest, known, self.lemmas) == 0))

    @cached_property
    def totals(self) -> np.ndarray:
        """Of each lemma, in the whole corpus."""
        return np.bincount(self.likeliest, np.diff(self.running.bounds) * (self.hyphens == 0), self.lemmas)

    def warm(self) -> None:
        for table in ("_nearest", "modern", "alphabet", "lettered", "totals"):
            getattr(self, table)


@remembered()
def text_of(build: Build) -> Text:
    return Text(build)


@dataclass(frozen=True)
class LemmaCounts:
    """How often lemmas occur on some pages, by cell."""

    # The bundle's counts, the cells that are taken from them, and what is to be added to those or taken away.
    stored: csr_array
    whole: np.ndarray
    change: csr_array

    def of(self, lemmas: np.ndarray, cells: np.ndarray | None = None) -> csr_array:
        """Cells by these lemmas; with a mask of cells, nothing in the others."""
        wanted = np.ones(len(self.whole), bool) if cells is None else cells
        found = _part(self.stored, self.whole & wanted, lemmas)
        return found + _part(self.change, wanted, lemmas) if self.change.nnz else found

    def totals(self, cells: np.ndarray | None = None) -> np.ndarray:
        wanted = np.ones(len(self.whole), bool) if cells is None else cells
        parts = self.stored[np.flatnonzero(self.whole & wanted)], self.change[np.flatnonzero(wanted)]
        return parts[0].sum(axis=0) + parts[1].sum(axis=0)


def _part(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> csr_array:
    taken = (matrix if rows.all() else matrix[np.flatnonzero(rows)])[:, columns]
    starts = taken.indptr[np.append(0, np.cumsum(rows))]
    return csr_array((taken.data, taken.indices, starts), (len(rows), len(columns)))


def counts_on(build: Build, pages: np.ndarray) -> LemmaCounts:
    """For a mask of pages."""
    return _counts_on(build, np.packbits(pages).tobytes())


@remembered(8)
def _counts_on(build: Build, packed: bytes) -> LemmaCounts:
    """Of a split cell, the pages within or those without are read, whichever have fewer words."""
    text = text_of(build)
    pages = np.unpackbits(np.frombuffer(packed, np.uint8), count=len(text.cell)).astype(bool)
    lengths = text.lengths
    whole = np.bincount(text.cell, np.where(pages, lengths, -lengths)) > 0
    rows = np.flatnonzero(pages != whole[text.cell])
    lemmas = text.lemmas_at(covered(text.starts[rows], lengths[rows]))
    signs = np.repeat(np.where(pages[rows], 1, -1).astype(np.int32), lengths[rows])
    read = csr_array((signs, lemmas, np.append(0, np.cumsum(lengths[rows]))), (len(rows), text.lemmas))
    return LemmaCounts(
        text.running.cell_lemmas, whole, grouping(text.cell[rows], len(whole)).T.tocsr() @ read
    )


def offsets(page: str, length: int) -> np.ndarray:
    """Two columns: where each of a page's `length` words begins and ends in its text."""
    pieces = words.split(page)
    if len(pieces) // 2 == length:
        return np.cumsum(np.fromiter(map(len, pieces), int, len(pieces)))[:-1].reshape(-1, 2)
    # Some signs are words once they are plain (№), and some words are then signs (⑴).
    tokens = [token for at, piece in enumerate(pieces) for token in ([piece] if at % 2 else piece)]
    sizes = np.fromiter(map(len, tokens), int, len(tokens))
    is_word = np.array([bool(words.WORD.match(words.plain(token))) for token in tokens], bool)
    return np.column_stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)])[is_word]
