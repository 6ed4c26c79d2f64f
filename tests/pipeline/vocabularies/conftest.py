import pyarrow as pa
import pytest

from topoi.model_settings import VocabularySettings
from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.annotate.tokens import tokenise
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import Vocabularies


@pytest.fixture
def vocabularies(tmp_path):
    """The vocabularies of some pages, in a project whose folder is `tmp_path`."""

    def make(pages, language="de", cache="cache", executor=None, edited=None, corrections=(), **settings):
        project = Project(tmp_path, Settings(language=language, sources=["pages"], **settings))
        return Vocabularies(
            project,
            tokenise(pa.array(pages, pa.string())),
            Runner(tmp_path / cache, executor),
            edited,
            corrections,
        )

    return make


@pytest.fixture
def bags(vocabularies):
    def make(pages, language="de", names=(), **settings):
        return vocabularies(pages, language, names=list(names)).bags(VocabularySettings(**settings))

    return make


@pytest.fixture
def totals(bags):
    """How often each word of a vocabulary is counted."""

    def make(*arguments, **settings):
        found = bags(*arguments, **settings)
        return dict(zip(found.words, found.counts.sum(axis=0).tolist(), strict=True))

    return make
