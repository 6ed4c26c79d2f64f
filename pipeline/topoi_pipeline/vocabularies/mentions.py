"""Where names stand in the text: single words, and neighbours that a rule or a second vote joins."""

import numpy as np

from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import german_names, voting
from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.name_words import NameWords, winners
from topoi_pipeline.vocabularies.spans import Spans
from topoi_pipeline.vocabularies.tagging import ORGANISATION, OTHER, PERSON, PLACE

# From so many tokens on, a pair of words is put to the vote if it occurs so often.
_MIN_PAIRS = ((10_000_000, 3), (500_000, 2), (0, 1))
_NUMERAL = "^(?:I|[IVX](?i:[ivx]{1,4})|V|X)$"


def find_mentions(context: Context, names: NameWords, runner: Runner) -> Spans:
    """The values are the kinds that they have unless their page says otherwise."""
    forms, named = context.forms, names.kind > 0
    chains = _chains(_links(context, names, runner))
    chained = np.bincount(forms.tokens.ids[chains.positions], minlength=len(named))
    hyphenated = forms.count(named, forms.matching(r"^[-‐⸗=¬]$"), 1)
    # The "New" of New York, and the first half of a word divided at a line's end.
    only_a_part = (
        context.common & (names.kind != PERSON) & ~context.place & (chained > 0.7 * forms.counts)
    ) | (hyphenated > 0.7 * forms.counts + 0.5)
    at = np.concatenate(list(forms.positions(named & ~only_a_part)))
    found = (chains + _titled(context, names) + Spans(at, at + 1, names.kind[forms.tokens.ids[at]])).apart()
    return _completed(context, (found + _recalled(context, found)).apart())


def _surnames(context: Context, names: NameWords) -> np.ndarray:
    """The forms that are a surname where one is due."""
    plain = context.usable & ~context.ordinary
    if context.german:
        plain &= ~german_names.capitalised_adjectives(context.forms) & (names.kind != ORGANISATION)
    return plain | (context.surname & ~context.title) | (names.kind == PERSON)


def _titled(context: Context, names: NameWords) -> Spans:
    """After "Mr." any word is a name, though it be none elsewhere."""
    forms, surnames, found = context.forms, _surnames(context, names), []
    for at in forms.positions(context.usable | context.surname):
        word = forms.tokens.ids[at]
        sure = (
            context.after(at, context.short_address, context.stop)
            if context.german
            else context.addressed(at)
        )
        # Mr. King, but Mr. Justice Park.
        sure &= context.usable[word] | ~context.before(at, forms.capital)
        # Mr. Vice President.
        sure &= ~context.common[word] | ~(
            context.before(at, context.rank) | context.before(at, context.hyphen)
        )
        doubtful = (not context.german) & ~context.surname[word] & context.common[word]
        found.append(
            at[sure | (context.titled(at) & surnames[word] & ~doubtful & (names.kind[word] <= PERSON))]
        )
    at = np.concatenate(found)
    return Spans(at, at + 1, np.full(len(at), PERSON))


def _recalled(context: Context, mentions: Spans) -> Spans:
    """Where a page has "Mr. Brown", it means him by "Brown" too."""
    forms, ids = context.forms, context.forms.tokens.ids
    lasts = mentions.ends[mentions.values == PERSON] - 1
    lasts = lasts[context.usable[ids[lasts]] & (~context.ordinary | context.surname)[ids[lasts]]]
    surnames = np.zeros_like(context.usable)
    surnames[ids[lasts]] = True
    at = np.concatenate(list(forms.positions(surnames)))
    at = at[np.isin(forms.page_of(at) << 32 | ids[at], forms.page_of(lasts) << 32 | ids[lasts])]
    inside = context.after(at, forms.lower | context.comma) & ~context.after(at, context.article)
    at = at[(inside | ~context.ordinary[ids[at]]) & ~context.before(at, context.hyphen)]
    return Spans(at, at + 1, np.full(len(at), PERSON))


