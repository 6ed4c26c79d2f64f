"""Delete what no one needs after a build: old builds, the remains of failed ones, stale cache entries."""

import re
import shutil
from pathlib import Path

from pipeline.work import Work
from topoi.builds import cited_builds, published
from topoi.bundle import BUILD_ID
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.indexes import drop_index, index_name


def prune(project: Project, solr: Solr, work: Work, served_before: str | None) -> None:
    """The build served before stays, for requests that are under way and for `topoi rollback`."""
    kept = {published(project).current, served_before, *cited_builds(project)}
    for folder in project.builds.iterdir():
        if folder.is_dir() and re.search(f"{BUILD_ID}$", folder.name) and folder.name not in kept:
            if not folder.name.startswith("."):
                drop_index(solr, index_name(folder.name))
            _delete(folder)
    for entry in set(work.cache.glob("*/*")) - work.used:
        _delete(entry)


def _delete(path: Path) -> None:
    if not path.is_dir():
        path.unlink()
        return
    # Renamed first, so that a crash leaves no half of a folder under a valid name.
    shutil.rmtree(path.rename(path.with_name(f".deleted-{path.name}")))
