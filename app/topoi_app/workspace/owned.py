"""Everything saved has an owner, who alone can change it, and is private until it is shared."""

import secrets
from dataclasses import dataclass
from typing import Literal

from topoi.errors import NotFound, TopoiError
from topoi.i18n import _
from topoi_app.workspace.database import Workspace

Shelf = Literal["saved", "bookmarks", "findings", "teachings", "audits"]
# Takes the reader. Someone who has not signed in is NULL, which equals no owner.
VISIBLE = "(owner = ? OR shared)"


@dataclass(frozen=True)
class Owned:
    id: str
    owner: str
    shared: bool


def new_id() -> str:
    return secrets.token_hex(8)


def share(workspace: Workspace, shelf: Shelf, item: str, owner: str, shared: bool) -> None:
    # Or it would be public on the day the portal gets accounts.
    if not owner:
        raise TopoiError(_("A personal portal has no one to share with; give it accounts first."))
    _change(workspace, f"UPDATE {shelf} SET shared = ?", item, owner, shared)


def delete(workspace: Workspace, shelf: Shelf, item: str, owner: str) -> None:
    _change(workspace, f"DELETE FROM {shelf}", item, owner)


def _change(workspace: Workspace, statement: str, item: str, owner: str, *values: object) -> None:
    with workspace.writing() as connection:
        if not connection.execute(f"{statement} WHERE id = ? AND owner = ?", (*values, item, owner)).rowcount:
            raise NotFound(_("This is not in your workspace: it was deleted, or it is someone else’s."))
