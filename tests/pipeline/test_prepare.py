from rich.console import Console

from tests import schoolbooks
from topoi.project import Project
from topoi_pipeline import prepare
from topoi_pipeline.runner import Runner, running


def found(prepared):
    names = prepared.vocabularies.names()
    assert len(names.table) > 3
    kept = {path.relative_to(prepared.runner.cache) for path in prepared.runner.used}
    return names.table.to_pydict(), names.counts.toarray().tolist(), kept


def test_what_workers_begin_on_comes_out_the_same_and_stays_in_the_cache(tmp_path, monkeypatch):
    project = Project.open(schoolbooks.write_project(tmp_path, schoolbooks.pages(volumes=2)))
    monkeypatch.setattr(prepare, "_TOKENS_FOR_WORKERS", 0)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    alone = prepare.prepare(project, Runner(tmp_path / "alone"))
    alone.begin(names=True)
    pages, expected = alone.pages, found(alone)
    # Workers are fresh processes, so only they can still do these.
    monkeypatch.delattr(prepare, "find_reprints")
    monkeypatch.delattr("topoi_pipeline.vocabularies.material.find_names")
    with running(tmp_path / "helped", Console()) as runner:
        helped = prepare.prepare(project, runner)
        helped.begin(names=True)
        assert helped.pages.equals(pages) and found(helped) == expected