def _completed(context: Context, mentions: Spans) -> Spans:
    """With what belongs to a name, though it is none: Ludwig XIV, Karl der Große, Haase & Co."""
    forms, cues, starts, last = context.forms, context.cues, mentions.starts, mentions.ends - 1
    numeral, ruler = forms.matching(_NUMERAL), (mentions.values == PERSON) & (last - starts < 2)
    # Not the pronoun, nor a middle initial.
    numbered = context.before(last, numeral & ~context.initial)
    numbered |= context.before(last, numeral, context.stop) & context.german
    # Nor the volume in "Dartigues VI. 207".
    numbered &= context.forename[forms.tokens.ids[last]] | ~context.before(
        last + 1, context.stop, context.number
    )
    bynamed = context.before(last, context.article, context.capitalised(cues.epithets))
    bynamed &= ~context.before(last + 2, forms.capital)
    firm = context.legal_form_after(last) * (mentions.values != OTHER)
    more = np.select([firm > 1, ruler & numbered, ruler & bynamed], [firm, 1, 2], 0)
    heads = np.concatenate(list(forms.positions(context.capitalised(cues.partisan_heads))))
    heads = heads[context.after(heads, context.any_of(cues.partisan))]
    parties = Spans(heads - 1, heads + 1, np.full(len(heads), ORGANISATION))
    return (
        Spans(starts, mentions.ends + more, np.where(firm > 1, ORGANISATION, mentions.values)) + parties
    ).apart()


def _neighbours(context: Context, names: NameWords) -> np.ndarray:
    """The positions of two words that might belong to one name, with at most a mark or particle between."""
    forms, ids, named = context.forms, context.forms.tokens.ids, names.kind > 0
    usable, initial = context.usable[forms.meant], context.initial
    saint = forms.spelt_as(["st"]) & forms.capital
    hyphen, particle = context.hyphen | forms.matching("^&$"), context.particle | (context.of & forms.lower)
    heads = _heads(context) > 0
    adjective = german_names.capitalised_adjectives(forms) if context.german else None
    towns = german_names.of_towns(forms, names.kind == PLACE) & context.german
    genitive = forms.where(names.kind == PLACE, lambda word: word == f"{forms.lemma(word)}s")
    found = []
    for at in forms.positions(usable | context.title | initial | saint | context.forename):
        first = ids[at]
        dotted = forms.beside(at, 1, context.stop) & (initial[first] | saint[first])
        hyphenated = forms.beside(at, 1, hyphen) & ~initial[first]
        gap = dotted | hyphenated | (forms.beside(at, 1, particle) & usable[first])
        last = at + gap + 1
        second = ids.take(last, mode="clip")
        word = forms.beside(last - 1, 1, usable | heads | context.surname | context.title) & (
            dotted | ~initial[first]
        )
        word &= (
            ~context.title[first] | heads[second] | ((names.kind[second] != PERSON) & context.common[second])
        )
        word &= (
            ~context.title[second] | context.surname[second] | (forms.beside(at, 1, particle) & heads[first])
        )
        if adjective is not None:
            # Nouns side by side are seldom one name, and "Königreich Preußen" should count for Preußen.
            common = context.common
            leads = (adjective[first] & ~gap) | (named[first] & ~genitive[first] & ~gap & ~common[second])
            leads |= ((names.kind[first] == PERSON) | context.forename[first]) & ~hyphenated | initial[first]
            leads |= heads[second] & ((named[first] & hyphenated) | (towns[first] & ~gap))
            leads |= hyphenated & adjective[second] & ~context.noun[first]
            follows = named[second] & (named[first] | hyphenated | dotted | ~(common[first] | gap))
            word &= (leads | follows) & ~context.title[first]
        letter = forms.beside(last - 1, 1, initial) & forms.beside(last, 1, context.stop)
        letter &= dotted | (~gap & ((names.kind[first] == PERSON) | context.forename[first]))
        found.append(np.stack([at, last])[:, word | letter])
    return np.hstack(found)


