"""Computing a finding again, and naming what differs."""

import csv
import io
import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

from topoi import i18n
from topoi.builds import published
from topoi.bundle import Bundle
from topoi.errors import NotFound, TopoiError
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.spreadsheets import disarmed
from topoi_app.exports import archive
from topoi_app.exports.freezing import outcome
from topoi_app.exports.method_version import method_version
from topoi_app.research.corpus.build import Build, Builds, Label
from topoi_app.research.corpus.judged import Lesson
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.table import Table
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.findings import Finding, Outcome, lookup

# Solr adds single-precision numbers, in an order that depends on how the index was written.
TOLERANCE = 1e-6
MAX_UNPACKED = 200 * 10**6


def read_finding(project: Project, name: str) -> tuple[Finding, dict[str, bytes] | None]:
    """From a zip, with its files; or from the workspace, by id or address."""
    if not Path(name).is_file():
        if kept := lookup(Workspace(project.workspace), name.rstrip("/").rpartition("/")[2]):
            return kept.finding, None
        raise NotFound(
            f"“{name}” is neither a file nor a finding of this project; give a finding's zip or its id."
        )
    try:
        with ZipFile(name) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > MAX_UNPACKED:
                raise BadZipFile("it unpacks to over 200 MB")
            # Someone may have unpacked it and packed its folder again.
            record = next((each for each in zipped.namelist() if Path(each).name == archive.RECORD), None)
            if not record:
                raise BadZipFile(f"it has no {archive.RECORD}")
            folder = record.removesuffix(archive.RECORD)
            files = {each.removeprefix(folder): zipped.read(each) for each in zipped.namelist()}
        return Finding.model_validate_json(files[archive.RECORD]), files
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, (archive.RECORD, *fault['loc'])))}: {fault['msg']}"
    except (BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        cause = str(error)
    raise TopoiError(f"{name} is not the zip of a finding ({cause}); download it again.")


def own_bundle(project: Project, finding: Finding) -> Bundle:
    """Its own build, or else one with the same pages, metadata and models."""
    kept = [build for build in published(project).history if (project.builds / build).is_dir()]
    if finding.build in kept:
        return Bundle(project.builds / finding.build)
    for build in reversed(kept):
        if (bundle := Bundle(project.builds / build)).manifest.fingerprint == finding.fingerprint:
            return bundle
    raise NotFound(
        f"This project has neither the finding's build {finding.build} nor one with its fingerprint "
        f"{finding.fingerprint}; restore that build, or build the same sources with the same settings."
    )


def recompute(project: Project, solr: Callable[[], Solr], finding: Finding, build: str) -> Outcome:
    labels = {topic: Label(hidden=True) for topic in finding.hidden}

    def lesson(own: Build, name: str) -> Lesson | None:
        return finding.lessons[name].in_rows(own, name) if name in finding.lessons else None

    corrections = tuple(finding.corrections)
    opened = Builds(project, solr, lambda _build: labels, lambda _build: corrections, lesson).open(build)
    i18n.language.set(finding.language if finding.language in i18n.LANGUAGES else "en")
    found = outcome(
        Selection(opened, finding.query.but(build=build)), finding.view, finding.hidden, finding.audit
    )
    return Outcome.model_validate_json(found.model_dump_json().replace(build, finding.build))


def alterations(finding: Finding, files: dict[str, bytes] | None, fingerprint: str) -> Iterator[str]:
    """What no change of method explains: another corpus, or files that disagree with the record."""
    if fingerprint != finding.fingerprint:
        yield f"fingerprint: the finding has {finding.fingerprint}, the build has {fingerprint}"
    if not files:
        return
    tables = archive.tables(finding.outcome)
    for name, content in archive.files(finding).items():
        if name not in files:
            yield f"{name}: missing"
        elif name in tables:
            yield from _csv_cells(name, files[name], tables[name])
        elif finding.method == method_version() and files[name].partition(archive.PLOTLY)[0] != content:
            yield f"{name}: altered"


def differences(finding: Finding, fresh: Outcome) -> Iterator[str]:
    """Between the record and what its question gives now."""
    frozen, same_method = archive.tables(finding.outcome), finding.method == method_version()
    for name, table in archive.tables(fresh).items():
        then = [frozen[name].columns, *frozen[name].rows]
        yield from _cells(f"{archive.RECORD}, {Path(name).stem}", then, [table.columns, *table.rows])
    # Another method may word and draw the same numbers differently.
    for part in ("sentences", "methods", "figures", "evidence") if same_method else ():
        if not _same(*(each.model_dump(include={part}) for each in (finding.outcome, fresh))):
            yield f"{archive.RECORD}, {part}: not what the build gives"


def then_and_now(finding: Finding, fresh: Outcome) -> list[str]:
    return [
        f"The method has changed since finding {finding.id} was made (from {finding.method} to "
        f"{method_version()}), and its question now gives other numbers or pages.",
        f"Then: {' '.join(finding.outcome.sentences)}",
        f"Now:  {' '.join(fresh.sentences)}",
    ]


def _same(found: Any, wanted: Any) -> bool:
    if isinstance(found, int | float) and isinstance(wanted, int | float):
        counts = isinstance(found, int) and isinstance(wanted, int)
        return found == wanted if counts else math.isclose(found, wanted, rel_tol=TOLERANCE, abs_tol=1e-9)
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_same(found[key], wanted[key]) for key in wanted)
    if isinstance(found, list | tuple) and isinstance(wanted, list | tuple):
        return len(found) == len(wanted) and all(map(_same, found, wanted))
    return found == wanted


def _cells(place: str, found: list, wanted: list) -> Iterator[str]:
    """Both have the columns' names as their first row."""
    if len(found) != len(wanted):
        yield f"{place}: {max(len(found) - 1, 0)} rows, recomputed {len(wanted) - 1}"
    for line, (row, fresh) in enumerate(zip(found, wanted, strict=False), 1):
        for column, value, right in zip_longest(wanted[0], row, fresh):
            if not _same(value, right):
                cell = f"row {line} ({fresh[0] or 'all'}), column {column}"
                yield f"{place}, {cell}: {value!r}, recomputed {right!r}"


def _csv_cells(name: str, content: bytes, table: Table) -> Iterator[str]:
    wanted = [
        ["" if cell is None else disarmed(cell) for cell in row] for row in (table.columns, *table.rows)
    ]
    try:
        found: list[list[Any]] = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    except (UnicodeDecodeError, csv.Error):
        yield f"{name}: altered"
        return
    for row, fresh in zip(found, wanted, strict=False):
        for position, (cell, right) in enumerate(zip(row, fresh, strict=False)):
            with suppress(ValueError):
                row[position] = type(right)(cell)
    yield from _cells(name, found, wanted)
