"""A build on disk: everything but its Solr index, which can be made again from it.

manifest.json      format version, settings, fingerprints
pages.arrow        one row a page: `topoi.corpus.PAGES`, and length, ocr, original, work, cell
vocabulary.arrow   one row a key: key, spelling, modern, stem, stem_number, stem_pages, count, pages, is_word
page_stems/        pages by stem numbers: 1 where a page has a stem that could be a related word
text/N.parquet     the pages' text, in order
names/             every name found (Bags)
models/NAME/       a Model, and places.npy: where its topics lie on the map
"""

from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
from pydantic import BaseModel
from scipy.sparse import csr_array

from topoi.arrays import load_matrix, load_table
from topoi.bags import Bags
from topoi.errors import Unavailable
from topoi.model import Model
from topoi.settings import Settings

FORMAT = 1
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


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            manifest = orjson.loads((folder / "manifest.json").read_bytes())
        except (OSError, orjson.JSONDecodeError) as error:
            raise Unavailable(
                f"The build in {folder} is damaged ({error}); run `topoi build` again."
            ) from None
        if manifest.get("format") != FORMAT:
            raise Unavailable(
                f"The build in {folder} has format {manifest.get('format')} and this Topoi reads format "
                f"{FORMAT}; upgrade Topoi."
            )
        self.manifest = Manifest.model_validate(manifest)
        self.id = self.manifest.id
        self.settings = self.manifest.settings
        self._columns: dict[str, np.ndarray] = {}

    @cached_property
    def pages(self) -> pa.Table:
        return load_table(self.folder / "pages.arrow")

    @cached_property
    def vocabulary(self) -> pa.Table:
        return load_table(self.folder / "vocabulary.arrow")

    @cached_property
    def page_stems(self) -> csr_array:
        return load_matrix(self.folder / "page_stems")

    @cached_property
    def names(self) -> Bags | None:
        return Bags.load(self.folder / "names") if (self.folder / "names").exists() else None

    @cached_property
    def models(self) -> dict[str, Model]:
        return {name: Model.load(self.folder / "models" / name) for name in self.settings.models}

    def column(self, name: str) -> np.ndarray:
        """A column of `pages`. Numbers come as floats with NaN if any is missing."""
        if name not in self._columns:
            self._columns[name] = self.pages[name].to_numpy()
        return self._columns[name]

    def places(self, model: str) -> np.ndarray:
        return np.load(self.folder / "models" / model / "places.npy")

    def text_path(self, part: int) -> Path:
        return self.folder / "text" / f"{part}.parquet"
