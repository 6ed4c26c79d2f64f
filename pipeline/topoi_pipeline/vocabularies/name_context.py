"""What stands around a word and tells whether it is a name, and of what."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from topoi_pipeline.vocabularies import german_names
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.gazetteer import gazetteer
from topoi_pipeline.vocabularies.name_cues import CUES, Cues

# Two words that have lost the space between them, but not McKinley.
_RUN_TOGETHER, _PREFIXED = r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}", r"^(Ma?c|D[aeiu]|L[ae]|Fitz|Van)\p{Lu}\p{Ll}+$"


class Context:
    """Attributes have one entry a form. Methods take the positions of names' first or last words."""

    def __init__(self, forms: Forms) -> None:
        self.forms, self.beside = forms, forms.beside
        self.german = forms.language == "de"
        self.cues = cues = CUES.get(forms.language, Cues())
        self.known = known = gazetteer(forms.language)
        self.stop, self.comma = forms.matching(r"^\.$"), forms.matching("^,$")
        self.hyphen, self.apostrophe = forms.matching("^[-‐⸗=]$"), forms.matching("^['’]$")
        self.number, self.upper = forms.matching(r"^\d"), forms.matching(r"^\p{Lu}+$")
        self.initial = forms.matching(r"^(\p{Lu}|v)$" if self.german else r"^\p{Lu}$")
        self.short_address = self.capitalised(cues.short_addresses)
        self.address = self.capitalised(cues.addresses) | self.short_address
        self.ruler = self.capitalised(cues.rulers)
        self.rank = self.capitalised(cues.ranks) | self.ruler
        self.title = self.address | self.rank
        self.article, self.of = self.any_of(cues.articles), self.any_of(cues.of)
        self.particle = self.any_of(cues.particles) & forms.lower
        self.legal_form = self.capitalised(cues.legal_forms)
        self._locative, self._direction = self.any_of(cues.locatives), self.any_of(cues.directions)
        self._territory, self._speech = self.any_of(cues.territories), self.any_of(cues.speech)
        self._month, self._place_head = self.any_of(cues.months), self.any_of(cues.place_heads)
        self._and = self.any_of(f"& {cues.conjunctions}")
        self._joint = self.comma | self.any_of(cues.conjunctions)

        run_together = forms.matching(_RUN_TOGETHER) & ~forms.matching(_PREFIXED)
        shaped = forms.wordlike & ~forms.lower & ~forms.stop & ~run_together
        # Could be part of a name.
        self.usable = shaped & ~self.title & ~self.legal_form & ~self.any_of(cues.no_names) & ~self._month
        self.country, self.place = self.among(known.countries, shaped), self.among(known.places, shaped)
        self.forename = self.among(known.forenames, shaped & ~self.title) & ~self.country
        self.surname, self.proper = self.among(known.surnames, shaped), self.among(known.proper, shaped)
        self.noun, self.adjective = np.zeros((2, len(shaped)), bool)
        if self.german:
            self.adjective = german_names.capitalised_adjectives(forms)
            self.noun = self.among(known.nouns, shaped) & ~self.proper
            self.common = (
                (german_names.common_nouns(forms, shaped) | self.noun) & ~self.proper & ~self.country
            )
            self.ordinary = self.common | (forms.as_lower > forms.as_capital)
        else:
            self.common = forms.where(shaped, lambda word: (forms.lemma(word.lower()) or "").islower())
            # More often a word of the language here than a name.
            self.ordinary = (forms.as_lower > forms.as_capital) | (
                self.common & (3 * forms.as_lower >= forms.as_capital)
            )

    def any_of(self, patterns: str) -> np.ndarray:
        return self.forms.matching(f"^(?i:{'|'.join(patterns.split())})$") & bool(patterns)

    def capitalised(self, patterns: str) -> np.ndarray:
        return self.any_of(patterns) & self.forms.capital

    def among(self, keys: Collection[str], chosen: np.ndarray) -> np.ndarray:
        return chosen & self.forms.modern_in(keys)

    def after(self, at: np.ndarray, *chosen: np.ndarray) -> np.ndarray:
        """Whether such tokens stand before it, in this order."""
        return self._in_company(at, -1, chosen[::-1])

    def before(self, at: np.ndarray, *chosen: np.ndarray) -> np.ndarray:
        return self._in_company(at, 1, chosen)

    def _in_company(self, at: np.ndarray, way: int, chosen: Sequence[np.ndarray]) -> np.ndarray:
        found = self.beside(at, way, chosen[0])
        for distance, each in enumerate(chosen[1:], 2):
            left = np.flatnonzero(found)
            found[left] = self.beside(at[left], way * distance, each)
        return found

    def addressed(self, at: np.ndarray) -> np.ndarray:
        """Mr. Bristol, Herr von Bülow."""
        spelt_out = self.after(at, self.address) | self.after(at, self.address, self.particle)
        return (spelt_out & ~self._ruled_over(at)) | self.after(at, self.short_address, self.stop)

    def titled(self, at: np.ndarray) -> np.ndarray:
        # Kaiser Wilhelmsland.
        called_after = (
            self.after(at, self.ruler) & (self._place_head & ~self.forename)[self.forms.tokens.ids[at]]
        )
        return self.addressed(at) | (self.after(at, self.rank) & ~self._ruled_over(at) & ~called_after)

    def _ruled_over(self, at: np.ndarray) -> np.ndarray:
        """In "der Herr Europas" and "dem Kaiser Italien" the title is a noun by itself."""
        return self.territorial[self.forms.tokens.ids[at]] & self.german

    @cached_property
    def territorial(self) -> np.ndarray:
        """Countries, and the genitives of known places."""
        genitives = {f"{place}s" for place in self.known.places}
        return self.country | self.among(genitives, self.usable)

    def initialled(self, at: np.ndarray) -> np.ndarray:
        return self.after(at, self.initial, self.stop) & self.is_initial(np.maximum(at - 2, 0))

    def is_initial(self, at: np.ndarray) -> np.ndarray:
        """For a letter with a full stop. It is none in "z. B.", "100 M.", "Ludwig V." or "U.S."."""
        roman, small = self._letters
        other = self.after(at, small, self.stop) | self.after(at, self.number) | self.after(at, self.hyphen)
        other |= self.after(at, self.article) | self.after(at, self._locative)
        other |= ~self.forms.tokens.spaced[at] & self.after(at, self.stop) & (not self.german)
        within = self.after(at, self.initial, self.stop) | self.after(at, self.address)
        return ~other & (~roman[self.forms.tokens.ids[at]] | within)

    @cached_property
    def _letters(self) -> tuple[np.ndarray, np.ndarray]:
        return self.forms.matching("^[IVX]$"), self.forms.matching(r"^\p{Ll}$")

    def speaking(self, at: np.ndarray) -> np.ndarray:
        """`"No," said Sandy`, `Sandy said:` and `Go on, Sandy!`"""
        colon, call = self._marks
        found = self.after(at, ~self.forms.is_word, self._speech) | self.before(at, self._speech, colon)
        return found | (self.after(at, self.comma) & self.before(at, call))

    @cached_property
    def _marks(self) -> tuple[np.ndarray, np.ndarray]:
        return self.forms.matching("^[:—-]$"), self.forms.matching("^[!?]$")

    def ruled(self, at: np.ndarray) -> np.ndarray:
        """The city of Lincoln, Königreich Preußen, the king of Prussia."""
        found = self.after(at, self._territory | self.ruler, self.of)
        return found | (self.after(at, self._territory) & self.german)

    def located(self, at: np.ndarray) -> np.ndarray:
        """In Lincoln, but not in Lincoln's time; King-street, Chelsea; and Bilbao, 27. Dezember."""
        found = self.after(at, self._locative) | (
            self.after(at, self._place_head, self.comma) & (not self.german)
        )
        found |= self.before(at, self.comma, self.number, self.stop, self._month) & ~self.after(
            at, self.forms.is_word
        )
        return found & ~self._qualifies(at)

    def directed(self, at: np.ndarray) -> np.ndarray:
        return self.after(at, self._direction) & ~self._qualifies(at)

    def _qualifies(self, at: np.ndarray) -> np.ndarray:
        """Whether it belongs to the next word: Lincoln's time, Charlotte-street."""
        return self.before(at, self.apostrophe) | (
            self.before(at, self.hyphen | self._place_head) & (not self.german)
        )

    def located_with_article(self, at: np.ndarray) -> np.ndarray:
        """In the Antilles, am Rhein."""
        prepositions, contracted = self._before_articles
        return self.after(at, prepositions, self.article) | self.after(at, contracted)

    @cached_property
    def _before_articles(self) -> tuple[np.ndarray, np.ndarray]:
        return self._locative | self.any_of(self.cues.sites), self.any_of(self.cues.contracted_sites)

    def incorporated(self, at: np.ndarray) -> np.ndarray:
        """Ford Co, Siemens & Co."""
        return self.legal_form_after(at) > 0

    def trading(self, at: np.ndarray) -> np.ndarray:
        """Firma Eduard Fischer."""
        return self.after(at, self.capitalised(self.cues.firms))

    def legal_form_after(self, at: np.ndarray) -> np.ndarray:
        """How many tokens it takes."""
        ways = (), (self._and,), (self._and, self.stop)
        return np.select([self.before(at, *way, self.legal_form) for way in ways], [1, 2, 3], 0)

    def listed_with(self, at: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Whether a comma or a conjunction joins it to one of those forms."""
        return self.after(at, chosen, self._joint) | self.before(at, self._joint, chosen)
