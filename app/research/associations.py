"""What goes with a concept's seeds in this corpus: topics, and related words."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.research import scoring
from app.research.build import Build
from app.research.clauses import Clauses
from app.research.keywords import Term
from app.research.suggest import preselected, usable
from app.research.topics import TopicId, dense_row, largest
from app.research.vocabulary import Entry

TOPICS = 6
FAINTEST_TOPIC = 0.1
RELATED_WORDS = 25
FAINTEST_WORD = 0.05
# Related words are learnt from this many of the pages that have a seed, drawn at random but always the same.
SAMPLE = 1500
# Added to a word's number of pages, so that two chance meetings do not make it related.
_DOUBT = 5
_FORMS = 3


@dataclass(frozen=True)
class Related:
    # Its commonest forms.
    forms: tuple[Entry, ...]
    # Scaled so that a page with the seeds has a total of 1 on average.
    weight: float


def seed_shares(build: Build, model: str, seeds: tuple[str, ...]) -> np.ndarray:
    """For each topic of a model, how many of the seeds' occurrences it holds."""
    topics = build.models[model]
    columns = {build.column(model, seed) for seed in seeds}
    return sum(
        (dense_row(topics.by_word, c) for c in columns if c is not None), np.zeros(topics.model.topics)
    )


def home_model(build: Build, seeds: tuple[str, ...]) -> str | None:
    """The model in whose vocabulary the seeds loom largest: `entities` for a country, `nouns` for a thing."""
    shares = {
        name: seed_shares(build, name, seeds).sum() / each.model.topic_sizes.sum()
        for name, each in build.models.items()
    }
    return max(shares, key=shares.__getitem__) if any(shares.values()) else None


def topic_weights(
    build: Build, seeds: tuple[str, ...], named: tuple[TopicId, ...] | None, excluded: list[TopicId]
) -> dict[TopicId, float]:
    """A topic weighs by the share of its words that are seeds; the heaviest weighs 1."""
    shares = {}
    for model, topics in build.models.items():
        share = (
            seed_shares(build, model, seeds)
            / np.maximum(topics.model.topic_sizes, 1)
            * usable(build, model, excluded)
        )
        shares |= {TopicId(model, number): float(share[number]) for number in np.flatnonzero(share).tolist()}
    ranked = sorted(shares, key=lambda topic: -shares[topic])
    strong = [topic for topic in ranked[:TOPICS] if shares[topic] >= FAINTEST_TOPIC * shares[ranked[0]]]
    chosen = {
        topic: shares[topic] / shares[ranked[0]]
        for topic in (*strong, *preselected(build, list(seeds), excluded))
    }
    if named is not None:
        # Unticking one topic leaves the others in proportion; one that she adds herself counts in full.
        chosen = {topic: chosen.get(topic, 1.0) for topic in named}
    heaviest = max(chosen.values(), default=1)
    return {topic: chosen[topic] / heaviest for topic in sorted(chosen, key=lambda topic: -chosen[topic])}


@lru_cache(512)
def related_words(
    build: Build,
    seeds: tuple[Term, ...],
    home: str | None,
    words_out: tuple[Term, ...],
    topics_out: tuple[TopicId, ...],
) -> list[Related]:
    """Words that are common on the seeds' pages and seldom anywhere else."""
    clauses = Clauses()
    having = clauses.all_of(
        [clauses.any_of(map(clauses.keywords, seeds))], but=scoring.excluding(words_out, topics_out, clauses)
    )
    strength = clauses.ref(scoring.seed_evidence(build, seeds, home, clauses))
    reply = build.select(
        clauses.params(fq=having, sort="draw asc", rows=SAMPLE, fl=f"row,strength:{strength}")
    )["response"]
    if not reply["docs"]:
        return []
    rows, strengths = (np.array([page[name] for page in reply["docs"]]) for name in ("row", "strength"))
    present = build.bundle.page_stems[rows]
    stems, stem_pages = build.vocabulary.stems, build.vocabulary.stem_pages
    met = np.bincount(present.indices, minlength=len(stem_pages))
    together = np.bincount(present.indices, np.repeat(strengths, np.diff(present.indptr)), len(stem_pages))
    scale = reply["numFound"] / len(rows)
    # What only the luck of the draw may have brought together is discounted.
    together *= scale * (1 - np.sqrt((1 - 1 / scale) / np.maximum(met, 1)))
    anywhere = scale * strengths.sum() / build.bundle.manifest.pages
    typical = strengths @ strengths / strengths.sum()
    pointing = np.clip((together / (stem_pages + _DOUBT) - anywhere) / typical, 0, 1)
    pointing[(pointing < FAINTEST_WORD) | (met < 3)] = 0
    pointing[
        build.vocabulary.stems_of(
            [key for seed in (*seeds, *words_out) for slot in seed.slots for key in slot]
        )
    ] = 0
    best = largest(together * pointing**2, RELATED_WORDS)
    usual = np.mean(
        present[:, best] @ pointing[best] / scoring.related_length(build, build.bundle.column("length")[rows])
    )
    return [
        Related(
            tuple(build.vocabulary.entries(np.flatnonzero(stems == stem))[:_FORMS]),
            float(pointing[stem] / usual),
        )
        for stem in best.tolist()
    ]
