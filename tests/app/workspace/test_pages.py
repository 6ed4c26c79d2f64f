"""Saved pages and links follow their text through edits and rebuilds, or say that it is gone."""

import json
import random
import re
import shutil
import tarfile
from pathlib import Path
from urllib.parse import unquote

import pytest
import rispy
from lxml import html

from tests.app.exports.test_findings import save
from tests.app.workspace.test_workspace import bookmark, keep, saved
from tests.editing import EDITS, Corpus, Row, proceedings
from tests.harness import SETTINGS, build_here, write_settings
from tests.released.make import write_sources
from tests.running import serving, topoi
from tests.sharing import sign_in
from tests.teaching import stored, teach

ASKED = {"concept": "stealing"}


def rebuild(corpus, folder, env, seed):
    (folder / "pages").mkdir(exist_ok=True)
    corpus.write(folder / "pages")
    write_settings(folder, seed, f"chunk_words = {corpus.chunk_words}")
    settings = folder / "corpus.toml"
    settings.write_text(re.sub(r"facets = .*", "", settings.read_text()))
    return build_here(folder, env)


def words_by_page(corpus, portal):
    pages = {row["id"]: row["text"] for row in portal.get("export/texts.json").json()}
    return dict(zip(pages, corpus.words_of(pages.values()), strict=True))


def page_links(portal, address, **params):
    links = html.fromstring(portal.get(address, params=params).text).xpath("//a/@href")
    return {unquote(link[6:].partition("?")[0]): link for link in links if link.startswith("pages/")}


def verdicts(portal):
    lines = map(str.split, portal.get("evaluate/qrels", params=ASKED).text.splitlines())
    return {page: relevant == "1" for _, _, page, relevant in lines}


@pytest.mark.parametrize("seed", [1, 2])
def test_everything_saved_is_on_the_same_text_or_marked_as_gone(seed, tmp_path, solr_env):
    rng = random.Random(seed)
    corpus = proceedings(rng, 60, described=seed % 2)
    rebuild(corpus, tmp_path, solr_env, 1)
    with serving(tmp_path, env=solr_env) as portal:
        then = words_by_page(corpus, portal)
        chosen = {page: rng.random() < 0.5 for page in rng.sample(list(then), 40)}
        qrels = "".join(f"q 0 {page} {int(relevant)}\n" for page, relevant in chosen.items())
        assert portal.post("evaluate/qrels", params=ASKED, files={"file": qrels}, data={"question": "q"}).ok
        concept = teach(portal, "indicted", chosen)["concept"]
        for page in chosen:
            bookmark(portal, page, page)
            keep(portal, page, "filters", filter=f"copies:{page}")
        links, finding = (
            page_links(portal, "search", rows=1000, reprints="list"),
            save(portal, "search", {"q": "indicted"}),
        )
        cited = page_links(portal, f"findings/{finding}")
        assert links.keys() == then.keys() and len(cited) > 30

        edits = rng.sample(EDITS, len(EDITS))
        for number, some in enumerate([edits[:2], edits[2:4], edits[4:]], 2):
            for edit in some:
                getattr(corpus, edit)(rng)
            rebuild(corpus, tmp_path, solr_env, number)
            now = words_by_page(corpus, portal)
            replies = {page: portal.get(f"api/{link}") for page, link in links.items()}
            heirs = {page: reply.json()["id"] for page, reply in replies.items() if reply.ok}
            assert all(then[page] & now[heir] or then[page] == now[heir] for page, heir in heirs.items())
            assert all("is gone" in replies[page].text for page in links.keys() - heirs.keys())
            left = set().union(*now.values())
            assert len(heirs) > 0.7 * sum(any(w > 0 and w in left for w in words) for words in then.values())

            marks = portal.api("workspace")["bookmarks"]
            assert {each["note"]: each["page"]["id"] if each["present"] else None for each in marks} == {
                page: heirs.get(page) for page in chosen
            }
            assert {
                name: each["query"] and each["query"]["filter"] for name, each in saved(portal).items()
            } == {page: [f"copies:{heirs[page]}"] if page in heirs else None for page in chosen}
            judged = [(heirs[page], relevant) for page, relevant in chosen.items() if page in heirs]
            assert verdicts(portal) == {heir: (heir, True) in judged for heir, _ in judged}
            assert {page: said == "yes" for page, said in stored(portal, concept).items()} == verdicts(portal)
            assert verdicts(portal).items() <= {
                (page, page in found) for found in [portal.ids(concept=concept)] for page in now
            }
            for page, link in list(page_links(portal, f"findings/{finding}").items())[:15]:
                assert portal.get(f"api/{link}").json().get("id") == heirs.get(page)
        assert len(heirs) < len(links) and any(page != heir for page, heir in heirs.items())


