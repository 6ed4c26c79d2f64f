"""Names of several words: neighbours that a rule or a second vote joins."""

from functools import cached_property

import numpy as np

from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import german_names, voting
from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.name_words import NameWords, winners
from topoi_pipeline.vocabularies.spans import Spans
from topoi_pipeline.vocabularies.tagging import ORGANISATION, OTHER, PERSON, PLACE

# From so many tokens on, a pair of words is put to the vote if it occurs so often.
_MIN_PAIRS = ((10_000_000, 3), (500_000, 2), (0, 1))


def chained_names(context: Context, names: NameWords, runner: Runner) -> Spans:
    """Links that share a word make one name, of the kind of the last."""
    pairs = _Pairs(context, names)
    links = pairs.linked(runner)
    # A person's name does not end in an initial.
    dangling = context.initial[context.forms.tokens.ids[links.ends - 1]] & (links.values == PERSON)
    chain = np.cumsum(_opens(links))
    anchor = np.zeros(len(chain) + 1, np.int64)
    np.maximum.at(anchor, chain[~dangling], links.ends[~dangling])
    links = links[links.ends <= anchor[chain]]
    opens = _opens(links)
    closes = np.roll(opens, -1)
    return Spans(links.starts[opens], links.ends[closes], links.values[closes])


def _opens(links: Spans) -> np.ndarray:
    return links.starts >= np.concatenate([[0], links.ends])[:-1]


