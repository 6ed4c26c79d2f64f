"""The pages that rows of the workspace are about."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from topoi.anchors import anchor_kept_builds, first_anchored, load_anchors
from topoi.project import Project
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import Anchor, Followed, follow, is_dispersed
from topoi_app.research.corpus.judged import Verdict
from topoi_app.workspace.database import Workspace

# Of several chunks that have become one page, the first of these verdicts counts.
WRITTEN: dict[Verdict | None, str] = {True: "yes", False: "no", "unsure": "unsure"}
_TABLES = ("bookmarks", "judgements")
_LOOSE_QUERY = "json_extract(query, '$.build') IS NULL AND (query LIKE '%copies%' OR query LIKE '%volume%')"


def _anchor(row: sqlite3.Row) -> Anchor:
    return Anchor(row["build"], row["page"], row["seal"])


def located(build: Build, rows: list[sqlite3.Row]) -> list[tuple[sqlite3.Row, Followed | None]]:
    """Each row, which has the columns of an `Anchor`, with its page in this build."""
    stored = list(map(_anchor, rows))
    found = follow(build, stored)
    return [(row, found.get(anchor)) for row, anchor in zip(rows, stored, strict=True)]


@dataclass(frozen=True)
class Standing:
    # By the rows of this build, in the order in which they were given.
    verdicts: dict[int, Verdict]
    # Of them, those whose text has been corrected or cut anew since.
    changed: int
    # Judged pages that this build lacks.
    gone: int
    # Relevant pages that have become several articles.
    dispersed: int


def standing(build: Build, rows: list[sqlite3.Row]) -> Standing:
    """Her latest reading of each page. The rows, oldest first, have a `verdict`, or NULL to take one back."""
    readings: dict[int, dict[tuple[str, str], tuple[str | None, bool]]] = defaultdict(dict)
    lost, dispersed = {}, set()
    for row, found in located(build, rows):
        if found:
            own = {
                place: said for place, said in readings.pop(found.row, {}).items() if place[0] == row["build"]
            }
            # A no holds for every article of a sheet. A yes holds for one of them, and nothing says which.
            is_open = row["verdict"] == WRITTEN[True] and is_dispersed(build, _anchor(row), found)
            dispersed.update([found.row] * is_open)
            written = WRITTEN["unsure"] if is_open else row["verdict"]
            readings[found.row] = own | {(row["build"], row["page"]): (written, found.same_text)}
        else:
            lost[row["page"], row["seal"]] = row["verdict"]
    verdicts, changed = {}, 0
    for page, own in readings.items():
        said = dict(own.values())
        if page in dispersed and WRITTEN["unsure"] in said:
            # It may run on from a relevant sheet to one that was not.
            said.pop(WRITTEN[False], None)
        if (verdict := next((each for each, word in WRITTEN.items() if word in said), None)) is not None:
            verdicts[page], changed = verdict, changed + (not said[WRITTEN[verdict]])
    return Standing(
        verdicts,
        changed,
        sum(map(bool, lost.values())),
        sum(verdicts.get(row) == "unsure" for row in dispersed),
    )


def tie_to_build(workspace: Workspace, project: Project) -> None:
    """Release 0.1.0 stored page ids without a build. They mean the one that was served when it was left."""
    anchor_kept_builds(project)
    loose = [table for table in _TABLES if workspace.rows(f"SELECT 1 FROM {table} WHERE build = '' LIMIT 1")]
    if not (loose or workspace.rows(f"SELECT 1 FROM saved WHERE {_LOOSE_QUERY}")):
        return
    if not (build := first_anchored(project)):
        return
    found = load_anchors(project, build)
    seals = dict(zip(found.pages["id"].to_pylist(), found.seals.tolist(), strict=True)) if found else {}
    with workspace.writing() as connection:
        connection.create_function("seal_of", 1, lambda page: seals.get(page, 0))
        for table in loose:
            connection.execute(
                f"UPDATE {table} SET build = ?, seal = seal_of(page) WHERE build = ''", [build]
            )
        connection.execute(
            f"UPDATE saved SET query = json_set(query, '$.build', ?) WHERE {_LOOSE_QUERY}", [build]
        )
