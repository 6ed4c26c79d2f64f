"""From files to the portal."""

import json
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from tests import schoolbooks
from tests.harness import build_here, served, tiny_project
from tests.running import serving
from topoi.builds import publish
from topoi.project import Project
from topoi_app.cli import cli, opening
from topoi_pipeline import inputs


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_her_folder_stays_as_it_is_and_the_second_time_nothing_is_built(tmp_path, solr_env):
    env, texts = solr_env | {"XDG_DATA_HOME": str(tmp_path / "data")}, tmp_path / "Meine Bücher"
    texts.mkdir()
    for row in schoolbooks.pages(volumes=3)[:24]:
        (texts / f"{row['year']} {row['id']}.txt").write_text(row["text"], encoding="utf-8")
    before, builds = contents(texts), []
    for path in (texts, texts / ".." / texts.name):
        with serving(path, env=env, command="open") as portal:
            builds.append(portal.get("healthz").json()["build"])
            assert portal.api("corpus")["volumes"] == 24 and "Meine Bücher" in portal.get("").text
    assert builds[0] == builds[1] and contents(texts) == before
    assert len(list(tmp_path.glob("data/topoi/projects/*/corpus.toml"))) == 1


@pytest.fixture
def opened(tmp_path, solr_env, monkeypatch):
    """Without the portal."""
    monkeypatch.setattr(opening, "serve", lambda folder, **options: print(f"Serving {served(folder)}"))
    monkeypatch.setattr(opening, "opened_projects", lambda: tmp_path / "projects")
    return lambda *given: CliRunner().invoke(cli, ["open", *map(str, given)], env=solr_env)


@pytest.fixture
def project(tmp_path, solr_env):
    build_here(folder := tiny_project(tmp_path / "projects/old", volumes=8), solr_env)
    return folder


def test_changed_files_are_built_and_never_served_as_they_were(opened, project):
    first = served(project)
    assert opened(project).stdout == f"Serving {first}\n"
    (project / "pages/new.jsonl").write_text(json.dumps({"id": "new", "text": "Der Krieg"}))
    done = opened(project / "pages", "--project", project)
    assert "Changed since the build: the sources." in done.stderr
    assert served(project) != first and done.stdout.endswith(f"Serving {served(project)}\n")
    (project / "pages/broken.xml").write_text("<TEI>")
    done = opened(project)
    assert "Serving" not in done.stdout and "shows the corpus as it was" in str(done.exception)
    assert "Serving" in opened(project, "--skip-unreadable").stdout
    assert "Not all could be read" in opened(project).stderr


def test_a_new_version_does_not_replace_her_topics_unasked(opened, project, monkeypatch):
    first = served(project)
    monkeypatch.setattr(inputs, "_program", lambda: "later")
    done = opened(project)
    assert "Topoi itself" in done.stderr and done.stdout == f"Serving {first}\n"


def test_a_rollback_is_not_undone_but_told(opened, project, solr_env):
    first = served(project)
    build_here(project, solr_env)
    publish(Project.open(project), first)
    done = opened(project)
    assert "After a rollback" in done.stderr and done.stdout == f"Serving {first}\n"


def test_what_cannot_be_meant_is_refused_and_leaves_nothing(opened, project, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    for given, cause in [
        ([tmp_path / "nowhere"], "does not exist"),
        ([empty], "no file with text"),
        ([empty, "--project", project], "reads other sources"),
        ([project, "--language", "de"], "language is und"),
    ]:
        assert cause in str(opened(*given).exception)
    assert list(tmp_path.glob("projects/*")) == [project] and not contents(empty)


def test_she_is_told_where_her_saved_work_is_after_moving_her_files(opened, project, tmp_path):
    (project / "workspace.sqlite").touch()
    (project / "pages/part0.jsonl").unlink()
    moved = (project / "pages").rename(tmp_path / "pages")
    assert f"What you saved with such files before is in {project}" in opened(moved).stderr


def test_the_version():
    assert CliRunner().invoke(cli, ["--version"]).stdout == f"topoi {version('topoi')}\n"
