"""Which forms are names by themselves, and mostly of what kind: the tagger's vote, checked by the corpus."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import german_names, voting
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.tagging import ORGANISATION, OTHER, PERSON, PLACE


@dataclass(frozen=True)
class NameWords:
    """One entry a form."""

    # 0 for what is no name.
    kind: np.ndarray
    # Whether anything but a single "in" speaks for a place.
    may_be_place: np.ndarray
    # Is a surname where one is due.
    surname: np.ndarray
    # The form that it counts as: Napoleon for NAPOLEON and Napoleons.
    leader: np.ndarray


@dataclass(frozen=True)
class _Seen:
    """How often each form occurs, with those that it leads, and how often in some company."""

    counts: np.ndarray
    # Where only a person can stand.
    personal: np.ndarray
    # Where only a territory can; where hardly anything but a place can; and where places often do.
    ruled: np.ndarray
    located: np.ndarray
    directed: np.ndarray
    located_with_article: np.ndarray
    articled: np.ndarray
    incorporated: np.ndarray
    # After a number, as a unit is; and before a full stop, as an abbreviation is.
    counted: np.ndarray
    dotted: np.ndarray


def name_words(context: Context, runner: Runner) -> NameWords:
    forms = context.forms
    # Two letters, or a formula: CaO, HCl.
    candidates = context.usable & (forms.as_capital >= forms.as_lower)
    candidates &= ~forms.matching(r"^\p{Lu}{1,2}\p{Ll}$|\p{Ll}\p{Lu}$")
    if not context.german:
        candidates &= ~context.ordinary | (context.place & (forms.as_capital > forms.as_lower))
    leader = _leaders(forms, candidates)
    seen = _seen(context, candidates, leader)
    if context.german:
        vouched = seen.personal + seen.ruled >= np.maximum(2, 0.03 * seen.counts)
        needed = german_names.votes_needed(forms, candidates, context.common, vouched)
    else:
        # A capital inside a sentence, on a word that has no other meaning, is nearly proof.
        needed = np.select([context.common, forms.as_capital >= 3], [0.7, 0.3], 0.5)
    candidates &= leader == np.arange(len(leader))
    votes = voting.vote_on_forms(voting.NAMES, forms, candidates & (needed <= 1), runner)
    kind = _by_company(context, seen, winners(votes, needed), votes, candidates & (needed <= 0.5))
    kind = _as_known(context, seen, kind, candidates)
    if context.german:
        kind = _proven(context, seen, kind, votes, candidates, leader)
    may_be_place = (
        (votes[:, PLACE] > 0) & (seen.located >= np.maximum(2, 0.05 * seen.counts)) & ~context.forename
    )
    may_be_place |= (kind == PLACE) | context.place | (seen.ruled > 0)
    leader = leader[forms.meant]
    kind = kind[leader]
    plain = (
        context.usable & ~context.ordinary & ~context.adjective & ~(context.german & (kind == ORGANISATION))
    )
    surname = plain | (context.surname & ~context.title) | (kind == PERSON)
    return NameWords(kind, may_be_place[leader], surname, leader)


def winners(votes: np.ndarray, needed: np.ndarray | float) -> np.ndarray:
    """The kind with most votes, where enough votes are for a name. A high bar must be met by one kind."""
    named = votes[:, PERSON : OTHER + 1]
    support = np.where(np.greater(needed, 0.8), named.max(axis=1), named.sum(axis=1))
    elected = (support > 0) & (support >= needed * votes.sum(axis=1))
    return np.where(elected, named.argmax(axis=1) + PERSON, 0).astype(np.int8)


def _leaders(forms: Forms, among: np.ndarray) -> np.ndarray:
    """For each form, the more frequent form whose vote it follows (NAPOLEON, Napoleons), or else itself."""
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


def _seen(context: Context, candidates: np.ndarray, leader: np.ndarray) -> _Seen:
    forms = context.forms
    # Not the "West" of West Texas, which is in some lists of forenames.
    forename = (
        context.forename & ~context.ordinary & ~context.place & (20 * forms.as_lower <= forms.as_capital)
    )

    def personal(at: np.ndarray) -> np.ndarray:
        return (
            context.titled(at) | context.after(at, forename) | context.initialled(at) | context.speaking(at)
        )

    counts = forms.tally(
        candidates,
        lambda at: at >= 0,
        personal,
        context.ruled,
        lambda at: context.located(at) | context.ruled(at),
        context.directed,
        context.located_with_article,
        lambda at: context.after(at, context.article) & ~context.before(at, context.forms.capital),
        context.incorporated,
        lambda at: context.after(at, context.number),
        lambda at: context.before(at, context.stop),
    )
    return _Seen(*(np.bincount(leader, each) for each in counts))


def _by_company(
    context: Context, seen: _Seen, kind: np.ndarray, votes: np.ndarray, likely: np.ndarray
) -> np.ndarray:
    """The tagger guesses at a name that it has never met. The words around it know better."""
    counts, personal, named = seen.counts, seen.personal, kind > 0
    located = seen.located + seen.located_with_article * (not context.german)
    firm = (kind == ORGANISATION) & (context.common | context.upper | (seen.incorporated > 0))
    place = (
        named & ~firm & (kind != OTHER) & (located >= np.maximum(2, 0.05 * counts)) & (located > 3 * personal)
    )
    place &= (located >= 0.1 * counts) | (kind == ORGANISATION) | (votes[:, PLACE] > 0)
    place |= (kind == ORGANISATION) & ~firm & (seen.located >= np.maximum(3, 3 * personal))
    # Not in English, where one speaks "in French".
    place |= (
        context.german & (kind == OTHER) & ~context.common & (seen.located >= np.maximum(3, 0.15 * counts))
    )
    # The tagger misses old spellings, but what is so often "in" is a place: Rußland.
    place |= likely & ~context.common & (votes[:, PLACE] > 0) & (seen.located >= np.maximum(3, 0.15 * counts))
    person = (personal > located) & (personal >= np.where(named, 0.02, 0.25) * counts)
    person &= (personal > 1) | (named & ((votes[:, PERSON] > 0) | (counts <= 3)))
    person &= (named | likely) & (personal > seen.incorporated) & (personal > seen.articled)
    person &= ((kind != OTHER) & ~context.country) | (personal >= 0.5 * counts)
    person &= (kind == PERSON) | (personal >= 0.1 * counts) | (votes[:, PERSON] > 0)
    nowhere = named & (kind != ORGANISATION) & (counts >= 10) & (located == 0)
    person |= nowhere & (4 * votes[:, PERSON] >= votes.sum(axis=1))
    return np.select([person, place], [PERSON, PLACE], kind).astype(np.int8)


def _as_known(context: Context, seen: _Seen, kind: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """What the gazetteer says holds unless the corpus speaks against it."""
    sure = candidates & ((kind > 0) | ~context.common)
    place = sure & context.place & (seen.personal <= seen.located + seen.directed / 2)
    place &= (kind == PLACE) | (seen.located > 0) | ~(context.forename | context.surname)
    person = (
        sure & context.forename & (seen.located < 0.05 * seen.counts) & (seen.articled < 0.2 * seen.counts)
    )
    person &= (seen.incorporated == 0) & (kind != OTHER) & ((kind != PLACE) | (seen.located == 0))
    # A word of the language is nobody's name without a sign of that: the Treasurer, Divine Providence.
    nobody = (kind == PERSON) & context.common & ~context.surname & (seen.personal < 0.02 * seen.counts)
    nobody &= context.german | context.upper | (seen.articled > 0.2 * seen.counts) | (seen.counts < 3)
    nobody |= (
        (kind == PERSON)
        & (seen.personal < 0.02 * seen.counts)
        & (seen.counted >= np.maximum(5, 0.4 * seen.counts))
    )
    acronym = (kind == PERSON) & context.upper & (seen.personal == 0) & (seen.counts == context.forms.counts)
    acronym &= (seen.counts >= 5) & context.forms.matching("^.{2,5}$")
    return np.select([place, acronym, person, nobody], [PLACE, ORGANISATION, PERSON, 0], kind).astype(np.int8)


def _proven(
    context: Context,
    seen: _Seen,
    kind: np.ndarray,
    votes: np.ndarray,
    candidates: np.ndarray,
    leader: np.ndarray,
) -> np.ndarray:
    """In German the tagger calls any strange noun a name, so something else must speak for one too."""
    forms, counts = context.forms, seen.counts
    # Füssen is a town, but "zu Füßen" is not there.
    inflected = (
        forms.where(kind == PLACE, lambda word: forms.lemma(word) not in (word, None)) & ~context.country
    )
    known = context.proper | context.place | context.forename
    known &= ~(
        (inflected | context.common) & (kind == PLACE) & (seen.located < 0.05 * counts) & (counts >= 10)
    )
    short = (seen.dotted == counts) & (counts >= 3) & forms.matching("^.{1,4}$") & ~context.proper
    unit = (seen.counted >= np.maximum(2, 0.4 * counts)) & ~context.place
    kind = np.where((context.noun & ~known & (seen.personal < 0.25 * counts)) | short | unit, 0, kind)
    named, agreed = kind > 0, votes[np.arange(len(kind)), kind] >= 0.75 * votes.sum(axis=1).clip(2)
    # Votes may differ on the kind of a frequent word that never has an article.
    agreed |= (votes[:, 0] == 0) & (counts >= 10) & (seen.articled <= 0.02 * counts)
    listed = forms.where(named, forms.lemma)
    compound = german_names.compounds(forms, named & ~known & ~listed & (counts < 10))
    (among_nouns,) = forms.tally(named, lambda at: context.listed_with(at, context.noun))
    ware = among_nouns >= 0.2 * forms.counts
    with_article = seen.articled >= 0.3 * counts
    frequent = (
        agreed
        & (counts >= 3)
        & (forms.as_capital > 0)
        & ~ware
        & ~compound
        & (~context.common | (counts > forms.counts))
    )

    person = (seen.personal >= np.maximum(1, 0.01 * counts)) & ~(compound & (counts == 1) & ~context.surname)
    person |= frequent & ~with_article & (~listed | (counts > forms.counts) | (counts >= 20))
    sited = np.where(with_article, seen.located_with_article, seen.located + seen.directed * agreed)
    ending = forms.where(
        named & ~context.common, lambda word: german_names.PLACE_ENDING.search(forms.modern(word))
    )
    place = ((sited >= np.where(context.common, np.maximum(3, 0.1 * counts), 0.05 * counts)) & ~compound) | (
        ~with_article & (frequent | ending)
    )
    proven = known | np.select([kind == PERSON, kind == PLACE], [person, place], frequent)
    # Türken, Karthager.
    people = (
        (kind == PLACE) & ~context.place & ~place & with_article & forms.matching("e[nr]$") & (counts >= 5)
    )
    result = np.select([people, proven], [OTHER, kind], 0).astype(np.int8)

    # Genua, Parma, Etrurien.
    for each in PLACE, PERSON:
        doubtful = (
            (kind == each) & (result == 0) & ~compound & ~ware & ~context.common & ((each == PLACE) | ~listed)
        )
        fellows = (result == each)[leader]
        (among,) = forms.tally(doubtful, partial(context.listed_with, chosen=fellows))
        result[doubtful & (among >= 0.3 * counts)] = each
    keys = {forms.modern(forms.spellings[form]) for form in np.flatnonzero(result == PLACE).tolist()}

    def is_region(word: str) -> bool:
        match = german_names.REGION.fullmatch(forms.modern(word))
        return (
            match is not None
            and match[1] in keys
            and (match[1] in context.known.countries or forms.modern(word) not in context.known.nouns)
        )

    result[forms.where(candidates, is_region)] = PLACE
    result[
        candidates & context.proper & ~context.forename & (result == 0) & (seen.located >= 0.1 * counts)
    ] = PLACE
    towns = german_names.of_towns(forms, result == PLACE) & ~context.place
    result[towns & (result == PLACE)] = OTHER
    street = forms.where(
        candidates & context.any_of(context.cues.streets), lambda word: not forms.lemma(word)
    )
    numbered = sum(forms.count(street, context.number, step) for step in (1, 2, 3)) > 0.4 * forms.counts
    result[street & (named | numbered)] = PLACE
    result[candidates & context.any_of(context.cues.institutions)] = ORGANISATION
    return result
