"""Marking the words of a question in a page's own text, and choosing the passage that shows them best."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import NamedTuple

from topoi import words
from topoi.errands import stop_if_abandoned
from topoi.names import Name
from topoi.openings import OPENING_WORDS
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Near, Term
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.matching.learnt import TaughtWord
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords

MARKED_WORDS = 30
PASSAGE_WORDS = 45
# A taught word is marked if it has this much of the strongest one's weight.
_FAINTEST_TAUGHT = 0.15


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    # "seed" for her own words, "related", a model's name for the words of its topics, or None.
    mark: str | None = None


class Pattern(NamedTuple):
    # For each of its words, the keys that may stand there.
    slots: tuple[Set[str], ...]
    mark: str
    # The position of its concept; -1 for keywords.
    concept: int
    weight: float
    # If it counts only near others: those, and within how many words.
    partners: frozenset[str] = frozenset()
    within: int = 0
    # Whether it counts only among a page's first words.
    opening: bool = False


class Found(NamedTuple):
    first: int
    last: int
    start: int
    end: int
    pattern: Pattern


class _Text:
    """A page's words, under the keys that `annotate.keys` gave the index."""

    def __init__(self, text: str, twofold: frozenset[str]) -> None:
        self._pieces, self._twofold = words.split(text), twofold
        # All at once, which is several times faster.
        self.keys = words.key("\n".join(self._pieces[1::2])).splitlines()
        self.ends = list(accumulate(map(len, self._pieces)))

    def at(self, place: int) -> list[str]:
        """Its own key, after that of the hyphenated word which it may begin."""
        pieces, key, last = self._pieces, self.keys[place], place
        if key in self._twofold:
            before = pieces[2 * place].strip() or (pieces[2 * place - 1] if place else "")
            key = words.cased(words.plain(pieces[2 * place + 1]), words.tells(words.plain(before)))
        if pieces[2 * place + 2] not in words.HYPHENS or (place and self._is_joined(place - 1)):
            return [key]
        while self._is_joined(last):
            last += 1
        return ["-".join(self.keys[place : last + 1])] * (last > place) + [key]

    def _is_joined(self, place: int) -> bool:
        """To the next word."""
        pair = self.keys[place : place + 2]
        return (
            self._pieces[2 * place + 2] in words.HYPHENS
            and len(pair) == 2
            and all(k[:1].isalpha() for k in pair)
        )

    def end_of(self, pattern: Pattern, first: int, here: list[str]) -> int | None:
        """The last word of a pattern that begins at `first`, whose keys are `here`."""
        if pattern.opening and first >= OPENING_WORDS:
            return None
        place = first
        for slot in pattern.slots:
            for key in here if place == first else self.at(place) if place < len(self.keys) else ():
                if key in slot:
                    place += 1 + key.count("-")
                    break
            else:
                return None
        if pattern.within:
            after = range(place, min(place + pattern.within, len(self.keys)))
            around = [*range(max(first - pattern.within, 0), first), *after]
            if not any(pattern.partners.intersection(self.at(each)) for each in around):
                return None
        return place - 1


class Marker:
    def __init__(self, build: Build) -> None:
        self._build = build
        # By the key that they begin with: its own, and after them those of each concept.
        self.patterns = defaultdict[str, list[Pattern]](list)
        self._layers: list[dict[str, list[Pattern]]] = [self.patterns]

    @classmethod
    def of(cls, selection: Selection, *, topics: bool = True) -> "Marker":
        marker = cls(selection.build)
        for leaf in keywords.leaves(selection.keywords, negated=False) if selection.keywords else ():
            if isinstance(leaf, keywords.Close):
                marker._add_near(leaf.terms)
            else:
                marker.add_terms([leaf.plain], -1)
        for wanted in selection.query.filters:
            if selection.build.fields.meant(wanted.field) in (".name", ".spelling") and not wanted.excludes:
                marker.add_name(Name.parse(wanted.value.rpartition("|")[0] or wanted.value))
        for position, concept in enumerate(selection.sought):
            marker._layers.append(_concept_patterns(selection.build, concept, position, topics))
        return marker

    def add_concept(self, concept: Concept, position: int, topics: bool) -> None:
        self.add_terms((seed.wide for seed in concept.seeds), position)
        if topics and concept.learnt:
            self._add_taught(concept.learnt.words, position)
        elif topics:
            strongest = max((each.weight for each in concept.related), default=1)
            for each in concept.related:
                keys = tuple(form.key for form in each.forms)
                self.add_terms([Term("", (keys,), 0)], position, "related", 0.6 * each.weight / strongest)
            for topic, weight in concept.topics.items():
                self.add_topic(topic, position, weight)

    def _add(self, pattern: Pattern) -> None:
        for key in {words.uncased(key).partition("-")[0] for key in pattern.slots[0]}:
            self.patterns[key].append(pattern)

    def add_terms(self, terms: Iterable[Term], concept: int, mark: str = "seed", weight: float = 1) -> None:
        for term in terms:
            self._add(Pattern(tuple(map(frozenset, term.slots)), mark, concept, weight))

    def _add_taught(self, taught: list[TaughtWord], concept: int) -> None:
        for word in (word for word in taught if word.weight > _FAINTEST_TAUGHT * abs(taught[0].weight)):
            slots = (frozenset(form.key for form in word.forms),)
            self._add(
                Pattern(slots, "related", concept, word.weight / taught[0].weight, opening=word.opening)
            )

    def _add_near(self, near: Near) -> None:
        for position, side in enumerate(near.sides):
            others = (term for at, other in enumerate(near.sides) if at != position for term in other)
            partners = frozenset(key for term in others for slot in term.slots for key in slot)
            for term in side:
                self._add(Pattern(tuple(map(frozenset, term.slots)), "seed", -1, 1, partners, near.within))

    def add_name(self, name: Name) -> None:
        """Its spellings, wherever they stand: a bundle knows a name's pages, but not its places on them."""
        names = self._build.names()
        for keys in {tuple(words.keys(each)) for each in names.found.spelt(names.rows(name))}:
            self._add(Pattern(tuple(frozenset(words.any_case(key)) for key in keys), "seed", -1, 1))

    def add_topic(self, topic: TopicId, concept: int = 0, weight: float = 1) -> None:
        for key, slots, strength in _topic_forms(self._build, topic):
            self.patterns[key].append(Pattern(slots, topic.model, concept, 0.5 * weight * strength))

    def find(self, text: str) -> "Marked":
        stop_if_abandoned()
        page, found = _Text(text, self._build.vocabulary.twofold), list[Found]()
        starts, own = page.ends[:-1:2], set(page.keys)
        sought = {key for layer in self._layers for key in layer.keys() & own}
        for first in compress(range(len(starts)), map(sought.__contains__, page.keys)):
            if found and found[-1].last >= first:
                continue
            here, key = page.at(first), page.keys[first]
            patterns = (each for layer in self._layers for each in layer.get(key, ()))
            if fitting := [
                (each, last) for each in patterns if (last := page.end_of(each, first, here)) is not None
            ]:
                best, last = max(fitting, key=lambda each: (each[0].mark == "seed", each[1], each[0].weight))
                found.append(Found(first, last, starts[first], page.ends[2 * last + 1], best))
        return Marked(text, starts, found)


