"""Results as HTML and as JSON."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, TypeVar, get_type_hints
from urllib.parse import quote, urlencode

import orjson
from babel.dates import format_date
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from topoi import i18n
from topoi.errands import stop_if_abandoned
from topoi.errors import TopoiError
from topoi.steps import STEPS
from topoi_app import figures, links, menu
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import Wording
from topoi_app.research.stats.estimates import MIN_MATCHING_WORKS
from topoi_app.research.views.challenge import POOR_OCR
from topoi_app.research.views.counting import measures
from topoi_app.research.views.counting.axis import period_field, unit_of
from topoi_app.routes import templating, way_back

MAX_REPLY = 25_000_000
Function = TypeVar("Function", bound=Callable[..., Any])


def address_of(request: Request) -> str:
    """Relative to the portal's root, without the choice of language."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", "")).lstrip("/")
    params = [(name, value) for name, value in request.query_params.multi_items() if name != "lang"]
    return f"./{quote(path)}?{urlencode(params, safe=':,')}".removesuffix("?")


templates = templating.environment()
templates.filters |= {
    "number": i18n.number,
    "exactly": i18n.exactly,
    "percent": i18n.percent,
    "points": i18n.points,
    "date": i18n.written_date,
    "zip_self": lambda values: [(value, value) for value in values],
    "day": lambda moment: format_date(datetime.fromisoformat(moment), "long", i18n.language.get()),
}
templates.tests["beginning"] = str.startswith
templates.globals |= {
    "figures": figures,
    "links": links,
    "menu": menu,
    "measures": measures,
    "address_of": address_of,
    "way_back": way_back,
    "wording": Wording.parse,
    "languages": i18n.LANGUAGES,
    "Query": Query,
    "steps": STEPS,
    "unit_of": unit_of,
    "period_field": period_field,
    "poor_ocr": POOR_OCR,
    "min_matching_works": MIN_MATCHING_WORKS,
}


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    state = request.state
    shared = {
        "request": request,
        "root": request.scope.get("root_path", "").rstrip("/"),
        "language": i18n.language.get(),
        "project": request.app.state.project,
        "build": getattr(state, "build", None),
        "query": getattr(state, "query", Query()),
        "selection": getattr(state, "selection", None),
        "user": getattr(
            state, "user", "" if request.app.state.project.settings.access == "personal" else None
        ),
        "result": None,
    }
    pieces, size = [], 0
    for piece in templates.get_template(template).generate(shared | context):
        pieces.append(piece)
        _check_size(size := size + len(piece))
    return HTMLResponse("".join(pieces), status)


def _check_size(size: int) -> None:
    stop_if_abandoned()
    if size > MAX_REPLY:
        raise TopoiError(
            i18n._(
                "The reply would be larger than %(most)s MB; ask for less at once, or download it.",
                most=i18n.number(MAX_REPLY / 1e6),
            )
        )


def to_json(result: Any) -> bytes:
    return orjson.dumps(result, default=BaseModel.model_dump, option=orjson.OPT_SERIALIZE_NUMPY)


def json(result: Any, status: int = 200) -> Response:
    _check_size(len(content := to_json(result)))
    return Response(content, status, media_type="application/json")


def api(router: APIRouter, path: str) -> Callable[[Function], Function]:
    """Serve a function's result as JSON under /api."""

    def register(function: Function) -> Function:
        def as_json(result: Annotated[Any, Depends(function)]) -> Response:
            return json(result)

        described = {"name": function.__name__, "description": function.__doc__}
        router.get(f"/api{path}", response_model=get_type_hints(function)["return"], **described)(as_json)  # type: ignore[arg-type]
        return function

    return register


def view(router: APIRouter, path: str, template: str) -> Callable[[Function], Function]:
    """Serve a function's result as a page, and as JSON under /api."""

    def register(function: Function) -> Function:
        @router.get(path, include_in_schema=False)
        def as_page(request: Request, result: Annotated[Any, Depends(function)]) -> Response:
            return page(request, template, result=result)

        return api(router, path)(function)

    return register
