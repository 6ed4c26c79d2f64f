"""The methods paragraph says all that decided the result."""

import pytest

from topoi_app.exports.freezing import ANSWERS, freeze
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query

# Other values for every parameter. A new parameter needs a line here.
CHANGES = {
    "q": ["Rom", "Rom OR Seide"],
    "concept": [["Krieg,-Rom", "China"], ["Krieg"], ["-Rom"]],
    "off": [["Krieges"], ["~Heer"]],
    "rank": ["paper", "keywords"],
    "cut": [0.6],
    "missed": [True],
    "filter": [["subject:Geschichte"], ["school:Geschichte", "school:Knaben", "school:Mädchen"]],
    "year_from": [1875],
    "year_to": [1885],
    "reprints": ["once", "fold"],
    "sort": ["date", "-date"],
    "measure": ["rate", "proportion"],
    "bin": ["decade"],
    "window": [2],
    "apart": [True],
    "a": [["school:Mädchen"]],
    "b": [["subject:Geographie"]],
    **{name: [[f"year:{1872 + i}.."]] for i, name in enumerate("cdef")},
    "split": ["subject"],
    "hold": [["decade"], ["decade", "subject"]],
    "line_order": ["left", "random"],
    "near": ["Heer"],
    "phrase": ["der Krieg"],
    "span": [2],
    "sample": [3],
    "struck": [["tapfer"]],
    "kind": ["place"],
    "name": ["place:Frankreich"],
}
# A finding has the whole result, in the topic ids of its own build. The last two do nothing by themselves.
NO_PART_OF_A_FINDING = {
    "rows": [3],
    "start": [5],
    "facet": ["volume"],
    "build": [""],
    "draw": [2],
    "audit": ["none"],
}
GROUPED = ["compare", "challenge", "distinguish", "distinctive"]


def finding(build, view, query):
    found = freeze(Selection(build, query), view, title="t", note="", portal=None, svg=None).outcome
    return found.methods, found.model_dump(include={"sentences", "columns", "rows", "evidence"})


def test_every_parameter_is_tried():
    assert CHANGES.keys() | NO_PART_OF_A_FINDING.keys() == Query.model_fields.keys()


def test_two_questions_with_different_results_never_get_the_same_paragraph(build):
    effective = set()
    for view in ANSWERS:
        asked = Query(concept=["Krieg", "Rom"], a=["school:Knaben"] * (view in GROUPED))
        paragraph, result = finding(build, view, asked)
        described = {paragraph: ("as asked", result)}
        for name, values in (CHANGES | NO_PART_OF_A_FINDING).items():
            for value in values:
                paragraph, changed = finding(build, view, asked.but(**{name: value}))
                other, its_result = described.setdefault(paragraph, (f"{name}={value}", changed))
                assert changed == its_result, f"{view}: {name}={value} reads like {other}"
                effective |= {name} if changed != result else set()
    assert effective == CHANGES.keys()


@pytest.mark.parametrize("view", ANSWERS)
@pytest.mark.parametrize("concept", [[], ["Krieg"]])
def test_keywords_are_named_exactly_when_they_count(build, view, concept):
    asked = Query(concept=concept, a=["school:Knaben"])
    (paragraph, rome), (_other, silk) = (finding(build, view, asked.but(q=q)) for q in ("Rom", "Seide"))
    assert ("“Rom”" in paragraph or "q:Rom" in paragraph) == (rome != silk)


@pytest.mark.parametrize("view", ["challenge", "distinguish"])
def test_only_the_groups_that_were_compared_are_named(build, view):
    paragraph, _result = finding(
        build, view, Query(q="Rom", a=["year:1870"], b=["year:1871"], c=["year:1872"])
    )
    assert "year:1871" in paragraph and "year:1872" not in paragraph
    paragraph, _result = finding(build, view, Query(q="Rom", split="year"))
    assert paragraph.count("(year:") == 2
