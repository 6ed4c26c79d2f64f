"""Where names stand in the text, by two votes: is this form a name, and do these two belong to one name?"""

import numpy as np

from pipeline.vocabularies import german, voting
from pipeline.vocabularies.forms import Forms, covered
from pipeline.vocabularies.spans import Spans
from pipeline.vocabularies.tagging import OTHER, PERSON, PLACE
from pipeline.work import Work

_TITLES = """
    mr mrs miss ms dr sir lord lady aunt uncle king queen prince princess duke earl emperor pope president
    general gen colonel col major captain capt lieutenant admiral judge senator governor secretary chairman
    professor prof herr herrn herren hr hrn frau fräulein kaiser kaisers kaiserin könig königs königin prinz
    prinzen prinzessin fürst fürsten kurfürst kurfürsten herzog herzogs erzherzog graf grafen freiherr baron
    papst bischof monsieur madame mme mademoiselle
"""
_NO_NAMES = """
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    januar jänner februar märz mai juni juli oktober dezember
    montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag inc corp ltd plc co comp
"""
_LOCATIVES = "in at near nach aus dans en à"
_SPEECH = "said says cried asked replied sagte sprach rief fragte dit"
_PARTICLES = "of von van de du da del della di"
# From so many tokens on, a pair of words is put to the vote if it occurs so often.
_MIN_PAIRS = ((10_000_000, 3), (500_000, 2), (0, 1))


def find_mentions(forms: Forms, work: Work) -> Spans:
    """The values are kinds."""
    title = forms.spelt_as(_TITLES.split()) & forms.capital
    usable = forms.wordlike & ~forms.lower & ~forms.stop & ~title & ~forms.spelt_as(_NO_NAMES.split())
    # Where other nouns are in lower case, a word that has a lower-case twin is suspect.
    ordinary = forms.where(
        usable & (forms.language != "de"), lambda word: (forms.lemma(word.lower()) or "").islower()
    )
    kind = _kinds_of_forms(forms, usable, ordinary, title, work)
    chains = _chains(_links(forms, usable, title, kind, work))
    chained = np.bincount(forms.tokens.ids[covered(chains.starts, chains.ends)[0]], minlength=len(kind))
    hyphenated = forms.count(kind > 0, forms.matching(r"^[-‐⸗=¬]$"), 1)
    # The "New" of New York, and the first half of a word divided at a line's end.
    only_a_part = (ordinary & (chained > 0.7 * forms.counts)) | (hyphenated > 0.7 * forms.counts + 0.5)
    at = np.concatenate(list(forms.positions((kind > 0) & ~only_a_part)))
    return (chains + Spans(at, at + 1, kind[forms.tokens.ids[at]])).apart()


def _kinds_of_forms(
    forms: Forms, usable: np.ndarray, ordinary: np.ndarray, title: np.ndarray, work: Work
) -> np.ndarray:
    """The kind of each form that is a name, else 0."""
    capital, lower = forms.as_capital, forms.as_lower
    candidates = usable & (capital >= lower) & ~forms.matching(r"^\p{Lu}\p{Ll}$")
    candidates &= ~ordinary | (capital > 3 * lower)
    # NAPOLEON and Napoleons follow Napoleon.
    leader = _leaders(forms, candidates)
    candidates &= leader == np.arange(len(leader))
    needed = (
        german.votes_needed(forms, candidates) if forms.language == "de" else np.where(ordinary, 0.7, 0.5)
    )
    votes = voting.vote_on_forms(voting.NAMES, forms, candidates & (needed <= 1), work)
    kind = _winners(votes, needed)
    return _by_company(forms, kind, votes, title)[leader]


def _by_company(forms: Forms, kind: np.ndarray, votes: np.ndarray, title: np.ndarray) -> np.ndarray:
    """The tagger guesses the kind of a name that it has never met. The words before it know better."""
    named = kind > 0
    locative, speech = forms.spelt_as(_LOCATIVES.split()), forms.spelt_as(_SPEECH.split())
    located = forms.count(named, locative, -1)
    addressed = forms.count(named, title, -1)
    comma, call, colon = (forms.matching(mark) for mark in ("^,$", "^[!?]$", "^[:—-]$"))
    for at in forms.positions(named):
        speaks = forms.beside(at, -1, speech) & ~forms.beside(at, -2, forms.is_word)
        # "Go on, Sandy!" and "Sandy said:"
        speaks |= forms.beside(at, -1, comma) & forms.beside(at, 1, call)
        speaks |= forms.beside(at, 1, speech) & forms.beside(at, 2, colon)
        addressed += np.bincount(forms.tokens.ids[at[speaks]], minlength=len(kind))
    place = (located >= np.maximum(2, 0.1 * forms.counts)) & (located > 3 * addressed)
    place &= (kind == PERSON) | (votes[:, PLACE] > 0)
    person = (addressed >= np.maximum(1, 0.02 * forms.counts)) & (addressed > located)
    person &= (addressed > 1) | (votes[:, PERSON] > 0)
    return np.select([named & person, named & place], [PERSON, PLACE], kind).astype(np.int8)


