"""People's corrections of names. Like labels, they hold for all readers, and any writer can undo one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from topoi.errors import NotFound, TopoiError
from topoi.i18n import _
from topoi.names import Correction, Name
from topoi.project import Project
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.labels import reader
from topoi_app.workspace.owned import VISIBLE

MAX_NAME = 200


@dataclass(frozen=True)
class Made:
    id: int
    name: str
    counts_as: str | None
    owner: str
    shared: bool
    # The same for all that were made in one go.
    created: str
    # Who took it back, and when.
    undone_by: str | None = None
    undone: str | None = None

    @property
    def correction(self) -> Correction:
        return Correction(self.name, self.counts_as)


def history(workspace: Workspace, seen_by: str | None) -> list[Made]:
    """The oldest first."""
    made: dict[int, dict] = {}
    for row in map(
        dict, workspace.rows(f"SELECT * FROM name_corrections WHERE {VISIBLE} ORDER BY id", seen_by)
    ):
        if not (undone := row.pop("undoes")):
            made[row["id"]] = row | {"shared": bool(row["shared"])}
        elif undone in made:
            made[undone] |= {"undone_by": row["owner"], "undone": row["created"]}
    return [Made(**each) for each in made.values()]


def standing(workspace: Workspace, seen_by: str | None) -> tuple[Correction, ...]:
    return tuple(each.correction for each in history(workspace, seen_by) if not each.undone)


def for_reader(workspace: Workspace, build: Build) -> tuple[Correction, ...]:
    return _standing(build, workspace, reader.get(), workspace.revision())


@remembered(32)
def _standing(
    _build: Build, workspace: Workspace, seen_by: str | None, _revision: int
) -> tuple[Correction, ...]:
    return standing(workspace, seen_by)


def for_models(project: Project) -> tuple[Correction, ...]:
    """Those that every reader of the portal sees, since they all see its topics."""
    if not project.workspace.exists():
        return ()
    return standing(Workspace(project.workspace), "" if project.settings.access == "personal" else None)


def correct(
    workspace: Workspace, build: Build, changes: Sequence[tuple[Name, Name | None]], owner: str
) -> None:
    """Each name is to count as the other one, or be struck."""
    for name, to in changes:
        build.name(str(name))
        if to and len(to.text) > MAX_NAME:
            raise TopoiError(_("A name can have %(most)s characters; shorten it.", most=MAX_NAME))
    # A personal portal shares nothing, or it would be public on the day that it gets accounts.
    _add(
        workspace,
        [(str(name), to and str(to), owner, bool(owner), None) for name, to in changes if name != to],
    )


def undo(workspace: Workspace, numbers: Sequence[int], owner: str) -> None:
    seen = {each.id: each for each in history(workspace, owner)}
    if not seen.keys() >= set(numbers):
        raise NotFound(_("This is not in your workspace: it was deleted, or it is someone else’s."))
    chosen = (seen[number] for number in set(numbers) if not seen[number].undone)
    _add(
        workspace,
        [(each.name, each.counts_as, owner, each.shared and bool(owner), each.id) for each in chosen],
    )


def share(workspace: Workspace, owner: str) -> None:
    """Her private corrections that stand, in their places in the order."""
    numbers = [[each.id] for each in history(workspace, owner) if owner and not (each.shared or each.undone)]
    with workspace.writing() as connection:
        connection.executemany("UPDATE name_corrections SET shared = 1 WHERE id = ?", numbers)


def _add(workspace: Workspace, rows: list[tuple]) -> None:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    with workspace.writing() as connection:
        connection.executemany(
            "INSERT INTO name_corrections (name, counts_as, owner, shared, undoes, created) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            [(*row, now) for row in rows],
        )
