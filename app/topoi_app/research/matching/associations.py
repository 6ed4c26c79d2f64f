"""What goes with a concept's seeds in this corpus: topics, and related words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import distinct, grouping, joined_rows
from topoi.compiled import kernel
from topoi_app.research.corpus import loops, ranking, sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members, outside
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import SHORT_PAGE, TopicId, dense_row, largest
from topoi_app.research.corpus.vocabulary import Entry, Term
from topoi_app.research.matching import blend, scoring
from topoi_app.research.matching.suggest import preselected
from topoi_app.research.question.wording import Wording

TOPICS = 6
FAINTEST_TOPIC = 0.1
# A topic holds the seeds if it has this share of their occurrences.
HOLDING = 0.01
RELATED_WORDS = 40
FAINTEST_WORD = 0.05
# Words and topics are learnt from this many of the pages that have a seed, at random but always the same.
SAMPLE = 1500
# With fewer pages than this there is too little to learn from; so too with fewer works, if there are many.
FEWEST_PAGES, FEWEST_WORKS = 15, 3
_MANY_WORKS = 6
# No work weighs more among the seeds' pages than this many times the median one, unless it is small.
_HEAVIEST_WORK, _SMALL_WORK = 3, 0.05
# A topic is chosen only if this much of its part in the seeds' pages is left without its main work.
_SHARED = 0.5
# Added to a word's number of pages, so that two chance meetings do not make it related.
_DOUBT = 8
# A relative may be this many times as common as the seeds, and must have this much of their company.
_COMMONEST_RELATIVE, _FAINTEST_RELATIVE = 3, 0.3
_CANDIDATES = 400
_FEWEST_MEETINGS = 3


@dataclass(frozen=True)
class Related:
    # The number of its lemma, and its forms.
    lemma: int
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


@dataclass(frozen=True, eq=False)
class SeedPages:
    """A sample of the pages that have a seed. What is usual on them sets the scale for all other evidence."""

    rows: np.ndarray
    # The seeds' evidence on each.
    strengths: np.ndarray
    # How many pages each one stands for.
    scale: float
    # The keys of the seeds and of the excluded words, which cannot also be related words.
    taken: tuple[str, ...]
    # The pages that could not have been drawn, even with a seed.
    excluded: tuple[PageSet, ...]
    # Works by pages. In a corpus of few works each page stands for one, or nothing could be learnt.
    works: csr_array

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= FEWEST_PAGES and self.works.shape[0] >= FEWEST_WORKS

    @cached_property
    def balanced(self) -> np.ndarray:
        """The strengths, lowered in a work that would outweigh the others."""
        sums = self.works @ self.strengths
        most = max(_HEAVIEST_WORK * np.median(sums), _SMALL_WORK * sums.sum())
        return self.strengths * (np.minimum(most / sums, 1) @ self.works)

    def across_works(self, values: csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Each column's sum by strength; and the same where its main work counts only as much as the next."""
        entries, works = (values.indptr, values.indices, values.data), (self.works.indptr, self.works.indices)
        sums, first, second = loops.sums_by_group(*entries, self.strengths, *works, values.shape[1])
        return sums, sums - (first - second)


@remembered(512)
def seed_pages(
    build: Build,
    seeds: tuple[Term, ...],
    home: str | None,
    words_out: tuple[Term, ...],
    topics_out: tuple[TopicId, ...],
) -> SeedPages:
    excluded = tuple(scoring.excluding(words_out, topics_out))
    having, evidence = blend.seed_evidence(build, seeds, home)
    rows, total = _drawn(build, having, excluded, SAMPLE)
    strengths = np.array(ranking.decimals(evidence[np.searchsorted(having, rows)]))
    taken = tuple(key for term in (*seeds, *words_out) for slot in term.slots for key in slot)
    has_many = build.cells.work.max() + 1 >= _MANY_WORKS
    works, work = np.unique(build.bundle.column("work")[rows] if has_many else rows, return_inverse=True)
    return SeedPages(
        rows, strengths, total / max(len(rows), 1), taken, excluded, grouping(work, len(works)).T.tocsr()
    )


def _drawn(
    build: Build, rows: np.ndarray, excluded: tuple[PageSet, ...], most: int
) -> tuple[np.ndarray, int]:
    """Some of the pages, and how many could have been drawn. Words that were printed ten times met once."""
    rows = rows[(members(build, sets.FIRST_PRINTINGS) & outside(build, excluded))[rows]]
    return ranking.shuffled(rows, most), len(rows)


