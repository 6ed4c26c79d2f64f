"""Which files make up which source."""

from pipeline.readers import READERS
from pipeline.readers.discovery import find_files
from pipeline.readers.names import stem
from pipeline.readers.source import Source
from pipeline.shards import Problem
from pipeline.work import Work
from topoi.project import Project


def plan(project: Project, work: Work) -> tuple[list[Source], list[Problem]]:
    files, problems = find_files(project, work)
    return [Source(stem(f.name.name), f.name, f.format, (f,)) for f in files if f.format in READERS], problems
