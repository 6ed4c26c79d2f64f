import io
import re
import shutil
import sqlite3
import stat
import subprocess
import tarfile
import threading
from contextlib import closing

import pytest

from tests.harness import (
    answers,
    build_folders,
    build_here,
    bundle_of,
    files_of,
    one_sentence,
    served,
    solr_of,
    tiny_project,
    write_settings,
)
from tests.running import TOPOI, serving, topoi
from topoi.builds import cite_build, cited_builds
from topoi.errors import TopoiError
from topoi.project import Project
from topoi.solr.indexes import indexed_pages
from topoi.solr.naming import index_name
from topoi_app.backup import read_backup, write_backup
from topoi_pipeline.ownership import check_backup


def restore(content, folder, note=print):
    return read_backup(io.BytesIO(content), "archive", folder, note, check_backup)


def keep_writing(path, done):
    """Each transaction adds two rows that cancel out."""
    with closing(sqlite3.connect(path, timeout=30)) as connection:
        while not done.wait(0.002):
            with connection:
                connection.executemany("INSERT INTO ledger VALUES (?)", [(1,), (-1,)])


@pytest.fixture(scope="module")
def saved(tmp_path_factory, solr_env):
    """A project of four builds, the first cited; its archive, made while it is served and written to."""
    folder = tiny_project(tmp_path_factory.mktemp("backup") / "project")
    cite_build(Project.open(folder), build_here(folder, solr_env))
    for seed in (2, 3, 4):
        write_settings(folder, seed)
        build_here(folder, solr_env)
    archive, done = folder.with_name("Sicherung ü.tar.gz"), threading.Event()
    with (
        serving(folder, env=solr_env) as portal,
        closing(sqlite3.connect(folder / "workspace.sqlite")) as held,
    ):
        # While this connection is open, the rows are in the write-ahead log alone.
        held.executescript("CREATE TABLE ledger (amount); INSERT INTO ledger VALUES (0)")
        writer = threading.Thread(target=keep_writing, args=[folder / "workspace.sqlite", done])
        writer.start()
        try:
            topoi("backup", folder, "--to", archive)
        finally:
            done.set()
            writer.join()
        return folder, archive, answers(portal)


def test_restore_gives_the_same_portal(saved, solr_env, tmp_path):
    folder, archive, before = saved
    solr, restored = solr_of(solr_env), tmp_path / "new"
    topoi("restore", archive, restored, env=solr_env)
    (cited,) = cited_builds(Project.open(restored))
    assert [
        indexed_pages(solr, index_name(restored / "builds" / build)) for build in (served(folder), cited)
    ] == [197, 197]
    original, copy = (files_of(each / "builds") for each in (folder, restored))
    unlocked = (
        {k: v for k, v in files.items() if not re.search("lock|instance|spare|inputs", k.name)}
        for files in (original, copy)
    )
    assert next(unlocked) == next(unlocked) and len(build_folders(restored)) == 3
    with closing(sqlite3.connect(restored / "workspace.sqlite")) as connection:
        assert connection.execute("SELECT sum(amount), count(*) > 1 FROM ledger").fetchone() == (0, 1)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (archive, restored / "workspace.sqlite")} == {0o600}
    with serving(restored, env=solr_env) as portal:
        assert answers(portal) == before


def test_a_backup_can_be_piped_into_a_state_folder_beside_a_read_only_project(saved, tmp_path, monkeypatch):
    folder, _, _ = saved
    piped = subprocess.run([TOPOI, "backup", folder, "--to", "-"], capture_output=True, check=True).stdout
    project = tiny_project(tmp_path / "project", extra='title = "Edited"')
    before = files_of(project)
    monkeypatch.setenv("TOPOI_STATE_DIR", str(tmp_path / "state"))
    assert restore(piped, project).settings.title == "Edited"
    assert files_of(project) == before and build_folders(tmp_path / "state") == build_folders(folder)
    with pytest.raises(TopoiError, match="not empty"):
        restore(piped, project)


def test_a_backup_is_not_restored_as_the_state_of_another_project(saved, tmp_path, monkeypatch):
    other = tiny_project(tmp_path / "excerpt", volumes=8, extra='access = "public"')
    monkeypatch.setenv("TOPOI_STATE_DIR", str(tmp_path / "state"))
    with pytest.raises(TopoiError, match="backup of another project"):
        restore(saved[1].read_bytes(), other)
    assert not list((tmp_path / "state").iterdir())


