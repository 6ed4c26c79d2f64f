"""One table of filters serves Solr and `train_on`."""

import json
import random

import numpy as np
import pytest

from tests import schoolbooks
from tests.running import serving, topoi
from topoi.errors import TopoiError
from topoi.table_sieve import TableSieve
from topoi_app.research.corpus.members import members
from topoi_app.research.question.filters import IndexSieve
from topoi_pipeline.models.choosing import chosen_pages

NAMED = [
    "school:Knaben",
    "school:",
    "subject:Geographie",
    "volume:v3",
    "volume:v4",
    "chapter:",
    "year:1871..1880",
    "year:",
    "year:..1872",
    ".year:1885..",
    "decade:1870",
    "month:1871-01",
    "ocr:",
    "ocr:0.9..",
    "copies:second-printing",
    "copies:nothing",
]


def conditions(rng, depth=0):
    for _ in range(rng.randint(1, 3)):
        nested = depth < 2 and rng.random() < 0.15
        named = f"outside:{json.dumps(list(conditions(rng, depth + 1)))}" if nested else rng.choice(NAMED)
        yield rng.choice(["", "", "-", "+"]) + named


def test_the_index_and_the_table_pass_the_same_pages(build):
    rng, table, sizes = random.Random(1), TableSieve(build.bundle.pages), set()
    for _ in range(150):
        asked = list(conditions(rng))
        found = [hit.row for hit in build.index.every([IndexSieve(build).passing(asked)])]
        assert found == np.flatnonzero(table.passing(asked)).tolist(), asked
        by_field = (pages for _field, pages in IndexSieve(build).by_field(asked))
        assert found == np.flatnonzero(members(build, *by_field)).tolist(), asked
        assert build.fields.describe(asked)
        sizes.add(len(found))
    assert len(sizes) > 20


def test_train_on_excludes_a_decade(build, rows):
    expected = [not 1870 <= (row["year"] or 0) < 1880 for row in rows]
    assert chosen_pages(build.bundle.pages, ["-decade:1870"]).tolist() == expected


@pytest.mark.parametrize(
    ("mistyped", "said"),
    [
        ("-shool:Knaben", "the fields are"),
        ("-school:Knabn", "excludes no page"),
        ("q:Krieg", "finished build"),
    ],
)
def test_train_on_refuses_what_it_cannot_obey(build, mistyped, said):
    with pytest.raises(TopoiError, match=said):
        chosen_pages(build.bundle.pages, [mistyped])


def test_columns_that_are_called_like_our_filters_collide_with_none(tmp_path, solr_env):
    names = ["Decade", "OCR", "copies", "outside", "q", "strongest"]
    rows = [row | dict.fromkeys(names, f"x{n % 3}") for n, row in enumerate(schoolbooks.pages(volumes=30))]
    settings = (
        f'language = "de"\nsources = ["pages.jsonl"]\nfacets = {names}\n[models.nouns]\niterations = 50'
    )
    topoi("build", schoolbooks.write_project(tmp_path, rows, settings), env=solr_env)
    with serving(tmp_path, env=solr_env) as portal:

        def behind(link):
            return portal.get(f"api/{link}").json()["total"]

        for name, values in portal.api("search")["facets"].items():
            assert all(portal.total(filter=f"{name}:{each['value']}") == each["count"] for each in values), (
                name
            )
        assert portal.total(filter=".decade:1870") == sum(row["year"] < 1880 for row in rows)
        chart = portal.api("timeline", concept="Krieg", bin="decade")
        for each in chart["bins"]:
            assert behind(chart["series"][0]["link"].replace("__when__", each["when"])) == each["matches"] > 0
        asked = {"concept": "Krieg", "q": "der", "a": "year:..1879"}
        groups = portal.api("compare", **asked)["groups"]
        assert [behind(each["link"]) for each in groups] == [each["matches"] for each in groups]
        assert all(
            each["difference"]["value"] is not None for each in portal.api("challenge", **asked)["trials"]
        )
        for split, expected in {"decade": ["x0", "x1", "x2"], ".decade": ["the 1870s", "the 1880s"]}.items():
            assert (
                sorted(g["name"] for g in portal.api("compare", q="Krieg", split=split)["groups"]) == expected
            )
