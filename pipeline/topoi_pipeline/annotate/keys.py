"""The keys under which the words of pages are indexed.

Every word has one. Words that hyphens join also have one together, at the place of the first.
"""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.arrays import covered
from topoi_pipeline.annotate import passes
from topoi_pipeline.annotate.tokens import Tokens


def hyphenated(tokens: Tokens) -> tuple[np.ndarray, pa.DictionaryArray]:
    """Where each run of words with hyphens between begins, and its spelling."""
    is_hyphen = pc.is_in(tokens.forms, pa.array(words.HYPHENS)).to_numpy(zero_copy_only=False)
    lettered = tokens.matching(r"^\pL")
    at = passes.positions(tokens.ids, is_hyphen, 0, max(len(tokens.ids) - 1, 0))
    at = at[~tokens.spaced[at] & ~tokens.spaced[at + 1]]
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
        at = passes.positions(tokens.ids, is_twofold, 0, len(tokens.ids))
        self.opening_at = at[~passes.beside(tokens.ids, tokens.opens, at, -1, tokens.telling)]
        self._were = tokens.ids[self.opening_at]
        self.opening = (len(tokens.forms) - 1 + np.cumsum(is_twofold))[self._were]

    @property
    def totals(self) -> np.ndarray:
        """How often each entry occurs."""
        totals = np.bincount(np.append(self.opening, self.joined), minlength=len(self.keys))
        totals[: len(self._tokens.forms)] = self._tokens.counts - np.bincount(
            self._were, minlength=len(self._tokens.forms)
        )
        return totals
