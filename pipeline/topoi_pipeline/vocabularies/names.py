"""The names of a corpus: mentions, grouped so that Napoleon, Napoleons and NAPOLEON are one."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.names import FoundNames
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import german_names
from topoi_pipeline.vocabularies.edited_names import Edited
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.mentions import find_mentions
from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.name_kinds import kinds_in_context
from topoi_pipeline.vocabularies.name_words import name_words
from topoi_pipeline.vocabularies.spans import NO_SPANS, Spans, find_listed
from topoi_pipeline.vocabularies.tagging import KINDS, OTHER, PERSON, PLACE
from topoi_pipeline.vocabularies.word_lists import ListedWord

_INITIALS = re.compile(r"^(?:\w ?\. ?)+(?=\w\w)")
_RULER = re.compile(r"(?:\w+ ){1,2}(?:[IVX][ivxIVX]*\.?|d(?:e[rsmn]|ie) [A-ZÄÖÜ]\w+)")
_OBLIQUE = re.compile(r"\w(?<![aiue])s [IVX][ivxIVX]*$| de[smn] [A-ZÄÖÜ]\w+en$")


@dataclass(frozen=True)
class Names:
    found: FoundNames
    # The values are rows of `found`.
    mentions: Spans


def find_names(forms: Forms, listed: list[ListedWord], runner: Runner, edited: Edited | None = None) -> Names:
    context = Context(forms)
    single = name_words(context, runner)
    tagged = find_mentions(context, single, runner)
    found = _listed(forms, listed)
    mentions = (_with_kinds(found, listed, tagged) + tagged + _with_small_adjective(context, tagged)).apart()
    entries = (listed[number].text for number in found.values.tolist())
    entry_of = dict(zip(forms.texts(found.starts, found.ends), entries, strict=True))
    spellings, names = _named(forms, mentions, entry_of)
    distinct = names.dictionary_encode()
    of_name = distinct.indices.to_numpy()
    votes = np.zeros((len(distinct.dictionary), len(KINDS)), np.int32)
    np.add.at(votes, (of_name, mentions.values), 1)
    # North Carolina, though both words may be names of persons.
    longer = pa.array([place for place in context.known.places if " " in place], pa.string())
    votes[np.asarray(pc.is_in(pc.utf8_lower(distinct.dictionary), longer)), PLACE] = len(of_name)
    kinds = kinds_in_context(context, single, mentions, votes.argmax(axis=1)[of_name])
    given = found.starts[np.array([bool(entry.kind) for entry in listed], bool)[found.values]]
    mentions = Spans(
        mentions.starts, mentions.ends, np.where(np.isin(mentions.starts, given), mentions.values, kinds)
    )
    if edited:
        mentions, spellings, names = _with_edited(forms, mentions, spellings, names, edited)
    return _tabulated(forms, mentions, spellings, names)


def _named(forms: Forms, mentions: Spans, entry_of: dict[str, str]) -> tuple[pa.Array, pa.Array]:
    """For each mention its spelling and its name."""
    printed = forms.text_array(mentions.starts, mentions.ends).dictionary_encode()
    spelling_of, spellings = printed.indices.to_numpy(), printed.dictionary.to_pylist()
    votes = np.zeros((len(spellings), len(KINDS)), np.int32)
    np.add.at(votes, (spelling_of, mentions.values), 1)
    bare = [
        _INITIALS.sub("", text) if kind == PERSON else text
        for text, kind in zip(spellings, votes.argmax(axis=1).tolist(), strict=True)
    ]
    # A name stands in its basic form in headings and lists, that is, after no small word.
    citing = np.bincount(spelling_of[~forms.beside(mentions.starts, -1, forms.lower)], minlength=len(bare))
    groups, shown = _grouped(forms, bare, votes, citing, entry_of)
    both = list(map(_tidy, spellings)), [shown[group] for group in groups]
    return pa.array(both[0], pa.string()).take(spelling_of), pa.array(both[1], pa.string()).take(spelling_of)


def _with_edited(
    forms: Forms, mentions: Spans, spellings: pa.Array, names: pa.Array, edited: Edited
) -> tuple[Spans, pa.Array, pa.Array]:
    kept = ~edited.displaces(mentions, forms.tokens)
    # What the editors mark without identifying it is grouped as any other name is.
    theirs = pc.coalesce(pa.array(edited.names, pa.string()), _named(forms, edited.mentions, {})[1])
    return (
        mentions[kept] + edited.mentions,
        pa.concat_arrays([spellings.filter(kept), pa.array(edited.spellings, pa.string())]),
        pa.concat_arrays([names.filter(kept), theirs]),
    )


def _tabulated(forms: Forms, mentions: Spans, spellings: pa.Array, names: pa.Array) -> Names:
    columns = {"word": names, "kind": pa.array(KINDS).take(mentions.values), "spelling": spellings}
    joined = pc.binary_join_element_wise(*columns.values(), "\t").dictionary_encode()
    order = pc.sort_indices(joined.dictionary).to_numpy()
    rows = np.argsort(order)[joined.indices.to_numpy()]
    mentions = Spans(mentions.starts, mentions.ends, rows)
    table = pa.table(columns).take(np.unique(rows, return_index=True)[1])
    return Names(FoundNames(table, mentions.counts(forms, len(table))), mentions)


def _listed(forms: Forms, listed: list[ListedWord]) -> Spans:
    found = find_listed(forms, [entry.text for entry in listed])
    # The town of Essen is not the verb.
    lower = forms.lower[forms.tokens.ids[found.starts]] & forms.lower[forms.tokens.ids[found.ends - 1]]
    return found[~lower | (not forms.capital.any())]


def _with_kinds(found: Spans, listed: list[ListedWord], tagged: Spans) -> Spans:
    """Mentions of the admin's names, of the kind that the list or else the tagger gives them."""
    kinds = np.full(len(found.starts), OTHER)
    _, ours, theirs = np.intersect1d(found.ends, tagged.ends, return_indices=True)
    kinds[ours] = tagged.values[theirs]
    given = np.array([KINDS.index(entry.kind or "") for entry in listed], np.int64)[found.values]
    return Spans(found.starts, found.ends, np.where(given, given, kinds))


