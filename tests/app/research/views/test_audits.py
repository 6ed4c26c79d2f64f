"""Audits through the API, with the schoolbooks' planted themes standing in for the judge."""

from collections import Counter
from functools import partial
from urllib.parse import urlencode

import pytest
from fastapi.testclient import TestClient

from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.research.stats import sampling
from topoi_app.routes.portal import create_portal

# Rom is the ancient city and the popes' alike, so about half of the matches are wrong.
ROME = {"concept": "Rom"}
SCHOOLS = {"a": "school:Knaben", "b": "school:Mädchen"}


def post(portal, path, status=200, **body):
    reply = portal.post(f"api/{path}", json=body)
    assert reply.status_code == status, reply.text
    return reply.json()


def draw(portal, question=ROME, seed=1, **more):
    return post(portal, "audits", question=urlencode(question, doseq=True), seed=seed, **more)


def in_process(folder, solr_env):
    solr = partial(Solr.at, solr_env["TOPOI_SOLR_URL"])
    return TestClient(create_portal(Project.open(folder), solr), "http://127.0.0.1")


def ids(audit):
    return [each["id"] for each in audit["pages"]]


def audit_of(portal, meant, question=ROME, **more):
    drawn = draw(portal, question, **more)
    return post(portal, f"audits/{drawn['id']}", judgements={page: page in meant for page in ids(drawn)})


def about(rows, theme):
    return {row["id"] for row in rows if theme in row["themes"].split()}


def near(estimate, truth):
    """Within its limits and half as much again, which nearly any draw is."""
    slack = (estimate["high"] - estimate["low"]) / 4
    return estimate["low"] - slack <= truth <= estimate["high"] + slack


@pytest.fixture(scope="module")
def popes(rows):
    return about(rows, "popes")


@pytest.fixture(scope="module")
def audit(portal, popes):
    return audit_of(portal, popes, pages=300)


def test_a_draw_is_blind_repeatable_and_within_the_scope(portal):
    question = ROME | {"filter": "school:Knaben"}
    drawn, matching = draw(portal, question), set(portal.ids(**question))
    assert len(set(ids(drawn))) == 100 and set(ids(drawn)) <= set(portal.ids(filter="school:Knaben"))
    assert {tuple(each) for each in drawn["pages"]} == {("id", "verdict")}
    halves = [len(matching & set(half)) for half in (ids(drawn)[:50], ids(drawn)[50:])]
    assert all(5 < half < 45 for half in halves)
    assert ids(draw(portal, question)) == ids(drawn) != ids(draw(portal, question, seed=2))
    assert (
        drawn["count"] == {"value": None, "low": None, "high": None} and "no result yet" in drawn["sentence"]
    )


def test_precision_recall_and_count_are_those_of_the_labels(portal, audit, popes):
    matching = set(portal.ids(**ROME))
    assert audit["matches"] == len(matching) and f"of the {len(matching)} matches" in audit["sentence"]
    assert (
        near(audit["precision"], len(matching & popes) / len(matching)) and audit["precision"]["high"] < 0.85
    )
    assert near(audit["recall"], len(matching & popes) / len(popes))
    assert near(audit["count"], len(popes)) and audit["count"]["high"] < 1.5 * audit["count"]["low"]
    assert portal.api(f"audits/{audit['id']}") == audit