class _Pairs:
    """Two words that might belong to one name, with at most a mark or a particle between."""

    def __init__(self, context: Context, names: NameWords) -> None:
        self.context, self.names, self.forms, self.kind = context, names, context.forms, names.kind
        forms, ids = self.forms, self.forms.tokens.ids
        self.starts, self.lasts = starts, lasts = self._neighbours()
        self.first, self.second = forms.meant[ids[starts]], forms.meant[ids[lasts]]
        self.close, self.hyphenated = lasts - starts == 1, context.before(starts, context.hyphen)
        middle = np.where(self.close, 0, forms.hashes[ids[starts + 1]])
        keys = forms.hashes[self.first] * np.uint64(3) + middle * np.uint64(5) + forms.hashes[self.second]
        _, self._pair, self._totals = np.unique(keys, return_inverse=True, return_counts=True)
        self.counts, self.head = self._totals[self._pair], self._heads[self.second]
        # After a title even a doubtful forename is one.
        self.forename = context.forename[self.first] & (
            (self.kind[self.first] == PERSON) | context.titled(starts)
        )

    @cached_property
    def _heads(self) -> np.ndarray:
        """For each form, the kind of the names that end in it."""
        context, cues = self.context, self.context.cues
        # Drury-lane has a small letter.
        places = context.any_of(f"{cues.place_heads} {cues.doubtful_place_heads}".strip())
        if context.german:
            # Roland and Deutschlands only end like such a word.
            places &= self.forms.capital & ~context.forename & ~context.territorial
        heads = context.capitalised(cues.organisation_heads), places, context.capitalised(cues.event_heads)
        return np.select(heads, [ORGANISATION, PLACE, OTHER], 0) * ~context.place

    @cached_property
    def _towns(self) -> np.ndarray:
        return german_names.of_towns(self.forms, self.kind == PLACE)

    def _neighbours(self) -> np.ndarray:
        context, forms, ids, heads = self.context, self.forms, self.forms.tokens.ids, self._heads > 0
        usable, initial, title = context.usable[forms.meant], context.initial, context.title
        saint = forms.spelt_as(["st"]) & forms.capital
        hyphen, particle = (
            context.hyphen | forms.matching("^&$"),
            context.particle | (context.of & forms.lower),
        )
        personal, found = (self.kind == PERSON) | context.forename, []
        for at in forms.positions(usable | title | initial | saint | context.forename):
            first = ids[at]
            dotted = context.before(at, context.stop) & (initial[first] | saint[first])
            hyphenated = context.before(at, hyphen) & ~initial[first]
            gap = dotted | hyphenated | (context.before(at, particle) & usable[first])
            last = at + gap + 1
            second = ids.take(last, mode="clip")
            word = context.before(last - 1, usable | heads | context.surname | title) & (
                dotted | ~initial[first]
            )
            # King-street and General Assembly; Martin Luther King and Department of Justice.
            word &= ~title[first] | heads[second] | ((self.kind[second] != PERSON) & context.common[second])
            word &= ~title[second] | context.surname[second] | (context.before(at, particle) & heads[first])
            if context.german:
                word &= self._may_join(first, second, gap, hyphenated, dotted)
            letter = context.before(last - 1, initial, context.stop) & (dotted | (~gap & personal[first]))
            found.append(np.stack([at, last])[:, word | letter])
        return np.hstack(found)

    def _may_join(
        self,
        first: np.ndarray,
        second: np.ndarray,
        gap: np.ndarray,
        hyphenated: np.ndarray,
        dotted: np.ndarray,
    ) -> np.ndarray:
        """German nouns side by side are seldom one name: "Königreich Preußen" counts for Preußen."""
        context, named, common = self.context, self.kind > 0, self.context.common
        leads = ~gap & (context.adjective[first] | (named[first] & ~self._genitives[first] & ~common[second]))
        leads |= (((self.kind[first] == PERSON) | context.forename[first]) & ~hyphenated) | context.initial[
            first
        ]
        leads |= (self._heads[second] > 0) & ((named[first] & hyphenated) | (self._towns[first] & ~gap))
        leads |= hyphenated & context.adjective[second] & ~context.noun[first]
        follows = named[second] & (named[first] | hyphenated | dotted | ~(common[first] | gap))
        return (leads | follows) & ~context.title[first]

    @cached_property
    def _genitives(self) -> np.ndarray:
        return self.forms.where(self.kind == PLACE, lambda word: word == f"{self.forms.lemma(word)}s")

    def linked(self, runner: Runner) -> Spans:
        context, forms, first, second = self.context, self.forms, self.first, self.second
        ruled = self._german_rules() if context.german else self._rules()
        asked = self.counts >= next(least for size, least in _MIN_PAIRS if len(forms.tokens.ids) >= size)
        asked &= (
            ~(context.initial[first] | context.initial[second]) & (context.usable | context.title)[second]
        )
        # Al Qaida begins with what may be a forename.
        doubted = (ruled == PERSON) & (self.counts >= 10) & ~context.surname[second] & (not context.german)
        # Initials need no vote, except in the likes of U.S.
        spelt_out = context.initial[first] & context.initial[second] & ~forms.tokens.spaced[self.lasts]
        spelt_out &= (self.counts >= 5) & (not context.german)
        voters = (asked & ((ruled == 0) | doubted)) | spelt_out
        occurrences = self._pair[voters], self.starts[voters], self.lasts[voters] + 1
        votes = voting.vote(voting.LINKS, forms, [occurrences], self._totals, runner)
        voted = self._checked(winners(votes, 0.5)[self._pair] * voters)
        values = np.where(voted > 0, voted, ruled * ~spelt_out)
        return Spans(self.starts, self.lasts + 1, values)[values > 0]

    @cached_property
    def _doubtful_forename(self) -> np.ndarray:
        """August Girke and Bill Clinton, but not "im August Napoleon"."""
        listed = self.context.forename[self.first] & (self.kind[self.first] <= PERSON)
        # Nor "4 Mark Tagegelder".
        unit = self.context.german & (self.kind[self.first] == 0)
        listed &= ~(unit & self.context.after(self.starts, self.context.number))
        return listed & self.close & ~self.context.after(self.starts, self.context.article)

    def _persons(self) -> np.ndarray:
        """In any language: forenames and initials before a surname."""
        context, first, second, forename = self.context, self.first, self.second, self.forename
        before, kind = forename | (self.kind[first] == PERSON), self.kind[second]
        surname = self.names.surname[second] | context.initial[second]
        found = before & (kind == PERSON) & ~context.before(self.starts, context.of)
        # John Bristol, but not "als Karl Italien eroberte".
        possible = (kind <= PERSON) | ((kind == PLACE) & ~context.country[second])
        found |= forename & self.close & ((surname & possible) | context.surname[second])
        found |= self._doubtful_forename & surname & ~context.ordinary[second] & (kind <= PERSON)
        found |= before & context.initial[second] & context.is_initial(self.lasts)
        return found | (context.initial[first] & context.is_initial(self.starts) & surname & (kind <= PERSON))

    def _rules(self) -> np.ndarray:
        """The kind of each pair that needs no vote."""
        context, forms, first, second, close = self.context, self.forms, self.first, self.second, self.close
        # In capitals throughout, whatever follows a forename is the rest of the name.
        shouted = close & context.upper[first] & context.upper[second] & (self.head == 0)
        person = self._persons() | ((self.forename | self._doubtful_forename) & shouted)
        strange = (self.kind[second] == ORGANISATION) & ~context.common[second] & ~context.upper[second]
        person |= self.forename & close & strange

        inside = context.after(self.starts, forms.lower | context.comma | context.number) & ~forms.stop[first]
        place = (self.head == PLACE) & ((self.kind[first] > 0) | inside) & ~context.addressed(self.starts)
        # Bethnal-green and Bethnal Green, but neither Mary Green nor "the Thames market".
        doubtful = context.any_of(context.cues.doubtful_place_heads)[second]
        doubtful &= forms.lower[second] | self.forename | context.upper[second]
        place &= (self.hyphenated | (close & ~doubtful)) & (
            (self.kind[first] != OTHER) | forms.capital[second]
        )
        place |= context.capitalised(context.cues.place_openers)[first] & close & (self.kind[second] > 0)
        return np.select([place, person & forms.capital[second]], [PLACE, PERSON], 0)

    def _german_rules(self) -> np.ndarray:
        context, forms, first, second, close = self.context, self.forms, self.first, self.second, self.close
        starts, lasts, head, kind = self.starts, self.lasts, self.head, self.kind
        person = self._persons()
        person |= (
            self.forename
            & context.before(starts, context.particle & ~context.of)
            & self.names.surname[second]
        )
        # Any noun is a surname in "General v. Heyl", and where the sentence leaves it no room: "Emmy Zopf,".
        closing = self.forename & close & context.before(lasts, forms.matching("^[,.:;(]$"))
        closing |= context.initial[first] & context.titled(starts)
        nouns = np.bincount(second[closing], minlength=len(kind)) > 0
        basic = forms.where(nouns & context.usable, lambda word: forms.lemma(word) in (word, None))
        person |= closing & basic[second] & (kind[second] <= PERSON) & (head == 0)
        # What the dictionary lacks is a surname after a forename, though it look like a compound: Baruchsohn.
        strange = np.bincount(second[self.forename & close], minlength=len(kind)) > 0
        strange &= context.usable & ~context.noun & ~context.upper
        strange = forms.where(strange, lambda word: len(word) > 3 and not forms.lemma(word))
        person |= self.forename & close & strange[second] & (kind[second] <= PERSON) & (head == 0)

        # A capital on an adjective tells only inside a sentence.
        telling = context.after(starts, forms.lower | context.article | forms.matching('^[„"»]$'))
        headed = close & context.adjective[first] & (telling | (self.counts >= 3))
        headed |= self.hyphenated & (kind[first] > 0) & (head != OTHER)
        # Berliner Tageblatt, Maria Theresienstraße.
        headed |= close & self._towns[first] & (head == ORGANISATION)
        headed |= close & self.forename & context.any_of(context.cues.streets)[second]
        # Deutsch-Ostafrikanische Gesellschaft has the kind of what follows.
        following = self._heads[forms.tokens.ids.take(lasts + 1, mode="clip")] * context.before(
            lasts, forms.capital
        )
        prefix = self.hyphenated & context.adjective[second]
        return np.select(
            [prefix & (following > 0), headed & (head > 0), person], [following, head, PERSON], 0
        )

    def _checked(self, voted: np.ndarray) -> np.ndarray:
        """The tagger joins any two capitals, and guesses at their kind."""
        context, first, second, kind, head = self.context, self.first, self.second, self.kind, self.head
        strange, rare = ~context.common & ~context.title, context.german & (self.counts < 3)
        personal = (kind[first] == PERSON) | context.forename[first] | (strange[first] & ~rare)
        personal &= self.names.surname[second] & (strange | context.surname | (kind == PERSON))[second]
        named = (kind[first] > 0).astype(int) + (kind[second] > 0)
        both_places = context.german & (kind[first] == PLACE) & (kind[second] == PLACE)
        rules = (
            ((voted == 0) | ((voted == PERSON) & ~personal & (head == 0)), 0),
            (rare & (voted != PERSON) & (named + (head > 0) * (named > 0) < 2), 0),
            # Im Norden Frankreichs.
            (context.german & self.close & context.noun[first] & self._genitives[second], 0),
            # Asien von Europa trennen.
            (both_places & ~context.forename[first] & context.before(self.starts, context.of), 0),
            ((voted == PERSON) & personal, PERSON),
            # Von Potsdam Berlin zu erreichen.
            (rare & self.close & (context.place | context.proper)[first] & both_places & (head == 0), 0),
            (head > 0, head),
            (context.german & (kind[second] == PLACE), PLACE),
            (context.german & (named == 0) & (voted == ORGANISATION), 0),
        )
        return np.select([applies for applies, _ in rules], [value for _, value in rules], voted)
