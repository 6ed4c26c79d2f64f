"""What is saved: who sees it, and what it outlasts."""

import re
import shutil
import sqlite3
import zipfile
from contextlib import closing

import rispy
from lxml import html
from playwright.sync_api import expect

from tests import schoolbooks
from tests.app.exports.test_findings import save
from tests.library import SETTINGS
from tests.running import Portal, serving, topoi
from tests.schoolbooks import HOSTILE


def keep(portal, name, part, **question):
    return portal.post("workspace/saved", params=question, data={"name": name, "part": part})


def saved(portal):
    return {each["name"]: each for each in portal.api("workspace")["saved"]}


def bookmark(portal, page, note):
    return portal.post("workspace/bookmarks", params={"page": page}, data={"note": note})


def topic_of(portal, word):
    return portal.api("suggest", seeds=word)["candidates"][0]["topic"]


def test_a_saved_sub_collection_has_the_pages_of_its_question(desk):
    question = {"filter": ["school:Knaben", "school:Mädchen", "year:..1885"], "from": 1873, "q": "Krieg"}
    keep(desk, "Kriegsseiten", "keywords", **question)
    assert sorted(desk.ids(filter=saved(desk)["Kriegsseiten"]["query"]["filter"])) == sorted(
        desk.ids(**question)
    )
    # A second click is harmless, but a name is never given to something else.
    assert keep(desk, "Kriegsseiten", "keywords", **question).ok
    assert "already saved" in keep(desk, "Kriegsseiten", "filters", **question).text
    assert keep(desk, " ", "filters", **question).status_code == 422
    assert keep(desk, "Nichts", "concept3", **question).status_code == 400


def offered(portal, name, text, **question):
    """The address of a link that the workspace offers for a saved thing."""
    page = html.fromstring(portal.get("workspace", params=question).text)
    (address,) = page.xpath("//li[h3=$name]//a[.=$text]/@href", name=name, text=text)
    return address


def test_a_saved_concept_keeps_its_ranking_and_cut(desk):
    for name, how in {"Streng": {"cut": 0.6}, "Wörtlich": {"rank": "keywords", "cut": 0.7}}.items():
        keep(desk, name, "concept0", concept="Krieg,Heer", **how)
        for text, scope in [("Search for it", {}), ("Add to the question", {"filter": "school:Knaben"})]:
            found = desk.get(f"api/{offered(desk, name, text, **scope)}").json()["total"]
            assert found == desk.total(concept="Krieg,Heer", **how, **scope)
            assert found < desk.total(concept="Krieg,Heer", **scope)
    assert saved(desk)["Wörtlich"]["description"] == "Krieg, Heer; ranked by keywords alone; cut at 0.70"
    assert "cut" not in offered(desk, "Streng", "Add to the question", concept="Papst")
    assert "which are not its own" in desk.get("workspace?concept=Papst").text


def test_a_sub_collection_is_compared_with_the_other_pages_straight_after_saving(desk):
    question = {"filter": "school:Knaben", "from": 1873, "q": "Krieg", "reprints": "once"}
    keep(desk, "Knabenkrieg", "keywords", **question)
    for along in ({}, question):
        address = offered(desk, "Knabenkrieg", "Compare as group A", **along)
        assert "Type a concept or keywords" in desk.get(address).text
        assert desk.get(address.replace("compare", "distinguish", 1)).ok
        own, others = desk.get(f"api/{address}&concept=Heer").json()["groups"]
        assert own["pages"] == desk.total(**question) and others["pages"] > own["pages"]


def test_after_a_clean_stop_the_one_file_has_every_save(project, solr_env, tmp_path):
    with serving(project, env=solr_env) as portal:
        reading = sqlite3.connect(project / "workspace.sqlite", isolation_level=None)
        # Someone who is reading keeps a write in the log.
        reading.execute("BEGIN")
        reading.execute("SELECT * FROM saved").fetchall()
        keep(portal, "zuletzt", "concept0", concept="Krieg")
        reading.close()
    with closing(sqlite3.connect(shutil.copy(project / "workspace.sqlite", tmp_path / "copy"))) as copy:
        assert copy.execute("SELECT name FROM saved").fetchall() == [("zuletzt",)]


