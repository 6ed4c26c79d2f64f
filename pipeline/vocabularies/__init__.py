"""Vocabularies: which words of a page each model sees."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pipeline.annotate import Tokens
from pipeline.vocabularies import entities, lexicon, nouns, voting, words
from pipeline.vocabularies.cuts import keep
from pipeline.vocabularies.source import Source
from pipeline.work import Work
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings
from topoi.project import Project

VOCABULARIES: dict[str, Callable[[Source, VocabularySettings], Bags]] = {
    "nouns": nouns.nouns,
    "entities": entities.entities,
    "lexicon": lexicon.lexicon,
    "words": words.words,
}


class Vocabularies:
    """The vocabularies of one corpus. What they share is worked out once, when first needed."""

    def __init__(self, project: Project, tokens: Tokens, work: Work) -> None:
        self._project, self._tokens, self._work = project, tokens, work
        # A build that needs no tags must still keep them for the next one.
        for ballot in voting.BALLOTS:
            ballot.cache(project.settings.language, work)

    @cached_property
    def source(self) -> Source:
        return Source(self._project, self._tokens, self._work)

    def bags(self, settings: VocabularySettings) -> Bags:
        return VOCABULARIES[settings.vocabulary](self.source, settings)

    def names(self) -> Bags:
        """Every name on every page, however rare."""
        bags = self.source.names.bags
        return keep(bags, np.arange(len(bags.words)))