def _heads(context: Context) -> np.ndarray:
    """For each form, the kind of the names that end in it."""
    cues = context.cues
    places = context.any_of(f"{cues.place_heads} {cues.doubtful_place_heads}".strip())
    # Drury-lane.
    places &= context.forms.capital | (not context.german)
    heads = context.capitalised(cues.organisation_heads), places, context.capitalised(cues.event_heads)
    return np.select(heads, [ORGANISATION, PLACE, OTHER], 0) * ~context.place


def _links(context: Context, names: NameWords, runner: Runner) -> Spans:
    """Pairs of neighbouring words that belong to one name."""
    forms, ids, initial = context.forms, context.forms.tokens.ids, context.initial
    starts, lasts = _neighbours(context, names)
    first, second = forms.meant[ids[starts]], forms.meant[ids[lasts]]
    middle = np.where(lasts - starts > 1, forms.hashes[ids[starts + 1]], 0)
    keys = forms.hashes[first] * np.uint64(3) + middle * np.uint64(5) + forms.hashes[second]
    _, pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)
    ruled = _by_rule(context, names, starts, lasts, counts[pairs])

    # Initials need no vote, except in the likes of U.S.
    spelt_out = initial[first] & initial[second] & ~forms.tokens.spaced[lasts] & (counts[pairs] >= 5)
    asked = counts[pairs] >= next(least for size, least in _MIN_PAIRS if len(ids) >= size)
    asked &= ~(initial[first] | initial[second]) & (context.usable | context.title)[second]
    # Santo Domingo and Al Qaida begin with what may be a forename.
    asked &= (ruled == 0) | (
        (ruled == PERSON) & (counts[pairs] >= 10) & ~context.surname[second] & (not context.german)
    )
    voters = asked | (spelt_out & (not context.german))
    votes = voting.vote(
        voting.LINKS, forms, [(pairs[voters], starts[voters], lasts[voters] + 1)], counts, runner
    )
    voted = _checked(context, names, winners(votes, 0.5)[pairs] * voters, first, second, counts[pairs])
    values = np.where(voted > 0, voted, ruled * ~(spelt_out & voters))
    # A person's name does not end in an initial.
    links = Spans(starts, lasts + 1, values)[values > 0]
    dangling = initial[second[values > 0]] & (links.values == PERSON)
    chain = np.cumsum(_opens(links))
    anchor = np.zeros(len(chain) + 1, np.int64)
    np.maximum.at(anchor, chain[~dangling], links.ends[~dangling])
    return links[links.ends <= anchor[chain]]