def topic_weights(
    build: Build, wording: Wording, sample: SeedPages | None, hidden: frozenset[TopicId]
) -> dict[TopicId, float]:
    """A topic weighs by the share of its words that are seeds; the heaviest weighs 1."""
    shares: dict[TopicId, float] = {}
    holding, one_work = set[TopicId](), set[TopicId]()
    for model, topics in build.models.items():
        held = seed_shares(build, model, wording.seeds)
        shared = np.ones(len(held))
        if sample and sample.is_enough and held.any():
            pages = np.arange(len(sample.rows))
            whole, across = sample.across_works(topics.proportions(sample.rows, pages, len(pages))[0])
            np.divide(across, whole, shared, where=whole > 0)
        share = held / np.maximum(topics.model.topic_sizes, 1) * np.maximum(shared, 1e-3)
        own = {number: TopicId(model, number) for number in np.flatnonzero(share).tolist()}
        shares |= zip(own.values(), share[share > 0].tolist(), strict=True)
        for topics_so, test in ((holding, held >= HOLDING * held.sum()), (one_work, shared < _SHARED)):
            topics_so.update(compress(own.values(), test[share > 0]))

    def proposed(barred: frozenset[TopicId]) -> list[TopicId]:
        ranked = sorted((topic for topic in shares if topic not in barred), key=lambda topic: -shares[topic])
        strong = [topic for topic in ranked[:TOPICS] if shares[topic] >= FAINTEST_TOPIC * shares[ranked[0]]]
        return [*strong, *preselected(build, list(wording.seeds), barred)]

    barred = frozenset(one_work.union(wording.excluded_topics))
    automatic = proposed(barred | hidden) if sample and sample.is_enough else []
    # What is hidden is not proposed, and changes nothing else.
    usual = proposed(barred)
    most = max((shares.get(topic, 0) for topic in usual), default=0) or max(shares.values(), default=1)
    # A topic that she adds and that has nothing to do with the seeds counts in full.
    chosen = {
        topic: shares[topic] / most if topic in shares and topic in {*holding, *usual, *automatic} else 1.0
        for topic in with_her_changes(wording, automatic)
    }
    heaviest = max(chosen.values(), default=1)
    return {topic: chosen[topic] / heaviest for topic in sorted(chosen, key=lambda topic: -chosen[topic])}


def with_her_changes(wording: Wording, proposed: Sequence[TopicId]) -> list[TopicId]:
    listed = [*(proposed if wording.topics is None else wording.topics), *wording.added_topics]
    return [topic for topic in dict.fromkeys(listed) if topic not in wording.unticked_topics]


def usual_share(build: Build, sample: SeedPages, weights: dict[TopicId, float]) -> float:
    """The mean of the topics' weighted share over the seeds' pages."""
    shares = np.zeros(len(sample.rows))
    for name in {topic.model for topic in weights}:
        model = build.models[name].model
        own = np.zeros(model.topics)
        for topic in (topic for topic in weights if topic.model == name):
            own[topic.number] = weights[topic]
        shares += model.mixtures[sample.rows] @ own / (model.lengths[sample.rows] + SHORT_PAGE)
    return float(np.minimum(shares, 1).mean())


@remembered(512)
def related_words(build: Build, sample: SeedPages) -> list[Related]:
    """Words that are common on the seeds' pages and seldom anywhere else."""
    vocabulary, strengths = build.vocabulary, sample.strengths
    anywhere = sample.scale * strengths.sum() / build.first_printings
    typical = strengths @ strengths / strengths.sum()
    present = _present(build, sample.rows)
    met = np.bincount(present.indices)
    own = np.flatnonzero(met >= _FEWEST_MEETINGS)
    present, met, lemmas = _columns(present, own), met[own], vocabulary.relatable[own]
    pages = vocabulary.lemma_pages[lemmas]
    # What only the luck of the draw may have brought together is discounted, and no word meets the seeds on
    # more pages than it has.
    scale = sample.scale * (1 - np.sqrt((1 - 1 / sample.scale) / met))
    together = sample.across_works(present)[1] * np.minimum(scale, pages / met)
    pointing = np.clip((together / (pages + _DOUBT) - anywhere) / typical, 0, 1)
    seeds = vocabulary.likeliest[vocabulary.rows_of(sample.taken)]
    pointing[(pointing < FAINTEST_WORD) | np.isin(lemmas, seeds)] = 0
    candidates = largest(together * pointing**2, _CANDIDATES)
    present = _columns(present, candidates)
    by_word = present.tocsc()
    chosen = _varied(by_word.indptr, by_word.indices, sample.balanced, pointing[candidates])
    best = candidates[chosen]
    weights = dict(zip(lemmas[best].tolist(), (pointing[best] ** 1.5).tolist(), strict=True))
    if not weights:
        return []
    usual = _weighed(build, sample.rows, _columns(present, chosen), weights).mean()
    for lemma, alike in _relatives(build, sample, seeds, weights, usual):
        weights[lemma] = max(weights.get(lemma, 0), alike**1.5)
    families = vocabulary.families(np.array(list(weights)))
    return list(map(Related, weights, families, (weight / usual for weight in weights.values())))


