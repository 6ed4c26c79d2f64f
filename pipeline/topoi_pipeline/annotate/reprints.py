"""Find the pages that repeat an earlier page.

MinHash over runs of letters proposes candidates. Each is then compared, letter by letter, with the original
of its group and never with another copy, so that a chain of small changes cannot join unrelated pages.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rensa import RMinHash

from topoi.arrays import load_array
from topoi.compiled import kernel
from topoi.files import replacing
from topoi_pipeline.annotate.tokens import VERSION as TOKENS_VERSION
from topoi_pipeline.annotate.tokens import Tokens, code_points
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Shard

# Part of every cache entry's name: raise it when signatures change.
VERSION = 1
# Shorter pages are the same by chance too often.
MIN_LETTERS = 100
# One less the edit distance, as a share of the longer page.
MIN_SIMILARITY = 0.75

_RUN = 6
_BANDS, _BAND_WIDTH = 42, 3
_HASHES = _BANDS * _BAND_WIDTH
_MIN_AGREEING = _HASHES // 5
# Bounds the work on a page that resembles thousands.
_MAX_TRIES = 4
_BATCH = 500
# Page numbers, running heads and sheet marks stand within this many words of a page's ends.
_MARGIN = 3


def find_reprints(
    tokens: Tokens, years: np.ndarray, runner: Runner, shards: Sequence[Shard] = ()
) -> np.ndarray:
    """For each page the row of its original: the earliest page of its group, or else the page itself.

    Given the shards that the tokens are of, their signatures are cached.
    """
    signatures = _signatures(tokens, runner, shards)
    letters = tokens.page_sums(pc.utf8_length(tokens.keys).fill_null(0).to_numpy())
    # Undated pages come last.
    rows = np.argsort(years, kind="stable")
    rows = rows[letters[rows] >= MIN_LETTERS]
    later, earlier = _candidates(signatures[rows])
    pages, first = np.unique(later, return_index=True)
    keys = tokens.keys.to_numpy(zero_copy_only=False)

    @lru_cache(1024)
    def words_of(row: int) -> list[str]:
        return list(filter(None, keys[tokens.ids[tokens.starts[row] : tokens.starts[row + 1]]].tolist()))

    originals = np.arange(len(years), dtype=np.int32)
    with runner.bar("Comparing reprints", len(pages)) as advance:
        for row, similar in zip(rows[pages].tolist(), np.split(rows[earlier], first)[1:], strict=True):
            for original in list(dict.fromkeys(originals[similar].tolist()))[:_MAX_TRIES]:
                if _same_text(words_of(row), words_of(original)):
                    originals[row] = original
                    break
            advance(1)
    return originals


def _signatures(tokens: Tokens, runner: Runner, shards: Sequence[Shard]) -> np.ndarray:
    """The MinHash signature of each page."""
    keys = tokens.keys.fill_null("")
    letters = code_points(keys)
    bounds = np.concatenate([[0], np.cumsum(pc.utf8_length(keys).to_numpy(), dtype=np.int64)])

    def signed(first: int, pages: int) -> np.ndarray:
        starts, signatures = tokens.starts[first : first + pages + 1], np.empty((pages, _HASHES), np.uint16)
        for start in range(0, pages, _BATCH):
            runs, offsets = _runs(tokens.ids, starts[start : start + _BATCH + 1], letters, bounds)
            digests = RMinHash.digest_matrix_from_flat_token_hashes(runs, offsets, _HASHES, 1)
            # The low 16 bits tell two hashes apart well enough.
            signatures[start : start + _BATCH] = np.array(digests.to_rows(), np.uint32)
        return signatures

    first, parts = 0, []
    with runner.bar("Finding reprints", len(shards)) as advance:
        for shard in shards:
            path = runner.cached("signatures", f"{shard.digest}-{TOKENS_VERSION}-{VERSION}.npy")
            if not path.exists():
                with replacing(path) as draft:
                    np.save(draft, signed(first, shard.pages))
            parts.append(load_array(path))
            first += shard.pages
            advance(1)
    return np.concatenate([*parts, signed(first, len(tokens.starts) - 1 - first)])


@kernel
def _runs(
    ids: np.ndarray, starts: np.ndarray, letters: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each letter of each page, the run that ends in it, packed into a number.

    Runs pass over spaces and punctuation, which OCR and line breaks disturb most.
    """
    size = 0
    for form in ids[starts[0] : starts[-1]]:
        size += bounds[form + 1] - bounds[form]
    runs, offsets = np.empty(size, np.uint64), np.zeros(len(starts), np.uint64)
    at = 0
    for page in range(len(starts) - 1):
        run = np.int64(0)
        for form in ids[starts[page] : starts[page + 1]]:
            for letter in range(bounds[form], bounds[form + 1]):
                run = (run << 10 ^ np.int64(letters[letter])) & ((1 << 10 * _RUN) - 1)
                runs[at] = run
                at += 1
        offsets[page + 1] = at
    return runs, offsets


def _candidates(signatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a later and an earlier page, by the later one and then with the most similar first."""
    pages = len(signatures)
    found = []
    for band in range(_BANDS):
        hashes = signatures[:, band * _BAND_WIDTH : (band + 1) * _BAND_WIDTH].astype(np.int64)
        buckets = hashes @ (1 << 16 * np.arange(_BAND_WIDTH))
        found.append(_pairs(signatures, buckets, np.argsort(buckets, kind="stable")))
    pairs = np.unique(np.concatenate(found))
    rest, earlier = np.divmod(pairs, max(pages, 1))
    return rest // _HASHES, earlier


@kernel
def _pairs(signatures: np.ndarray, buckets: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Pair each page with the first and the previous one of its bucket, which keeps large buckets linear.

    A pair is one number that sorts by later page, differing hashes and earlier page.
    """
    pairs = np.empty(2 * len(order), np.int64)
    first = at = 0
    for place in range(1, len(order)):
        page = order[place]
        if buckets[page] != buckets[order[first]]:
            first = place
            continue
        for other in (order[first], order[place - 1]):
            agreeing = 0
            for column in range(_HASHES):
                agreeing += signatures[page, column] == signatures[other, column]
            if agreeing >= _MIN_AGREEING:
                pairs[at] = (page * _HASHES + _HASHES - agreeing) * len(order) + other
                at += 1
    return pairs[:at].copy()


def _same_text(one: list[str], other: list[str]) -> bool:
    if one == other:
        return True
    similarity = Levenshtein.normalized_similarity("".join(one), "".join(other), score_cutoff=MIN_SIMILARITY)
    return bool(similarity) and not _other_figures(one, other)


def _other_figures(one: list[str], other: list[str]) -> bool:
    """Whether these are one form filled in twice, like two tables or two days' prices."""
    first, second = _figures(one), _figures(other)
    changed = min((first - second).total(), (second - first).total())
    return changed > min(first.total(), second.total()) / 4 and changed > len(one) / 50


def _figures(page: list[str]) -> Counter[tuple[str, ...]]:
    """Each group of digits with its neighbours, so that 4.27 and 4.13 have nothing in common."""
    digits = [word if word.isdigit() else "" for word in page[_MARGIN:-_MARGIN]]
    return Counter(run for run in zip(["", *digits], digits, [*digits[1:], ""], strict=False) if run[1])
