"""Finding pages."""

import re
from typing import Annotated

import fastapi
from fastapi import APIRouter, Request, Response

from topoi import words
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.matching import suggest
from topoi_app.research.question import keywords
from topoi_app.research.question.query import MAX_CONCEPTS, Words
from topoi_app.research.question.rewording import with_word
from topoi_app.research.question.typed import Typed
from topoi_app.research.question.wording import Wording, as_seed, check_size
from topoi_app.research.views import histogram, search, senses, workshop
from topoi_app.research.views.counted import counted
from topoi_app.routes.context import CurrentBuild, OpenWorkspace, Selected
from topoi_app.routes.forms import Name, redirect
from topoi_app.routes.guard.access import Writer
from topoi_app.routes.rendering import api, page, templates, view
from topoi_app.workspace.saved import keep_form

router = APIRouter()
_LISTED_KEYWORDS = 4
templates.globals |= {
    "with_word": with_word,
    "typed": Typed.parse,
    "understood": keywords.describe,
}


@api(router, "/search")
def find(selection: Selected) -> search.Results:
    """The matching pages, ranked and explained, with counts by facet and year."""
    return search.search(selection)


@router.get("/search", include_in_schema=False)
def results(request: Request, selection: Selected) -> Response:
    # A reader wants reprints folded; a program expects as many hits as `total` says.
    found = search.search(selection, fold_by_default=True)
    ambiguous = [senses.senses(selection.build, c) for c in selection.concepts]
    course = histogram.histogram(selection, found.years)
    typed = keywords.typed_words(selection.keywords) if selection.keywords else []
    listed = [counted(selection.build, word, typed) for word in typed[:_LISTED_KEYWORDS]]
    return page(request, "search.html", result=found, counted=listed, senses=ambiguous, histogram=course)


@api(router, "/suggest")
def suggest_topics(
    build: CurrentBuild, seeds: Annotated[Words, fastapi.Query(description="Seed words with commas between.")]
) -> suggest.Suggestion:
    """The topics of every model that have all seeds among their top words, best first, by equation 1."""
    wording = Wording.parse(seeds)
    check_size(wording)
    return suggest.suggest(build, list(wording.seeds))


@view(router, "/concepts", "concepts.html")
def concepts(selection: Selected) -> workshop.Workshop:
    """For each concept its word forms, related words, senses and candidate topics, with sample pages."""
    return workshop.workshop(selection)


@router.get("/concepts/attach", include_in_schema=False)
def attach_form(
    request: Request,
    selection: Selected,
    position: Annotated[int, fastapi.Query(ge=-1, lt=MAX_CONCEPTS)],
    word: Words,
    form: Words,
) -> Response:
    typed = Typed.parse(word)
    forms = [as_seed(each) for each in re.split(r"[\s,;]+", form) if as_seed(each)]
    if absent := next(
        (each for each in forms if not selection.build.vocabulary.spellings(words.plain(each))), None
    ):
        raise TopoiError(_("“%(seed)s” does not occur in this corpus.", seed=absent))
    return redirect(
        request, with_word(selection.query, position, typed, typed.attaching(forms)).link("concepts")
    )


@router.post("/workspace/forms", include_in_schema=False)
def keep_for_the_project(
    request: Request, selection: Selected, workspace: OpenWorkspace, owner: Writer, word: Name, form: Name
) -> Response:
    keep_form(
        workspace, selection.build, owner, as_seed(word), as_seed(form).partition(" ")[0] or as_seed(word)
    )
    return redirect(request, f"{selection.query.link('workspace')}#forms")
