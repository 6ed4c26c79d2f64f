"""Delete what no one needs: old builds, the remains of failed ones, stale cache entries."""

import re
import secrets
import shutil
from pathlib import Path

from topoi.builds import kept_builds, pruning_lock
from topoi.bundle import BUILD_ID
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.indexes import drop_index
from topoi.solr.naming import index_name
from topoi_pipeline.publish.tending import tend_indexes
from topoi_pipeline.runner import Runner

_REMAINS = (".draft-", ".deleted-")


def prune_builds(project: Project, solr: Solr, spare: str | None = None) -> None:
    with pruning_lock(project, shared=False):
        kept = [*kept_builds(project), spare]
        for folder in list(project.builds.iterdir()):
            if re.fullmatch(BUILD_ID, folder.name) and folder.name not in kept:
                drop_index(solr, index_name(folder))
                _delete(folder)
        tend_indexes(project, solr)


def prune_cache(project: Project, runner: Runner, stage: str = "*") -> None:
    with pruning_lock(project, shared=False):
        for entry in set(runner.cache.glob(f"{stage}/*")) - runner.used:
            _delete(entry)


def prune_remains(project: Project) -> None:
    """What a killed build was in the middle of writing or deleting. It may be what fills the disk."""
    with pruning_lock(project, shared=False):
        folders = (path for path in project.builds.iterdir() if path.is_dir())
        for path in [*folders, *project.cache.glob("*/*")]:
            if path.name.startswith(_REMAINS):
                _delete(path)


def _delete(path: Path) -> None:
    if not path.is_dir():
        path.unlink(missing_ok=True)
    elif path.name.startswith(_REMAINS):
        shutil.rmtree(path)
    else:
        # Renamed first, so that a crash leaves no half of a folder under a valid name.
        shutil.rmtree(path.rename(path.with_name(f".deleted-{secrets.token_hex(4)}")))
