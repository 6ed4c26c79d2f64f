"""Words in their context: the concordance, neighbours, phrases and tone, and the words of two groups."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from topoi_app.research.question.query import Year
from topoi_app.research.views import concordance, distinctive
from topoi_app.research.views.company import collocates, phrases, tone
from topoi_app.research.views.counting.groups import choices
from topoi_app.routes.context import Selected
from topoi_app.routes.forms import redirect
from topoi_app.routes.rendering import api, page, templates, view

router = APIRouter()
templates.globals |= {
    "group_choices": choices,
    "distinctive": distinctive.distinctive,
    "spoken_neighbour": tone.spoken_neighbour,
}
# On the page; twenty pages have about as many.
_LINES = 50


@api(router, "/concordance")
def keyword_in_context(selection: Selected) -> concordance.Concordance:
    """Every occurrence of the keywords and seeds on the matching pages, in its context."""
    return concordance.concordance(selection)


@router.get("/concordance", include_in_schema=False)
def lines(request: Request, selection: Selected) -> Response:
    query = selection.query
    if concordance.order_of(query) and "rows" not in request.query_params:
        selection = selection.but(query.but(rows=_LINES, start=query.start))
    return page(
        request, "concordance.html", result=concordance.concordance(selection), rows=selection.query.rows
    )


@view(router, "/collocates", "collocates.html")
def neighbouring_words(selection: Selected) -> collocates.Collocates:
    """The lemmas within `span` of the keywords or seeds, by logDice, and how groups differ in them."""
    return collocates.collocates(selection)


@view(router, "/phrases", "phrases.html")
def frequent_phrases(selection: Selected) -> phrases.Phrases:
    """The commonest phrases of each length that have a keyword or seed, with their counts by group."""
    return phrases.phrases(selection)


@view(router, "/tone", "tone.html")
def tone_near(selection: Selected) -> tone.Tone:
    """The lexicon's approving and disapproving words within `span`, against their usual level."""
    return tone.tone(selection)


@router.get("/around", include_in_schema=False)
def before_and_from(
    request: Request, selection: Selected, year: Year, view: Literal["collocates", "phrases", "tone"]
) -> Response:
    before, since = (selection.build.fields.ours("year", each) for each in (f"..{year - 1}", f"{year}.."))
    return redirect(request, selection.query.but(a=[before], b=[since]).link(view))


@view(router, "/distinctive", "distinctive.html")
def distinctive_words(selection: Selected) -> distinctive.Distinctive:
    """The words whose rates differ between two groups, with Benjamini and Hochberg's q values."""
    return distinctive.distinctive(selection)