def _present(build: Build, rows: np.ndarray) -> csr_array:
    """Pages by the relatable lemmas, which are few enough for a sum over each to be cheap."""
    vocabulary = build.vocabulary
    return _picked(build.bundle.page_lemmas, rows, vocabulary.relatable_number, len(vocabulary.relatable))


def _columns(present: csr_array, chosen: np.ndarray) -> csr_array:
    renamed = np.full(present.shape[1], -1, np.int32)
    renamed[chosen] = np.arange(len(chosen))
    return _picked(present, np.arange(present.shape[0]), renamed, len(chosen))


def _picked(present: csr_array, rows: np.ndarray, renamed: np.ndarray, width: int) -> csr_array:
    columns, bounds = loops.pick(present.indptr, present.indices, rows, renamed)
    return csr_array((np.ones(len(columns)), columns, bounds), (len(rows), width))


def _weighed(build: Build, rows: np.ndarray, present: csr_array, weights: dict[int, float]) -> np.ndarray:
    """r of some pages, given which of the lemmas each has."""
    found = present @ np.array(list(weights.values()))
    return found / (1 + build.bundle.column("length")[rows] / build.mean_length)


def _relatives(
    build: Build, sample: SeedPages, seeds: np.ndarray, weights: dict[int, float], usual: float
) -> Iterator[tuple[int, float]]:
    """A relative stands in the seed's place and not beside it, so it earns its weight by the same company.

    For each that does: how far its pages have the related words, from 0 for any page to 1 for the seeds'.
    """
    pages = build.vocabulary.lemma_pages
    kin = build.vocabulary.kin(np.unique(seeds))
    kin = kin[(pages[kin] > 0) & (pages[kin] <= _COMMONEST_RELATIVE * sample.scale * len(sample.rows))]
    if not len(kin):
        return
    bundle = build.bundle
    having = distinct(
        joined_rows(bundle.by_lemma.indices, bundle.by_lemma.indptr, kin), bundle.manifest.pages
    )
    rows, _total = _drawn(build, having, sample.excluded, SAMPLE // 3)
    others = {lemma: weight for lemma, weight in weights.items() if lemma not in kin}
    anywhere = sum(weight * pages[lemma] for lemma, weight in others.items()) / build.first_printings / 2
    present = _columns(_present(build, rows), build.vocabulary.relatable_number[[*others, *kin]]).toarray()
    company, having = _weighed(build, rows, present[:, : len(others)], others), present[:, len(others) :]
    lift = np.minimum((company - anywhere) / max(usual - anywhere, 1e-9), 2) @ having
    for lemma, alike in zip(kin.tolist(), (lift / (having.sum(axis=0) + _DOUBT)).tolist(), strict=True):
        if alike >= _FAINTEST_RELATIVE:
            yield lemma, min(alike, 1)


@kernel
def _varied(bounds: np.ndarray, pages: np.ndarray, strengths: np.ndarray, pointing: np.ndarray) -> np.ndarray:
    """Choose words one by one, each for the pages that those before it leave unexplained.

    Otherwise a single much-copied passage would supply the whole list.
    """
    unexplained, chosen = strengths.copy(), np.empty(min(RELATED_WORDS, len(pointing)), np.intp)
    # A word's gain only falls, so it need be worked out anew only when it seems the greatest.
    gains, as_of = np.full(len(pointing), np.inf), np.full(len(pointing), -1)
    for turn in range(len(chosen)):
        word = np.argmax(gains)
        while as_of[word] < turn:
            left = unexplained[pages[bounds[word] : bounds[word + 1]]].sum()
            gains[word], as_of[word] = (left + 1e-9) * pointing[word] ** 2, turn
            word = np.argmax(gains)
        chosen[turn], gains[word] = word, -1
        for page in pages[bounds[word] : bounds[word + 1]]:
            unexplained[page] *= 1 - pointing[word]
    return chosen
