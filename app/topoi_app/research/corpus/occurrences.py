"""Where words and phrases stand in the running text, and which places surround them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from topoi.arrays import covered
from topoi.errands import stop_if_abandoned
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.text import Text, text_of
from topoi_app.research.corpus.vocabulary import Near, Term


@dataclass(frozen=True)
class TextOccurrences:
    """In the order of the text: the first and the last place of each, and its page."""

    first: np.ndarray
    last: np.ndarray
    row: np.ndarray

    def __len__(self) -> int:
        return len(self.first)

    def take(self, chosen: np.ndarray) -> "TextOccurrences":
        return TextOccurrences(self.first[chosen], self.last[chosen], self.row[chosen])

    def on(self, pages: np.ndarray) -> "TextOccurrences":
        """For a mask of pages."""
        return self if pages.all() else self.take(pages[self.row])

    def places(self) -> np.ndarray:
        return covered(self.first, self.last - self.first + 1)

    def reach(self, text: Text, span: int) -> tuple[np.ndarray, np.ndarray]:
        """For each, the first and the last place of its page that is at most `span` words away."""
        starts = text.starts.astype(self.first.dtype)
        low, high = starts[self.row], starts[1:][self.row] - 1
        return np.maximum(self.first - span, low), np.minimum(self.last + span, high)

    def windows(self, text: Text, span: int) -> tuple[np.ndarray, np.ndarray]:
        """The places within reach of any of them, each once and less their own, and the page of each."""
        low, high = self.reach(text, span)
        high[:-1] = np.minimum(high[:-1], self.first[1:] - 1)
        low[1:] = np.maximum(low[1:], high[:-1] + 1)
        sizes = np.column_stack([self.first - low, high - self.last])
        places = covered(np.column_stack([low, self.last + 1]).ravel(), sizes.ravel())
        return places, np.repeat(self.row, sizes.sum(axis=1))

    def neighbours(self, text: Text, forms: np.ndarray, span: int) -> np.ndarray:
        """The places in the `windows` that have one of the forms, found from whichever side has fewer."""
        if span * len(self) <= 2 * text.frequency(forms):
            places = self.windows(text, span)[0]
            return places[np.isin(text.forms[places], forms, kind="table")]
        places = text.places(forms)
        low, high = self.reach(text, span)
        following = np.searchsorted(self.first, places, "right")
        before, after = np.maximum(following - 1, 0), np.minimum(following, len(self) - 1)
        near = [(low[each] <= places) & (places <= high[each]) for each in (before, after)]
        own = (self.first[before] <= places) & (places <= self.last[before])
        return places[(near[0] | near[1]) & ~own]

    def beside(self, text: Text, places: np.ndarray, span: int) -> np.ndarray:
        """Whether each has one of the places, which `neighbours` has given, within its reach."""
        low, high = self.reach(text, span)
        return _any_between(places, low, high)


def _any_between(places: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    if not len(places):
        return np.zeros(len(low), bool)
    nearest = places.take(np.searchsorted(places, low), mode="clip")
    return (low <= nearest) & (nearest <= high)


def of_terms(build: Build, terms: Iterable[Term]) -> list[TextOccurrences]:
    """They may overlap; see `merged`."""
    terms = [term for term in terms if all(term.slots)]
    single = tuple(dict.fromkeys(key for term in terms if len(term.slots) == 1 for key in term.slots[0]))
    phrases = dict.fromkeys(term.slots for term in terms if len(term.slots) > 1)
    return [_phrase(build, slots) for slots in [(single,), *phrases]]


def on_pages(build: Build, term: Term) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the pages that have it, and how often each has."""
    if len(term.slots) == 1:
        return text_of(build).on_pages(*build.vocabulary.rows_of(term.slots[0]).tolist())
    return np.unique(_phrase(build, term.slots).row, return_counts=True)


def of_near(build: Build, near: Near) -> list[TextOccurrences]:
    """The words of each side that are near a word of another."""
    text, sides = text_of(build), [merged(of_terms(build, side)) for side in near.sides]
    found = []
    for position, side in enumerate(sides):
        others = np.sort(np.concatenate([each.places() for at, each in enumerate(sides) if at != position]))
        low, high = side.reach(text, near.within)
        found.append(
            side.take(_any_between(others, low, side.first - 1) | _any_between(others, side.last + 1, high))
        )
    return found


def merged(parts: list[TextOccurrences]) -> TextOccurrences:
    """Of those that overlap, the one that begins first is kept, and of those the longest."""
    parts = [part for part in parts if len(part)] or parts[:1]
    found = parts[0]
    if len(parts) > 1:
        found = TextOccurrences(
            *map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
        )
        found = found.take(np.argsort(found.first, kind="stable"))
    if (found.first[1:] > found.last[:-1]).all():
        return found
    opening = np.flatnonzero(np.diff(found.first, prepend=-1))
    found = TextOccurrences(
        found.first[opening], np.maximum.reduceat(found.last, opening), found.row[opening]
    )
    kept, end = np.ones(len(found), bool), -1
    for at in (1 + np.flatnonzero(found.first[1:] <= np.maximum.accumulate(found.last)[:-1])).tolist():
        end = found.last[at - 1] if kept[at - 1] else end
        kept[at] = found.first[at] > end
    return found.take(kept)


def _phrase(build: Build, slots: tuple[tuple[str, ...], ...]) -> TextOccurrences:
    """From its rarest word outwards."""
    text = text_of(build)
    forms = [build.vocabulary.rows_of(slot) for slot in slots]
    rarest = int(np.argmin([text.frequency(each) for each in forms]))
    first, last = _word(text, forms[rarest])
    found = TextOccurrences(first, last, text.rows(first))
    for slot in forms[rarest + 1 :]:
        last = _continued(text, slot, found.last + 1, forwards=True)
        found = TextOccurrences(found.first, last, found.row).take(
            (last >= 0) & (last < text.starts[found.row + 1])
        )
    for slot in reversed(forms[:rarest]):
        first = _continued(text, slot, found.first - 1, forwards=False)
        found = TextOccurrences(first, found.last, found.row).take(first >= text.starts[found.row])
    return found


def _word(text: Text, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last place of each occurrence of any of the forms."""
    hyphens = text.hyphens[forms]
    first = text.places(forms)
    last = first.copy() if hyphens.any() else first
    for count in np.unique(hyphens[hyphens > 0]).tolist():
        last[np.searchsorted(first, text.places(forms[hyphens == count]))] += count
    return first, last


def _continued(text: Text, forms: np.ndarray, places: np.ndarray, *, forwards: bool) -> np.ndarray:
    """The far end of one of the forms that begins, or else ends, at each place; -1 for none."""
    stop_if_abandoned()
    found = np.where(np.isin(text.forms.take(places, mode="clip"), forms), places, -1)
    hyphens = text.hyphens[forms]
    for count in np.unique(hyphens[hyphens > 0]).tolist():
        far = places + count if forwards else places - count
        begins = np.minimum(places, far)
        found = np.where(_any_between(text.places(forms[hyphens == count]), begins, begins), far, found)
    return found