def test_a_result_is_not_saved_if_a_topic_was_hidden_since_she_saw_it(project, solr_env):
    with serving(project, env=solr_env) as portal:
        (form,) = html.fromstring(portal.get("search?concept=Krieg").text).xpath("//form[@data-finding]")
        seen = dict(form.form_values()) | {"title": "Krieg"}
        assert portal.post(form.action, data=seen).ok
        portal.post(
            "labels", data={"made_in": seen["shown"], "topic": topic_of(portal, "Krieg"), "hidden": "on"}
        )
        assert "look at the result again" in portal.post(form.action, data=seen).text
        for view in ("topics", "topics/map", "topics/nouns:0", "models", "words/Krieg"):
            assert "whatever your filters" in portal.get(f"{view}?filter=school:Knaben").text


def test_concepts_and_bookmarks_in_the_browser(desk, tab):
    tab.goto(f"{desk.url}search?concept=Kolonie,Afrika&off=Kolonien")
    tab.get_by_text("Save a concept or sub-collection").click()
    tab.get_by_label("Name", exact=True).fill(HOSTILE)
    tab.get_by_role("button", name="Save to the workspace").click()
    tab.goto(f"{desk.url}workspace?concept=Krieg")
    tab.get_by_role("listitem").filter(has_text=HOSTILE).get_by_text("Add to the question").click()
    assert tab.url == f"{desk.url}search?concept=Krieg&concept=Kolonie%7B-kolonien%7D,Afrika"

    tab.goto(f"{desk.url}pages/old%2Fspelling%3F?q=Teil")
    tab.get_by_text("Bookmark this page").click()
    for note, button in [("Erst so", "Save the bookmark"), (f"</textarea>\n{HOSTILE}", "Save the note")]:
        tab.get_by_label("Note").fill(note)
        tab.get_by_role("button", name=button).click()
        expect(tab.get_by_label("Note")).to_have_value(note)
    expect(tab.locator("article mark")).to_have_text("Theil")
    (cited,) = rispy.loads(desk.get("export/citations/bookmarks.ris").text)
    assert (cited["urls"], cited["notes"]) == (["https://example.org/7"], [f"</textarea> {HOSTILE}"])
    tab.get_by_text("Delete", exact=True).click()
    tab.get_by_role("button", name="Delete for good").click()
    expect(tab.get_by_text("None yet. Beside every page")).to_be_visible()


def test_what_was_acknowledged_survives_a_kill_and_stays_private_until_shared(project, solr_env):
    with serving(project, env=solr_env) as portal:
        finding = save(portal, note="vertraulich")
        keep(portal, "vertraulich", "concept0", concept="Krieg")
        assert portal.post(f"workspace/findings/{finding}/share", data={"shared": "true"}).status_code == 400
        last = portal.post(
            "workspace/bookmarks?page=v1-1", data={"note": "vertraulich"}, allow_redirects=False
        )
        portal.process.kill()
        assert last.status_code == 303

    (project / "corpus.toml").write_text(f'access = "public"\n{SETTINGS}', encoding="utf-8")
    for arguments in (["anna", "--adopt"], ["bert"]):
        topoi("user", "add", project, *arguments, typed="long enough to pass\n")
    showing = [
        "workspace",
        "api/workspace",
        "pages/v1-1",
        "export/bookmarks.csv",
        "export/citations/bookmarks.bib",
    ]
    showing += [f"findings/{finding}", f"api/findings/{finding}"]
    with serving(project, "--root-path", "/topoi", env=solr_env) as guest:
        anna, bert = (Portal(guest.url, guest.process) for _ in range(2))
        for name, reader in {"anna": anna, "bert": bert}.items():
            assert reader.post("sign-in", data={"name": name, "password": "long enough to pass"}).ok

        def sees(reader):
            texts = ["vertraulich" in reader.get(address).text for address in showing]
            return {*texts, *(reader.get(f"findings/{finding}.{kind}").ok for kind in ("zip", "csv"))}

        hers = anna.api("workspace")
        items = [f"workspace/{shelf}/{hers[shelf][0]['id']}" for shelf in ("findings", "saved", "bookmarks")]
        assert (sees(anna), sees(bert), sees(guest)) == ({True}, {False}, {False})
        for item in items:
            assert bert.post(f"{item}/share", data={"shared": "true"}).status_code == 404
            assert anna.post(f"{item}/share", data={"shared": "true"}).url.startswith(guest.url)
            assert bert.post(f"{item}/delete").status_code == 404
            guest.post(f"{item}/delete")
        bookmark(bert, "v1-1", "meine")
        bookmark(guest, "v1-2", "niemandes")
        assert (sees(bert), sees(guest)) == ({True}, {True})
        assert [each["note"] for each in guest.api("workspace")["bookmarks"]] == ["vertraulich"]
        assert 'method="post"' not in guest.get("search?q=Krieg").text + guest.get("pages/v1-1").text
        for item in items:
            anna.post(f"{item}/share", data={"shared": "false"})
        assert sees(bert) == {False}


