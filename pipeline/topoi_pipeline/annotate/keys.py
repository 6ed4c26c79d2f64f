"""The keys under which the words of pages are indexed.

Every word has one. Words that hyphens join also have one together, at the place of the first.
"""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import covered, grouping
from topoi_pipeline.annotate.tokens import Tokens


def telling(tokens: Tokens) -> np.ndarray:
    """The forms after which a capital means something."""
    return np.fromiter(map(words.tells, tokens.spellings), bool, len(tokens.forms))


def hyphenated(tokens: Tokens) -> tuple[np.ndarray, pa.DictionaryArray]:
    """Where each run of words with hyphens between begins, and its spelling."""
    is_hyphen = pc.is_in(tokens.forms, pa.array(words.HYPHENS)).to_numpy(zero_copy_only=False)
    lettered = tokens.matching(r"^\pL")
    at = np.flatnonzero(is_hyphen[tokens.ids[:-1]] & ~tokens.spaced[:-1] & ~tokens.spaced[1:])
    at = at[lettered[tokens.ids[at - 1]] & lettered[tokens.ids[at + 1]]]
    opening = np.flatnonzero(np.diff(at, prepend=-9) != 2)
    firsts, sizes = at[opening] - 1, np.diff(opening, append=len(at)) + 1
    positions = 2 * covered(firsts * 0, sizes) + np.repeat(firsts, sizes)
    offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
    runs = pa.ListArray.from_arrays(offsets, tokens.forms.take(tokens.ids[positions]))
    return firsts, pc.binary_join(runs, "-").dictionary_encode()


class Keys:
    def __init__(self, tokens: Tokens, twofold: Collection[str]) -> None:
        """`twofold` are the keys that stand for different words in different letter cases."""
        self._tokens = tokens
        self.joined_at, joined = hyphenated(tokens)
        is_twofold = pc.is_in(tokens.keys, pa.array(twofold, pa.string())).to_numpy(zero_copy_only=False)
        apart, runs = tokens.forms.filter(is_twofold), joined.dictionary
        inside, opening = (
            pa.array([words.cased(word, tells) for word in apart.to_pylist()], pa.string())
            for tells in (True, False)
        )
        folded = pa.array([run.casefold() for run in runs.to_pylist()], pa.string())
        # One entry for each form, then for those forms at the start of a sentence, then for each joined run.
        self.keys = pa.concat_arrays(
            [pc.replace_with_mask(tokens.keys, pa.array(is_twofold), inside), opening, folded]
        )
        self.spellings = pa.concat_arrays([tokens.forms, apart, runs])
        self.joined = joined.indices.to_numpy() + len(tokens.forms) + len(apart)
        at = np.flatnonzero(is_twofold[tokens.ids])
        at = at[~tokens.before(at, telling(tokens))]
        self.ids = tokens.ids.copy()
        self._were = tokens.ids[at]
        self.ids[at] = self._opening = (len(tokens.forms) - 1 + np.cumsum(is_twofold))[self._were]

    @property
    def totals(self) -> np.ndarray:
        """How often each entry occurs."""
        totals = np.bincount(np.append(self._opening, self.joined), minlength=len(self.keys))
        totals[: len(self._tokens.forms)] = self._tokens.counts - np.bincount(
            self._were, minlength=len(self._tokens.forms)
        )
        return totals

    def by_page(self, columns: np.ndarray, width: int) -> csr_array:
        """Counts of pages by columns, given each entry's column or -1."""
        tokens, shape = self._tokens, (len(self._tokens.starts) - 1, len(self.keys))
        single = csr_array((np.ones_like(self.ids), self.ids, tokens.bounds), shape)
        places = tokens.page_of(self.joined_at).astype(np.int32), self.joined
        joined = csr_array((np.ones(len(self.joined), np.int32), places), shape)
        return single @ (groups := grouping(columns, width)) + joined @ groups

    def pages(self) -> pa.Array:
        """Each page as Solr gets it: spaces between the places, and a new string for a place's second key."""
        tokens, ids = self._tokens, self.ids.copy()
        stacked = pc.binary_join_element_wise(
            self.keys.take(ids[self.joined_at]), self.keys.take(self.joined), "|"
        )
        ids[self.joined_at] = len(self.keys) + np.arange(len(stacked))
        is_word = tokens.is_word[tokens.ids]
        starts = np.concatenate([[0], np.cumsum(is_word)])[tokens.starts].astype(np.int32)
        places = pa.concat_arrays([self.keys, stacked]).take(ids[is_word])
        return pc.split_pattern(pc.binary_join(pa.ListArray.from_arrays(starts, places), " "), "|")
