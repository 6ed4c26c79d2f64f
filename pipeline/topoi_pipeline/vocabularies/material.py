"""What the vocabularies of one build share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from topoi import words
from topoi.errors import TopoiError
from topoi.names import KINDS, Correction, Register
from topoi.project import Project
from topoi_pipeline.annotate.tokens import Tokens
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import taggers, voting
from topoi_pipeline.vocabularies.edited_names import Edited
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.german import german_nouns
from topoi_pipeline.vocabularies.lemmas import Lemmas
from topoi_pipeline.vocabularies.names import Names, find_names
from topoi_pipeline.vocabularies.tagging import PARTS_OF_SPEECH
from topoi_pipeline.vocabularies.word_lists import ListedWord, read_word_list


@dataclass(frozen=True)
class Choice:
    """The forms that a vocabulary counts, its own lemmas by modern key, and its entries of several words."""

    forms: np.ndarray
    lemmas: Mapping[str, str] = field(default_factory=dict)
    phrases: list[str] = field(default_factory=list)


class Material:
    def __init__(
        self,
        project: Project,
        tokens: Tokens,
        runner: Runner,
        edited: Edited | None = None,
        corrections: Sequence[Correction] = (),
        begun_names: Callable[[], Names] | None = None,
    ) -> None:
        """`begun_names` waits for the names, if a worker is finding them."""
        self.project, self.runner = project, runner
        self._edited, self._corrections, self._begun_names = edited, corrections, begun_names
        self._listed_names = self.word_lists(project.settings.names, "names")
        known = {key for entry in self._listed_names for key in words.keys(entry.text)}
        self.forms = Forms(tokens, project.settings.language, known)

    def word_lists(self, paths: list[str], setting: str) -> list[ListedWord]:
        return [entry for path in paths for entry in read_word_list(self.project.path(path), setting)]

    @cached_property
    def lemmas(self) -> Lemmas:
        return Lemmas(self.forms)

    @cached_property
    def pages(self) -> int:
        """How many pages have any text."""
        return int(np.count_nonzero(np.diff(self.forms.tokens.starts)))

    @cached_property
    def german_nouns(self) -> np.ndarray:
        """No form at all in other languages."""
        forms = self.forms
        return german_nouns(forms) if forms.language == "de" else np.zeros_like(forms.capital)

    @cached_property
    def content(self) -> np.ndarray:
        """The forms that carry meaning. `macht` is a German stop word, `Macht` is not."""
        return (self.forms.wordlike & ~self.forms.stop) | self.german_nouns

    @cached_property
    def names(self) -> Names:
        if self._begun_names:
            return self._begun_names()
        return find_names(self.forms, self._listed_names, self.runner, self._edited)

    @cached_property
    def register(self) -> Register:
        """The names as people have corrected them."""
        return self.names.found.corrected(self._corrections, self.forms.language)

    @cached_property
    def personal(self) -> np.ndarray:
        """For each form, whether it mostly names a person."""
        forms, register, mentions = self.forms, self.register, self.names.mentions
        # The last stands for what is struck.
        persons = np.append(register.kinds == KINDS.index("person"), False)
        at = mentions[persons[register.of_row[mentions.values]]].positions
        return ~forms.lower & (
            5 * np.bincount(forms.tokens.ids[at], minlength=len(forms.counts)) > 2 * forms.counts
        )

    def tagged_as(self, parts_of_speech: list[str]) -> np.ndarray:
        """The forms that have one of these parts of speech in at least half of their windows."""
        votes = self._parts_of_speech
        wanted = votes[:, [PARTS_OF_SPEECH.index(part) for part in set(parts_of_speech)]].sum(axis=1)
        return (wanted > 0) & (2 * wanted >= votes.sum(axis=1))

    @cached_property
    def _parts_of_speech(self) -> np.ndarray:
        if not taggers.has_tagger(self.forms.language):
            raise TopoiError(
                f"There is no tagger to tell parts of speech in the language `{self.forms.language}`; "
                'use vocabulary = "words" without `parts_of_speech`.'
            )
        return voting.vote_on_forms(voting.PARTS, self.forms, self.content, self.runner)
