"""Every word of the corpus, for the portal to look keywords and seeds up in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import save_matrix
from topoi.files import replacing
from topoi.openings import by_opening
from topoi.tables import save_table
from topoi_pipeline.annotate.keys import Keys
from topoi_pipeline.annotate.ocr import real_words
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lemmas import Lemmas
from topoi_pipeline.vocabularies.running import Sequence
from topoi_pipeline.vocabularies.stop_words import default_stop_words
from topoi_pipeline.vocabularies.tones import Lexicon, default_lexicon, tones

# A lemma on more of the pages than this, or on fewer than three, is related to nothing in particular.
_COMMONEST = 0.4
# A form keeps company with a word that stands beside it this often, and at least twice.
_COMPANY = 0.2


@dataclass(frozen=True)
class WordTable:
    """`topoi.bundle` describes the parts."""

    forms: pa.Table
    lemmas: pa.Table
    lemma_forms: csr_array
    page_lemmas: csr_array
    sequence: Sequence

    def save(self, folder: Path, cells: np.ndarray) -> None:
        """Given each page's cell."""
        likeliest, by_lemma = self.forms["lemma"].to_numpy(), self.page_lemmas.T.tocsr()
        running = self.sequence.indexed(self.forms["count"].to_numpy(), likeliest, len(self.lemmas), cells)
        with replacing(folder / "running") as draft:
            running.save(draft)
        for name, table in (("forms", self.forms), ("lemmas", self.lemmas)):
            with replacing(folder / f"{name}.arrow") as draft:
                save_table(draft, table)
        matrices = {
            "lemma_forms": self.lemma_forms,
            "page_lemmas": self.page_lemmas,
            "by_lemma": by_lemma,
            "by_opening": by_opening(by_lemma, running, likeliest),
        }
        for name, matrix in matrices.items():
            with replacing(folder / name) as draft:
                save_matrix(draft, matrix)


