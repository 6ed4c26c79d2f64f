"""A build, opened for questions: its bundle, its Solr index and what is looked up in them."""

import gc
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topoi import words
from topoi.access import is_more_open
from topoi.arrays import row_of
from topoi.builds import current_build, published
from topoi.bundle import Bundle
from topoi.corpus import field_name
from topoi.errors import NotFound, Unavailable
from topoi.filters import Fields
from topoi.i18n import _
from topoi.names import Correction, FoundNames, Name, Register
from topoi.openings import has_openings
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.naming import index_name
from topoi_app.research.corpus.cells import Cells
from topoi_app.research.corpus.index import SearchIndex
from topoi_app.research.corpus.judged import Lesson
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import Picked
from topoi_app.research.corpus.topics import IndexedModel, TopicCard, TopicId
from topoi_app.research.corpus.vocabulary import Lookup, Vocabulary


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
        self.models = {name: IndexedModel(model) for name, model in bundle.models.items()}
        # Years, volumes and chapters can always be filtered by, whether the settings list them or not.
        self.facets = [
            name for each in self.settings.facets if (name := field_name(each)) in bundle.manifest.fields
        ]
        self.cells = Cells(bundle)
        self.fields = Fields(bundle.manifest.fields, self.cells.title)
        self.index = SearchIndex(builds.solr, index_name(bundle.folder), bundle.column("serial"))
        self._builds = builds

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

    @cached_property
    def has_openings(self) -> bool:
        return has_openings(self.bundle)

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

    def model(self, name: str) -> IndexedModel:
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
    def _ids(self) -> Lookup:
        return Lookup(self.bundle.pages["id"])

    def labels(self) -> Mapping[str, Label]:
        """By topic id."""
        return self._builds.labels(self)

    def lesson(self, name: str) -> Lesson:
        if not (found := self._builds.lessons(self, name)):
            raise NotFound(_("There is no lesson “%(name)s”, or its owner has not shared it.", name=name))
        return found

    def corrections(self) -> tuple[Correction, ...]:
        """Of names, in the order in which they apply."""
        return self._builds.corrections(self)

    def names(self) -> Register:
        if not self.bundle.names:
            raise NotFound(
                _("This build has no names; add a model with the vocabulary “entities” to corpus.toml.")
            )
        return self._corrected(self.bundle.names, self.corrections())

    @remembered(4)
    def _corrected(self, found: FoundNames, corrections: tuple[Correction, ...]) -> Register:
        return found.corrected(corrections, self.settings.language)

    def name(self, text: str) -> Name:
        if not len(self.names().rows(name := Name.parse(text))):
            raise NotFound(
                _(
                    "There is no name “%(name)s” of this kind. It may have been merged or struck; "
                    "look for it in the list of names.",
                    name=name.text,
                )
            )
        return name

    def pages_of(self, topic: TopicId) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the pages that have a topic, and n on each."""
        return row_of(self.models[topic.model].by_topic, topic.number)

    def printings(self, rows: np.ndarray | list[int]) -> Picked:
        """Some pages, and all that have nearly the same text."""
        originals = self.bundle.column("original")
        return self.index.picked(np.isin(originals, originals[rows], kind="table"))

    def hidden(self) -> frozenset[TopicId]:
        return frozenset(self.topic(topic) for topic, label in self.labels().items() if label.hidden)

    def card(self, topic: TopicId) -> TopicCard:
        label = self.labels().get(str(topic), Label())
        return TopicCard(str(topic), topic.model, label.text, self.models[topic.model].words(topic.number))

    @remembered(4096)
    def column(self, model: str, seed: str) -> int | None:
        """The word of a model that a seed stands for; for a wildcard, the commonest that fits."""
        forms, keys = self.models[model].model.bags.forms, words.keys(seed)
        if not keys:
            return None
        if "*" in seed or "?" in seed:
            entries = self.vocabulary.fitting(words.key(seed))
        elif len(keys) > 1 and (" " in seed or " ".join(keys) in forms):
            return forms.get(" ".join(keys))
        else:
            entries = self.vocabulary.inflections("-".join(words.split(words.plain(seed))[1::2]), False)
        own = [words.uncased(entry.key) for entry in entries]
        return next((forms[key] for key in sorted(own, key=keys[0].__ne__) if key in forms), None)

    def warm(self) -> None:
        """Fill the lazy tables, so that no reader waits for them."""
        for topics in self.models.values():
            for table in ("forms", "word_totals", "by_topic", "strongest"):
                getattr(topics, table)
        for owner, table in ((self, "_ids"), (self, "first_printings"), (self, "has_openings")):
            getattr(owner, table)
        if self.bundle.names:
            for table in ("counts", "kinds"):
                getattr(self.names(), table)


class Builds:
    """The builds of a project. A request asks once, so no reply mixes two of them."""

    def __init__(
        self,
        project: Project,
        solr: Callable[[], Solr],
        labels: Callable[[Build], Mapping[str, Label]] = lambda build: {},
        corrections: Callable[[Build], tuple[Correction, ...]] = lambda build: (),
        lessons: Callable[[Build, str], Lesson | None] = lambda build, name: None,
    ) -> None:
        self.project = project
        self.solr = solr
        self.labels = labels
        self.corrections = corrections
        self.lessons = lessons
        self.earlier = set(published(project).history)
        self._opening = threading.Lock()
        self._open: Build | None = None

    def open(self, build: str) -> Build:
        """Only the last one stays open, so that a pruned build's files leave the disk."""
        with self._opening:
            if not self._open or self._open.id != build:
                self._open = Build(self, self._admitted(Bundle(self.project.builds / build)))
                # Finished requests refer to the one before, in cycles.
                gc.collect()
            return self._open

    def _admitted(self, bundle: Bundle) -> Bundle:
        """A portal that still runs as public must not show what was built after the project was closed."""
        if bundle.id not in self.earlier and is_more_open(
            self.project.settings.access, bundle.settings.access
        ):
            raise Unavailable(_("Access to this corpus has been restricted; the portal has to be restarted."))
        return bundle

    def current(self) -> Build:
        return self.open(current_build(self.project))
