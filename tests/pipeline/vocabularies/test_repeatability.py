import multiprocessing
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from topoi import words
from topoi.model_settings import VocabularySettings
from topoi_pipeline.vocabularies import VOCABULARIES, forms, voting

PIECES = """
    der die des und von in said the of St . . , - ' & A U S 1871 Theil Teile Krieg Kriege schön war good fear
    Napoleon Napoleons NAPOLEON Berlin New York Friedrich Wilhelm Deutsche Deutschen Reich Reiches König Mr
    ſchwer Straße Strasse İzmir ǅungla 漢字 Ærø
""".split()  # noqa: SIM905


def jumble(seed, pages=30):
    rng = random.Random(seed)
    lengths = (rng.choice([0, 1, 5, 40]) for _ in range(pages))
    return ["".join(rng.choice(PIECES) + rng.choice([" "] * 9 + [""]) for _ in range(n)) for n in lengths]


def everything(found):
    """All vocabularies, without the rows of pages that hold none of their words."""
    every = [found.bags(VocabularySettings(vocabulary=name)) for name in VOCABULARIES]
    parts = [(found.names().table.to_pydict(), found.names().counts)]
    parts += [((bags.words, bags.forms, bags.kinds), bags.counts) for bags in every]
    return [(about, [row for row in counts.toarray().tolist() if any(row)]) for about, counts in parts]


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize(
    "pages", [[""], ["", "..."], ["Berlin"], ["und"], ["A . B ."], *(jumble(seed) for seed in range(4))]
)
def test_bags_are_consistent(vocabularies, language, pages):
    found = vocabularies(pages, language)
    settings = [{"vocabulary": name} for name in VOCABULARIES]
    settings += [{"vocabulary": "words", "phrases": True, "drop_names": True, "merge": "stem"}]
    assert found.names().counts.shape == (len(pages), len(found.names().table))
    assert (found.names().counts.sum(axis=0) > 0).all()
    for bags in (found.bags(VocabularySettings(**one)) for one in settings):
        assert bags.counts.shape == (len(pages), len(bags.words))
        assert bags.counts.dtype == np.int32
        assert (bags.counts.data > 0).all()
        assert (bags.counts.sum(axis=0) > 0).all()
        assert (bags.counts.sum(axis=1) <= [len(words.keys(page)) for page in pages]).all()
        assert [bags.forms[" ".join(words.keys(word))] for word in bags.words] == list(range(len(bags.words)))


@pytest.mark.parametrize("language", ["de", "en"])
def test_blank_pages_and_the_size_of_blocks_change_nothing(vocabularies, monkeypatch, language):
    pages = jumble(10)
    expected = everything(vocabularies(pages, language))
    monkeypatch.setattr(forms, "_BLOCK", 37)
    padded = [text for page in pages for text in (page, "", " ", "")]
    assert everything(vocabularies(padded, language, cache="other")) == expected


def test_workers_change_nothing(vocabularies, monkeypatch):
    expected = everything(vocabularies(jumble(11)))
    monkeypatch.setattr(voting, "_BATCH", 20)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert everything(vocabularies(jumble(11), cache="other", executor=pool)) == expected


def test_a_grown_corpus_tags_little_and_equals_a_clean_build(vocabularies, monkeypatch):
    tagged, tag = [], voting.tag
    monkeypatch.setattr(voting, "tag", lambda *arguments: tagged.extend(arguments[-1]) or tag(*arguments))
    old = jumble(12, 90)
    pages = jumble(13, 5) + old
    clean = everything(vocabularies(pages, "en", cache="clean"))
    from_scratch = len(tagged)
    everything(vocabularies(old, "en"))
    tagged.clear()
    assert everything(vocabularies(pages, "en")) == clean
    assert 0 < len(tagged) < from_scratch / 4


def test_an_unchanged_rebuild_does_not_import_spacy(vocabularies, tmp_path):
    page = "The farmers of New York trusted Lincoln."
    everything(vocabularies([page], "en"))
    script = f"""
import pathlib, sys, pyarrow
from topoi_pipeline.annotate.tokens import tokenise
from topoi_pipeline.vocabularies import Vocabularies
from topoi_pipeline.runner import Runner
from topoi.project import Project
from topoi.settings import Settings
folder = pathlib.Path(sys.argv[1])
project = Project(folder, Settings(language="en", sources=["pages"]))
found = Vocabularies(project, tokenise(pyarrow.array([{page!r}])), Runner(folder / "cache"))
assert all(found.bags(model).words for model in project.settings.models.values())
assert "spacy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
