"""Pages and volumes of other builds, found again in this one. Whatever is saved or linked comes here."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from topoi.anchors import load_anchors
from topoi.errors import NotFound, Unavailable
from topoi.i18n import _
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.succession import Generation, Succession

# The pages of a volume that are asked where it went.
_WITNESSES = 15


class Anchor(NamedTuple):
    """A page, in any build."""

    build: str
    page: str
    # Stands for its text, title and date. It is needed only where the project never had the build.
    seal: int = 0


class Followed(NamedTuple):
    row: int
    # False if the text has been corrected or cut anew.
    same_text: bool


def anchors(build: Build, rows: list[int]) -> list[Anchor]:
    pages = build.bundle.pages["id"].take(rows).to_pylist() if rows else []
    return [
        Anchor(build.id, page, seal)
        for page, seal in zip(pages, _side(build).anchors.seals[rows].tolist(), strict=True)
    ]


def follow(build: Build, wanted: Iterable[Anchor]) -> dict[Anchor, Followed]:
    """Those whose text this build has."""
    # Build by build, since only a few of them stay open.
    return {anchor: found for anchor in sorted(set(wanted)) if (found := _follow(build, anchor))}


def follow_page(build: Build, earlier: str, page: str) -> Followed:
    """Without `earlier`, the id is one of this build."""
    if found := _follow(build, Anchor(earlier or build.id, page)):
        return found
    if earlier in ("", build.id):
        raise NotFound(_("There is no page “%(page)s” in this corpus.", page=page))
    raise NotFound(
        _(
            "The page “%(page)s” is gone: the corpus has been rebuilt, "
            "and its text is no longer there or cannot be told from its copies.",
            page=page,
        )
    )


@remembered(200_000)
def _follow(build: Build, anchor: Anchor) -> Followed | None:
    if anchor.build == build.id:
        return None if (row := build.row(anchor.page)) is None else Followed(row, True)
    if not (succession := _succession(build, anchor.build)):
        return _unsealed(build, anchor)
    if (old := succession.old.row(anchor.page)) is None or (row := _heir(build, succession, old)) is None:
        return None
    return Followed(row, bool(succession.old.digests[old] == succession.new.digests[row]))


def _heir(build: Build, succession: Succession, old: int) -> int | None:
    """A letter's address leaf is too short to be known again, but the letter is not."""
    if (row := succession.of(old)) is not None or "article" not in build.bundle.pages.column_names:
        return row
    whole = succession.whole_of(old)
    return whole if whole is not None and build.bundle.pages["article"][whole].as_py() else None


def is_dispersed(build: Build, anchor: Anchor, found: Followed) -> bool:
    """Whether a page has become several articles, of which none has half of its text."""
    pages = build.bundle.pages
    if found.same_text or "article" not in pages.column_names:
        return False
    around = pages["article"][max(0, found.row - 1) : found.row + 2]
    succession = _succession(build, anchor.build) if any(around.to_pylist()) else None
    old = succession.old.row(anchor.page) if succession else None
    return bool(succession and old is not None and succession.is_small_part(old, found.row))


def _unsealed(build: Build, anchor: Anchor) -> Followed | None:
    rows = np.flatnonzero(_side(build).anchors.seals == anchor.seal).tolist()
    row = rows[0] if len(rows) == 1 else build.row(anchor.page)
    return Followed(row, True) if row is not None and row in rows else None


@remembered(1000)
def follow_volume(build: Build, earlier: str, volume: str) -> str:
    """The volume with most of its text. If there is none, its name stays, unless that now means another."""
    if earlier in ("", build.id) or not (succession := _succession(build, earlier)):
        return volume
    then, now = succession.old.anchors.pages, succession.new.anchors.pages
    rows, heirs = (pc.indices_nonzero(pc.equal(pages["volume"], volume)).to_pylist() for pages in (then, now))
    found = (_heir(build, succession, row) for row in rows[:: len(rows) // _WITNESSES + 1])
    votes = Counter(now["volume"][row].as_py() for row in found if row is not None)
    if votes:
        return max(votes, key=lambda name: (votes[name], name == volume))
    if not rows or not heirs:
        return volume
    # The same book, with its text recognised anew.
    described = [
        (pages["title"][own[0]], pages["date"][own[0]]) for pages, own in ((then, rows), (now, heirs))
    ]
    if described[0] == described[1] and described[0][0].as_py() and min(len(rows), len(heirs)) > 1:
        return volume
    raise NotFound(
        _("The volume “%(volume)s” is gone: the corpus has been rebuilt without its text.", volume=volume)
    )


@remembered(3)
def _succession(build: Build, earlier: str) -> Succession | None:
    old = load_anchors(build.project, earlier)
    return Succession(Generation(old), _side(build), build.bundle.texts) if old else None


@remembered()
def _side(build: Build) -> Generation:
    if not (own := load_anchors(build.project, build.id)):
        raise Unavailable(_("The corpus has just been rebuilt; try again."))
    return Generation(own)
