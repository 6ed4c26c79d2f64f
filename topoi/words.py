"""The one normaliser for pages, queries and lexicons.

A word passes through these forms, each coarser than the one before:

    source  Cultuꝛvoͤlkeꝛn   shown to the reader, never changed
    plain   Culturvölkern   typography removed
    key     culturvölkern   what Solr indexes and the vocabulary counts; see `cased` for the exception
    modern  kulturvölkern   equal for the old and new spellings of a word; for matching, never for display

Which of them are one lemma is decided for each corpus, when it is built.
"""

import re
import threading
import unicodedata
from functools import cache
from itertools import chain, filterfalse

import regex
import Stemmer
from icu4py.breakers import WordBreaker

# The private-use ligatures of the Medieval Unicode Font Initiative, which OCR ground truth is written in.
_LIGATURES = {
    "\ueada": "st", "\ueba2": "si", "\ueba3": "sl", "\ueba5": "sp", "\ueba6": "ss", "\ueba7": "ssi",
    "\ueec4": "ck", "\ueec5": "ct", "\ueedc": "tz", "\uf4f9": "ll", "\uf502": "ch",
    "\ue42c": "ä", "\ue644": "ö", "\ue72b": "ü",
}  # fmt: skip
_LETTER_FORMS = {
    "ꝛ": "r",
    "Ꝛ": "R",
    "\u0364": "\u0308",
    "æ": "ae",
    "Æ": "Ae",
    "œ": "oe",
    "Œ": "Oe",
    **_LIGATURES,
}
_LETTER_FORM = re.compile(f"[{''.join(_LETTER_FORMS)}]")
_JOINED = "".join(_LIGATURES)
# Letters and digits, with the marks and joiners that belong to them, and the quotes within Hebrew words.
WORD = regex.compile(
    rf"[\p{{L}}\p{{N}}{_JOINED}](?:[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d{_JOINED}]++|(?<=\p{{Hebrew}})[׳״](?=[א-ת]))*+"
)
_WORDS = regex.compile(f"({WORD.pattern})")
# Scripts that put no spaces between words.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")
# Fraktur's hyphen is a double one, which OCR reads as an equals sign.
HYPHENS = frozenset("-‐‑⸗=")
# Hyphens, joiners, and the vowel signs that Hebrew and Arabic may leave out.
_OPTIONAL = re.compile("[-\u200c\u200d\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4-\u05c7\u0640\u064b-\u0652\u0670]")
# Begins the key of a word whose capital tells nothing.
OPENING = "^"

# Letters without which a rule cannot apply, since those are far quicker to look for; old; and new.
_SPELLING: dict[str, list[tuple[str, str, str]]] = {
    "de": [
        ("ae", r"^ae", "ä"),
        ("oe", r"^oe", "ö"),
        ("ue", r"^ue", "ü"),
        ("y", r"(?<=[ea])y", "i"),
        ("ieen", r"(?<=..)ieen", "ien"),
        ("th", r"th", "t"),
        ("ph", r"ph(?=[aäeioöulr]|$)", "f"),
        ("cc", r"cc(?=[eiäy])", "kz"),
        ("c", r"c(?=[eiäy])", "z"),
        ("c", r"c[ck]?(?!h)", "k"),
        ("tz", r"tz", "z"),
        ("ir", r"(?<=...)ir(?=(?:en|t|te[mnrs]?|end|ende[mnrs]?|ung|ungen|ungs.*)$)", "ier"),
        ("niss", r"(?<=...)niss$", "nis"),
        ("aa", r"(?<=[^aeiouäöü])aa(?=[rg]e|ss)", "a"),
        ("sammt", r"(?<=ge)sammt", "samt"),
        ("hülf", r"^hülf", "hilf"),
    ],
    "en": [
        ("our", r"(?<=...)our(?=(?:s|ed|ing|able|ably|ites?|hoods?)?$)", "or"),
        ("ick", r"(?<=...)ick(?=s?$)", "ic"),
        ("is", r"(?<=...)is(?=(?:e|es|ed|ing|ations?)$)", "iz"),
        ("re", r"(?<=..[tb])re(?=s?$)", "er"),
        ("fenc", r"(?<=fen)c(?=es?$)", "s"),
        ("xion", r"xion", "ction"),
        ("shew", r"^shew", "show"),
    ],
}
_RULES = {
    language: [(sign, re.compile(old).sub, new) for sign, old, new in rules]
    for language, rules in _SPELLING.items()
}
# A stemmer must not be shared between threads.
_stemmers = threading.local()


