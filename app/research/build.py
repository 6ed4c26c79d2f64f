"""A build, opened for questions: its bundle, its Solr index and what is looked up in them."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from app.i18n import _
from app.research.cells import Cells
from app.research.topics import TopicCard, TopicId, Topics
from app.research.vocabulary import Index, Vocabulary
from topoi import words
from topoi.arrays import row_of
from topoi.builds import current_build
from topoi.bundle import Bundle
from topoi.errors import NotFound
from topoi.filters import field_name
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.indexes import index_name


@dataclass(frozen=True)
class Label:
    """What people have said about a topic."""

    text: str | None = None
    hidden: bool = False


class Build:
    def __init__(self, builds: "Builds", bundle: Bundle) -> None:
        self.project = builds.project
        self.bundle = bundle
        self.id = bundle.id
        self.settings = bundle.settings
        self.vocabulary = Vocabulary(bundle)
        self.models = {name: Topics(model) for name, model in bundle.models.items()}
        # Years, volumes and chapters can always be filtered by, whether the settings list them or not.
        self.facets = [
            name for each in self.settings.facets if (name := field_name(each)) in bundle.manifest.fields
        ]
        self._builds = builds

    def select(self, params: dict[str, Any]) -> dict[str, Any]:
        return self._builds.solr().select(index_name(self.id), params)

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.bundle)

    @cached_property
    def mean_length(self) -> float:
        return max(1.0, self.bundle.manifest.words / self.bundle.manifest.pages)

    @cached_property
    def copies(self) -> np.ndarray:
        """By the row of an original: how many reprints it has."""
        return np.bincount(self.bundle.column("original"), minlength=self.bundle.manifest.pages) - 1

    @cached_property
    def first_printings(self) -> int:
        return int(np.count_nonzero(self.copies >= 0))

    def topic(self, text: str) -> TopicId:
        topic = TopicId.parse(text)
        if (
            not topic
            or topic.model not in self.models
            or topic.number >= self.models[topic.model].model.topics
        ):
            known = ", ".join(
                f"{name}:0 – {name}:{each.model.topics - 1}" for name, each in self.models.items()
            )
            raise NotFound(
                _("There is no topic “%(topic)s”; this build has %(known)s.", topic=text, known=known)
            )
        return topic

    def model(self, name: str) -> Topics:
        if name not in self.models:
            known = ", ".join(self.models)
            raise NotFound(
                _("There is no model “%(name)s”; this build has %(known)s.", name=name, known=known)
            )
        return self.models[name]

    def row(self, page: str) -> int | None:
        ids = self.bundle.pages["id"]
        return next((row for row in self._ids.rows(page).tolist() if ids[row].as_py() == page), None)

    @cached_property
    def _ids(self) -> Index:
        return Index(self.bundle.pages["id"])

    def labels(self) -> Mapping[str, Label]:
        """By topic id."""
        return self._builds.labels(self)

    def pages_of(self, topic: TopicId) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the pages that have a topic, and n on each."""
        return row_of(self.models[topic.model].by_topic, topic.number)

    def hidden(self) -> frozenset[TopicId]:
        return frozenset(self.topic(topic) for topic, label in self.labels().items() if label.hidden)

    def card(self, topic: TopicId) -> TopicCard:
        label = self.labels().get(str(topic), Label())
        return TopicCard(str(topic), topic.model, label.text, self.models[topic.model].words(topic.number))

    def column(self, model: str, seed: str) -> int | None:
        """The word of a model that a seed stands for; for a wildcard, the commonest that fits."""
        forms, keys = self.models[model].model.bags.forms, words.keys(seed)
        if "*" in seed:
            return next(
                (forms[key] for key in self.vocabulary.fitting(words.key(seed)) if key in forms), None
            )
        if (whole := " ".join(keys)) in forms or len(keys) != 1:
            return forms.get(whole)
        related = [*self.vocabulary.spellings(whole), *self.vocabulary.related_forms(whole)]
        return next((forms[entry.key] for entry in related if entry.key in forms), None)

    def warm(self) -> None:
        """Fill the lazy tables, so that no reader waits for them."""
        for topics in self.models.values():
            for table in ("forms", "word_totals", "by_topic"):
                getattr(topics, table)
        for owner, table in (
            (self, "cells"),
            (self, "_ids"),
            (self, "first_printings"),
            (self.bundle, "names"),
        ):
            getattr(owner, table)


class Builds:
    """The builds of a project. A request asks once, so no reply mixes two of them."""

    def __init__(
        self,
        project: Project,
        solr: Callable[[], Solr],
        labels: Callable[[Build], Mapping[str, Label]] = lambda build: {},
    ) -> None:
        self.project = project
        self.solr = solr
        self.labels = labels
        self._opening = threading.Lock()
        self._open = lru_cache(3)(lambda build: Build(self, Bundle(project.builds / build)))

    def open(self, build: str) -> Build:
        with self._opening:
            return self._open(build)

    def current(self) -> Build:
        return self.open(current_build(self.project))
