"""Vocabularies: which words of a page each model sees."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from topoi.bags import Bags
from topoi.model_settings import VocabularySettings
from topoi.names import Correction, FoundNames
from topoi.project import Project
from topoi_pipeline.annotate.tokens import Tokens
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import entities, lexicon, nouns, voting, words
from topoi_pipeline.vocabularies.edited_names import Edited
from topoi_pipeline.vocabularies.material import Material
from topoi_pipeline.vocabularies.names import Names

VOCABULARIES: dict[str, Callable[[Material, VocabularySettings], Bags]] = {
    "nouns": nouns.nouns,
    "entities": entities.entities,
    "lexicon": lexicon.lexicon,
    "words": words.words,
}


class Vocabularies:
    """The vocabularies of one corpus. What they share is worked out once, when first needed."""

    def __init__(
        self,
        project: Project,
        tokens: Tokens,
        runner: Runner,
        edited: Edited | None = None,
        corrections: Sequence[Correction] = (),
        begun_names: Callable[[], Names] | None = None,
    ) -> None:
        self._material = partial(Material, project, tokens, runner, edited, corrections, begun_names)
        # A build that needs no tags must still keep them for the next one.
        for ballot in voting.BALLOTS:
            ballot.cache(project.settings.language, runner)

    @cached_property
    def material(self) -> Material:
        return self._material()

    def bags(self, settings: VocabularySettings) -> Bags:
        return VOCABULARIES[settings.vocabulary](self.material, settings)

    def names(self) -> FoundNames:
        """Every name on every page, however rare, and uncorrected."""
        return self.material.names.found
