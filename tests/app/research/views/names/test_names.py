"""Names in the portal, against counts made from the text."""

import csv
import io
import re
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.harness import build_here, bundle_of
from tests.running import serving, topoi
from tests.schoolbooks import MISREAD, THEMES, write_project
from tests.sharing import shared_copy
from topoi.errors import NotFound
from topoi.names import Correction, Name
from topoi.project import Project
from topoi_app.research.corpus.build import Builds
from topoi_app.workspace import names
from topoi_app.workspace.accounts import Accounts
from topoi_app.workspace.database import Workspace

PLANTED = [name for _nouns, listed, _qualities in THEMES.values() for name in listed.split()]


def occurrences(row, name):
    return len(re.findall(rf"\b(?:{name}|{MISREAD.get(name, name)})\b", row["text"]))


@pytest.fixture(scope="module")
def works(build):
    return dict(zip(build.bundle.pages["id"].to_pylist(), build.bundle.column("work").tolist(), strict=True))


def counted(rows, works, *wanted):
    """The pages with all of these names, their works, and the first name's occurrences there."""
    having = [row for row in rows if all(occurrences(row, name) for name in wanted)]
    return (
        len(having),
        len({works[row["id"]] for row in having}),
        sum(occurrences(r, wanted[0]) for r in having),
    )


def behind(portal, link):
    return portal.total(**parse_qs(urlsplit(link).query))


@pytest.mark.parametrize(
    "question",
    [
        {},
        {"filter": "school:Knaben", "from": 1880},
        {"q": "Pagode"},
        {"concept": "Krieg"},
        {"reprints": "once"},
    ],
    ids=str,
)
def test_the_list_equals_a_count_from_the_text(portal, rows, works, question):
    chosen = set(portal.ids(**{"reprints": "list"} | question))
    own = [row for row in rows if row["id"] in chosen]
    reply = portal.api("names", **question)
    found = {each["name"]: (each["pages"], each["works"], each["occurrences"]) for each in reply["names"]}
    expected = {name: counted(own, works, name) for name in PLANTED if name != "Asien"}
    assert {name: found.get(name, (0, 0, 0)) for name in expected} == expected
    assert found.keys() <= {*PLANTED, *MISREAD.values()}
    assert reply["pages"] == len(own)
    pages = [each["pages"] for each in reply["names"]]
    assert pages == sorted(pages, reverse=True)
    assert [behind(portal, each["link"]) for each in reply["names"][::5]] == pages[::5]


def test_the_list_by_kind_by_spelling_and_in_full(portal):
    places = portal.api("names", kind="place")["names"]
    assert {each["kind"] for each in places} == {"place"}
    assert {"Rom", "China"} <= {each["name"] for each in places}
    assert portal.api("names", kind="place", start=2, rows=3)["names"] == places[2:5]
    assert [each["name"] for each in portal.api("names", find="NAPOL")["names"]] == ["Napoleon"]
    assert portal.api("names")["typical"] == []
    typical = {each["name"] for each in portal.api("names", q="Pagode")["typical"]}
    assert {"China", "Japan", "Peking"} <= typical <= {"China", "Japan", "Peking", "Asien", "Aslen"}
    assert 'id="typical"' in portal.get("names?q=Pagode").text
    assert portal.api("names", q="Atlantis")["typical"] == []
    table = csv.DictReader(io.StringIO(portal.get("export/names.csv?kind=place").content.decode("utf-8-sig")))
    assert [(row["name"], int(row["pages"])) for row in table] == [(e["name"], e["pages"]) for e in places]


@pytest.mark.parametrize("question", [{}, {"filter": "school:Mädchen"}, {"q": "Weizen OR Pagode"}], ids=str)
def test_a_names_page_equals_a_count_from_the_text(portal, rows, works, question):
    chosen = set(portal.ids(**question, reprints="list"))
    own = [row for row in rows if row["id"] in chosen]
    china = portal.api("names/place:China", **question)
    assert (china["pages"], china["works"], china["occurrences"]) == counted(own, works, "China")
    assert [(each["spelling"], behind(portal, each["link"])) for each in china["spellings"]] == [
        ("China", china["pages"])
    ]

    bins, series = (
        [each for each in china["timeline"]["bins"] if each["pages"]],
        china["timeline"]["series"][0],
    )
    assert {each["year"]: each["pages"] for each in bins} == Counter(
        r["year"] for r in own if r["year"] and r["text"]
    )
    by_year = Counter(row["year"] for row in own if occurrences(row, "China"))
    assert all(each["matches"] == by_year[each["year"]] for each in bins)
    assert all(
        each["smoothed"]["low"] < each["smoothed"]["value"] < each["smoothed"]["high"] for each in bins
    )
    assert behind(portal, series["link"].replace("__when__", bins[3]["when"])) == bins[3]["matches"]

    companions = [each for listed in china["names"].values() for each in listed]
    assert (
        {"Japan", "Peking"} <= {each["name"] for each in companions} <= {"Japan", "Peking", "Asien", "Aslen"}
    )
    japan = next(each for each in companions if each["name"] == "Japan")
    assert (japan["pages"], japan["works"]) == counted(own, works, "China", "Japan")[:2]
    topic = china["topics"]["nouns"][0]
    assert set(topic["card"]["words"][:3]) <= set(THEMES["asia"][0].split())
    for each in japan, topic:
        assert behind(portal, each["link"]) == each["pages"]
        assert behind(portal, each["elsewhere_link"]) == round(
            each["elsewhere"] * (len(own) - china["pages"])
        )


