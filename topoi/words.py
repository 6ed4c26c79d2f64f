"""The one normaliser for pages, queries and lexicons.

A word passes through these forms, each coarser than the one before:

    source  Cultuꝛvoͤlkeꝛn   shown to the reader, never changed
    plain   Culturvölkern   typography removed
    key     culturvölkern   what Solr indexes and the vocabulary counts
    modern  kulturvölkern   equal for the old and new spellings of a word; for matching, never for display
    stem    kulturvolk      equal for its inflections
"""

import re
import threading
import unicodedata

import Stemmer

# The private-use ligatures of the Medieval Unicode Font Initiative, which OCR ground truth is written in.
_LIGATURES = {
    "\ueada": "st", "\ueba2": "si", "\ueba3": "sl", "\ueba5": "sp", "\ueba6": "ss", "\ueba7": "ssi",
    "\ueec4": "ck", "\ueec5": "ct", "\ueedc": "tz", "\uf4f9": "ll", "\uf502": "ch",
    "\ue42c": "ä", "\ue644": "ö", "\ue72b": "ü",
}  # fmt: skip
_LETTER_FORMS = str.maketrans(
    {"ꝛ": "r", "Ꝛ": "R", "\u0364": "\u0308", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", **_LIGATURES}
)
_JOINED = "".join(_LIGATURES)
# Letters and digits, with the combining marks that belong to them.
WORD = re.compile(rf"(?:[^\W_]|[{_JOINED}])(?:[^\W_]+|[\u0300-\u036f\u1dc0-\u1dff{_JOINED}])*+")

_SPELLING: dict[str, list[tuple[str, str]]] = {
    "de": [
        (r"^ae", "ä"),
        (r"^oe", "ö"),
        (r"^ue", "ü"),
        (r"(?<=[ea])y", "i"),
        (r"(?<=..)ieen", "ien"),
        (r"th", "t"),
        (r"ph(?=[aäeioöulr]|$)", "f"),
        (r"cc(?=[eiäy])", "kz"),
        (r"c(?=[eiäy])", "z"),
        (r"c[ck]?(?!h)", "k"),
        (r"tz", "z"),
        (r"(?<=...)ir(?=(?:en|t|te[mnrs]?|end|ende[mnrs]?|ung|ungen|ungs.*)$)", "ier"),
        (r"(?<=...)niss$", "nis"),
        (r"(?<=[^aeiouäöü])aa(?=[rg]e|ss)", "a"),
        (r"(?<=ge)sammt", "samt"),
        (r"^hülf", "hilf"),
    ],
    "en": [
        (r"(?<=...)our(?=(?:s|ed|ing|able|ably|ites?|hoods?)?$)", "or"),
        (r"(?<=...)ick(?=s?$)", "ic"),
        (r"(?<=...)is(?=(?:e|es|ed|ing|ations?)$)", "iz"),
        (r"(?<=..[tb])re(?=s?$)", "er"),
        (r"(?<=fen)c(?=es?$)", "s"),
        (r"xion", "ction"),
        (r"^shew", "show"),
    ],
}
_RULES = {language: [(re.compile(old), new) for old, new in rules] for language, rules in _SPELLING.items()}
# A stemmer must not be shared between threads.
_stemmers = threading.local()


def plain(text: str) -> str:
    """Undo typography: ligatures, long s, round r, and the small e above a vowel."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).translate(_LETTER_FORMS))


def key(word: str) -> str:
    """The form in which a word is indexed and counted."""
    return plain(word).casefold()


def keys(text: str) -> list[str]:
    """The keys of the words of a text, in order."""
    return [key(word) for word in WORD.findall(text)]


def modern(word_key: str, language: str) -> str:
    """One spelling for Theil and Teil, Cultur and Kultur, colour and color."""
    for old, new in _RULES.get(language, ()):
        word_key = old.sub(new, word_key)
    return word_key


def stem(modern_word: str, language: str) -> str:
    """The Snowball stem; the word itself in a language that Snowball lacks."""
    if not hasattr(_stemmers, language):
        try:
            setattr(_stemmers, language, Stemmer.Stemmer(language, 0).stemWord)
        except KeyError:
            setattr(_stemmers, language, str)
    return getattr(_stemmers, language)(modern_word)
