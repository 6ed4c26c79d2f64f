"""Where each view is found: the menu, the tabs under an entry of it, and the views that share a tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from topoi.i18n import _
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.text import text_of


@dataclass(frozen=True)
class MenuItem:
    name: str
    view: str
    within: Sequence["MenuItem"] = ()
    offered: bool = True

    def holds(self, address: str) -> bool:
        """`volumes` holds `volumes/v1` too."""
        return f"{address}/".startswith(f"{self.view}/") or any(each.holds(address) for each in self.within)


def _group(name: str, *places: MenuItem) -> MenuItem:
    """It opens at its first view."""
    offered = [place for place in places if place.offered]
    return MenuItem(name, offered[0].view, offered)


def places(build: Build | None) -> list[MenuItem]:
    """The menu. A view is one line."""
    return [
        _group(
            _("Search"),
            MenuItem(_("Pages"), "search"),
            _group(
                _("In context"),
                MenuItem(_("Concordance"), "concordance"),
                MenuItem(_("Neighbouring words"), "collocates"),
                MenuItem(_("Phrases"), "phrases"),
                MenuItem(_("Tone"), "tone", offered=bool(build and text_of(build).lexicon)),
            ),
            MenuItem(_("Names"), "names", offered=bool(build and build.bundle.names)),
            MenuItem(_("Over time"), "timeline", offered=bool(build and build.cells.span)),
            MenuItem(_("Compare"), "compare"),
            _group(
                _("Refine and check"),
                MenuItem(_("Words and topics"), "concepts"),
                MenuItem(_("Teach"), "teach"),
                MenuItem(_("Audit"), "audits"),
                MenuItem(_("Evaluate"), "evaluate"),
            ),
        ),
        _group(
            _("Topics"),
            MenuItem(_("Topics"), "topics"),
            MenuItem(_("Map"), "topics/map"),
            MenuItem(_("Models side by side"), "models"),
            MenuItem(_("Word-intrusion test"), "intrusion"),
            MenuItem(_("Labels"), "labels"),
        ),
        _group(
            _("Corpus"),
            MenuItem(_("Overview"), "corpus"),
            MenuItem(_("Volumes"), "volumes"),
        ),
        MenuItem(_("Workspace"), "workspace"),
    ]


def rows(build: Build | None, address: str) -> list[tuple[Sequence[MenuItem], MenuItem | None]]:
    """From the menu down to the view at `address`: each row of choices, and the one that leads there."""
    found = []
    row: Sequence[MenuItem] = places(build)
    while row:
        holding = [place for place in row if place.holds(address)]
        current = max(holding, key=lambda place: len(place.view), default=None)
        found.append((row, current))
        row = current.within if current else ()
    return found
