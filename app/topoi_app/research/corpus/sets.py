"""Sets of pages, as values that the index understands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import orjson

from topoi import words
from topoi.names import Name, Register
from topoi.solr.fields import LONGEST_VALUE, facet_field
from topoi_app.research.corpus.clauses import Clause, ref
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import MAX_FORMS, Near, Term


class PageSet(Clause):
    pass


@dataclass(frozen=True)
class OfCells(PageSet):
    """Pages that are chosen by what all pages of a cell share, so that the portal knows them too."""

    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Having(PageSet):
    """The pages with a term of each side, which the running text knows too."""

    sides: tuple[tuple[Term, ...], ...] = ()


class Picked(PageSet):
    """Pages that the portal has picked. They are spelt out only if the index is asked about them."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, mask: np.ndarray, serials: np.ndarray) -> None:
        self.mask, self._serials = mask, serials

    @cached_property
    def _spelt(self) -> PageSet:
        mostly = 2 * np.count_nonzero(self.mask) > len(self.mask)
        rows = orjson.dumps(self._serials[self.mask != mostly], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        # Escaping commas for the request would take longer than all the rest.
        listed = PageSet.of("{!terms f=serial separator=_ v=%s}", ref(rows.replace(b",", b"_").decode()))
        fewer = listed if rows else NOTHING
        return all_of([], but=[fewer]) if mostly else fewer

    @property
    def text(self) -> str:
        return self._spelt.text

    @property
    def values(self) -> frozenset[str]:
        return self._spelt.values


EVERYTHING = PageSet("*:*")
NOTHING = PageSet("{!lucene}-*:*")
FIRST_PRINTINGS = PageSet("filter(reprint:0)")


def indexed_as(field: str) -> str:
    """For a column of the corpus, or for one of ours, which has a dot."""
    return field[1:] if field.startswith(".") else facet_field(field)


def equal(field: str, value: str) -> PageSet:
    """Without a value: the pages that have none."""
    if not value:
        return all_of([], but=[between(field, None, None)])
    return PageSet.of(f"{{!term f={indexed_as(field)} v=%s}}", ref(value[:LONGEST_VALUE]))


def among(field: str, values: Iterable[object]) -> PageSet:
    """For keys and numbers, which hold no commas."""
    listed = ",".join(map(str, values))
    return PageSet.of(f"{{!terms f={indexed_as(field)} v=%s}}", ref(listed)) if listed else NOTHING


def in_volumes(volumes: list[str]) -> PageSet:
    return _among_texts("volume", volumes)


def _among_texts(field: str, texts: list[str]) -> PageSet:
    """Any number of them. They may hold commas."""
    listed = "\x1f".join(text[:LONGEST_VALUE] for text in texts)
    return (
        PageSet.of(f"{{!terms f={field} separator=%s v=%s}}", ref("\x1f"), ref(listed)) if listed else NOTHING
    )


def between(field: str, low: float | None, high: float | None) -> PageSet:
    return PageSet(f"{indexed_as(field)}:[{'*' if low is None else low} TO {'*' if high is None else high}]")


def all_of(sets: Iterable[PageSet], but: Iterable[PageSet] = ()) -> PageSet:
    # Not `filter`, whose clauses Solr computes over all pages, one by one, in order to cache them.
    wanted, unwanted = list(sets) or [EVERYTHING], list(but)
    return wanted[0] if len(wanted) == 1 and not unwanted else _boolean(must=wanted, must_not=unwanted)


def any_of(sets: Iterable[PageSet]) -> PageSet:
    options = list(sets) or [NOTHING]
    return options[0] if len(options) == 1 else _boolean(should=options)


def _boolean(**clauses: list[PageSet]) -> PageSet:
    kinds, parts = zip(*((f"{kind}=%s", ref(s)) for kind, own in clauses.items() for s in own), strict=True)
    return PageSet.of(f"{{!bool {' '.join(kinds)}}}", *parts)


def with_term(term: Term) -> PageSet:
    if not all(term.slots):
        return NOTHING
    return among(".words", term.slots[0]) if len(term.slots) == 1 else counting(term)


def with_any_term(terms: Iterable[Term]) -> PageSet:
    """One request for all single words, however many they are."""
    terms = list(terms)
    single = among(
        ".words", dict.fromkeys(key for term in terms if len(term.slots) == 1 for key in term.slots[0])
    )
    phrases = [with_term(term) for term in terms if len(term.slots) > 1]
    return any_of([single] * (single != NOTHING) + phrases)


def having(sides: Iterable[Iterable[Term]]) -> Having:
    listed = tuple(map(tuple, sides))
    pages = all_of(map(with_any_term, listed))
    return Having(pages.text, pages.values, listed)


def counting(term: Term) -> PageSet:
    """The same pages as `with_term`, each with the number of occurrences as its score."""
    if not all(term.slots):
        return NOTHING
    first, *rest = term.slots
    spelt = (
        [[first[at : at + MAX_FORMS]] for at in range(0, len(first), MAX_FORMS)]
        if not rest
        else _places(term)
    )
    return any_of(PageSet.of("{!field f=words v=%s}", ref(" ".join(map("|".join, each)))) for each in spelt)


def _places(term: Term) -> list[list[tuple[str, ...]]]:
    """A phrase place by place. A hyphenated word has one for each part, so the next word comes later."""
    found = [list(term.slots)]
    for at, slot in enumerate(term.slots[:-1]):
        for hyphens in sorted({key.count("-") for key in slot} - {0}):
            keys = tuple(key for key in slot if key.count("-") == hyphens)
            parts = list(zip(*(key.split("-") for key in keys), strict=True))[1:]
            later = [tuple({each for part in own for each in words.any_case(part)}) for own in parts]
            found.append([*term.slots[:at], keys, *later, *term.slots[at + 1 :]])
    return found


def near(wanted: Near) -> PageSet:
    def joined(operator: str, parts: Iterable[str]) -> str:
        listed = list(parts)
        return listed[0] if len(listed) == 1 else f"{operator}({','.join(listed)})"

    def phrase(term: Term) -> str:
        return joined("W", (joined("OR", (f'"{key}"' for key in slot)) for slot in term.slots))

    sides = [[phrase(term) for term in side if all(term.slots)] for side in wanted.sides]
    if not all(sides) or (room := wanted.within - len(sides) + 2) < 1:
        return NOTHING
    # In each order, since Lucene's unordered match lets one word be near itself.
    ordered = f"{room}W" if room > 1 else "W"
    orders = (joined(ordered, order) for order in permutations(joined("OR", side) for side in sides))
    return PageSet.of("{!surround df=words v=%s}", ref(joined("OR", orders)))


def with_topics(topics: Iterable[TopicId]) -> PageSet:
    """The pages that store any of them."""
    return any_of(equal(".mixtures", str(topic)) for topic in topics)


def with_name(names: Register, name: Name, spelling: str | None = None) -> PageSet:
    """In any spelling, or in one."""
    return _among_texts("spellings", names.found.terms(names.rows(name, spelling)).to_pylist())
