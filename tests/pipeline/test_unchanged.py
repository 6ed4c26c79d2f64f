"""A build stops at once only if another would be the same."""

import os
import shutil

import pytest
from typer.testing import CliRunner

from tests import schoolbooks
from tests.harness import (
    OWN_SOLR,
    build_here,
    bundle_of,
    report_here,
    served,
    solr_of,
    tiny_project,
    write_pages,
    write_settings,
)
from tests.running import eventually
from topoi.builds import publish
from topoi.names import Correction
from topoi.project import Project
from topoi.solr.indexes import drop_index, indexed_pages
from topoi.solr.naming import index_name
from topoi_app.cli import cli
from topoi_pipeline import inputs, unchanged
from topoi_pipeline.inputs import Inputs, served_record

LISTS = 'metadata = "catalogue.csv"\nnames = ["names.txt"]'
ALTO = '<alto><Layout><Page><PrintSpace><TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>'
ALTO += "</PrintSpace></Page></Layout></alto>"
METS = """<mets xmlns="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/1999/xlink"><fileSec>
<fileGrp USE="FULLTEXT"><file ID="f"><FLocat x:href="ocr/1.xml"/></file></fileGrp></fileSec>
<structMap TYPE="PHYSICAL"><div><div TYPE="page"><fptr FILEID="f"/></div></div></structMap></mets>"""


@pytest.fixture
def folder(tmp_path, solr_env):
    folder = tiny_project(tmp_path / "project", volumes=8, extra=LISTS)
    (folder / "catalogue.csv").write_text("volume,place\nv1,Leipzig\n")
    (folder / "names.txt").write_text("Togo\n")
    build_here(folder, solr_env)
    return folder


def changes(folder, corrections=()):
    project = Project.open(folder)
    return served_record(project).changes(project, Inputs(project, corrections))


def said(folder, env, *options):
    done = CliRunner().invoke(cli, ["build", str(folder), *options], env=env, catch_exceptions=False)
    return done.stdout


def test_nothing_is_read_or_published_but_a_lost_index_is_written_again(folder, solr_env):
    build, solr, name = served(folder), solr_of(solr_env), index_name(bundle_of(folder).folder)
    shutil.rmtree(Project.open(folder).cache)
    for path in ("pages/.DS_Store", "notes.txt"):
        (folder / path).touch()
    (folder / "corpus.toml").write_text(f"# A comment\n{(folder / 'corpus.toml').read_text()}")
    assert f"Nothing has changed since build {build}" in said(folder, solr_env)
    assert not Project.open(folder).cache.exists()
    drop_index(solr, name)
    assert "Nothing has changed" in said(folder, solr_env, "--keep-models")
    assert indexed_pages(solr, name) == bundle_of(folder).manifest.pages and served(folder) == build
    assert "Published build" in said(folder, solr_env, "--force") and served(folder) != build


def test_each_kind_of_change_is_seen(folder, monkeypatch):
    assert changes(folder) == set()
    assert changes(folder, [Correction("place:Togo", None)]) == {"corrections"}
    for name in ("catalogue.csv", "names.txt"):
        before = (folder / name).read_text()
        (folder / name).write_text(before.upper())
        assert changes(folder) == {"lists"}
        (folder / name).write_text(before)
    write_settings(folder, seed=2, extra=LISTS)
    assert changes(folder) == {"settings"}
    write_settings(folder, extra=LISTS)
    with monkeypatch.context() as patched:
        patched.setattr(inputs.metadata, "version", lambda name: "0")
        assert changes(folder) == {"program"}
    (folder / "pages/new").mkdir()
    (folder / "pages/new/a.txt").write_text("Neu")
    assert changes(folder) == {"sources"}
    shutil.rmtree(folder / "pages/new")
    assert changes(folder) == set()
    # Neither its size nor its time tells.
    source = folder / "pages/part0.jsonl"
    status = source.stat()
    source.write_text(source.read_text().replace("Krieg", "Kreis"))
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    (bundle_of(folder).folder / "forms.arrow").unlink()
    assert changes(folder) == {"sources", "build"}


def test_touched_files_are_read_and_found_the_same(folder, solr_env):
    build = served(folder)
    (folder / "pages/part0.jsonl").touch()
    (folder / "pages/README").write_text("About these pages")
    assert report_here(folder, solr_env, force=False).unchanged and changes(folder) == set()
    assert (
        len(list(folder.glob(".topoi/cache/read/*"))) == len(list(folder.glob(".topoi/cache/models/*"))) == 1
    )
    source = folder / "pages/part0.jsonl"
    source.write_text(source.read_text().replace("Knaben", "Jungen"))
    assert build_here(folder, solr_env, force=False) != build


def test_options_and_rollbacks_count(folder, solr_env):
    first = served(folder)
    write_pages(folder, "more", [{"id": "new", "text": schoolbooks.pages(seed=2, volumes=1)[0]["text"]}])
    kept = build_here(folder, solr_env, force=False, keep_models=True)
    assert build_here(folder, solr_env, force=False, keep_models=True) == kept
    trained = build_here(folder, solr_env, force=False)
    assert len({first, kept, trained}) == 3
    publish(Project.open(folder), kept)
    assert served_record(Project.open(folder)) is None
    (folder / "pages/broken.xml").write_text("<TEI>")
    build_here(folder, solr_env, force=False, skip_unreadable=True)
    assert "Nothing has changed" in said(folder, solr_env, "--skip-unreadable")
    with pytest.raises(Exception, match=r"broken\.xml"):
        said(folder, solr_env)


def test_a_file_that_only_a_source_names_is_watched(folder, solr_env):
    (folder / "book/ocr").mkdir(parents=True)
    (folder / "book/mets.xml").write_text(METS)
    (folder / "book/ocr/1.xml").write_text(ALTO.format("alt"))
    settings = folder / "corpus.toml"
    settings.write_text(settings.read_text().replace('["pages"]', '["pages", "book/mets.xml"]'))
    build_here(folder, solr_env)
    assert changes(folder) == set()
    (folder / "book/ocr/1.xml").write_text(ALTO.format("neu"))
    assert changes(folder) == {"sources"}


def test_the_projects_own_solr_is_started_only_if_its_files_are_not_as_they_were(tmp_path, monkeypatch):
    build_here(tiny_project(tmp_path, volumes=8), OWN_SOLR)
    with monkeypatch.context() as patched:
        patched.setattr(unchanged, "running_solr", None)
        assert "Nothing has changed" in said(tmp_path, OWN_SOLR)
    (core,) = tmp_path.glob(".topoi/solr/topoi-*")
    eventually(lambda: not (tmp_path / ".topoi/solr/address").exists())
    shutil.rmtree(core)
    assert "Nothing has changed" in said(tmp_path, OWN_SOLR)
    assert list(tmp_path.glob(".topoi/solr/topoi-*/data/index/segments_*"))
