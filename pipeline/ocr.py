"""Score each page by how many of its words look rightly read."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from pipeline.annotate import Tokens
from pipeline.work import Work
from topoi import words

_CHUNK = 50_000
_RUN = 4
_TABLE_BITS = 24
# Letters mixed with digits, or a capital in the middle of a word.
_MISSHAPEN = r"\pL\pN+\pL|\p{Ll}\p{Lu}"
_MIN_OWN_WORDS = 5_000


def ocr_quality(tokens: Tokens, language: str, work: Work) -> np.ndarray:
    """From 0 to 1 for each page; NaN for a page without words."""
    is_word = pc.match_substring_regex(tokens.forms, r"\pL").to_numpy(zero_copy_only=False)
    is_word &= tokens.keys.is_valid().to_numpy(zero_copy_only=False)
    keys = tokens.keys.filter(is_word).dictionary_encode()
    trust = np.zeros(len(tokens.forms), np.float32)
    key = keys.indices.to_numpy()
    lexicon = _lexicon(keys.dictionary, np.bincount(key, tokens.counts[is_word]), language)
    trust[is_word] = 1 if lexicon is None else _trust(keys.dictionary, lexicon, language, work)[key]
    trust[pc.match_substring_regex(tokens.forms, _MISSHAPEN).to_numpy(zero_copy_only=False)] = 0
    right, total = _page_sums(tokens, trust), _page_sums(tokens, is_word.astype(np.float32))
    return np.divide(right, total, out=np.full_like(right, np.nan), where=total > 0)


def _page_sums(tokens: Tokens, by_form: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(tokens.starts) - 1, np.float32)
    filled = np.diff(tokens.starts) > 0
    sums[filled] = np.add.reduceat(by_form[tokens.ids], tokens.starts[:-1][filled])
    return sums


def _lexicon(keys: pa.Array, counts: np.ndarray, language: str) -> pa.Array | None:
    """The language's dictionary; failing that, the words that recur in the corpus, if they are enough."""
    if language in SUPPORTED_LANGUAGES:
        entries = DefaultDictionaryFactory().get_dictionary(language)
        return pa.array(words.key("\n".join(entries)).split("\n"))
    recurs = counts >= 5
    if recurs.sum() >= _MIN_OWN_WORDS and counts[recurs].sum() > counts.sum() / 2:
        return keys.filter(recurs)
    return None


def _trust(keys: pa.Array, lexicon: pa.Array, language: str, work: Work) -> np.ndarray:
    """How likely each key is a real word."""
    unknown = ~pc.is_in(keys, lexicon).to_numpy(zero_copy_only=False)
    strange = keys.filter(unknown).to_pylist()
    chunks = [strange[start : start + _CHUNK] for start in range(0, len(strange), _CHUNK)]
    respelt = work.map("Scoring OCR", partial(_modernise, language), chunks)
    modern = pa.array([key for chunk in respelt for key in chunk], pa.string())
    trust = np.ones(len(keys), np.float32)
    trust[unknown] = pc.is_in(modern, lexicon).to_numpy(zero_copy_only=False)
    return trust


def _modernise(language: str, keys: list[str]) -> list[str]:
    return [words.modern(key, language) for key in keys]
