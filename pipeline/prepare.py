"""The stages before training, which `build` and `tune` share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from pipeline.annotate import Tokens, annotate
from pipeline.ocr import ocr_quality
from pipeline.read import read_corpus
from pipeline.reprints import find_reprints
from pipeline.shards import Corpus
from pipeline.sizing import topic_count
from pipeline.vocabularies import Vocabularies
from pipeline.work import Work
from pipeline.works import find_works
from topoi.errors import TopoiError
from topoi.filters import Filter, alternatives
from topoi.model_settings import ModelSettings
from topoi.project import Project


@dataclass(frozen=True)
class Prepared:
    project: Project
    corpus: Corpus
    work: Work

    @cached_property
    def tokens(self) -> Tokens:
        return annotate(self.corpus.shards, self.work)

    @cached_property
    def vocabularies(self) -> Vocabularies:
        return Vocabularies(self.project, self.tokens, self.work)

    @cached_property
    def originals(self) -> np.ndarray:
        years = self.corpus.pages["year_from"].to_numpy().astype(float)
        return find_reprints(self.tokens, years, self.work).astype(np.int32)

    def pages(self) -> pa.Table:
        """The pages with what the pipeline has found out about them."""
        settings, pages = self.project.settings, self.corpus.pages
        found = {
            "length": pa.array(self.tokens.lengths),
            "ocr": pa.array(ocr_quality(self.tokens, settings.language, self.work), from_pandas=True),
            "original": pa.array(self.originals),
            "work": pa.array(find_works(pages, self.originals, settings.work)),
        }
        return pa.table(dict(zip(pages.column_names, pages.columns, strict=True)) | found)

    def sized(self, settings: ModelSettings) -> ModelSettings:
        """The settings with a number of topics."""
        topics = topic_count(
            settings.vocabulary, int(self.tokens.lengths.sum()), int(np.count_nonzero(self.tokens.lengths))
        )
        return settings.model_copy(update={"topics": settings.topics or topics})

    def chosen(self, settings: ModelSettings) -> np.ndarray:
        """The pages that pass `train_on`: any of its values within a field, all of its fields."""
        pages = self.corpus.pages
        passing = np.ones(len(pages), bool)
        for group in alternatives(map(Filter.parse, settings.train_on)):
            passing &= np.logical_or.reduce([_passes(pages, each) != each.excludes for each in group])
        if not passing.any():
            raise TopoiError(
                f"No page passes train_on = {settings.train_on}; `topoi check` lists the values."
            )
        return passing

    def training(self, settings: ModelSettings) -> np.ndarray:
        """One page of each group of reprints is trained on, or they would get topics of their own."""
        chosen = np.flatnonzero(self.chosen(settings))
        # By position, not by date, so that a corrected date changes no model.
        _, first = np.unique(self.originals[chosen], return_index=True)
        mask = np.zeros(len(self.originals), bool)
        mask[chosen[first]] = True
        return mask


def _passes(pages: pa.Table, condition: Filter) -> np.ndarray:
    if condition.field == "year":
        low, high = condition.bounds()
        years = pages["year"].to_numpy().astype(float)
        return (years >= (low or -np.inf)) & (years <= (high or np.inf))
    if condition.field == "volume":
        return pages["volume"].to_numpy() == condition.value
    described = pages["metadata"].to_pylist()
    return np.array([condition.value in dict(metadata).get(condition.field, [""]) for metadata in described])


def prepare(project: Project, work: Work, *, skip_unreadable: bool = False) -> Prepared:
    """Read the corpus; the later stages run when they are first asked for."""
    corpus = read_corpus(project, work)
    if (unreadable := [problem for problem in corpus.problems if problem.fatal]) and not skip_unreadable:
        more = f" (and {len(unreadable) - 1} more; `topoi check` lists them)" if len(unreadable) > 1 else ""
        raise TopoiError(
            f"{unreadable[0].source}: {unreadable[0].cause.rstrip('.')}{more}. "
            "Mend that, or build with --skip-unreadable."
        )
    return Prepared(project, corpus, work)