class Words:
    """The corpus's keys, each with its lemmas. What is left to `table` neither asks nor alters `lemmas`."""

    def __init__(self, forms: Forms, lemmas: Lemmas) -> None:
        self._forms = forms
        self._entries = entries = Keys(forms.tokens, lemmas.twofold)
        totals = entries.totals
        self._keys = keys = pc.unique(entries.keys.filter(totals > 0)).drop_null().sort()
        self._rows = rows = pc.index_in(entries.keys, keys).fill_null(-1).to_numpy()
        commonest_first = np.argsort(-totals, kind="stable")
        found, first = np.unique(rows[commonest_first], return_index=True)
        self._spellings = entries.spellings.take(commonest_first[first[found >= 0]])
        self._uncased = pa.array(list(map(words.uncased, keys.to_pylist())), pa.string())
        self._twofold = np.asarray(pc.is_in(self._uncased, pa.array(lemmas.twofold, pa.string())))
        telling = (self._twofold & ~np.asarray(pc.starts_with(keys, words.OPENING))).tolist()
        spellings = self._spellings.to_pylist()
        of_form = [lemmas.of(word, telling=tells) for word, tells in zip(spellings, telling, strict=True)]
        self._readings = pa.array(of_form, pa.list_(pa.string()))
        self._own = pa.array(list(map(lemmas.own, spellings, of_form)), pa.string())
        columns = {"key": list(lemmas.shown), "word": list(lemmas.shown.values())}
        self._lemmas = pa.table({name: pa.array(each, pa.string()) for name, each in columns.items()})

    def save(self, folder: Path, pages: pa.Table, lexicon: Lexicon | None) -> None:
        """The files of a bundle with these pages."""
        first_printings = pages["original"].to_numpy() == np.arange(len(pages))
        self.table(first_printings, lexicon).save(folder, pages["cell"].to_numpy())

    def table(self, first_printings: np.ndarray, lexicon: Lexicon | None = None) -> WordTable:
        """Related words are learnt from the pages of the mask `first_printings`."""
        forms, keys, rows, named = self._forms, self._keys, self._rows, self._lemmas.sort_by("key")
        sequence, names = Sequence.of(forms.tokens, self._entries, rows), named["key"].to_pylist()
        of_form = pc.list_parent_indices(self._readings).to_numpy(), np.flatnonzero(self._own.is_valid())
        members = pc.index_in(
            pa.concat_arrays([self._readings.flatten(), self._own.drop_null()]), named["key"]
        ).to_numpy()
        likeliest = members[self._readings.offsets[:-1]]
        lemma_forms = csr_array(
            (np.ones(len(members), bool), (members, np.concatenate(of_form).astype(np.int32))),
            (len(names), len(keys)),
        )
        modern = pa.array(list(map(forms.listed, self._uncased.to_pylist())), pa.string())
        spelt = pc.is_in(pa.concat_arrays([self._uncased, modern]), real_words(forms.language))
        is_word = pc.or_(spelt[: len(keys)], spelt[len(keys) :])
        stop_words = pa.array([forms.listed(key) for key in default_stop_words(forms.language)], pa.string())
        content = pc.and_not(
            pc.match_substring_regex(keys, r"\pL\pM*\pL|\p{Han}"), pc.is_in(modern, stop_words)
        )
        present = sequence.present(np.where(content, likeliest, -1), len(names))
        page_lemmas, lemma_pages = _related_candidates(present, first_printings)
        table = {
            "key": keys,
            "spelling": self._spellings,
            "modern": modern,
            "twofold": self._twofold,
            "lemma": likeliest,
            "count": np.bincount(rows + 1, self._entries.totals, len(keys) + 1)[1:].astype(np.int64),
            "pages": sequence.pages_having(len(keys)),
            "is_word": is_word,
        }
        strange = ~is_word.to_numpy(zero_copy_only=False) & (table["count"] > 1)
        table |= _company(forms, rows[: len(forms.counts)], strange, np.asarray(content), table["count"])
        stems = pa.array([words.stem(name.lower(), forms.language) for name in names], pa.string())
        lexicon = lexicon or default_lexicon(forms)
        meaningful = np.bincount(likeliest, table["count"] * np.asarray(content), len(names))
        return WordTable(
            pa.table(table),
            pa.table(
                {
                    "key": named["key"],
                    "word": named["word"],
                    "stem": stems.dictionary_encode().indices,
                    "pages": lemma_pages,
                    "content": 2 * meaningful > np.bincount(likeliest, table["count"], len(names)),
                    "tone": tones(forms, rows[: len(forms.counts)], pa.table(table), names, lexicon),
                },
                metadata={"lexicon": lexicon.name},
            ),
            lemma_forms.astype(np.int8),
            page_lemmas,
            sequence,
        )


def _related_candidates(present: csr_array, counted: np.ndarray) -> tuple[csr_array, np.ndarray]:
    pages = np.bincount(
        present.indices[np.repeat(counted, np.diff(present.indptr))], minlength=present.shape[1]
    )
    pages *= (pages >= 3) & (pages <= _COMMONEST * counted.sum())
    present.data = (pages > 0)[present.indices].astype(np.int8)
    present.eliminate_zeros()
    return present, pages.astype(np.int32)


def _company(
    forms: Forms, rows: np.ndarray, strange: np.ndarray, content: np.ndarray, counts: np.ndarray
) -> dict[str, np.ndarray]:
    """For the strange keys: the word that is most often beside each, on which side, and how often."""
    neighbour, side, times = np.zeros((3, len(counts)), np.int32)
    # `rows` has -1 for punctuation.
    chosen, telling = (np.append(each, False)[rows] for each in (strange, content))
    at, ids = np.concatenate(list(forms.positions(chosen))), forms.tokens.ids
    for step in (-1, 1):
        beside = at[forms.beside(at, step, telling)]
        pairs = rows[ids[beside]].astype(np.int64) << 32 | rows[ids[beside + step]]
        pairs, met = np.unique(pairs, return_counts=True)
        own = pairs >> 32
        kept = np.flatnonzero((met > 1) & (met >= _COMPANY * counts[own]) & (met > times[own]))
        # Of several for one key, the last is kept.
        kept = kept[np.argsort(met[kept], kind="stable")]
        neighbour[own[kept]], side[own[kept]], times[own[kept]] = pairs[kept] & 0xFFFFFFFF, step, met[kept]
    return {"neighbour": neighbour, "side": side.astype(np.int8), "meetings": times}
