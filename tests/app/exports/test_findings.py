"""Findings: frozen, downloaded and verified."""

import io
import json
import os
import shutil
import sys
import zipfile

import pytest
from fastapi.testclient import TestClient

from tests.running import topoi
from topoi import i18n
from topoi.builds import cited_builds, current_build
from topoi.errors import TopoiError
from topoi.paths import package_file
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.exports import verifying
from topoi_app.exports.archive import checked_svg
from topoi_app.exports.archive import files as files_of
from topoi_app.exports.freezing import freeze
from topoi_app.research.corpus.build import Builds, Label
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.routes.portal import create_portal
from topoi_pipeline.publish.repair import ensure_index

QUESTION = {"concept": "Krieg,Heer", "a": "school:Knaben", "b": "school:Mädchen", "hold": "subject"}


def save(portal, view="compare", question=QUESTION, **form):
    reply = portal.post("findings", params=question, data={"view": view, "title": "Krieg"} | form)
    assert reply.status_code == 200, reply.text
    return str(reply.url).rpartition("/")[2]


def unpacked(portal, finding):
    with zipfile.ZipFile(io.BytesIO(portal.get(f"findings/{finding}.zip").content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def differences(library, solr_env, tmp_path):
    """What `topoi verify` names, without the cost of a process."""

    def check(files):
        project = Project.open(library)
        finding, read = verifying.read_finding(project, str(packed(tmp_path / "finding.zip", files)))
        bundle = verifying.own_bundle(project, finding)
        fresh = verifying.recompute(project, lambda: Solr.at(solr_env["TOPOI_SOLR_URL"]), finding, bundle.id)
        altered = verifying.alterations(finding, read, bundle.manifest.fingerprint)
        return "\n".join([*altered, *verifying.differences(finding, fresh)])

    yield check
    i18n.language.set("en")


@pytest.mark.parametrize("view", ["search", "concordance", "timeline", "compare", "challenge", "distinguish"])
def test_every_view_can_be_frozen_and_verified(desk, differences, view):
    files = unpacked(desk, save(desk, view))
    assert differences(files) == ""
    assert differences({f"folder/{name}": content for name, content in files.items()}) == ""
    assert ("figure.html" in files) == (view in ("timeline", "compare", "challenge"))
    assert json.loads(files["citations.csl.json"])
    if view != "search" and view != "concordance":
        assert files["data.csv"] == desk.get(f"export/{view}.csv", params=QUESTION).content


@pytest.mark.parametrize(
    ("view", "facts"),
    [
        ("collocates", ["at most 3 words", "logDice", "Benjamini", "hold “subject” constant"]),
        ("phrases", ["up to 4 adjoining words", "“Knaben” (school:Knaben)"]),
        ("tone", ["Klenner", "struck from the lexicon: tapfer"]),
        ("distinctive", ["10,000 words", "Benjamini"]),
        ("concordance", ["near “Festung”", "random order (draw 7)"]),
    ],
)
def test_the_company_of_a_word_can_be_frozen_and_verified(desk, differences, view, facts):
    question = QUESTION | {
        "span": 3,
        "struck": "tapfer",
        "near": "Festung",
        "line_order": "random",
        "draw": 7,
    }
    files = unpacked(desk, finding := save(desk, view, question))
    assert differences(files) == ""
    assert ("figure.html" in files) == (view in ("collocates", "tone"))
    assert json.loads(files["citations.csl.json"]) and desk.get(f"findings/{finding}").ok
    assert [fact for fact in facts if fact not in files["methods.txt"].decode()] == []
    exported = desk.get(f"export/{view}.csv", params=question).content.splitlines()
    assert len(kept := set(files["data.csv"].splitlines())) > 10 and kept <= set(exported)


def test_the_methods_state_the_real_settings(desk):
    question = QUESTION | {"rank": "paper", "cut": 0.125, "from": 1872, "reprints": "once"}
    methods = unpacked(desk, save(desk, question=question))["methods.txt"].decode()
    found = desk.api("search", **question)
    topic = found["concepts"][0]["topics"][0]["card"]
    for fact in (
        "Schnober and Gurevych (2015)",
        found["build"],
        "8 topics",
        "iterations set to 200",
        f"{topic['id']} ({topic['words'][0]}",
        "harmonic mean",
        "at least 0.125",
        "from 1872",
        "counted once",
        "“Knaben” (school:Knaben); “Mädchen” (school:Mädchen)",
        "hold “subject” constant",
    ):
        assert fact in methods


def test_any_alteration_of_the_zip_is_named(desk, differences):
    files = unpacked(desk, save(desk))
    record = json.loads(files["finding.json"])
    value = str(record["outcome"]["rows"][0][2]).encode()

    def altered(name, old, new):
        assert old in files[name]
        return differences(files | {name: files[name].replace(old, new)})

    assert "data.csv, row 2 (Knaben), column value: 0.99, recomputed" in altered("data.csv", value, b"0.99")
    assert "finding.json, data, row 2 (Knaben), column value" in altered("finding.json", value, b"0.99")
    assert "figure.html: altered" in altered("figure.html", value, b"0.99")
    assert "pages.csv, row 2" in altered("pages.csv", b"Buch", b"Heft")
    assert "citations.ris: altered" in altered("citations.ris", b"SP  - ", b"SP  - 1")
    assert "methods.txt: altered" in altered("methods.txt", b"8 topics", b"80 topics")
    assert "finding.json, sentences" in altered("finding.json", b"of the pages in", b"of all")
    assert "column matches" in altered("finding.json", b'"Krieg,Heer"', b'"China"')
    assert "fingerprint: the" in altered("finding.json", record["fingerprint"].encode(), b"0")
    assert "data.csv: 0 rows" in differences(files | {"data.csv": b""})
    assert differences({name: files[name] for name in files if name != "data.csv"}) == "data.csv: missing"
    # A project that built the same corpus at another time.
    elsewhere = {
        name: content.replace(record["build"].encode(), b"20200101-000000-0000")
        for name, content in files.items()
    }
    assert differences(elsewhere) == ""


def test_the_command_fails_on_an_altered_zip_or_none(desk, library, solr_env, tmp_path):
    files = unpacked(desk, save(desk))
    files["data.csv"] = files["data.csv"].replace(b"Knaben", b"Jungen", 1)
    for name, message in [
        (packed(tmp_path / "altered.zip", files), "'Jungen', recomputed 'Knaben'"),
        (library / "corpus.toml", "not the zip of a finding"),
        ("0123", "neither a file nor a finding"),
    ]:
        done = topoi("verify", library, name, check=False, env=solr_env)
        assert done.returncode == 1 and message in done.stderr


def test_a_changed_constant_is_told_as_a_changed_method(desk, library, solr_env, tmp_path):
    source = shutil.copytree(package_file("topoi_app"), tmp_path / "changed/topoi_app")
    evidence = source / "research/matching/blend.py"
    evidence.write_text(evidence.read_text().replace("= 1.0, 0.5, 0.4", "= 1.0, 0.1, 0.1"))
    env = solr_env | {"PYTHONPATH": os.pathsep.join([str(source.parent), *sys.path])}
    files = unpacked(desk, save(desk, "search", {"concept": "Krieg", "cut": 0.3}))

    def verify(files):
        return topoi("verify", library, packed(tmp_path / "f.zip", files), env=env, check=False).stderr

    said, then, now = verify(files).splitlines()
    assert "method has changed" in said
    assert then == f"  Then: Matching pages: {desk.total(concept='Krieg', cut=0.3)}."
    assert now.startswith("  Now:  Matching pages: ") and now[8:] != then[8:]
    assert "data.csv: 0 rows" in verify(files | {"data.csv": b""})


def test_a_finding_keeps_the_hidden_topics_and_the_language_of_its_day(desk, library, solr_env, differences):
    question = {"concept": ["Krieg,Heer"], "a": ["school:Knaben"]}
    topic = desk.api("search", **question)["concepts"][0]["topics"][0]["card"]["id"]
    solr = Solr.at(solr_env["TOPOI_SOLR_URL"])
    hiding = Builds(Project.open(library), lambda: solr, lambda build: {topic: Label(hidden=True)})
    i18n.language.set("de")
    finding = freeze(
        Selection(hiding.current(), Query(**question)),
        "compare",
        title="Krieg",
        note="",
        portal=None,
        svg=None,
    )
    i18n.language.set("en")

    def checked(**changes):
        changed = finding.model_copy(update=changes)
        return differences(files_of(changed) | {"finding.json": changed.model_dump_json()})

    assert checked() == ""
    assert "column value" in checked(hidden=[])
    assert "sentences" in checked(language="en")


def test_a_finding_cites_its_build_but_outlasts_labels_the_build_and_solr(project, solr_env):
    opened, solr = Project.open(project), [Solr.at(solr_env["TOPOI_SOLR_URL"])]
    ensure_index(opened, current_build(opened), lambda: solr[0])
    portal = TestClient(create_portal(opened, lambda: solr[0]), "http://127.0.0.1", client=("127.0.0.1", 1))
    first, second = save(portal), save(portal)
    sentence, before = portal.get("api/compare", params=QUESTION).json()["sentence"], unpacked(portal, first)
    (build,) = cited_builds(opened)
    topic = portal.get("api/suggest?seeds=Krieg").json()["candidates"][0]["topic"]
    label = {"made_in": build, "topic": topic, "text": "Militär", "hidden": "true"}
    assert portal.post("labels", data=label, follow_redirects=False).status_code == 303
    assert portal.get("export/compare.csv", params=QUESTION).content != before["data.csv"]
    topoi("verify", project, first, env=solr_env)

    solr.clear()
    shutil.rmtree(opened.builds / build)
    assert sentence in portal.get(f"findings/{first}?lang=de").text
    assert unpacked(portal, first) == before

    for finding, cited in [(first, {build}), (second, set())]:
        portal.post(f"workspace/findings/{finding}/delete", follow_redirects=False)
        assert portal.get(f"findings/{finding}").status_code == 404
        assert cited_builds(opened) == cited


def test_a_result_from_another_build_is_not_saved(desk):
    form = {"view": "compare", "title": "Krieg", "shown": "20200101-000000-0000"}
    reply = desk.post("findings", params=QUESTION, data=form)
    assert reply.status_code == 400 and "rebuilt since you saw" in reply.text


@pytest.mark.parametrize(
    "inside",
    [
        "<script>alert(1)</script>",
        '<g onclick="alert(1)"/>',
        "<foreignObject/>",
        '<rect style="fill: url(x.png)"/>',
        "<g>",
    ],
)
def test_a_saved_figure_can_only_draw(inside):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
    assert "Mädchen" in checked_svg(drawing.format('<text clip-path="url(#a)">Mädchen</text>'))
    with pytest.raises(TopoiError):
        checked_svg(drawing.format(inside))
