"""Everything that she can tick or untick for a concept."""

from dataclasses import dataclass

from topoi import words
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.topics import TopicCard
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.matching.references import Sample, topic_samples
from topoi_app.research.matching.selection import Selection
from topoi_app.research.matching.suggest import suggest
from topoi_app.research.question import keywords
from topoi_app.research.question.typed import Word
from topoi_app.research.views.counted import Counted, WordChoice, counted
from topoi_app.research.views.senses import Sense, senses

CANDIDATES = 5
MOST_WORDS = 50


@dataclass(frozen=True)
class TopicChoice:
    card: TopicCard
    # By equation 1; 0 for a topic that is no candidate.
    score: float
    weight: float
    ticked: bool
    excluded: bool
    samples: list[Sample]
    # The concept after a click on the tick, and on "exclude".
    toggled: str
    exclusion_toggled: str


@dataclass(frozen=True)
class ModelChoices:
    name: str
    # Why there is no candidate; the topics are then the nearest ones.
    reasons: list[str]
    topics: list[TopicChoice]


@dataclass(frozen=True)
class ConceptChoices:
    name: str
    senses: list[Sense]
    models: list[ModelChoices]
    # The forms of all seeds, and the related words.
    words: list[WordChoice]
    # Seed by seed, `rows` of them from `start`.
    seeds: list[Counted]


@dataclass(frozen=True)
class Workshop:
    build: str
    notices: list[str]
    total: int
    concepts: list[ConceptChoices]
    keywords: list[Counted]
    has_more: bool


def workshop(selection: Selection) -> Workshop:
    build = selection.build
    total = selection.count()
    start, end = selection.query.start, selection.query.start + min(selection.query.rows, MOST_WORDS)
    typed = keywords.typed_words(selection.keywords) if selection.keywords else []

    def listed(own: list[Word]) -> list[Counted]:
        return [counted(build, word, own) for word in own[start:end]]

    concepts = [
        ConceptChoices(each.name, senses(build, each), _models(build, each), _words(each), listed(each.seeds))
        for each in selection.concepts
    ]
    has_more = end < max([len(typed), *(len(each.seeds) for each in selection.concepts)])
    return Workshop(build.id, selection.notices, total, concepts, listed(typed), has_more)


def _words(concept: Concept) -> list[WordChoice]:
    found = [WordChoice.of(form) for seed in concept.seeds for form in seed.forms]
    for each in concept.offered:
        first, count = each.forms[0], sum(form.count for form in each.forms)
        found.append(
            WordChoice(
                f"~{words.uncased(first.key)}", first.spelling, count, "related", each in concept.related
            )
        )
    # A form of one seed may be another seed.
    typed = {choice.key for choice in found if choice.kind == "seed"}
    return list({each.key: each for each in found if each.kind == "seed" or each.key not in typed}.values())


def _models(build: Build, concept: Concept) -> list[ModelChoices]:
    suggestion = suggest(build, list(concept.wording.seeds))
    scores = {build.topic(candidate.topic): candidate.score for candidate in suggestion.candidates}
    failures = {failure.model: failure for failure in suggestion.failures}
    excluded, listed = concept.wording.excluded_topics, {}
    for model in build.models:
        offered = [topic for topic in scores if topic.model == model][:CANDIDATES]
        offered += [build.topic(card.id) for card in failures[model].nearest] if model in failures else []
        listed[model] = list(
            dict.fromkeys(
                topic
                for topic in (*offered, *concept.topics, *concept.wording.named_topics)
                if topic.model == model
            )
        )
    shown = [topic for topics in listed.values() for topic in topics]
    samples = dict(zip(shown, topic_samples(build, shown, 2), strict=True))
    return [
        ModelChoices(
            model,
            failures[model].reasons if model in failures else [],
            [
                TopicChoice(
                    build.card(topic),
                    scores.get(topic, 0.0),
                    concept.topics.get(topic, 0.0),
                    topic in concept.topics,
                    topic in excluded,
                    samples[topic],
                    str(concept.with_topic_toggled(topic)),
                    str(concept.with_exclusion_toggled(topic)),
                )
                for topic in topics
            ],
        )
        for model, topics in listed.items()
    ]
