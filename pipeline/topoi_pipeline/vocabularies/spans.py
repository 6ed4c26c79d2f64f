"""Words that are several tokens long: finding listed ones, and counting them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from topoi import words
from topoi.arrays import covered
from topoi_pipeline.vocabularies.forms import Forms


@dataclass(frozen=True)
class Spans:
    """Stretches of tokens, each with a number for what it is."""

    starts: np.ndarray
    ends: np.ndarray
    values: np.ndarray

    def __getitem__(self, kept: np.ndarray) -> "Spans":
        return Spans(self.starts[kept], self.ends[kept], self.values[kept])

    def __add__(self, other: "Spans") -> "Spans":
        return Spans(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def positions(self) -> np.ndarray:
        """Those of all their tokens."""
        return covered(self.starts, self.ends - self.starts)

    def apart(self) -> "Spans":
        """In order and without overlaps: the leftmost wins, then the longest, then the first."""
        spans = self[np.lexsort((-self.ends, self.starts))]
        return spans[spans.starts >= np.concatenate([[0], np.maximum.accumulate(spans.ends)[:-1]])]

    def counts(self, forms: Forms, width: int) -> csr_array:
        """Pages by values."""
        places = forms.page_of(self.starts).astype(np.int32), self.values.astype(np.int32)
        shape = len(forms.tokens.starts) - 1, width
        return coo_array((np.ones(len(self.starts), np.int32), places), shape=shape).tocsr()


NO_SPANS = Spans(*np.empty((3, 0), np.int64))


def find_listed(forms: Forms, entries: list[str]) -> Spans:
    """Where entries occur, in any letter case or spelling and, if of several words, any inflection.

    The values are indices of `entries`. A hyphen, apostrophe or full stop may stand between the words.
    """
    # A single word has no neighbour to confirm it, and its stem would match too much: Polen, Pol.
    singles = {forms.modern(keys[0]): n for n, keys in enumerate(map(words.keys, entries)) if len(keys) == 1}
    singles = {key + "s": number for key, number in singles.items()} | singles
    single = np.full(len(forms.spellings), -1)
    if singles:
        single[:] = [singles.get(forms.modern(word), -1) for word in forms.spellings]
    at = np.concatenate(list(forms.positions(single >= 0)))
    return (_find_longer(forms, entries) + Spans(at, at + 1, single[forms.tokens.ids[at]])).apart()


def _find_longer(forms: Forms, entries: list[str]) -> Spans:
    articles = ("der", "des", "dem", "den") if forms.language == "de" else ()

    def stem(key: str) -> str:
        return "der" if key in articles else words.stem(forms.modern(key), forms.language)

    # A trie over stems, walked for all positions at once.
    symbols: dict[str, int] = {}
    edges: dict[int, int] = {}
    ending: dict[int, int] = {}
    for number, entry in enumerate(entries):
        node, keys = 0, words.keys(entry)
        for key in keys if len(keys) > 1 else ():
            symbol = symbols.setdefault(stem(key), len(symbols) + 1)
            node = edges.setdefault(node << 32 | symbol, len(edges) + 1)
        ending.setdefault(node, number)
    if not edges:
        return NO_SPANS
    edge_keys = np.array(sorted(edges))
    targets = np.array([edges[key] for key in edge_keys.tolist()])
    entry_at = np.array([ending.get(node, -1) for node in range(len(edges) + 1)])
    symbol_of = np.zeros(len(forms.spellings), np.int64)
    moderns = forms.moderns.filter(forms.is_word).dictionary_encode()
    of_modern = [symbols.get(words.stem(key, forms.language), 0) for key in moderns.dictionary.to_pylist()]
    symbol_of[forms.is_word] = np.array(of_modern, np.int64)[moderns.indices.to_numpy()]
    symbol_of[forms.spelt_as(articles)] = symbols.get("der", 0)
    mark = forms.matching(r"^[-‐⸗=.'’]$")

    found = NO_SPANS
    for starts in forms.positions(np.isin(symbol_of, edge_keys)):
        at, nodes = starts, np.zeros_like(starts)
        while len(at):
            wanted = nodes << 32 | symbol_of[forms.tokens.ids[at]]
            edge = np.searchsorted(edge_keys, wanted).clip(max=len(edge_keys) - 1)
            alive = edge_keys[edge] == wanted
            starts, at, nodes = starts[alive], at[alive], targets[edge[alive]]
            found += Spans(starts, at + 1, entry_at[nodes])[entry_at[nodes] >= 0]
            at = at + forms.beside(at, 1, mark)
            alive = forms.beside(at, 1, forms.is_word)
            starts, at, nodes = starts[alive], at[alive] + 1, nodes[alive]
    return found
