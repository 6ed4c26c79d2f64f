"""A concept: what she typed, resolved into words and topics of one build."""

import re
from dataclasses import dataclass, replace
from functools import reduce

from topoi import words
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus import occurrences
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Lesson
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Term
from topoi_app.research.matching.associations import (
    Related,
    SeedPages,
    home_model,
    related_words,
    seed_pages,
    topic_weights,
    usual_share,
    with_her_changes,
)
from topoi_app.research.matching.learnt import Learnt
from topoi_app.research.matching.suggest import preselected
from topoi_app.research.question.query import Query, Rank
from topoi_app.research.question.typed import Typed, Word, read
from topoi_app.research.question.wording import Wording, check_size

# Keeps a trace of a topic that seldom meets the seeds from counting as full evidence.
LEAST_USUAL = 0.02
# A topic of this weight counts in proportions. A theme often moves from one topic to another over time.
LEADING = 0.5
_NAMING_SEEDS = 20


@dataclass(frozen=True, eq=False)
class Concept:
    wording: Wording
    seeds: list[Word]
    # The topics that give evidence, with their weights, heaviest first.
    topics: dict[TopicId, float]
    # The heavy ones, and the heaviest of each model. Proportions are about these.
    leading: list[TopicId]
    excluded_words: list[Term]
    home: str | None
    # How much of these topics a page with the seeds has on average; 0 without seeds.
    usual_share: float
    # All related words, and those that are on.
    offered: list[Related]
    related: list[Related]
    # Seeds that no page has.
    unknown: list[str]
    # Whether the seeds are on too few pages, or in too few works, for anything to be learnt from them.
    is_rare: bool
    lesson: Lesson | None = None
    # None unless the lesson has a yes or a no, and the ranking is the blend.
    learnt: Learnt | None = None

    @property
    def name(self) -> str:
        seeds = self.wording.seeds
        shown = [*seeds[:_NAMING_SEEDS], "…"] if len(seeds) > _NAMING_SEEDS else seeds
        return ", ".join(shown or map(str, self.topics)) or str(self.wording)

    @property
    def only_excludes(self) -> bool:
        wording = self.wording
        return not (wording.seeds or wording.topics or wording.added_topics) and bool(
            wording.excluded_words or wording.excluded_topics
        )

    def with_topic_toggled(self, topic: TopicId) -> Wording:
        wording = self._without(topic)
        if wording.topics is not None or not wording.seeds:
            named = (*(wording.topics or ()), topic) if topic not in self.topics else wording.topics
            return replace(wording, topics=named)
        if topic in (*self.wording.added_topics, *self.wording.unticked_topics):
            return wording
        return wording.toggled("unticked_topics" if topic in self.topics else "added_topics", topic)

    def with_exclusion_toggled(self, topic: TopicId) -> Wording:
        wording = self._without(topic)
        return wording if topic in self.wording.excluded_topics else wording.toggled("excluded_topics", topic)

    def with_related_toggled(self, word: Related) -> Wording:
        naming = _naming(self.wording, word)
        return reduce(
            lambda wording, key: wording.toggled("unticked_words", key),
            naming or [words.uncased(word.forms[0].key)],
            self.wording,
        )

    def _without(self, topic: TopicId) -> Wording:
        parts = ("topics", "added_topics", "unticked_topics", "excluded_topics")
        naming = (part for part in parts if topic in (getattr(self.wording, part) or ()))
        return reduce(lambda wording, part: wording.toggled(part, topic), naming, self.wording)


def _naming(wording: Wording, related: Related) -> list[str]:
    """Those of the unticked words that are forms of this one."""
    keys = {words.uncased(form.key) for form in related.forms}
    return [each for each in wording.unticked_words if words.key(each) in keys]


def resolve(build: Build, query: Query, text: str) -> Concept:
    return _resolve(build, text, query.rank, build.hidden())


@remembered(512)
def _resolve(build: Build, text: str, rank: Rank, hidden: frozenset[TopicId]) -> Concept:
    """Remembered, since every group and every view of a question has the same concepts."""
    wording = Wording.parse(text)
    check_size(wording)
    for topic in wording.named_topics:
        build.topic(str(topic))
    seeds = [word for typed in wording.words if (word := read(build, typed, rank == "blend"))]
    excluded = (read(build, Typed.parse(each), False) for each in wording.excluded_words)
    excluded_words = [word.plain for word in excluded if word]
    if close := next((seed for seed in wording.seeds if re.search(r"~[0-9]*$|\bNEAR\b", seed)), None):
        raise TopoiError(_("“%(seed)s” cannot be a seed; NEAR and ~ belong among the keywords.", seed=close))
    home, found = home_model(build, wording.seeds), tuple(term for seed in seeds for term in seed.witnesses)
    blended = rank == "blend" and found
    sample = (
        seed_pages(build, found, home, tuple(excluded_words), wording.excluded_topics) if blended else None
    )
    topics = _topics(build, wording, rank, sample, hidden)
    offered = related_words(build, sample) if sample and sample.is_enough else []
    usual = max(LEAST_USUAL, usual_share(build, sample, topics)) if sample and len(sample.rows) else 0.0
    related = [each for each in offered if not _naming(wording, each)]
    unknown = [seed.text for seed in seeds if not _occurs(build, seed.wide)]
    leading, is_rare = _leading(wording, topics), bool(sample and len(sample.rows) and not sample.is_enough)
    return Concept(
        wording, seeds, topics, leading, excluded_words, home, usual, offered, related, unknown, is_rare
    )


def _occurs(build: Build, seed: Term) -> bool:
    """A phrase's number of pages is only that of its rarest word."""
    return seed.pages > 0 and (len(seed.slots) == 1 or len(occurrences.on_pages(build, seed)[0]) > 0)


def _leading(wording: Wording, topics: dict[TopicId, float]) -> list[TopicId]:
    """Unticking a faint topic must not promote the other faint ones."""
    if wording.topics and not topics:
        return list(wording.topics)
    best_of_each = {topic.model: topic for topic in reversed(topics)}.values()
    return [topic for topic, weight in topics.items() if topic in best_of_each or weight >= LEADING]


def _topics(
    build: Build, wording: Wording, rank: Rank, sample: SeedPages | None, hidden: frozenset[TopicId]
) -> dict[TopicId, float]:
    if rank != "paper":
        return topic_weights(build, wording, sample, hidden) if rank == "blend" else {}
    seeds, barred = list(wording.seeds), hidden.union(wording.excluded_topics)
    chosen = with_her_changes(wording, preselected(build, seeds, barred))
    # If she has unticked all of the best, the next best stand in.
    others = with_her_changes(wording, preselected(build, seeds, barred.union(wording.unticked_topics)))
    return dict.fromkeys(chosen or others, 1.0)