def _with_small_adjective(context: Context, tagged: Spans) -> Spans:
    """Older German writes "des deutschen Reiches" as readily as "des Deutschen Reiches"."""
    if not context.german:
        return NO_SPANS
    forms = context.forms
    pairs = tagged[(tagged.ends - tagged.starts == 2) & (tagged.values != PERSON)]
    pairs = pairs[context.adjective[forms.tokens.ids[pairs.starts]]]
    spellings = Counter(zip(forms.texts(pairs.starts, pairs.ends), pairs.values.tolist(), strict=True))
    frequent = [spelling for spelling, count in spellings.most_common() if count >= 3]
    found = find_listed(forms, [text for text, _ in frequent])
    first, last = forms.tokens.ids[found.starts], forms.tokens.ids[found.ends - 1]
    capitalised = np.bincount(found.values, forms.capital[first]) / np.bincount(found.values).clip(1)
    found = found[(capitalised[found.values] >= 0.2) & forms.capital[last] & (found.ends - found.starts == 2)]
    return Spans(found.starts, found.ends, np.array([kind for _, kind in frequent], np.int64)[found.values])


def _group(forms: Forms, text: str) -> str:
    parts = [forms.modern(key) for key in words.keys(text)]
    if forms.language == "de" and _RULER.fullmatch(text):
        # Ludwigs XIV, Karls des Großen.
        *own, last = (part for part in parts if not re.fullmatch("d(e[rsmn]|ie)", part))
        return " ".join([*(part.removesuffix("s") for part in own), re.sub("(?<=...)en?$", "", last)])
    # "Deutsches Reich" is inflected throughout; "Johanna Weber" and "Johann Weber" are two people.
    if forms.language == "de" and len(parts) > 1 and german_names.is_adjective(forms, parts[0]):
        parts = [words.stem(part, "de") for part in parts]
    return " ".join(parts)


def _grouped(
    forms: Forms, spellings: list[str], votes: np.ndarray, citing: np.ndarray, entry_of: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The group of each spelling, and how each group is shown. `entry_of` has the admin's names."""
    own = [_group(forms, entry_of.get(text, text)) for text in spellings]
    counts, kinds = votes.sum(axis=1), votes.argmax(axis=1).tolist()
    totals: Counter[str] = Counter()
    for group, count in zip(own, counts.tolist(), strict=True):
        totals[group] += count
    given = {_group(forms, entry): entry for entry in sorted(set(entry_of.values()))}
    bases: dict[str, str] = {}
    shown: dict[str, str] = {}
    odd_case = np.array(
        [text.isupper() or text[0].islower() or bool(_OBLIQUE.search(text)) for text in spellings], bool
    )
    for spelling in np.lexsort((-counts, -citing, odd_case)).tolist():
        group, text = own[spelling], spellings[spelling]
        if group in shown:
            continue
        shown[group] = re.sub(r" [IVX][ivx]+$", lambda numeral: numeral[0].upper(), _tidy(text))
        inflects = forms.language == "de" or (forms.language == "en" and kinds[spelling] == OTHER)
        if not inflects or group in given or len(group) < 4:
            continue
        lemma = forms.lemma(text) or text
        base = group.removesuffix("s")
        # Dumas is not the Duma's.
        genitive = text == lemma + "s" and kinds[spelling] != PERSON
        if base != group and (base in given or genitive or 4 * totals[base] >= totals[group]):
            bases[group] = base
        elif totals[forms.modern(lemma)] > totals[group]:
            bases[group] = forms.modern(lemma)
    for group, base in bases.items():
        shown.setdefault(base, shown[group][:-1])
    if forms.language == "de":
        shown |= german_names.in_nominative(forms, shown)
    shown |= {group: text for group, text in given.items() if not (text.islower() or text.isupper())}
    groups = [bases.get(base := bases.get(group, group), base) for group in own]
    return groups, {group: shown[group] for group in groups}


def _tidy(text: str) -> str:
    text = re.sub(r" ?[-‐⸗=] ?", "-", text).replace(" .", ".")
    return text + "." if re.search(r"\.\w$", text) else text
