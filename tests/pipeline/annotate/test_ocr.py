import random

import numpy as np
import pyarrow as pa
import pytest

from topoi_pipeline.annotate.ocr import ocr_quality
from topoi_pipeline.annotate.tokens import tokenise

POOR = 0.9
ENGLISH = (
    "The merchants of the northern towns had long complained that the river was closed to their ships, and "
    "when the council met in the spring they brought their letters and their accounts before it. Nobody "
    "could say what the harvest would bring, but the price of bread had doubled since winter and the people "
    "were growing restless."
)


@pytest.fixture
def scores():
    return lambda texts, language: ocr_quality(tokenise(pa.array(texts)), language)


def misread(text, rate, seed=1):
    chance = random.Random(seed)
    return "".join(chance.choice("ilcnutf") if c != " " and chance.random() < rate else c for c in text)


def test_a_single_page_scores_lower_the_more_is_misread(scores):
    found = [scores([misread(ENGLISH, rate)], "en")[0] for rate in (0, 0.03, 0.1, 0.3)]
    assert found[0] == 1
    assert (np.diff(found) < 0).all()
    assert found[2] < POOR


def test_old_spelling_and_compounds_are_no_errors(scores):
    old = (
        "Es muß ſeyn, daß der groͤßte Theil dieſer Thatſachen fuͤr die Cultur der Colonien von Werth iſt, "
        "wie die Dampfkeſſelfabrikanten bey ihrer Rechnung conſtatirt haben."
    )
    garbled = "Es mnß seyu, daß dcr größtc Tbeil dieſer Thatfacheu sür die Cnltnr dcr Colouicn vou Wcrth ift."
    clean, noisy = scores([old, garbled], "de")
    assert clean > 0.97
    assert noisy < 0.6


def test_recurring_names_are_trusted_but_recurring_misreadings_are_not(scores):
    name, misreading = scores(["the Xhosa", "the tbe"] * 20 + [ENGLISH] * 20, "en")[:2]
    assert name > 0.85
    assert misreading == 0.5


@pytest.mark.parametrize("language", ["en", "zz"])
def test_a_page_without_words_has_no_score(scores, language):
    found = scores(["", "the house", "– 12 –", "house 1871", ""], language)
    assert found.dtype == np.float32
    np.testing.assert_array_equal(found, [np.nan, 1, np.nan, 1, np.nan])
    assert np.isnan(scores([""], language)).all()


def test_a_small_corpus_without_a_dictionary_is_judged_by_the_shape_of_its_words(scores):
    assert scores(["habari za asubuhi rafiki", "haBari za asu6uhi rafiki"], "zz").tolist() == [1, 0.5]


def test_a_large_corpus_is_its_own_dictionary(scores):
    chance = random.Random(1)
    syllables = [consonant + vowel for consonant in "bdgkmprsvz" for vowel in "aeo"]
    vocabulary = ["".join(chance.choices(syllables, k=4)) for _ in range(6000)]
    pages = [" ".join(chance.choices(vocabulary, k=200)) for _ in range(400)]
    found = scores([*pages, misread(pages[0], 0.05)], "zz")
    assert found[:-1].min() > 0.97
    assert found[-1] < POOR
