"""Audits. Whoever can see one may add a second reading, which changes none of its figures."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import orjson

from topoi.errors import NotFound, TopoiError
from topoi.i18n import _, language
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.question.query import Query
from topoi_app.research.views.auditing.audit import Audit, Reading, key
from topoi_app.research.views.auditing.report import AuditReport, report
from topoi_app.research.views.auditing.sheet import rebuilt
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.owned import VISIBLE, Owned
from topoi_app.workspace.pages import WRITTEN

_READ = {word: verdict for verdict, word in WRITTEN.items()}


@dataclass(frozen=True)
class KeptAudit(Owned):
    audit: Audit
    # By account.
    second_readings: dict[str, Reading]

    @property
    def query(self) -> Query:
        """The question, with this audit."""
        return self.audit.asked.but(audit=self.id)

    def reading(self, judge: str | None, *, second: bool) -> Reading:
        if judge == self.owner and not second:
            return self.audit.verdicts
        unread: Reading = [None] * len(self.audit.drawn)
        return unread if judge is None else self.second_readings.get(judge, unread)


def _record(audit: Audit) -> str:
    return audit.model_dump_json(exclude={"verdicts", "second_readings"})


def keep_audit(workspace: Workspace, owner: str, audit: Audit) -> None:
    with workspace.writing() as connection:
        connection.execute(
            "INSERT INTO audits (id, owner, question, record) VALUES (?, ?, ?, ?)",
            (audit.id, owner, key(audit.question), _record(audit)),
        )


def extend(workspace: Workspace, owner: str, audit: Audit, had: int) -> None:
    """Store its further pages, unless another request has added some to the `had` pages meanwhile."""
    drawn = orjson.dumps([each.model_dump() for each in audit.drawn]).decode()
    with workspace.writing() as connection:
        if not connection.execute(
            "UPDATE audits SET record = json_set(record, '$.drawn', json(?)) "
            "WHERE id = ? AND owner = ? AND json_array_length(record, '$.drawn') = ?",
            (drawn, audit.id, owner, had),
        ).rowcount:
            raise TopoiError(_("The audit has changed just now; reload it."))


def record_verdicts(
    workspace: Workspace,
    kept: KeptAudit,
    judge: str,
    verdicts: Mapping[int, Verdict | None],
    meaning: str | None,
    *,
    second: bool,
) -> None:
    """By the pages' places. None takes a verdict back."""
    reading = kept.id, judge, second or judge != kept.owner
    if meaning not in (None, kept.audit.meaning) and judge != kept.owner:
        raise TopoiError(_("Only the owner of an audit can change what counts in it."))
    with workspace.writing() as connection:
        if not connection.execute(
            "UPDATE audits "
            "SET record = json_set(record, '$.meaning', coalesce(?, json_extract(record, '$.meaning'))) "
            f"WHERE id = ? AND {VISIBLE}",
            (meaning, kept.id, judge),
        ).rowcount:
            raise _unknown()
        connection.executemany(
            "DELETE FROM audit_verdicts WHERE (audit, owner, second, place) = (?, ?, ?, ?)",
            [(*reading, place) for place in verdicts],
        )
        connection.executemany(
            "INSERT INTO audit_verdicts VALUES (?, ?, ?, ?, ?)",
            [(*reading, at, WRITTEN[said]) for at, said in verdicts.items() if said is not None],
        )


def _unknown() -> NotFound:
    return NotFound(_("There is no such audit, or its owner has not shared it."))


def _kept(workspace: Workspace, row: sqlite3.Row) -> KeptAudit:
    audit = Audit.model_validate_json(row["record"])
    readings: dict[str | None, Reading] = defaultdict(lambda: [None] * len(audit.drawn))
    for judge, second, place, verdict in workspace.rows(
        "SELECT owner, second, place, verdict FROM audit_verdicts "
        "WHERE audit = ? AND place < ? ORDER BY owner",
        audit.id,
        len(audit.drawn),
    ):
        readings[judge if second else None][place] = _READ[verdict]
    seconds = {judge: own for judge, own in readings.items() if judge is not None}
    audit = audit.model_copy(update={"verdicts": readings[None], "second_readings": list(seconds.values())})
    return KeptAudit(audit.id, row["owner"], bool(row["shared"]), audit, seconds)


def find_audit(workspace: Workspace, audit: str, reader: str | None) -> KeptAudit | None:
    rows = workspace.rows(f"SELECT * FROM audits WHERE id = ? AND {VISIBLE}", audit, reader) if audit else []
    return _kept(workspace, rows[0]) if rows else None


def visible_audit(workspace: Workspace, audit: str, reader: str | None) -> KeptAudit:
    if not (kept := find_audit(workspace, audit, reader)):
        raise _unknown()
    return kept


@dataclass(frozen=True)
class ListedAudit(Owned):
    query: Query
    created: str
    drawn: int
    judged: int
    is_ready: bool
    sentence: str
    # Whether the corpus and its models are still those that it was drawn from.
    current: bool


def listed_audits(
    workspace: Workspace, build: Build, reader: str | None, question: Query | None = None
) -> list[ListedAudit]:
    """The latest first."""
    rows = workspace.rows(
        f"SELECT * FROM audits WHERE {VISIBLE} AND question = coalesce(?, question) ORDER BY rowid DESC",
        reader,
        question and key(question),
    )
    listed = []
    for kept in (_kept(workspace, row) for row in rows):
        audit, found = kept.audit, _report(build, kept.audit.model_dump_json(), language.get())
        listed.append(
            ListedAudit(
                *(kept.id, kept.owner, kept.shared),
                query=kept.query,
                created=audit.created.isoformat(),
                drawn=found.drawn,
                judged=found.judged,
                is_ready=found.is_ready,
                sentence=found.sentence,
                current=not rebuilt(build, audit),
            )
        )
    return listed


@remembered(1000)
def _report(_build: Build, record: str, _language: str) -> AuditReport:
    return report(Audit.model_validate_json(record))
