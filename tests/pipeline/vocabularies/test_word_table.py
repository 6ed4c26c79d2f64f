from itertools import pairwise

import numpy as np
import pyarrow as pa

from topoi import words
from topoi_pipeline.annotate.tokens import tokenise
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lemmas import Lemmas
from topoi_pipeline.vocabularies.word_table import Words


def table(pages, first_printings):
    forms = Forms(tokenise(pa.array(pages)), "de")
    return Words(forms, Lemmas(forms)).table(first_printings)


def test_only_telling_words_can_become_related_words():
    pages = ["Ohne Thäler 1871 und"] * 2 + ["ohne Tal 1871 x selten"] + ["Wald"] * 7
    found = table(pages, np.ones(10, bool))
    keys = found.forms.to_pylist()
    assert {key["key"] for key in keys if key["lemma"] in found.page_lemmas.indices} == {"tal", "thäler"}
    assert {key["key"]: (key["spelling"], key["count"]) for key in keys}["ohne"] == ("Ohne", 3)


def test_a_word_on_three_printings_of_one_page_cannot():
    found = table(["Thal"] * 3 + ["Berg"] * 3 + ["und"] * 7, ~np.isin(np.arange(13), [1, 2]))
    assert {each["word"]: each["pages"] for each in found.lemmas.to_pylist() if each["pages"]} == {"Berg": 3}
    assert found.page_lemmas.nnz == 3


def test_a_word_in_small_letters_is_no_noun_unless_the_corpus_writes_nouns_so():
    def lemmas(pages):
        return Lemmas(Forms(tokenise(pa.array(pages)), "de"))

    pages = ["er kam grad in das Haus, bei einem Grad unter dem Dach"] * 5 + ["in dem Haus am Wald"] * 600
    usual = lemmas([*pages, "in dem wald"])
    assert usual.of("grad", telling=True) == ["grad"] and usual.of("Grad", telling=True) == ["Grad"]
    assert usual.of("wald", telling=True) == ["Wald"]
    assert lemmas(pages + ["in dem haus am wald"] * 300).of("wald", telling=True) == ["Wald"]


def test_the_running_text_has_every_word_in_its_place():
    pages = ["Elsaß-Lothringen, das Land - das ist's.", "", "„Das Land“ ohne Thäler", "Elsaß"]
    found = table(pages, np.ones(4, bool))
    counts, likeliest = (found.forms[name].to_numpy() for name in ("count", "lemma"))
    text = found.sequence.indexed(counts, likeliest, len(found.lemmas), np.array([0, 0, 1, 0]))
    keys = [words.uncased(key) for key in found.forms["key"].to_pylist()]
    assert [[keys[form] for form in text.forms[a:b]] for a, b in pairwise(text.starts)] == [
        words.keys(page) for page in pages
    ]
    places = {key: text.places[a:b].tolist() for key, (a, b) in zip(keys, pairwise(text.bounds), strict=True)}
    assert (places["elsass-lothringen"], places["elsass"], places["land"]) == ([0], [0, 11], [3, 8])
    assert np.flatnonzero(text.pause_before(np.arange(12))).tolist() == [2, 4, 7, 9]
    assert text.cell_lemmas.sum(axis=1).tolist() == [8, 4]
    assert text.cell_lemmas[:, found.lemmas["word"].to_pylist().index("Land")].toarray().tolist() == [1, 1]


def test_a_lemma_is_written_in_the_commoner_of_its_spellings():
    for usual, rare in (("show", "shew"), ("colour", "color")):
        forms = Forms(tokenise(pa.array([f"they {usual} it"] * 5 + [f"they {rare} it"])), "en")
        assert set(Words(forms, Lemmas(forms)).table(np.ones(6, bool)).lemmas["word"].to_pylist()) == {
            "they",
            usual,
            "it",
        }
