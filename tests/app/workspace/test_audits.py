"""Who sees an audit, what carries it, and what it outlasts."""

import csv
import io
import json
import random
import re
from functools import partial

import pytest
from lxml import html
from playwright.sync_api import expect

from tests.app.exports.test_findings import packed, save, unpacked
from tests.app.research.views.test_audits import ROME, SCHOOLS, about, audit_of, draw, ids, in_process, post
from tests.app.workspace.test_pages import rebuild
from tests.editing import Row, proceedings
from tests.teaching import is_popes, stored, taught, teach
from topoi.builds import current_build
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.exports import verifying


@pytest.fixture(scope="module")
def popes(rows):
    return about(rows, "popes")


def applies(client, audit, **question):
    return bool(client.get("api/timeline", params=question | {"audit": audit["id"]}).json().get("audit"))


def table(client, address, **params):
    return list(csv.DictReader(io.StringIO(client.get(address, params=params).content.decode("utf-8-sig"))))


def test_an_audit_is_private_until_shared_and_only_its_owner_changes_it(people, popes):
    owner, other, anyone = people
    audit = audit_of(owner, popes, meaning="The popes.")
    address = f"audits/{audit['id']}"
    for path in (address, f"{address}/judge", f"{address}.csv", f"api/{address}"):
        assert (owner.get(path).status_code, other.get(path).status_code) == (200, 404)
    assert applies(owner, audit, **ROME) and not applies(other, audit, **ROME)
    assert audit["id"] in owner.get("search", params=ROME).text and audit["id"] in owner.get("workspace").text
    assert not other.get("api/workspace").json()["audits"] + other.get("api/audits").json()["audits"]
    post(other, address, 404)
    post(anyone, "audits", 401, question="concept=Rom")

    assert other.post(f"workspace/{address}/share", data={"shared": True}).status_code == 404
    owner.post(f"workspace/{address}/share", data={"shared": True})
    assert applies(anyone, audit, **ROME)
    assert {each["verdict"] for each in other.get(f"api/{address}").json()["pages"]} == {None}
    theirs = post(other, address, judgements=dict.fromkeys(ids(audit), True))
    assert theirs["count"] == audit["count"] and theirs["agreement"][0]["kappa"] == 0
    post(other, address, 400, meaning="Anything.")
    post(other, f"{address}/more", 400)
    post(anyone, address, 401)

    assert other.post(f"workspace/{address}/delete").status_code == 404
    owner.post(f"workspace/{address}/delete")
    assert not applies(owner, audit, **ROME)
    assert not owner.app.state.workspace.rows("SELECT * FROM audit_verdicts WHERE audit = ?", audit["id"])


def test_the_pages_of_a_lesson_are_not_drawn_and_a_new_lesson_is_a_new_question(people, rows, popes):
    owner, other, _anyone = people
    concept = teach(owner, taught(owner, is_popes(rows), 3)["concept"], meaning="The popes.")["concept"]
    question, known = {"concept": concept}, stored(owner, concept)
    everything = draw(owner, question, pages=1000)
    assert (everything["judged"], everything["taught"], everything["meaning"]) == (
        0,
        len(known),
        "The popes.",
    )
    assert known.keys().isdisjoint(ids(everything))
    audit = audit_of(owner, popes, question)
    assert applies(owner, audit, **question) and "judged in teaching" in " ".join(audit["caveats"])
    assert not applies(owner, audit, concept=teach(owner, concept, {ids(audit)[0]: True})["concept"])

    owner.post(f"workspace/audits/{audit['id']}/share", data={"shared": True})
    assert applies(other, audit, **question)
    (teaching,) = owner.get("api/workspace").json()["teachings"]
    assert "audits rests on" in owner.post(f"workspace/teachings/{teaching['id']}/delete").text


def test_the_downloaded_probabilities_add_up_to_the_corpus(people, popes, rows):
    owner = people[0]
    drawn = draw(owner)
    assert {row["matches"] + row["probability"] for row in table(owner, f"audits/{drawn['id']}.csv")} == {""}
    audit = audit_of(owner, popes)
    listed = table(owner, f"audits/{audit['id']}.csv")
    assert [(row["id"], row["verdict"] == "yes") for row in listed] == [
        (page, page in popes) for page in ids(audit)
    ]
    weights = [(1 / float(row["probability"]), int(row["matches"])) for row in listed]
    assert sum(weight for weight, _matches in weights) == pytest.approx(len(rows) - 1)
    assert sum(weight * matches for weight, matches in weights) == pytest.approx(audit["matches"])

    asked = ROME | {"audit": audit["id"], "bin": "decade"}
    first = owner.get("api/timeline", params=asked).json()["bins"][0]["audited"]
    row = table(owner, "export/timeline.csv", **asked)[0]
    assert (float(row["audited_low"]), float(row["audited_works_low"])) == (
        first["low"],
        first["with_works"]["low"],
    )
    assert table(owner, "export/compare.csv", **asked, **SCHOOLS)[-1]["measure"].startswith(
        "audited share difference"
    )


