"""Lessons: the judgements that concepts were taught.

Every change makes a new lesson. It is the next step of a teaching, and stores only what changed.
"""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from topoi.errors import TopoiError
from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import anchors
from topoi_app.research.corpus.judged import Lesson, Verdict
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import Wording
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.labels import reader
from topoi_app.workspace.owned import VISIBLE, Owned, new_id
from topoi_app.workspace.pages import WRITTEN, standing

MAX_JUDGEMENTS = 5000
_FROM = "FROM lessons l JOIN teachings t ON t.id = teaching"
_LESSONS = f"SELECT l.*, owner, shared {_FROM}"
_IS_LATEST = "step = (SELECT max(step) FROM lessons WHERE teaching = t.id)"
# Where else a lesson can be named. Whoever shares such a thing shares that one lesson with it.
_NAMING = {"saved": "query", "findings": "json_extract(record, '$.query')", "audits": "question"}


def _named(shelf: str, condition: str) -> str:
    naming = f"instr({_NAMING[shelf]}, 'lesson:' || l.id)"
    return f"EXISTS (SELECT 1 FROM {shelf} s WHERE s.owner = t.owner AND {condition} AND {naming})"


@dataclass(frozen=True)
class Teaching(Owned):
    """As it stands after its latest lesson."""

    name: str
    meaning: str
    judgements: int
    created: str
    query: Query


@dataclass(frozen=True, eq=False)
class Lessons:
    workspace: Workspace

    def of(self, build: Build, name: str) -> Lesson | None:
        """If the present reader may see it."""
        seen = " OR ".join([VISIBLE, *(_named(shelf, "s.shared") for shelf in _NAMING)])
        rows = self.workspace.rows(f"{_LESSONS} WHERE l.id = ? AND ({seen})", name, reader.get())
        return _lesson(build, self.workspace, rows[0]) if rows else None

    def latest(self, name: str, owner: str | None) -> str:
        """Where she went on from a lesson of hers; else that lesson itself."""
        sql = f"{_LESSONS} WHERE teaching = (SELECT teaching FROM lessons WHERE id = ?) AND owner = ?"
        return next((row["id"] for row in self.workspace.rows(f"{sql} AND {_IS_LATEST}", name, owner)), name)

    def all(self, build: Build, user: str | None) -> list[Teaching]:
        found = []
        for row in self.workspace.rows(
            f"{_LESSONS} WHERE {VISIBLE} AND {_IS_LATEST} ORDER BY l.rowid DESC", user
        ):
            lesson, query = _lesson(build, self.workspace, row), Query.model_validate_json(row["query"])
            wording = replace(Wording.parse(query.concept[0]), lessons=(lesson.id,))
            found.append(
                Teaching(
                    *(row["teaching"], row["owner"], bool(row["shared"])),
                    name=wording.typed or wording.ticked,
                    meaning=lesson.meaning,
                    judgements=len(lesson.verdicts),
                    created=row["created"],
                    query=query.but(concept=[str(wording)]),
                )
            )
        return found

    def check_unused(self, teaching: str, owner: str) -> None:
        """A finding has a copy of its lessons, but a saved concept or an audit has not."""
        for shelf, said in {
            "saved": _("One of your saved concepts rests on this lesson; delete that first."),
            "audits": _("One of your audits rests on this lesson; delete that first."),
        }.items():
            sql = f"{_LESSONS} WHERE teaching = ? AND owner = ? AND {_named(shelf, 'TRUE')}"
            if self.workspace.rows(sql, teaching, owner):
                raise TopoiError(said)

    def teach(
        self,
        build: Build,
        owner: str,
        wording: Wording,
        changes: Mapping[int, Verdict | None],
        meaning: str | None = None,
    ) -> Wording:
        """The concept with a lesson that has these changes too. None takes a page's verdict back."""
        parent = build.lesson(wording.lessons[0]) if wording.lessons else Lesson("", "", "", ())
        before = dict(parent.verdicts)
        changes = {row: verdict for row, verdict in changes.items() if verdict != before.get(row)}
        meaning = parent.meaning if meaning is None else meaning
        if not changes and meaning == parent.meaning:
            return wording
        if sum(verdict is not None for verdict in (before | changes).values()) > MAX_JUDGEMENTS:
            raise TopoiError(
                _("A lesson can have %(most)s judgements; give fewer.", most=number(MAX_JUDGEMENTS))
            )
        # With a letter, so that it is never read as a topic's number.
        name, now = f"a{new_id()[:11]}", datetime.now(UTC).replace(microsecond=0).isoformat()
        query = Query(
            concept=[str(wording.without("lessons"))], build=build.id if wording.named_topics else ""
        )
        with self.workspace.writing() as connection:
            teaching, step = _next_step(connection, owner, parent.id)
            connection.execute(
                "INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?)",
                (name, teaching, step, now, query.model_dump_json(exclude_defaults=True), meaning),
            )
            connection.executemany(
                "INSERT INTO lesson_judgements VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (teaching, step, *anchor, WRITTEN.get(verdict))
                    for anchor, verdict in zip(anchors(build, list(changes)), changes.values(), strict=True)
                ],
            )
        return replace(wording, lessons=(name,))


def _next_step(connection: sqlite3.Connection, owner: str, parent: str) -> tuple[str, int]:
    """To go on from an earlier lesson, or from someone else's, begins a teaching with a copy of it."""
    before = connection.execute(
        f"SELECT *, {_IS_LATEST} AS is_latest {_FROM} WHERE l.id = ?", [parent]
    ).fetchone()
    if before and before["is_latest"] and before["owner"] == owner:
        return before["teaching"], before["step"] + 1
    connection.execute("INSERT INTO teachings (id, owner) VALUES (?, ?)", (teaching := new_id(), owner))
    if before:
        connection.execute(
            "INSERT INTO lesson_judgements SELECT ?, 0, build, page, seal, verdict FROM lesson_judgements "
            "WHERE teaching = ? AND step <= ? ORDER BY rowid",
            (teaching, before["teaching"], before["step"]),
        )
    return teaching, 1


@remembered(256)
def _lesson(build: Build, workspace: Workspace, row: sqlite3.Row) -> Lesson:
    sql = "SELECT * FROM lesson_judgements WHERE teaching = ? AND step <= ? ORDER BY rowid"
    judged = standing(build, workspace.rows(sql, row["teaching"], row["step"]))
    seeds = Wording.parse(Query.model_validate_json(row["query"]).concept[0]).typed
    return Lesson(
        row["id"],
        seeds,
        row["meaning"],
        tuple(judged.verdicts.items()),
        judged.gone,
        judged.changed,
        judged.dispersed,
    )
