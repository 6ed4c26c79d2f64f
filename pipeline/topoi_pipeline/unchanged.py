"""What is left of a build when the served one has the same inputs: its index, and tidying up."""

import re

from topoi.builds import kept_builds, sole_builder
from topoi.bundle import BUILD_ID, read_manifest
from topoi.project import Project
from topoi.solr.runtime import existing_solr, ready, running_solr
from topoi_pipeline.inputs import Inputs, Record, index_files, served_record
from topoi_pipeline.publish.prune import prune_builds, prune_remains
from topoi_pipeline.publish.repair import ensure_index


def already_built(
    project: Project, inputs: Inputs, *, skip_unreadable: bool, keep_models: bool
) -> Record | None:
    """The record of the served build, if another would be the same."""
    with sole_builder(project):
        record = served_record(project)
        if not record or not record.suits(skip_unreadable=skip_unreadable, keep_models=keep_models):
            return None
        if record.changes(project, inputs):
            return None
        prune_remains(project)
        look_after(project, record)
        return record


def look_after(project: Project, record: Record) -> None:
    """Starting the project's own Solr takes longer than all the rest, so its files are looked at first."""
    there = {folder.name for folder in project.builds.iterdir() if re.fullmatch(BUILD_ID, folder.name)}
    is_whole = not existing_solr() and record.index and record.index == index_files(project, record.build)
    if is_whole and there <= set(kept_builds(project)):
        return
    with running_solr(
        project.solr, read_manifest(project.builds / record.build).pages, to_index=0
    ) as address:
        ensure_index(project, record.build, address)
        prune_builds(project, ready(address))
    record.model_copy(update={"index": index_files(project, record.build)}).save(project)
