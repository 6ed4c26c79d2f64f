"""Every fault becomes one sentence, as a page or as JSON."""

from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.i18n import _
from app.routes.rendering import json, page
from topoi.errors import NotFound, TopoiError, Unavailable


def refuse(request: Request, status: int, message: str) -> Response:
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    if path.startswith(("/api/", "/healthz")):
        response = json({"detail": message}, status)
    else:
        response = page(request, "error.html", status, message=message, code=status)
    if status == 503:
        response.headers["Retry-After"] = "5"
    return response


def _ours(request: Request, error: Exception) -> Response:
    status = 404 if isinstance(error, NotFound) else 503 if isinstance(error, Unavailable) else 400
    return refuse(request, status, str(error))


def _invalid(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "")
    with suppress(TopoiError):
        request.state.build = request.app.state.builds.current()
    return refuse(
        request, 422, _("The parameter “%(name)s” is not valid: %(cause)s.", name=name, cause=fault["msg"])
    )


def _http(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = _("There is nothing at this address.") if error.status_code == 404 else error.detail
    response = refuse(request, error.status_code, message)
    response.headers.update(error.headers or {})
    return response


def handle_errors(portal: FastAPI) -> None:
    portal.add_exception_handler(TopoiError, _ours)
    portal.add_exception_handler(RequestValidationError, _invalid)
    portal.add_exception_handler(HTTPException, _http)