@pytest.fixture
def listed(tmp_path):
    """A project with a catalogue and lists, inside its folder and outside it."""
    extra = f'metadata = "Kataloge/Bände.csv" # checked\nnames = ["{tmp_path}/lists/names.txt"]'
    folder = tiny_project(tmp_path / "project", volumes=8, extra=extra)
    with (folder / "corpus.toml").open("a") as settings:
        settings.write('stop_lists = "../lists/stop.txt"\n')
    files = {
        "project/Kataloge/Bände.csv": "volume,shelf\nv1,A\nv2,B\n",
        "lists/names.txt": "Tsingtau\n",
        "lists/stop.txt": "Krieg\nHeer\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return folder


def packed(folder, note=print):
    write_backup(Project.open(folder), target := io.BytesIO(), note)
    return target.getvalue()


def test_a_restored_project_is_rebuilt_as_it_was_from_its_sources_alone(listed, tmp_path, solr_env):
    build_here(listed, solr_env)
    before, content, restored = bundle_of(listed), packed(listed), tmp_path / "elsewhere/new"
    shutil.rmtree(tmp_path / "lists")
    restore(content, restored)
    assert [path.name for path in restored.parent.iterdir()] == ["new"] and not (tmp_path / "lists").exists()
    assert 'metadata = "Kataloge/Bände.csv" # checked' in (restored / "corpus.toml").read_text(
        encoding="utf-8"
    )
    shutil.copytree(listed / "pages", restored / "pages")
    build_here(restored, solr_env)
    assert "shelf" in before.manifest.fields and "Krieg" not in before.models["words"].bags.words
    assert bundle_of(restored).manifest.fingerprint == before.manifest.fingerprint


def test_files_that_are_there_are_neither_replaced_nor_silently_taken_for_the_saved_ones(listed, tmp_path):
    content, notes = packed(listed), []
    (tmp_path / "lists/stop.txt").write_text("Seide\n")
    project = restore(content, tmp_path / "new", notes.append)
    assert project.settings.names == Project.open(listed).settings.names
    assert project.path(project.settings.models["words"].stop_lists[0]).read_text() == "Krieg\nHeer\n"
    assert (tmp_path / "lists/stop.txt").read_text() == "Seide\n"
    (tmp_path / "lists/names.txt").unlink()
    packed(listed, notes.append)
    assert (
        len(notes) == 2
        and "stop.txt is restored as" in notes[0]
        and "names.txt, which is not there" in notes[1]
    )


def test_nothing_is_overwritten(saved):
    folder, archive, _ = saved
    before = files_of(folder)
    assert "not empty" in one_sentence(topoi("restore", archive, folder, check=False))
    assert ".tar.gz" in one_sentence(topoi("backup", folder, "--to", folder / "corpus.toml", check=False))
    assert files_of(folder) == before


def refused(content, tmp_path, cause):
    with pytest.raises(TopoiError, match=cause):
        restore(content, tmp_path / "new")
    assert list(tmp_path.rglob("*")) == [tmp_path / "new"]


def test_a_damaged_archive_restores_nothing(saved, tmp_path):
    whole = saved[1].read_bytes()
    flipped = (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (len(whole) // 2, -6))
    for content in (b"", b"text", whole[: len(whole) // 2], whole[:-4], *flipped):
        refused(content, tmp_path, "damaged|no backup")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("../../outside", tarfile.REGTYPE),
        ("builds/../../../outside", tarfile.REGTYPE),
        ("{tmp}/outside", tarfile.REGTYPE),
        (".topoi/solr/solr.xml", tarfile.REGTYPE),
        ("builds/link", tarfile.SYMTYPE),
        ("workspace.sqlite", tarfile.LNKTYPE),
        ("builds/pipe", tarfile.FIFOTYPE),
        ("corpus.toml", tarfile.REGTYPE),
    ],
)
def test_a_foreign_archive_writes_nothing(tmp_path, name, kind):
    member = tarfile.TarInfo(name.format(tmp=tmp_path))
    member.type, member.linkname = kind, str(tmp_path)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO())
    refused(packed.getvalue(), tmp_path, "no backup of Topoi")