def plain(text: str) -> str:
    """Undo typography: ligatures, long s, round r, and the small e above a vowel."""
    if text.isascii():
        return text
    text = _LETTER_FORM.sub(lambda found: _LETTER_FORMS[found[0]], unicodedata.normalize("NFKC", text))
    return unicodedata.normalize("NFC", text)


def key(word: str) -> str:
    """The form in which a word is indexed and counted."""
    return plain(word).casefold()


@cache
def _european() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Any sign beyond Europe's scripts; and `_WORDS` for a text without one, three times as fast in `re`."""
    blocks = chain(
        range(0x590), range(0x1D00, 0x2E80), range(0xA720, 0xA800), range(0xFB00, 0xFB07), [0xFFFD]
    )
    signs = [*filterfalse(_UNSPACED.match, map(chr, blocks)), *_JOINED]
    first, further = (
        re.escape("".join(s for s in signs if WORD.fullmatch(start + s))) for start in ("", "a")
    )
    return re.compile(f"[^{re.escape(''.join(signs))}]"), re.compile(f"([{first}][{further}]*+)")


def split(text: str) -> list[str]:
    """What lies between the words and the words themselves, in turn; the first and the last are no words."""
    beyond, european = _european()
    if not beyond.search(text):
        return european.split(text)
    pieces = _WORDS.split(text)
    if not _UNSPACED.search(text):
        return pieces
    finer = pieces[:1]
    for run, gap in zip(pieces[1::2], pieces[2::2], strict=True):
        for word in WordBreaker(run, "") if _UNSPACED.search(run) else [run]:
            finer += [word, ""]
        finer[-1] = gap
    return finer


def count(text: str) -> int:
    """How often `WORD` matches. What is all letters between two spaces is one word, and needs no pattern."""
    pieces = text.split()
    others = list(filterfalse(str.isalpha, pieces))
    return len(pieces) - len(others) + len(WORD.findall(" ".join(others)))


def keys(text: str) -> list[str]:
    """The keys of the words of a text, in order."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    return [key(word) for word in split(text)[1::2]]


def tells(before: str) -> bool:
    """Whether a capital means something after this, and is not owed to the start of a sentence."""
    return before[-1:].islower() or before[-1:] in (",", ";", "&")


def cased(plain_word: str, telling: bool) -> str:
    """The key of a form that a corpus has as two words: ehe, Ehe, and ^ehe where it opens a sentence."""
    lower = plain_word.lower()
    if not plain_word[0].isupper():
        return lower
    return lower.capitalize() if telling and not plain_word.isupper() else OPENING + lower


def any_case(word_key: str) -> set[str]:
    """The keys that a word may be indexed under."""
    return {word_key, word_key.capitalize(), OPENING + word_key}


def uncased(any_key: str) -> str:
    return any_key.removeprefix(OPENING).casefold()


def modern(word_key: str, language: str) -> str:
    """One spelling for Theil and Teil, colour and color, anti-slavery and antislavery."""
    word_key = _OPTIONAL.sub("", word_key)
    for sign, replace, new in _RULES.get(language, ()):
        if sign in word_key:
            word_key = replace(new, word_key)
    return word_key


def stem(modern_word: str, language: str) -> str:
    """The Snowball stem, which different words share; the word itself where Snowball lacks a language."""
    if not hasattr(_stemmers, language):
        try:
            setattr(_stemmers, language, Stemmer.Stemmer(language, 0).stemWord)
        except KeyError:
            setattr(_stemmers, language, str)
    return getattr(_stemmers, language)(modern_word)
