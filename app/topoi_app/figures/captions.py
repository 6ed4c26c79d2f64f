"""What a figure must say of its question once it has left the page."""

from collections.abc import Iterator

from topoi.i18n import _, exactly
from topoi_app.research.matching.selection import Selection


def asked_for(selection: Selection) -> str:
    """The concepts, or else the keywords: beside concepts, those are a filter."""
    return " + ".join(concept.name for concept in selection.concepts) or selection.query.q


def question(selection: Selection) -> str:
    """What was looked for, and all that narrows the pages or the matches."""
    return " ".join(_sentences(selection))


def _sentences(selection: Selection) -> Iterator[str]:
    query = selection.query
    if query.asks:
        typed = " + ".join(each.wording.spoken for each in selection.concepts) or query.q
        yield _("Asked for: %(words)s.", words=typed)
    if selection.conditions:
        described = selection.build.fields.describe(selection.conditions)
        yield _("Only these pages were considered: %(conditions)s.", conditions=described)
    if query.reprints == "once":
        yield _("Reprinted pages were counted once.")
    if not selection.sought:
        return
    rankings = {"blend": _("words and topics"), "paper": _("topics alone"), "keywords": _("keywords alone")}
    yield _("Ranking: %(ranking)s; cut: %(cut)s.", ranking=rankings[query.rank], cut=exactly(selection.cut))
    if query.missed:
        yield _("Pages that a keyword search for the seed words finds did not count as matches.")