def test_forms_that_were_open_volumes_exports_and_copied_workspaces_find_the_same_text(tmp_path, solr_env):
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghiklmn", k=6)) for _ in range(300)]
    rows = [Row.of(" ".join(rng.choice(words) for _ in range(n))) for n in [60] * 20 + [900]]
    (folder := tmp_path / "project").mkdir()
    first = rebuild(Corpus(rows[1:], []), folder, solr_env, 1)
    with serving(folder, env=solr_env) as portal:
        for page in ("rows-1-1", "rows-2-1", "rows-20-1", "rows-20-2"):
            bookmark(portal, page, page)
        within = {"concept": words[1], "filter": 'outside:["volume:rows-1"]'}
        keep(portal, "Others", "filters", **within)
        keep(portal, "Deleted", "filters", filter="volume:rows-2")
        for page in ("rows-2-1", "rows-4-1"):
            portal.post("api/evaluate", params=within, json={"judgements": {page: True}})
        second = Corpus([rows[0], Row.of("A preface."), rows[1], *rows[3:]], [])
        rebuild(second, folder, solr_env, 1)

        assert saved(portal)["Others"]["query"]["filter"] == ['outside:["volume:rows-3"]']
        assert saved(portal)["Deleted"]["lost"]
        assert portal.api("volumes/rows-1", build=first)["id"] == "rows-3"
        (judged,) = html.fromstring(portal.get("evaluate").text).xpath("//h2/following::li/a/@href")
        assert "and so do not count: 1." in portal.get(judged).text
        assert portal.get(judged.replace("?", "/qrels?")).text.split()[2:] == ["rows-5-1", "1"]
        portal.post(f"api/{judged}", json={"judgements": {"rows-4-1": None}, "build": first})
        assert not portal.get(judged.replace("?", "/qrels?")).text

        portal.post(
            "workspace/bookmarks", params={"page": "rows-1-1", "build": first}, data={"note": "again"}
        )
        marks = [
            ("rows-21-2", "rows-20-2"),
            ("rows-21-1", "rows-20-1"),
            (None, "rows-2-1"),
            ("rows-3-1", "again"),
        ]
        assert [(row["id"], row["note"]) for row in portal.get("export/bookmarks.json").json()] == marks
        later, earlier, *_ = rispy.loads(portal.get("export/citations/bookmarks.ris").text)
        assert (earlier["start_page"], later["start_page"]) == ("chunk 1", "chunk 2")
        assert earlier["notes"][0].startswith(f"Begins: “{' '.join(rows[-1].text.split()[:8])} …”")

    topoi("backup", folder, "--to", tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        assert {f"builds/anchors/{path.name}" for path in folder.glob("builds/anchors/*")} < set(
            archive.getnames()
        )

    (other := tmp_path / "other").mkdir()
    rebuild(second, other, solr_env, 1)
    shutil.copy(folder / "workspace.sqlite", other)
    with serving(other, env=solr_env) as portal:
        assert [(row["id"], row["note"]) for row in portal.get("export/bookmarks.json").json()] == marks


def test_what_the_first_release_stored_means_the_build_that_it_left(tmp_path, solr_env):
    """Even if that build is pruned before the workspace is next opened."""
    release = Path(__file__).parents[2] / "released/0.1.0"
    with tarfile.open(release / "project.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    then = json.loads((release / "answers.json").read_text(encoding="utf-8"))
    write_sources(tmp_path)
    head, *rows = (tmp_path / "pages.csv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "pages.csv").write_text("\n".join([head, *reversed(rows)]), encoding="utf-8")
    (tmp_path / "corpus.toml").write_text(
        'access = "accounts"\n'
        + SETTINGS.format(seed=1, extra="")
        .replace('["pages"]', '["pages.csv", "letters"]')
        .replace('["school", "subject"]', "[]")
    )
    for marker in tmp_path.glob("builds/*.cited"):
        marker.unlink()
    topoi("build", tmp_path, env=solr_env)
    build_here(tmp_path, solr_env)
    assert not (tmp_path / "builds" / then["corpus"]["build"]).exists()
    with serving(tmp_path, env=solr_env) as portal:
        sign_in(portal, "reader")

        def texts(pages):
            return [portal.api(f"pages/{page}")["text"] for page in pages]

        old, new = (
            [each["page"]["id"] for each in own["bookmarks"]]
            for own in (then["workspace"], portal.api("workspace"))
        )
        assert old != new and texts(new) == [then["pages"][page] for page in old]
        old, new = (
            qrels.split()[2::4]
            for qrels in (then["qrels"], portal.get("evaluate/qrels?concept=judge,jury").text)
        )
        assert sorted(texts(new)) == sorted(then["pages"][page] for page in old)
