"""Findings: results frozen with all that is needed to show them, and to compute them again."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from topoi.builds import cite_build, cited_builds, release_build
from topoi.errors import NotFound
from topoi.i18n import _
from topoi.names import Correction
from topoi.project import Project
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.corpus.judged import Lesson, Verdict
from topoi_app.research.matching.references import Reference
from topoi_app.research.question.query import Query
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.owned import VISIBLE, Owned

View = Literal[
    "search",
    "concordance",
    "timeline",
    "compare",
    "challenge",
    "distinguish",
    "collocates",
    "phrases",
    "tone",
    "distinctive",
    "volumes",
    "names",
]
Cell = str | int | float | None


class CitedPages(BaseModel):
    """The best pages behind one part of a result."""

    name: str
    pages: list[Reference]


class Outcome(BaseModel):
    """All that follows from a question and a build."""

    sentences: list[str]
    methods: str
    columns: list[str]
    rows: list[list[Cell]]
    # Plotly's dictionaries, each under its caption.
    figures: list[tuple[str, dict[str, Any]]]
    evidence: list[CitedPages]


class CarriedLesson(BaseModel):
    """A lesson in the page ids of a finding's build."""

    seeds: str
    meaning: str
    judgements: dict[str, Verdict]
    gone: int
    changed: int

    @classmethod
    def of(cls, build: Build, lesson: Lesson) -> "CarriedLesson":
        ids = build.bundle.pages["id"]
        return cls(**vars(lesson), judgements={ids[row].as_py(): said for row, said in lesson.verdicts})

    def in_rows(self, build: Build, name: str) -> Lesson:
        verdicts = tuple((follow_page(build, "", page).row, said) for page, said in self.judgements.items())
        return Lesson(name, self.seeds, self.meaning, verdicts, self.gone, self.changed)


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    id: str
    title: str
    note: str
    created: datetime
    version: str
    # What `method_version` gave; the first release had a single method.
    method: str = "0.1.0"
    # The portal's address, unless it is a personal one.
    portal: str | None
    view: View
    query: Query
    build: str
    fingerprint: str
    corpus_language: str
    # These two shape a result as well: hidden topics are not preselected, and groups are named in a language.
    hidden: list[str]
    language: str
    # By their ids, so that it can be computed again without the workspace.
    lessons: dict[str, CarriedLesson] = {}
    # Those of names that stood, if the result depends on them.
    corrections: list[Correction] = []
    audit: Audit | None = None
    outcome: Outcome
    # As her browser drew the first figure.
    svg: str | None
    # The first words of the cited chunks, by their ids.
    openings: dict[str, str] = {}


@dataclass(frozen=True)
class ListedFinding(Owned):
    title: str
    sentence: str
    created: str
    build: str


@dataclass(frozen=True)
class Kept(Owned):
    finding: Finding


def keep(workspace: Workspace, project: Project, owner: str, finding: Finding) -> None:
    listed = finding.title, " ".join(finding.outcome.sentences), finding.created.isoformat(), finding.build
    with workspace.writing() as connection:
        # First, so that no crash leaves a finding whose build may be pruned.
        cite_build(project, finding.build)
        connection.execute(
            "INSERT INTO findings (id, owner, title, sentence, created, build, record) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            (finding.id, owner, *listed, finding.model_dump_json()),
        )


def release_builds(workspace: Workspace, project: Project) -> None:
    """Let the builds be pruned that no finding cites any more."""
    # In a transaction, so that no finding is saved in between.
    with workspace.writing() as connection:
        needed = {build for (build,) in connection.execute("SELECT DISTINCT build FROM findings")}
        for build in cited_builds(project) - needed:
            release_build(project, build)


def all_findings(workspace: Workspace, reader: str | None) -> list[ListedFinding]:
    columns = "id, owner, shared, title, sentence, created, build"
    rows = workspace.rows(f"SELECT {columns} FROM findings WHERE {VISIBLE} ORDER BY rowid DESC", reader)
    return [ListedFinding(finding, owner, bool(shared), *rest) for finding, owner, shared, *rest in rows]


def lookup(workspace: Workspace, finding: str) -> Kept | None:
    """Whoever owns it."""
    for row in workspace.rows("SELECT owner, shared, record FROM findings WHERE id = ?", finding):
        return Kept(finding, row["owner"], bool(row["shared"]), Finding.model_validate_json(row["record"]))
    return None


def visible_finding(workspace: Workspace, finding: str, reader: str | None) -> Kept:
    kept = lookup(workspace, finding)
    if not kept or not (kept.shared or kept.owner == reader):
        raise NotFound(_("There is no such finding, or its owner has not shared it."))
    return kept
