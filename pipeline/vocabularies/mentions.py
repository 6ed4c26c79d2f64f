"""Where names stand in the text, by two votes: is this form a name, and do these two belong to one name?"""

import numpy as np

from pipeline.vocabularies import german, voting
from pipeline.vocabularies.forms import Forms
from pipeline.vocabularies.spans import Spans
from pipeline.vocabularies.tagging import OTHER, PERSON
from pipeline.work import Work

_TITLES = """
    mr mrs miss ms dr sir lord lady aunt uncle saint king queen prince princess duke earl emperor pope president
    general gen colonel col major captain capt lieutenant admiral judge senator governor secretary professor prof
    herr herrn herren hr hrn frau fräulein kaiser kaisers kaiserin könig königs königin prinz prinzen prinzessin
    fürst fürsten kurfürst kurfürsten herzog herzogs erzherzog graf grafen freiherr baron papst bischof
    monsieur madame mme mademoiselle
"""
_PARTICLES = "of von van de du da del della di zu ten"
_CALENDAR = """
    january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
    januar jänner februar märz mai juni juli oktober october dezember
    montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag
"""


def find_mentions(forms: Forms, work: Work) -> Spans:
    """The values are kinds."""
    never = forms.spelt_as((_TITLES + _CALENDAR).split())
    usable = forms.wordlike & ~forms.lower & ~forms.stop & ~never
    kind = _kinds_of_forms(forms, usable, work)
    links = _links(forms, usable, kind, work)
    at = np.concatenate(list(forms.positions(kind > 0)))
    return (_chains(links) + Spans(at, at + 1, kind[forms.tokens.ids[at]])).apart()


def _kinds_of_forms(forms: Forms, usable: np.ndarray, work: Work) -> np.ndarray:
    """The kind of each form that is a name on its own, else 0."""
    candidates = usable & (forms.as_capital >= forms.as_lower) & ~forms.matching(r"^\p{Lu}\p{Ll}$")
    votes = voting.vote_on_forms(voting.NAMES, forms, candidates, work)
    named = votes[:, PERSON : OTHER + 1]
    kind = named.argmax(axis=1) + PERSON
    return np.where(2 * named.sum(axis=1) > votes.sum(axis=1), kind, 0).astype(np.int8)


def _links(forms: Forms, usable: np.ndarray, kind: np.ndarray, work: Work) -> Spans:
    """Pairs of neighbouring words that belong to one name."""
    ids = forms.tokens.ids
    between = (forms.spelt_as(_PARTICLES.split()) & forms.lower) | forms.matching(r"^[-‐⸗=&]$")
    found = []
    for at in forms.positions(usable):
        last = at + forms.beside(at, 1, between)
        kept = forms.beside(last, 1, usable)
        found.append(np.stack([at[kept], last[kept] + 1]))
    starts, lasts = np.hstack(found)
    middle = np.where(lasts - starts > 1, forms.hashes[ids[starts + 1]], 0)
    keys = forms.hashes[ids[starts]] * np.uint64(3) + middle * np.uint64(5) + forms.hashes[ids[lasts]]
    _, pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)
    first, second = kind[ids[starts]], kind[ids[lasts]]
    asked = counts[pairs] >= 3
    votes = voting.vote(voting.LINKS, forms, [(pairs[asked], starts[asked], lasts[asked] + 1)], counts, work)
    named = votes[:, PERSON : OTHER + 1]
    voted = np.where(2 * named.sum(axis=1) > votes.sum(axis=1), named.argmax(axis=1) + PERSON, 0)[pairs]
    values = np.where(asked, voted, np.where((first == PERSON) & (second > 0), PERSON, 0))
    return Spans(starts, lasts + 1, values)[values > 0]


def _chains(links: Spans) -> Spans:
    """Links that share a word make one name, of the kind of the last."""
    if not len(links.starts):
        return links
    opens = np.concatenate([[True], links.starts[1:] >= links.ends[:-1]])
    closes = np.roll(opens, -1)
    return Spans(links.starts[opens], links.ends[closes], links.values[closes])