@pytest.mark.parametrize("view", ["search", "timeline", "compare", "challenge"])
def test_a_finding_carries_its_audit_and_verifies_without_it(people, popes, built, solr_env, tmp_path, view):
    owner = people[0]
    audit = audit_of(owner, popes, meaning="The popes, not the Caesars.")
    files = unpacked(owner, save(owner, view, ROME | SCHOOLS | {"audit": audit["id"]}))
    methods = files["methods.txt"].decode()
    assert methods.count(audit["sentence"]) == 2 and "The popes, not the Caesars." in methods

    def differences():
        project = Project.open(built)
        finding, _read = verifying.read_finding(project, str(packed(tmp_path / "finding.zip", files)))
        solr = partial(Solr.at, solr_env["TOPOI_SOLR_URL"])
        return list(
            verifying.differences(finding, verifying.recompute(project, solr, finding, finding.build))
        )

    assert not differences()
    record = json.loads(files["finding.json"])
    record["audit"]["verdicts"][:5] = [not said for said in record["audit"]["verdicts"][:5]]
    files["finding.json"] = json.dumps(record)
    assert differences()
    other = unpacked(owner, save(owner, view, {"concept": "Papst", "audit": audit["id"]} | SCHOOLS))
    assert (
        json.loads(other["finding.json"])["audit"] is None
        and audit["id"].encode() not in other["finding.json"]
    )


def test_an_audit_outlasts_a_rebuild_but_speaks_for_its_own_corpus_only(tmp_path, solr_env):
    corpus, question = proceedings(random.Random(1), 40, described=True), {"concept": "stealing"}
    rebuild(corpus, tmp_path, solr_env, 1)
    project = Project.open(tmp_path)
    client = in_process(tmp_path, solr_env)
    audit = audit_of(client, {*ids(draw(client, question))[::3]}, question, pages=1000)
    assert applies(client, audit, **question)

    corpus.rows[0] = Row.of(corpus.rows[0].text + " Acquitted.", **corpus.rows[0].columns)
    rebuild(corpus, tmp_path, solr_env, 1)
    later = client.get(f"api/audits/{audit['id']}").json()
    assert later["build"] == current_build(project) != audit["build"] and not later["current"]
    assert (
        later["count"] == audit["count"]
        and ids(later).count(None) >= 1
        and "another text" in later["notices"][1]
    )
    assert not applies(client, audit, **question)
    assert "no longer applies" in post(client, f"audits/{audit['id']}/more", 400)["detail"]
    assert all(client.get(f"audits/{audit['id']}{end}").status_code == 200 for end in ("", "/judge", ".csv"))


def test_from_the_chart_through_blind_judging_to_the_corrected_chart(portal, tab, popes):
    tab.goto(f"{portal.url}timeline?concept=Rom&filter=year:1871&filter=year:1872&split=school")
    tab.locator("#unaudited").get_by_text("Check this count").click()
    tab.locator("[name=meaning]").fill("The popes.")
    tab.get_by_role("button", name="Draw 100 pages").click()
    tab.wait_for_url("**/judge")
    address = re.search(r"audits/\w+", tab.url)[0]
    page = html.fromstring(portal.get(f"{address}/judge").text)
    assert not page.xpath("//mark | //a[contains(@href, 'concept=')]")
    pages = ids(portal.api(address))
    for each in pages[:10]:
        tab.keyboard.press("y" if each in popes else "n")
    expect(tab.locator(f".to-judge:visible [data-page='{pages[10]}']")).to_be_visible(timeout=30_000)
    assert [each["verdict"] for each in portal.api(address)["pages"][:10]] == [
        each in popes for each in pages[:10]
    ]
    expect(tab.locator(".to-judge:visible .answer")).to_contain_text("11 of 100")
    found = post(portal, address, judgements={each: each in popes for each in pages})
    tab.reload()
    tab.get_by_text("See the result").click()
    tab.get_by_text("The corrected curve").click()
    expect(tab.locator("#audited")).to_contain_text(found["sentence"])
    expect(tab.locator(".legendtext").first).to_contain_text("(corrected)")
    assert "split=school" in tab.url
