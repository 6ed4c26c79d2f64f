"""The settings of one `[models.NAME]` table of `corpus.toml`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

_VOCABULARIES_OF = {
    "lexicon": ["lexicon"],
    "parts_of_speech": ["words"],
    "kinds": ["entities"],
    "merge": ["nouns", "lexicon", "words"],
    "phrases": ["nouns", "words"],
}


class VocabularySettings(BaseModel):
    """Which words a model sees."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    vocabulary: Literal["nouns", "entities", "lexicon", "words"] = "nouns"
    lexicon: list[str] = []
    stop_lists: list[str] = []
    stop_words: list[str] = []
    drop_names: bool = False
    # An empty list means all.
    parts_of_speech: list[Literal["noun", "name", "verb", "adjective", "adverb"]] = []
    kinds: list[Literal["person", "place", "organisation", "other"]] = Field(
        default=["person", "place", "organisation", "other"], min_length=1
    )
    merge: Literal["lemma", "stem", "none"] = "lemma"
    phrases: bool = False
    # None: chosen from the size of the corpus.
    min_pages: int | None = Field(default=None, ge=1)
    max_share: float = Field(default=1.0, gt=0, le=1)
    max_words: int = Field(default=100_000, ge=1)

    @field_validator("lexicon", "stop_lists", "parts_of_speech", "kinds", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("lexicon", "parts_of_speech", "kinds", "merge", "phrases")
    @classmethod
    def _has_an_effect(cls, value: object, info: ValidationInfo) -> object:
        name, vocabulary = str(info.field_name), info.data.get("vocabulary")
        fitting = _VOCABULARIES_OF[name]
        if vocabulary and vocabulary not in fitting and value != cls.model_fields[name].default:
            raise ValueError(f"it applies only where `vocabulary` is {' or '.join(fitting)}; remove it")
        return value


class TrainingSettings(BaseModel):
    """How its topics are found."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    algorithm: Literal["gibbs", "nmf", "online"] = "gibbs"
    # None: chosen from the size of the corpus.
    topics: int | None = Field(None, ge=2, le=4000)
    iterations: int = Field(1000, ge=1, le=100_000)
    seed: int = Field(1, ge=0, lt=2**32)
    blocks: int = Field(2, ge=1, le=256)
    alpha: float = Field(5.0, gt=0)
    beta: float = Field(0.01, gt=0)
    optimise_alpha: bool = True
    samples: int = Field(10, ge=1, le=1000)
    train_on: list[str] = []
    train_pages: int | None = Field(None, ge=1)
    mallet_state: str | None = None


class ModelSettings(VocabularySettings, TrainingSettings):
    """A vocabulary times an algorithm."""


DEFAULT_MODELS = {
    "nouns": ModelSettings(vocabulary="nouns"),
    "entities": ModelSettings(vocabulary="entities"),
    "sentiment": ModelSettings(vocabulary="lexicon"),
}
