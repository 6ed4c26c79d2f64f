"""A build on disk: everything but its Solr index, which can be made again from it.

manifest.json      format version, settings, fingerprints
pages.arrow        one row a page: `topoi.corpus.PAGES`, and length, ocr, original, work, cell,
                   and serial: its number in the index
forms.arrow        one row a key: key, spelling, modern, twofold (whether it tells letter case), its likeliest
                   lemma, count, pages, is_word; and of a non-word its usual neighbour, side and meetings
lemmas.arrow       one row a lemma: key, word, number of its stem, its first printings in `page_lemmas`,
                   content (no stop word) and tone (1, -1 or 0, by the lexicon that the file's metadata names)
lemma_forms/       lemmas by forms: 1 where a form may be the lemma's
page_lemmas/       pages by lemmas: 1 where a page has a lemma that could be a related word
by_lemma/          the same, lemmas by pages
by_opening/        that, with only the lemmas of each page's first words
running/           the corpus word by word (RunningText)
text/N.arrow       the pages' text, in order: `topoi.corpus.TEXTS`
names/             every name found, by spelling: `topoi.names.Found`
models/NAME/       a Model, and places.npy: where its topics lie on the map
"""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from pydantic import BaseModel
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import load_array, load_matrix
from topoi.corpus import text_column
from topoi.errors import Unavailable
from topoi.i18n import _
from topoi.model import Model
from topoi.names import FoundNames
from topoi.running_text import RunningText
from topoi.settings import Settings
from topoi.tables import load_table

FORMAT = 2
BUILD_ID = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{4}"


class TextPart(BaseModel):
    pages: int
    digest: str


class LeftOut(BaseModel):
    source: str
    cause: str


class Manifest(BaseModel):
    format: int = FORMAT
    id: str
    created: datetime
    version: str
    # Equal for two builds with the same pages, metadata and models.
    fingerprint: str
    # With every model's number of topics filled in.
    settings: Settings
    pages: int
    words: int
    # The names of all metadata, whether shown as facets or not.
    fields: list[str]
    text: list[TextPart]
    left_out: list[LeftOut]


def read_manifest(folder: Path) -> Manifest:
    """Of this format or an earlier one."""
    try:
        manifest = orjson.loads((folder / "manifest.json").read_bytes())
    except (OSError, orjson.JSONDecodeError) as error:
        said = _(
            "The build in %(folder)s is damaged (%(cause)s); run `topoi build` again.",
            folder=folder,
            cause=error,
        )
        raise Unavailable(said) from None
    if manifest.get("format") not in range(1, FORMAT + 1):
        raise Unavailable(_("The build in %(folder)s has a later format; upgrade Topoi.", folder=folder))
    return Manifest.model_validate(manifest)


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        if self.manifest.format != FORMAT:
            raise Unavailable(
                _("The build in %(folder)s has an earlier format; start `topoi serve` again.", folder=folder)
            )
        self.id = self.manifest.id
        self.settings = self.manifest.settings
        self._columns: dict[str, np.ndarray] = {}
        self._texts: dict[tuple[int, str], pa.Array] = {}

    @cached_property
    def pages(self) -> pa.Table:
        return load_table(self.folder / "pages.arrow")

    @cached_property
    def forms(self) -> pa.Table:
        return load_table(self.folder / "forms.arrow")

    @cached_property
    def lemmas(self) -> pa.Table:
        return load_table(self.folder / "lemmas.arrow")

    @cached_property
    def lemma_forms(self) -> csr_array:
        return load_matrix(self.folder / "lemma_forms")

    @cached_property
    def page_lemmas(self) -> csr_array:
        return load_matrix(self.folder / "page_lemmas")

    @cached_property
    def by_lemma(self) -> csr_array:
        return load_matrix(self.folder / "by_lemma")

    @cached_property
    def by_opening(self) -> csr_array:
        return load_matrix(self.folder / "by_opening")

    @cached_property
    def running(self) -> RunningText:
        return RunningText.load(self.folder / "running")

    @cached_property
    def twofold(self) -> frozenset[str]:
        """The keys that are indexed with their letter case, as `words.cased` has it."""
        return frozenset(map(words.uncased, self.forms["key"].filter(self.forms["twofold"]).to_pylist()))

    @cached_property
    def names(self) -> FoundNames | None:
        return FoundNames.load(self.folder / "names") if (self.folder / "names").exists() else None

    @cached_property
    def models(self) -> dict[str, Model]:
        return {name: Model.load(self.folder / "models" / name) for name in self.settings.models}

    def column(self, name: str) -> np.ndarray:
        """A column of `pages`. Numbers come as floats with NaN if any is missing."""
        if name not in self._columns:
            self._columns[name] = self.pages[name].to_numpy()
        return self._columns[name]

    def places(self, model: str) -> np.ndarray:
        return load_array(self.folder / "models" / model / "places.npy")

    def texts(self, rows: Sequence[int], column: str = "text") -> list[Any]:
        """Of some pages, their text or another column of `topoi.corpus.TEXTS`."""
        parts = (self._part_starts.searchsorted(rows, "right") - 1).tolist()
        for part in {part for part in parts if (part, column) not in self._texts}:
            self._texts[part, column] = text_column(self.text_path(part), column)
        within = (rows - self._part_starts[parts]).tolist()
        return [self._texts[part, column][at].as_py() for part, at in zip(parts, within, strict=True)]

    @cached_property
    def _part_starts(self) -> np.ndarray:
        return np.cumsum([0, *(part.pages for part in self.manifest.text)])

    def text_path(self, part: int) -> Path:
        return text_path(self.folder, part)


def text_path(folder: Path, part: int, format: int = FORMAT) -> Path:
    return folder / "text" / f"{part}.{'parquet' if format == 1 else 'arrow'}"