def _leaders(forms: Forms, among: np.ndarray) -> np.ndarray:
    """For each form, the more frequent form of the same name, or else itself."""
    leader = np.arange(len(among))
    usual: dict[str, int] = {}
    ranked = np.flatnonzero(among)
    for form in ranked[np.argsort(-forms.counts[ranked], kind="stable")].tolist():
        modern = forms.modern(forms.spellings[form])
        base = form
        if forms.language == "de" and len(modern) > 3:
            # A dative plural follows its nominative; other lemmas mislead: Preußen, Preuße.
            base = usual.get(modern[:-1], form) if modern.endswith(("s", "ern")) else form
        leader[form] = usual.setdefault(modern, base)
    return leader


def _winners(votes: np.ndarray, needed: np.ndarray | float) -> np.ndarray:
    named = votes[:, PERSON : OTHER + 1].sum(axis=1)
    elected = (named > 0) & (named >= needed * votes.sum(axis=1))
    return np.where(elected, votes[:, PERSON : OTHER + 1].argmax(axis=1) + PERSON, 0).astype(np.int8)


def _links(forms: Forms, usable: np.ndarray, title: np.ndarray, kind: np.ndarray, work: Work) -> Spans:
    """Pairs of neighbouring words that belong to one name."""
    ids = forms.tokens.ids
    initial, saint = forms.matching(r"^\p{Lu}$"), forms.spelt_as(["st"]) & forms.capital
    stop, hyphen = forms.matching(r"^\.$"), forms.matching(r"^[-‐⸗=&]$")
    particle = forms.spelt_as(_PARTICLES.split()) & forms.lower
    # In German, two nouns side by side are seldom a name: one must be a name or an adjective.
    opening = (
        (kind > 0)
        | saint
        | (german.capitalised_adjectives(forms) if forms.language == "de" else usable | title)
    )
    found = []
    for at in forms.positions(usable | title | initial | saint):
        first = ids[at]
        short = initial[first] | saint[first]
        dotted, joined = forms.beside(at, 1, stop) & short, forms.beside(at, 1, hyphen) & usable[first]
        gap = dotted | joined | (forms.beside(at, 1, particle) & usable[first])
        last = at + gap + 1
        second = ids.take(last, mode="clip")
        word = forms.beside(last - 1, 1, usable) & (dotted | ~initial[first])
        word &= (kind[second] > 0) | (opening[first] & (~gap | short | (forms.language != "de")))
        word &= ~title[first] | (kind[second] != PERSON)
        letter = forms.beside(last - 1, 1, initial) & forms.beside(last, 1, stop)
        letter &= dotted | (~gap & (kind[first] == PERSON))
        found.append(np.stack([at, last])[:, word | letter])
    starts, lasts = np.hstack(found)
    first, second = ids[starts], ids[lasts]
    middle = np.where(lasts - starts > 1, forms.hashes[ids[starts + 1]], 0)
    keys = forms.hashes[first] * np.uint64(3) + middle * np.uint64(5) + forms.hashes[second]
    _, pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)

    # Initials need no vote, except in the likes of U.S.
    spelt_out = initial[first] & initial[second] & ~forms.tokens.spaced[lasts]
    asked = counts[pairs] >= next(least for size, least in _MIN_PAIRS if len(ids) >= size)
    asked &= ~(initial[first] | initial[second]) | (spelt_out & (counts[pairs] >= 5))
    votes = voting.vote(voting.LINKS, forms, [(pairs[asked], starts[asked], lasts[asked] + 1)], counts, work)
    voted = _winners(votes, 0.6)[pairs]
    voted[title[first] & (voted == PERSON)] = 0
    personal = (kind == PERSON) | initial
    assumed = personal[first] & (personal[second] | ((kind[second] > 0) & ~initial[first] & (middle == 0)))
    values = np.where(asked, voted, assumed * PERSON)
    # A name ends in an initial only if it is spelt out.
    for _ in range(3):
        continued = np.isin(lasts, starts[values > 0])
        values[initial[second] & ~continued & ~(spelt_out & asked & (values != PERSON))] = 0
    return Spans(starts, lasts + 1, values)[values > 0]


def _chains(links: Spans) -> Spans:
    """Links that share a word make one name, of the kind of the last."""
    if not len(links.starts):
        return links
    opens = np.concatenate([[True], links.starts[1:] >= links.ends[:-1]])
    closes = np.roll(opens, -1)
    return Spans(links.starts[opens], links.ends[closes], links.values[closes])