def _by_rule(
    context: Context, names: NameWords, starts: np.ndarray, lasts: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """The kind of each pair that needs no vote: a forename and a surname, or a name and its head."""
    forms, ids, kind = context.forms, context.forms.tokens.ids, names.kind
    first, second, close = forms.meant[ids[starts]], forms.meant[ids[lasts]], lasts - starts == 1
    hyphenated, head = context.before(starts, context.hyphen), _heads(context)[second]
    surname = _surnames(context, names)[second] | context.initial[second]
    unplaced = (kind[second] <= PERSON) | (close & ~context.country[second] & (kind[second] == PLACE))
    forename = context.forename[first] & ((kind[first] == PERSON) | context.titled(starts))
    person = (
        (forename | (kind[first] == PERSON)) & (kind[second] == PERSON) & ~context.before(starts, context.of)
    )
    person |= forename & close & ((surname & unplaced) | context.surname[second])
    # August Girke, Bill Clinton; but "im August Napoleon".
    doubtful = (
        context.forename[first] & close & (kind[first] <= PERSON) & ~context.after(starts, context.article)
    )
    person |= doubtful & surname & ~context.ordinary[second] & (kind[second] <= PERSON)
    person |= context.initial[second] & ((kind[first] == PERSON) | forename) & context.is_initial(lasts)
    person |= context.initial[first] & context.is_initial(starts) & surname & (kind[second] <= PERSON)
    if context.german:
        person |= forename & context.before(starts, context.particle & ~context.of) & surname
        # A capital on an adjective tells only inside a sentence.
        adjective = german_names.capitalised_adjectives(forms)[first] & close
        adjective &= context.after(starts, forms.lower | context.article | forms.matching('^[„"»]$')) | (
            counts >= 3
        )
        headed = adjective | (hyphenated & (kind[first] > 0) & (head != OTHER))
        headed |= close & german_names.of_towns(forms, kind == PLACE)[first] & (head == ORGANISATION)
        # Maria Theresienstraße.
        headed |= close & forename & context.any_of(context.cues.streets)[second]
        # Deutsch-Ostafrikanische Gesellschaft.
        prefix = hyphenated & german_names.capitalised_adjectives(forms)[second]
        following = _heads(context)[ids.take(lasts + 1, mode="clip")] * context.before(lasts, forms.capital)
        headed, head = headed | prefix, np.where(prefix, following, head)
        # A noun is a surname where the sentence leaves no room for it: "Emmy Zopf,".
        closing = forename & close & context.before(lasts, context.comma | forms.matching("^[.:;(]$"))
        basic = forms.where(
            np.isin(np.arange(len(kind)), second[closing]), lambda w: forms.lemma(w) in (w, None)
        )
        person |= closing & basic[second] & (kind[second] <= PERSON) & (head == 0) & context.usable[second]
        return np.select([headed & (head > 0), person], [head, PERSON], 0)
    # In capitals throughout, whatever follows a forename is the rest of the name.
    person |= (forename | doubtful) & close & context.upper[first] & context.upper[second] & (head == 0)
    person |= (
        forename & close & (kind[second] == ORGANISATION) & ~context.common[second] & ~context.upper[second]
    )
    doubtful_head = context.any_of(context.cues.doubtful_place_heads)[second]
    proper = (kind[first] > 0) | (
        context.after(starts, forms.lower | context.comma | context.number) & ~forms.stop[first]
    )
    headed = (head == PLACE) & proper & ~context.addressed(starts)
    headed &= hyphenated | (
        close & ~(doubtful_head & (forms.lower[second] | forename | context.upper[second]))
    )
    headed &= (kind[first] != OTHER) | forms.capital[second]
    opened = context.capitalised(context.cues.place_openers)[first] & close & (kind[second] > 0)
    return np.select([headed | opened, person & forms.capital[second]], [PLACE, PERSON], 0)


def _checked(
    context: Context,
    names: NameWords,
    voted: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """The tagger joins any two capitals, and guesses at their kind."""
    kind, head = names.kind, _heads(context)[second]
    strange = ~context.common & ~context.title
    personal = (
        (kind[first] == PERSON)
        | context.forename[first]
        | (strange[first] & ((counts >= 3) | (not context.german)))
    )
    personal &= _surnames(context, names)[second] & (
        strange[second] | context.surname[second] | (kind[second] == PERSON)
    )
    nameless = (kind[first] == 0) & (kind[second] == 0)
    unproven = (
        context.german & (counts < 3) & (nameless | ((kind[first] == 0) | (kind[second] == 0)) & (head == 0))
    )
    rules = (
        ((voted == 0) | ((voted == PERSON) & ~personal & (head == 0)) | (unproven & (voted != PERSON)), 0),
        ((voted == PERSON) & personal, PERSON),
        (head > 0, head),
        (context.german & (kind[second] == PLACE), PLACE),
        (context.german & nameless & (voted == ORGANISATION), 0),
    )
    return np.select([applies for applies, _ in rules], [value for _, value in rules], voted)


def _opens(links: Spans) -> np.ndarray:
    return links.starts >= np.concatenate([[0], links.ends])[:-1]


def _chains(links: Spans) -> Spans:
    """Links that share a word make one name, of the kind of the last."""
    opens = _opens(links)
    closes = np.roll(opens, -1)
    return Spans(links.starts[opens], links.ends[closes], links.values[closes])
