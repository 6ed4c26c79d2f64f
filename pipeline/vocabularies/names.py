"""The names of a corpus: mentions, grouped so that Napoleon, Napoleons and NAPOLEON are one."""

from dataclasses import dataclass

import numpy as np

from pipeline.vocabularies.forms import Forms, covered
from pipeline.vocabularies.mentions import find_mentions
from pipeline.vocabularies.spans import Spans, find_listed
from pipeline.vocabularies.tagging import KINDS, OTHER, PERSON
from pipeline.vocabularies.word_lists import Entry
from pipeline.work import Work
from topoi import words
from topoi.bags import Bags


@dataclass(frozen=True)
class Names:
    bags: Bags
    # The values are columns of `bags`.
    mentions: Spans
    # For each form, whether it mostly names a person.
    personal: np.ndarray


def find_names(forms: Forms, listed: list[Entry], work: Work) -> Names:
    mentions = find_mentions(forms, work)
    encoded = forms.text_array(mentions.starts, mentions.ends).dictionary_encode()
    spelling_of, spellings = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    keys = [words.keys(text) for text in spellings]
    groups = [" ".join(map(forms.modern, key)) for key in keys]
    distinct, group_of = np.unique(np.array(groups, object), return_inverse=True)
    columns = group_of[spelling_of]
    shown = {}
    for spelling in np.argsort(np.bincount(spelling_of), kind="stable").tolist():
        shown[group_of[spelling]] = spellings[spelling]
    votes = np.zeros((len(distinct), len(KINDS)), np.int32)
    np.add.at(votes, (columns, mentions.values), 1)
    kinds = votes.argmax(axis=1)
    mentions = Spans(mentions.starts, mentions.ends, columns)
    bags = Bags(
        [shown[group] for group in range(len(distinct))],
        mentions.counts(forms, len(distinct)),
        {" ".join(key): group for key, group in zip(keys, group_of.tolist(), strict=True)},
        [KINDS[kind] for kind in kinds.tolist()],
    )
    persons = mentions[kinds[columns] == PERSON]
    within = forms.tokens.ids[covered(persons.starts, persons.ends)[0]]
    return Names(
        bags, mentions, forms.capital & (2 * np.bincount(within, minlength=len(forms.counts)) > forms.counts)
    )
