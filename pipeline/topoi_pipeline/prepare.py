"""The stages before training, which `build` and `tune` share."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from topoi.errors import TopoiError
from topoi.model_settings import ModelSettings
from topoi.names import Correction
from topoi.project import Project
from topoi_pipeline.annotate.cells import find_cells
from topoi_pipeline.annotate.ocr import ocr_quality
from topoi_pipeline.annotate.reprints import find_reprints
from topoi_pipeline.annotate.tokens import Tokens, annotate
from topoi_pipeline.annotate.works import find_works
from topoi_pipeline.models.choosing import chosen_pages
from topoi_pipeline.models.sizing import topic_count
from topoi_pipeline.readers.read import read_corpus
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Corpus
from topoi_pipeline.vocabularies import Vocabularies
from topoi_pipeline.vocabularies.edited_names import edited_names
from topoi_pipeline.vocabularies.names import Names

# Fewer tokens do not repay a worker's start; and the bytes that the workers need for each.
_TOKENS_FOR_WORKERS, _BYTES_A_TOKEN = 500_000, 100


@dataclass(frozen=True)
class Prepared:
    project: Project
    corpus: Corpus
    runner: Runner
    corrections: Sequence[Correction] = ()
    # Where another process has left the tokens.
    shared: Path | None = None
    # By the name of a property: what waits for the worker that has begun on it.
    _begun: dict[str, Callable[[], Any]] = field(default_factory=dict)

    def begin(self, *, names: bool) -> None:
        """Have workers find what does not rest on the lemmas, while this process finds those."""
        size = len(self.tokens.ids)
        if size >= _TOKENS_FOR_WORKERS and self.runner.has_room(size * _BYTES_A_TOKEN):
            # Not `cached`, so that it is deleted after the build.
            self.tokens.save(shared := self.runner.cache / "tokens" / secrets.token_hex(8))
            for part in ["_names"] * names + ["_originals_and_ocr"]:
                job = partial(_part, part, self.project, self.corpus, shared)
                self._begun[part] = self.runner.aside(job)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.load(self.shared) if self.shared else annotate(self.corpus.shards, self.runner)

    @cached_property
    def vocabularies(self) -> Vocabularies:
        edited = edited_names(self.corpus, self.tokens) if "_names" not in self._begun else None
        return Vocabularies(
            self.project, self.tokens, self.runner, edited, self.corrections, self._begun.get("_names")
        )

    @property
    def _names(self) -> Names:
        return self.vocabularies.material.names

    @cached_property
    def _originals_and_ocr(self) -> tuple[np.ndarray, np.ndarray]:
        if begun := self._begun.get("_originals_and_ocr"):
            return begun()
        years = self.corpus.pages["year_from"].to_numpy().astype(float)
        originals = find_reprints(self.tokens, years, self.runner, self.corpus.shards).astype(np.int32)
        return originals, ocr_quality(self.tokens, self.project.settings.language)

    @property
    def originals(self) -> np.ndarray:
        return self._originals_and_ocr[0]

    @cached_property
    def pages(self) -> pa.Table:
        """The pages with what the pipeline has found out about them."""
        settings, pages = self.project.settings, self.corpus.pages
        found = {
            "length": pa.array(self.tokens.lengths),
            "ocr": pa.array(self._originals_and_ocr[1], from_pandas=True),
            "original": pa.array(self.originals),
            "work": pa.array(find_works(pages, self.originals, settings.work)),
            "cell": pa.array(find_cells(pages)),
        }
        return pa.table(dict(zip(pages.column_names, pages.columns, strict=True)) | found)

    def sized(self, settings: ModelSettings) -> ModelSettings:
        """The settings with a number of topics."""
        topics = topic_count(
            settings.vocabulary, int(self.tokens.lengths.sum()), int(np.count_nonzero(self.tokens.lengths))
        )
        return settings.model_copy(update={"topics": settings.topics or topics})

    def chosen(self, settings: ModelSettings) -> np.ndarray:
        if not settings.train_on:
            return np.ones(len(self.corpus.pages), bool)
        return chosen_pages(self.pages, settings.train_on)

    def training(self, settings: ModelSettings) -> np.ndarray:
        """One page of each group of reprints is trained on, or they would get topics of their own."""
        chosen = np.flatnonzero(self.chosen(settings))
        # By position, not by date, so that a corrected date changes no model.
        _, first = np.unique(self.originals[chosen], return_index=True)
        mask = np.zeros(len(self.originals), bool)
        mask[chosen[first]] = True
        return mask


def _part(name: str, project: Project, corpus: Corpus, shared: Path, runner: Runner) -> object:
    return getattr(Prepared(project, corpus, runner, shared=shared), name)


def prepare(
    project: Project, runner: Runner, *, skip_unreadable: bool = False, corrections: Sequence[Correction] = ()
) -> Prepared:
    """Read the corpus; the later stages run when they are first asked for."""
    corpus = read_corpus(project, runner)
    if (unreadable := [problem for problem in corpus.problems if problem.fatal]) and not skip_unreadable:
        more = f" (and {len(unreadable) - 1} more; `topoi check` lists them)" if len(unreadable) > 1 else ""
        raise TopoiError(
            f"{unreadable[0].source}: {unreadable[0].cause.rstrip('.')}{more}. "
            "Mend that, or build with --skip-unreadable."
        )
    return Prepared(project, corpus, runner, corrections)
