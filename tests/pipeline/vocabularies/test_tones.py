import numpy as np
import pyarrow as pa
import pytest

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.annotate.tokens import tokenise
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lemmas import Lemmas
from topoi_pipeline.vocabularies.tones import own_lexicon
from topoi_pipeline.vocabularies.word_table import Words


def tones(text, language, lexicon=None):
    forms = Forms(tokenise(pa.array([text] * 3)), language)
    lemmas = Words(forms, Lemmas(forms)).table(np.ones(3, bool), lexicon).lemmas
    return {each["word"]: each["tone"] for each in lemmas.to_pylist() if each["tone"]}


def test_inflections_and_old_spellings_have_their_lemmas_tone():
    found = tones("die muthigen Männer und ihre grausamen Kriege im Wald", "de")
    assert found == {"mutig": 1, "grausam": -1, "Krieg": -1}


def test_a_name_has_none():
    assert tones("in the United States the brave men were killed as well", "en") == {"brave": 1, "kill": -1}


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("Wald|NN\t0.4\tWälder\nkalt|ADJX\t-0.2\tkalte", {"Wald": 1, "kalt": -1}),
        ("word,rank,polarity\nWald,1,negative\nkalt,2,positive\nMoos,3,negative", {"Wald": -1, "kalt": 1}),
        ("wald\t2\nkalt\t-1,5", {"Wald": 1, "kalt": -1}),
        ("Wald\t12\nkalt\t7", {"grausam": -1, "kalt": -1}),
    ],
)
def test_her_own_lexicon_is_taken_if_it_has_both_tones(tmp_path, listed, expected):
    (tmp_path / "list.txt").write_text(listed, encoding="utf-8")
    models = {"sentiment": {"vocabulary": "lexicon", "lexicon": ["list.txt"]}}
    settings = Settings(language="de", sources=["pages"], models=models)
    lexicon = own_lexicon(Project(tmp_path, settings), settings)
    assert tones("die kalten Wälder sind grausam", "de", lexicon) == expected