@remembered(64)
def _concept_patterns(
    build: Build, concept: Concept, position: int, topics: bool
) -> dict[str, list[Pattern]]:
    """Remembered, since she reads page after page for one question."""
    marker = Marker(build)
    marker.add_concept(concept, position, topics)
    return marker.patterns


@remembered(1024)
def _topic_forms(build: Build, topic: TopicId) -> list[tuple[str, tuple[Set[str], ...], float]]:
    """The forms of a topic's top words: first key, all keys, and how well it shows the topic, from 0 to 1."""
    topics = build.models[topic.model]
    columns, weights = (part[:MARKED_WORDS] for part in topics.top[topic.number])
    listed = list[tuple[str, tuple[Set[str], ...], float]]()
    for column, weight in zip(columns.tolist(), weights.tolist(), strict=True):
        # A word that most topics use says little about this one.
        own = min(1, weight * topics.model.topic_sizes[topic.number] / topics.word_totals[column])
        strength = float(own * weight / weights[0]) ** 0.25
        for form in topics.forms.get(column, ()) if own >= 0.03 else ():
            keys = form.split(" ")
            listed.append((keys[0].partition("-")[0], tuple(map(words.any_case, keys)), strength))
    return listed


@dataclass(frozen=True)
class Marked:
    text: str
    # Where each word starts.
    starts: list[int]
    found: list[Found]

    def segments(self, first: int = 0, count: int | None = None) -> list[Segment]:
        """The text from one word on, cut where marks begin and end."""
        beyond = len(self.starts) if count is None else first + count
        start = self.starts[first] if first else 0
        end = self.starts[beyond] if beyond < len(self.starts) else len(self.text)
        segments = [Segment("… ")] if start else []
        for each in self.found:
            if first <= each.first and each.last < beyond:
                segments += [
                    Segment(self.text[start : each.start]),
                    Segment(self.text[each.start : each.end], each.pattern.mark),
                ]
                start = each.end
        segments.append(Segment(self.text[start:end] + ("…" if end < len(self.text) else "")))
        return [segment for segment in segments if segment.text]

    def passage(self, length: int = PASSAGE_WORDS) -> list[Segment]:
        """The stretch with the most evidence, preferring one that has some for every concept."""
        best, centre = 0.0, 0
        for i, opening in enumerate(self.found):
            weights: dict[int, float] = {}
            last = opening.last
            for each in self.found[i : i + length]:
                if each.last >= opening.first + length - 6:
                    break
                weights[each.pattern.concept] = weights.get(each.pattern.concept, 0) + each.pattern.weight
                last = each.last
            if (worth := sum(weight**0.5 for weight in weights.values())) > best:
                best, centre = worth, (opening.first + last) // 2
        return self.segments(max(0, min(centre - length // 2, len(self.starts) - length)), length)

    def carriers(self, concept: int, count: int = 6) -> list[str]:
        """The page's words that speak most for a concept."""
        weights: Counter[str] = Counter()
        for each in self.found:
            if each.pattern.concept == concept:
                weights[self.text[each.start : each.end]] += each.pattern.weight  # type: ignore[assignment]
        return [word for word, _weight in weights.most_common(count)]
