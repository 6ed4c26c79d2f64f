"""Where each view is found: the menu, the tabs under an entry of it, and the views that share a tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from topoi.i18n import _
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.text import text_of


@dataclass(frozen=True)
class Place:
    name: str
    view: str
    within: Sequence["Place"] = ()
    offered: bool = True

    def holds(self, address: str) -> bool:
        """`volumes` holds `volumes/v1` too."""
        return f"{address}/".startswith(f"{self.view}/") or any(each.holds(address) for each in self.within)


def _group(name: str, *places: Place) -> Place:
    """It opens at its first view."""
    offered = [place for place in places if place.offered]
    return Place(name, offered[0].view, offered)


def places(build: Build | None) -> list[Place]:
    """The menu. A view is one line."""
    return [
        _group(
            _("Search"),
            Place(_("Pages"), "search"),
            _group(
                _("In context"),
                Place(_("Concordance"), "concordance"),
                Place(_("Neighbouring words"), "collocates"),
                Place(_("Phrases"), "phrases"),
                Place(_("Tone"), "tone", offered=bool(build and text_of(build).lexicon)),
            ),
            Place(_("Names"), "names", offered=bool(build and build.bundle.names)),
            Place(_("Over time"), "timeline", offered=bool(build and build.cells.span)),
            Place(_("Compare"), "compare"),
            _group(
                _("Refine and check"),
                Place(_("Words and topics"), "concepts"),
                Place(_("Teach"), "teach"),
                Place(_("Audit"), "audits"),
                Place(_("Evaluate"), "evaluate"),
            ),
        ),
        _group(
            _("Topics"),
            Place(_("Topics"), "topics"),
            Place(_("Map"), "topics/map"),
            Place(_("Models side by side"), "models"),
            Place(_("Word-intrusion test"), "intrusion"),
            Place(_("Labels"), "labels"),
        ),
        _group(
            _("Corpus"),
            Place(_("Overview"), "corpus"),
            Place(_("Volumes"), "volumes"),
        ),
        Place(_("Workspace"), "workspace"),
    ]


def rows(build: Build | None, address: str) -> list[tuple[Sequence[Place], Place | None]]:
    """From the menu down to the view at `address`: each row of choices, and the one that leads there."""
    found = []
    row: Sequence[Place] = places(build)
    while row:
        holding = [place for place in row if place.holds(address)]
        current = max(holding, key=lambda place: len(place.view), default=None)
        found.append((row, current))
        row = current.within if current else ()
    return found
