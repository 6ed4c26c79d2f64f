"""Time charts and comparisons."""

from fastapi import APIRouter, Request, Response

from topoi_app.research.question.query import GROUPS
from topoi_app.research.views import challenge, compare, distinguish, timeline
from topoi_app.research.views.counting.groups import choices
from topoi_app.routes.context import Audited, Selected
from topoi_app.routes.rendering import api, page, view

router = APIRouter()


@view(router, "/timeline", "timeline.html")
def over_time(selection: Selected, audit: Audited) -> timeline.Timeline:
    """Matching pages and topic proportions from days to decades, with 95% intervals clustered by work."""
    return timeline.timeline(selection, audit)


@api(router, "/compare")
def compare_groups(selection: Selected, audit: Audited) -> compare.Comparison:
    """Two or more sub-collections, with their difference and ratio, raw and with a field held constant."""
    return compare.compare(selection, audit)


@router.get("/compare", include_in_schema=False)
def comparison(request: Request, selection: Selected, audit: Audited) -> Response:
    query = selection.query
    has_groups = bool(query.split or any(getattr(query, name) for name in GROUPS))
    result = compare.compare(selection, audit) if has_groups and query.asks else None
    return page(
        request, "compare.html", result=result, has_groups=has_groups, choices=choices(selection.build)
    )


@view(router, "/challenge", "challenge.html")
def challenge_comparison(selection: Selected, audit: Audited) -> challenge.Challenge:
    """The comparison without its most influential volume, reprints or poor OCR, and by keywords alone."""
    return challenge.challenge(selection, audit)


@view(router, "/distinguish", "distinguish.html")
def distinguish_groups(selection: Selected) -> distinguish.Distinctions:
    """All topics by their difference between two groups, with Benjamini and Hochberg's q values."""
    return distinguish.distinguish(selection)
