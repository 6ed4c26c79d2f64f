import random
import unicodedata
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from rapidfuzz.distance import Levenshtein

from topoi import words
from topoi_app.research.corpus.misreadings import slip
from topoi_app.research.corpus.neighbours import Neighbours
from topoi_pipeline.annotate.keys import Keys
from topoi_pipeline.annotate.tokens import tokenise

ALPHABET = [
    *"abcdefstuoAOUßäöü0½-.,' \n",
    "ſ",
    "ꝛ",
    "ﬁ",
    "aͤ",
    "Uͤ",
    "o\u0308",
    "\uf502",
    "⸗",
    "İ",
    "æ",
    "\u00a0",
    "_",
    "कि",
    "中国",
]


def texts(seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(ALPHABET, k=rng.randint(0, 40))) for _ in range(50)]


@pytest.mark.parametrize(
    ("printed", "key"),
    [
        ("Kloſter", "kloster"),
        ("Voͤlkeꝛ", "völker"),
        ("Uͤbung", "übung"),
        ("Straße", "strasse"),
        ("Treﬀen", "treffen"),
        ("Mu\u0308hle", "mühle"),
        ("dur\uf502", "durch"),
        ("\ue72bber", "über"),
    ],
)
def test_typography_does_not_change_a_words_key(printed, key):
    assert words.keys(f"({printed})") == [key]


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("de", "Theil", "Teil"),
        ("de", "Cultur", "Kultur"),
        ("de", "Centrum", "Zentrum"),
        ("de", "Oeffnung", "Öffnung"),
        ("de", "seyn", "sein"),
        ("de", "Colonieen", "Kolonien"),
        ("de", "condensiren", "kondensieren"),
        ("en", "labour", "labor"),
        ("en", "publick", "public"),
        ("en", "defence", "defense"),
    ],
)
def test_old_and_new_spellings_meet(language, old, new):
    assert words.modern(words.key(old), language) == words.modern(words.key(new), language)


@pytest.mark.parametrize(
    ("a", "b"), [("Sache", "Sage"), ("Wirt", "wird"), ("Kirche", "Kirsche"), ("Zelle", "Kelle")]
)
def test_different_words_stay_apart(a, b):
    assert words.modern(words.key(a), "de") != words.modern(words.key(b), "de")


@pytest.mark.parametrize("seed", range(10))
def test_a_key_is_the_same_in_every_unicode_form_and_when_taken_twice(seed):
    for text in texts(seed):
        assert words.keys(unicodedata.normalize("NFD", text)) == words.keys(text)
        assert [words.key(key) for key in words.keys(text)] == words.keys(text)


@pytest.mark.parametrize("seed", range(10))
def test_pages_are_indexed_under_the_keys_that_queries_and_snippets_use(seed):
    pages = texts(seed)
    tokens = tokenise(pa.array(pages))
    keys = Keys(tokens, ()).keys.take(tokens.ids).to_pylist()
    places = [list(filter(None, keys[first:end])) for first, end in pairwise(tokens.starts)]
    assert places == list(map(words.keys, pages))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("भारत की स्वतंत्रता।", "भारत की स्वतंत्रता"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("كَتَبَ الوَلَدُ، می‌خواهم", "كَتَبَ الوَلَدُ می‌خواهم"),
        ("בְּרֵאשִׁית צה״ל", "בְּרֵאשִׁית צה״ל"),
        ("中国人民的历史。", "中国 人民 的 历史"),
        ("私は東京の学生です", "私 は 東京 の 学生 です"),
    ],
)
def test_words_of_any_script_stay_whole_and_apart(text, expected):
    assert words.keys(text) == list(map(words.key, expected.split()))
    assert "".join(words.split(text)) == text


def test_a_look_alike_is_a_smaller_slip_than_another_letter():
    assert [slip("asia", each) for each in ("asia", "asla", "asma", "afla")] == [0, 0.5, 1, 1]
    assert slip("moderne", "modeme") == 0.5


@pytest.mark.parametrize("seed", range(10))
def test_the_quick_search_for_near_keys_misses_none(seed):
    rng = random.Random(seed)
    keys = sorted({"".join(rng.choices("abnäßя字", k=rng.randint(1, 6))) for _ in range(800)})
    neighbours = Neighbours(pa.array(keys), np.arange(len(keys)))
    for key in rng.sample(keys, 10):
        near = {row: other for row, other in enumerate(keys) if abs(len(other) - len(key)) <= 1}
        for edits in (1, 2):
            assert neighbours.of(key, edits) == {
                r: k for r, k in near.items() if Levenshtein.distance(key, k) <= edits
            }


def test_counting_agrees_with_the_pattern():
    chance = random.Random(5)
    for _ in range(500):
        text = "".join(chance.choices("ab äſ7²_-.'\n\u00a0\u0364\u200d\ueadaאב״語", k=chance.randrange(30)))
        assert words.count(text) == len(words.WORD.findall(text))


def test_every_sign_is_split_as_the_pattern_of_a_word_has_it():
    for sign in map(
        chr, [*range(0xE00), *range(0x1C00, 0x2E80), *range(0xA700, 0xA810), *range(0xE000, 0x10000)]
    ):
        if not words._UNSPACED.match(sign):
            text = f"{sign} a{sign}b {sign}a"
            assert words.split(text)[1::2] == words.WORD.findall(text) and "".join(words.split(text)) == text