def test_each_bin_and_group_is_corrected(portal, audit, popes, rows):
    asked = ROME | {"audit": audit["id"], "bin": "decade"}
    chart = portal.api("timeline", **asked)
    true = Counter(row["year"] // 10 * 10 for row in rows if row["id"] in popes and row["year"])
    for each in chart["bins"]:
        own = each["audited"]
        assert near(own, true[each["year"]] / each["pages"]) and own["value"] < each["share"]
        assert own["with_works"]["low"] < own["low"] and own["high"] < own["with_works"]["high"]
    assert chart == portal.api("timeline", **asked)
    years = portal.api("timeline", **asked | {"bin": "year", "split": "school"})["series"][0]["bins"]
    assert all((each["audited"] is None) == (not each["pages"]) for each in years)
    # By cells, and by keywords that split them.
    for groups in ({"split": "school"}, SCHOOLS, {"a": "q:Kirche"}):
        for group in portal.api("compare", **asked, **groups)["groups"]:
            inside = portal.get(f"api/{group['link']}".replace("concept=Rom", "rows=1000")).json()
            assert inside["total"] <= 1000 or groups == {"a": "q:Kirche"}
            if not inside["has_more"]:
                assert near(
                    group["audited"], len(popes & {hit["id"] for hit in inside["hits"]}) / group["pages"]
                )


def test_a_difference_that_is_only_the_matchers_is_taken_away(portal, rows):
    """She means war, but of the boys' books' pages on it only as many as the girls' have."""
    question = {"concept": "Krieg,Heer,Schlacht"}
    war = [row for row in rows if "war" in row["themes"].split()]
    girls = [row["id"] for row in war if row["school"] == "Mädchen"]
    boys = [row["id"] for row in war if row["school"] == "Knaben"]
    meant = {*girls, *(page for at, page in enumerate(boys) if at * len(girls) % len(boys) < len(girls))}
    asked = question | SCHOOLS | {"audit": audit_of(portal, meant, question, pages=300)["id"]}
    compared = portal.api("compare", **asked)
    assert compared["low"] > 0 and compared["audited"]["low"] < 0 < compared["audited"]["high"]
    assert compared["audit"]["groups"]["differs"] and "no clear difference" in compared["audited"]["sentence"]
    trial = portal.api("challenge", **asked)["trials"][-1]
    assert trial["verdict"] == "fails" and trial["difference"]["value"] == compared["audited"]["value"]

    asked["audit"] = audit_of(portal, about(rows, "war"), question)["id"]
    held = portal.api("compare", **asked, hold="subject")
    assert held["audited"]["low"] > 0 and near(
        held["audited_adjusted"], held["adjusted"]["difference"]["value"]
    )
    assert portal.api("challenge", **asked)["trials"][-1]["verdict"] == "holds"


@pytest.mark.parametrize(
    "change",
    [
        {"concept": "Rom,Papst"},
        {"cut": 0.5},
        {"rank": "keywords"},
        {"filter": "school:Knaben"},
        {"from": 1872},
        {"reprints": "once"},
        {"missed": "true"},
        {"q": "Kirche"},
    ],
)
def test_an_audit_belongs_to_its_question(portal, audit, change):
    chart = portal.api("timeline", **ROME | change, audit=audit["id"])
    assert chart["audit"] is None and not any(each["audited"] for each in chart["bins"])
    assert "question has changed" in chart["notices"][-1]


def test_other_reasons_why_an_audit_does_not_apply_are_told(portal, audit):
    for asked, said in [
        ({"audit": audit["id"], "measure": "rate"}, "no other measure"),
        ({"audit": "unknown"}, "no such audit"),
        ({"audit": draw(portal)["id"]}, "no result yet"),
    ]:
        compared = portal.api("compare", **ROME, **SCHOOLS, **asked)
        assert compared["audited"] is None and said in compared["notices"][-1]


@pytest.mark.parametrize(
    "question",
    [
        {"q": "Papst OR Bischof"},
        {"q": "Pap* -Rom"},
        {"q": "Nirgendwo"},
        {"concept": "Papst", "rank": "keywords"},
        {"concept": "Papst", "rank": "paper"},
        {"concept": "-Krieg"},
        {"concept": ["Papst", "Kirche"]},
    ],
)
def test_any_count_can_be_checked(portal, popes, question):
    found = audit_of(portal, popes, question)
    assert found["matches"] == portal.total(**question | {"filter": "-ocr:"})
    assert found["count"]["low"] - 60 < len(popes) < found["count"]["high"] + found["beyond"]["high"] + 60
    assert portal.api("timeline", **question, audit=found["id"])["audit"]["count"] == found["count"]


def test_what_lies_beyond_the_reach_is_told_apart(built, solr_env, rows, monkeypatch):
    monkeypatch.setattr(sampling, "_FEWEST", 16)
    found = audit_of(in_process(built, solr_env), {row["id"] for row in rows}, {"q": "Nirgendwo"})
    beyond = found["beyond"]
    assert found["reach"] + beyond["pages"] == len(rows) - 1 and found["count"]["high"] <= found["reach"]
    assert (
        beyond["found"] == beyond["judged"] > 0 and beyond["high"] == beyond["pages"] and not beyond["fading"]
    )
    assert "lower limits" in found["caveats"][0]


def test_more_pages_follow_the_first_and_a_census_is_exact(portal, popes):
    question = ROME | {"filter": ["year:1871"]}
    everything = set(portal.ids(filter="year:1871"))
    first = audit_of(portal, popes, question, pages=20)
    more = post(portal, f"audits/{first['id']}/more", pages=900)
    assert more["pages"][:20] == first["pages"] and sorted(ids(more)) == sorted(everything)
    found = post(portal, f"audits/{first['id']}", judgements={page: page in popes for page in everything})
    assert set(found["count"].values()) == {len(popes & everything)}
    assert "no page left" in post(portal, f"audits/{first['id']}/more", 400)["detail"]


def test_verdicts_can_be_changed_and_only_drawn_pages_have_one(portal):
    drawn = draw(portal, meaning="The popes’ Rome.")
    address, (one, two, *_rest) = f"audits/{drawn['id']}", ids(drawn)
    post(portal, address, judgements={one: True, two: False})
    found = post(portal, address, judgements={one: None, two: "unsure"})
    assert [each["verdict"] for each in found["pages"][:3]] == [None, "unsure", None]
    assert (found["judged"], found["unsure"], found["meaning"]) == (1, 1, "The popes’ Rome.")
    assert post(portal, address, meaning='{"not": "JSON"}')["meaning"] == '{"not": "JSON"}'
    assert "not drawn" in post(portal, address, 400, judgements={one: True, "blank": True})["detail"]
    assert post(portal, address) == found | {"meaning": '{"not": "JSON"}'}
    post(portal, address, 422, judgements={one: "perhaps"})
    post(portal, "audits/unknown", 404)
    for question, status in [("", 400), ("concept=Rom&cut=7", 422), ("concept=Rom&filter=year:1875", 400)]:
        post(portal, "audits", status, question=question)


def test_a_second_reader_is_compared_and_changes_nothing(portal, popes):
    first = audit_of(portal, popes)
    assert {each["verdict"] for each in portal.api(f"audits/{first['id']}", second="true")["pages"]} == {None}
    second = {page: (page in popes) != (at < 4) for at, page in enumerate(ids(first)[:40])}
    found = post(portal, f"audits/{first['id']}?second=true", judgements=second)
    (agreement,) = found["agreement"]
    assert (agreement["pages"], agreement["same"]) == (40, 0.9) and 0.4 < agreement["kappa"] < 0.9
    assert found["count"] == first["count"]
