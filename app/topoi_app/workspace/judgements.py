"""Which pages answer a question, in one person's judgement.

A judgement stays stored with the page that was judged, and is followed to the served build when it is read.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping

from topoi.errors import TopoiError
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import anchors
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.views.evaluation.assessment import question_key
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.pages import WRITTEN, Standing, located, standing

# A question that may name a topic, a page or a volume, and so may be called otherwise in another build.
_BOUND = "(question LIKE '%build=%' OR question LIKE '%copies%' OR question LIKE '%volume%')"


def judgements(workspace: Workspace, build: Build, owner: str | None, question: str) -> Standing:
    return standing(build, _stored(workspace, build, owner, question))


def judged_questions(workspace: Workspace, build: Build, owner: str | None) -> dict[str, int]:
    """Each as it was asked at its latest judgement, with its number of judged pages in this build."""
    groups = defaultdict(list)
    for row in workspace.rows(
        f"SELECT question, asked, build, {_BOUND} AS bound, count(*) AS pages, max(rowid) AS latest "
        "FROM judgements WHERE owner = ? GROUP BY question, build ORDER BY latest",
        owner,
    ):
        key, address = _as_now(build, row)
        groups[key].append((address, row["pages"] if row["build"] == build.id else None))
    return {
        own[-1][0]: (len(own) == 1 and own[0][1]) or len(judgements(workspace, build, owner, key).verdicts)
        for key, own in sorted(groups.items())
    }


def judge(
    workspace: Workspace, selection: Selection, owner: str, verdicts: Mapping[int, Verdict | None]
) -> None:
    """By rows of the selection's build. None takes a page's judgements back, those of earlier builds too."""
    build, question = selection.build, question_key(selection)
    given = {row: WRITTEN[verdict] for row, verdict in verdicts.items() if verdict is not None}
    undone = verdicts.keys() - given.keys()
    stored = located(build, _stored(workspace, build, owner, question)) if undone else []
    asked = selection.query.but().link("evaluate")
    with workspace.writing() as connection:
        connection.executemany(
            "DELETE FROM judgements WHERE (owner, question, build, page) = (?, ?, ?, ?)",
            [
                (owner, row["question"], row["build"], row["page"])
                for row, found in stored
                if found and found.row in undone
            ],
        )
        connection.executemany(
            "REPLACE INTO judgements (owner, question, build, page, seal, verdict, asked) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (owner, question, *anchor, verdict, asked)
                for anchor, verdict in zip(anchors(build, list(given)), given.values(), strict=True)
            ],
        )


def _stored(workspace: Workspace, build: Build, owner: str | None, question: str) -> list[sqlite3.Row]:
    """Oldest first."""
    sql = (
        f"SELECT *, {_BOUND} AS bound FROM judgements "
        "WHERE owner = ? AND (question = ? OR bound) ORDER BY rowid"
    )
    return [row for row in workspace.rows(sql, owner, question) if _as_now(build, row)[0] == question]


def _as_now(build: Build, row: sqlite3.Row) -> tuple[str, str]:
    """The key and the address of a judgement's question in this build."""
    return _carried(build, row["asked"], row["build"]) if row["bound"] else (row["question"], row["asked"])


@remembered(1000)
def _carried(build: Build, asked: str, made_in: str) -> tuple[str, str]:
    query = Query.from_link(asked)
    query = query.but(build=query.build or made_in)
    try:
        selection = Selection(build, query)
    except TopoiError:
        # Its address says what it has lost, and is the key of no question.
        return query.link("evaluate"), query.link("evaluate")
    return question_key(selection), selection.query.link("evaluate")
