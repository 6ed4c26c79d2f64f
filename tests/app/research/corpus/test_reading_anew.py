"""Saved work finds its text when sources that 0.1.0 read wrongly are read anew.

`read_by_0.1.0.zip` has invented sources, and what `topoi read` of that release printed for them. Every
fifteenth word is a serial number, by which the test knows where a text went.
"""

import json
import re
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest

from tests.editing import as_read
from topoi.anchors import load_anchors, save_anchors
from topoi.corpus import PAGES
from topoi.tables import save_table
from topoi_app.research.corpus.succession import Generation, Succession


def serials(text):
    return set(re.findall(r"\b1\d{4}\b", text))


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """By old page: the part of its text that its successor has, and the most that any new page has."""
    folder = tmp_path_factory.mktemp("anew")
    with zipfile.ZipFile(Path(__file__).with_name("read_by_0.1.0.zip")) as archive:
        archive.extractall(folder)
    rows = [json.loads(line) for line in (folder / "pages.jsonl").read_bytes().splitlines()]
    save_table(folder / "text.arrow", pa.table({"text": [row["text"] for row in rows]}))
    old = SimpleNamespace(
        id="19990101-000000-0000",
        pages=pa.Table.from_pylist([row | {"metadata": {}} for row in rows], PAGES),
        manifest=SimpleNamespace(text=[SimpleNamespace(digest="old")]),
        text_path=lambda _: folder / "text.arrow",
    )
    project, new = as_read(folder, ["sources"], 300)
    for bundle in (old, new):
        save_anchors(project, bundle)
    texts = [text for shard in new.manifest.text for text in shard.texts().to_pylist()]
    sides = (Generation(load_anchors(project, bundle.id)) for bundle in (old, new))
    succession, now = Succession(*sides, lambda rows: [texts[row] for row in rows]), list(map(serials, texts))
    found = {}
    for number, row in enumerate(rows):
        shares = [len(serials(row["text"]) & each) / len(serials(row["text"])) for each in now]
        found[row["id"]] = None if (heir := succession.of(number)) is None else shares[heir], max(shares)
    return found


def test_every_page_leads_to_the_page_with_its_text(followed):
    assert len(followed) > 30
    astray = {page: share for page, (share, most) in followed.items() if share is None or share < 0.75 * most}
    assert not astray, list(astray)