def test_a_name_is_a_filter_that_marks_it(portal, rows):
    having = {row["id"] for row in rows if occurrences(row, "Togo") and not occurrences(row, "Rom")}
    filters = ["name:place:Togo", "-name:place:Rom"]
    assert set(portal.ids(filter=filters)) == having
    snippet = portal.api("search", filter=filters)["hits"][0]["snippet"]
    assert {each["text"] for each in snippet if each["mark"]} == {"Togo"}


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("api/names/place:Atlantis", 404),
        ("api/names/Rom", 400),
        ("api/search?filter=name:person:Rom", 404),
        ("api/search?filter=name:", 400),
        ("api/search?filter=spelling:place:Rom", 400),
        ("names?q=Atlantis", 200),
        ("names/place:Rom?q=Atlantis", 200),
    ],
)
def test_what_is_not_there(portal, address, status):
    assert portal.get(address).status_code == status


@pytest.fixture(scope="module")
def own_portal(built, solr_env, tmp_path_factory):
    folder = shared_copy(built, tmp_path_factory.mktemp("names"), "personal")
    with serving(folder, env=solr_env) as portal:
        portal.folder = folder
        yield portal


def undo_all(portal):
    made = portal.api("names/corrections")["corrections"]
    assert portal.post("names/corrections/undo", data={"number": [each["id"] for each in made]}).ok


def test_corrections_hold_at_once_are_frozen_and_can_be_undone(own_portal, rows, solr_env):
    portal, before = own_portal, own_portal.api("names")["names"]
    for form in (
        {"action": "merge", "ticked": ["place:China", "place:Peking"]},
        {"action": "strike", "ticked": "place:Japan"},
        {"action": "rewrite", "ticked": "place:Togo", "text": "Togo/<b>land", "new_kind": "other"},
    ):
        assert portal.post("names/corrections", data=form).ok
    either = [row["id"] for row in rows if occurrences(row, "China") or occurrences(row, "Peking")]
    listed = {each["id"]: each["pages"] for each in portal.api("names")["names"]}
    assert listed["place:China"] == len(either)
    assert {each["id"] for each in before} ^ listed.keys() == {
        "place:Peking",
        "place:Japan",
        "place:Togo",
        "other:Togo/<b>land",
    }
    assert set(portal.ids(filter="name:place:China", reprints="list")) == set(either)
    assert {each["spelling"] for each in portal.api("names/place:China")["spellings"]} == {"China", "Peking"}
    assert not {"Peking", "Japan"} & set(portal.api("pages/first-printing")["names"]["place"])

    asked = [
        ("names", "kind=place"),
        ("names", "name=place:China"),
        ("timeline", "q=Tee&filter=name:place:China"),
    ]
    saved = [portal.post(f"findings?{query}", data={"view": view, "title": "t"}) for view, query in asked]
    assert all("“Peking” (place) counts as “China” (place)" in each.text for each in saved)
    shown = re.search('name="shown_names" value="(.*?)"', portal.get("names").text)[1]
    undo_all(portal)
    assert portal.api("names")["names"] == before
    stale = portal.post("findings", data={"view": "names", "title": "t", "shown_names": shown})
    assert "corrected just now" in stale.text
    for each in saved:
        topoi("verify", portal.folder, each.url, env=solr_env)


def test_correcting_with_the_keyboard(own_portal, tab):
    tab.goto(f"{own_portal.url}names?kind=place")
    for name in "Rom", "Avignon":
        tab.get_by_role("checkbox", name=name).press("Space")
    tab.get_by_role("button", name="Merge into the commonest").press("Enter")
    expect(tab.locator("#corrected")).to_contain_text("“Avignon” (place) counts as “Rom” (place)")
    expect(tab.get_by_role("link", name="Avignon")).to_have_count(0)
    tab.get_by_role("button", name="Undo").press("Enter")
    tab.get_by_role("link", name="Avignon").press("Enter")
    expect(tab.locator("h1")).to_contain_text("Avignon")


def test_who_sees_a_correction_and_which_the_models_obey(built, build, tmp_path):
    public = Project.open(shared_copy(built, tmp_path, "accounts"))
    personal = Project(public.folder, public.settings.model_copy(update={"access": "personal"}))
    workspace = Workspace(public.workspace)
    private, shared = Correction("place:Rom", None), Correction("place:Togo", None)
    for each, owner in (private, ""), (shared, "ben"):
        names.correct(workspace, build, [(Name.parse(each.name), None)], owner)
    assert (names.for_models(personal), names.for_models(public)) == ((private, shared), (shared,))
    Accounts(workspace).add("ada", "a long enough password")
    Accounts(workspace).adopt("ada")
    assert [names.standing(workspace, reader) for reader in ("ada", "ben")] == [(private, shared), (shared,)]
    with pytest.raises(NotFound):
        names.undo(workspace, [1], "ben")
    names.share(workspace, "ada")
    names.undo(workspace, [2], "ada")
    assert names.for_models(public) == names.standing(workspace, "ben") == (private,)


def test_the_next_build_trains_on_the_corrected_names(rows, tmp_path, solr_env):
    model = '[models.entities]\nvocabulary = "entities"\ntopics = 3\niterations = 10'
    write_project(tmp_path, rows[:24], f'language = "de"\nsources = ["pages.jsonl"]\n{model}')
    build_here(tmp_path, solr_env)
    project = Project.open(tmp_path)
    first = Builds(project, None).current()
    struck, *others = first.models["entities"].model.bags.words
    name = next(each for each in map(Name.parse, first.names().ids) if each.text == struck)
    names.correct(Workspace(project.workspace), first, [(name, None)], "")
    topoi("build", tmp_path, env=solr_env)
    assert bundle_of(tmp_path).models["entities"].bags.words == others
    assert bundle_of(tmp_path).names.table == first.bundle.names.table