def test_from_two_sub_collections_to_a_finding_that_outlasts_a_rebuild(project, library_rows, solr_env, tab):
    with serving(project, env=solr_env) as portal:
        for school in ("Knaben", "Mädchen"):
            tab.goto(f"{portal.url}search")
            tab.get_by_role("checkbox", name=school).check()
            tab.wait_for_url(re.compile("filter="))
            tab.get_by_text("Save a concept or sub-collection").click()
            tab.get_by_label("Name", exact=True).fill(f"Für {school}")
            tab.get_by_role("button", name="Save to the workspace").click()
            expect(tab.get_by_role("heading", name=f"Für {school}")).to_be_visible()
        tab.goto(f"{portal.url}search?concept=Krieg,Heer")
        for school, group in [("Knaben", "A"), ("Mädchen", "B")]:
            tab.get_by_role("link", name="Workspace").click()
            tab.get_by_role("listitem").filter(has_text=school).get_by_text(
                f"Compare as group {group}"
            ).click()
        expect(tab.locator("#sentence")).to_contain_text("in “Mädchen”: a difference beyond chance")
        sentence = tab.locator("#sentence").inner_text()
        tab.get_by_text("Save as a finding").click()
        tab.get_by_label("Title").fill("Krieg für Knaben")
        tab.get_by_role("button", name="Save the finding").click()
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download as a zip").click()
        download.value.save_as(zipped := project / download.value.suggested_filename)
        address = tab.url.removeprefix(portal.url)
        assert "Verified" in topoi("verify", project, zipped, env=solr_env).stdout

        old, war, popes = portal.api("search")["build"], topic_of(portal, "Krieg"), topic_of(portal, "Papst")
        keep(portal, "Krieg", "concept0", concept=war)
        keep(portal, "Kirche", "concept0", concept=f"Rom,{popes}")
        keep(portal, "Kirchenseiten", "filters", filter=f"strongest:{popes}")
        gone = next(row for row in library_rows if row.get("themes") == "popes")
        bookmark(portal, gone["id"], "Canossa")

    with zipfile.ZipFile(zipped) as archive:
        archive.extractall(project / "unpacked")
    for figure in ("figure.html", "figure.svg"):
        tab.goto((project / "unpacked" / figure).as_uri())
        expect(tab.locator(".ytick")).to_have_text(["Knaben", "Mädchen"])

    # Twice, since the build before the served one is never pruned.
    remaining = [row for row in library_rows if "popes" not in row.get("themes", "")]
    for seed in (2, 3):
        schoolbooks.write_project(project, remaining, f"{SETTINGS}seed = {seed}")
        topoi("build", project, env=solr_env)
    assert "Verified" in topoi("verify", project, address.rpartition("/")[2], env=solr_env).stdout

    (project / "builds" / old).rename(project / "old")
    with serving(project, env=solr_env) as portal:
        carried = portal.api("search", concept=war, build=old)
        card = carried["concepts"][0]["topics"][0]["card"]
        new_war = card["id"]
        assert {"Heer", "Schlacht", "Armee"} <= set(card["words"])
        assert f"carried to its closest match, {new_war}" in carried["notices"][0]
        assert carried["total"] == portal.total(concept=new_war)
        refused = portal.get("export/search.csv", params={"concept": war, "build": old})
        assert refused.status_code == 400 and "carried to its closest match" in refused.text
        lost = portal.get("search", params={"concept": popes, "build": old})
        assert lost.status_code == 404 and "no close match" in lost.text

        kept = saved(portal)
        assert kept["Krieg"]["query"]["concept"] == [new_war] and kept["Krieg"]["notices"]
        assert kept["Kirche"]["lost"] and kept["Kirche"]["query"]["concept"] == ["Rom"]
        assert kept["Kirchenseiten"]["lost"] and kept["Kirchenseiten"]["query"] is None
        assert gone["title"] in portal.get("export/citations/bookmarks.ris").text
        tab.goto(f"{portal.url}workspace?concept={popes}&build={old}")
        expect(tab.locator(".notice")).to_contain_text(
            ["no close match", "carried", "no longer in the corpus"]
        )

        tab.get_by_role("link", name="Krieg für Knaben").click()
        assert tab.url == portal.url + address
        expect(tab.locator(".lead")).to_have_text(sentence)
        expect(tab.locator(".notice")).to_contain_text("rebuilt since")
        expect(tab.locator(".ytick")).to_have_text(["Knaben", "Mädchen"])
        assert portal.get(f"{address}.zip").content == zipped.read_bytes()
