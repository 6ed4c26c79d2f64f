"""Who is asking, and what they may do."""

from typing import Annotated

from fastapi import Depends, FastAPI, Request
from starlette.middleware.gzip import GZipMiddleware

from topoi_app.routes.guard import signing_in
from topoi_app.routes.guard.errors import Faults, SignInNeeded
from topoi_app.routes.guard.gate import Gate
from topoi_app.routes.guard.headers import SecurityHeaders
from topoi_app.routes.guard.lanes import Lanes
from topoi_app.routes.guard.language import ChooseLanguage
from topoi_app.routes.guard.limits import SizeLimits
from topoi_app.routes.guard.logs import RequestLog
from topoi_app.routes.guard.middleware import Head
from topoi_app.routes.guard.proxy import SubPath
from topoi_app.workspace.sessions import Sessions

router = signing_in.router


async def _reader(request: Request) -> str | None:
    return request.state.user


async def _writer(request: Request) -> str:
    if request.state.user is None:
        raise SignInNeeded
    return request.state.user


# The account's name; "" in a personal portal; None for someone who has not signed in.
Reader = Annotated[str | None, Depends(_reader)]
# The same, but refuses whoever may not write.
Writer = Annotated[str, Depends(_writer)]


def guard(portal: FastAPI) -> None:
    """Add the checks that every request must pass."""
    portal.state.sessions = Sessions(portal.state.workspace)
    # How many compute replies.
    portal.state.processes = 1
    # From the inside out.
    for layer in (Lanes, Gate, SizeLimits, Faults, SecurityHeaders):
        portal.add_middleware(layer)
    # Over loopback, compressing takes longer than sending.
    if portal.state.project.settings.access != "personal":
        portal.add_middleware(GZipMiddleware, minimum_size=2000, compresslevel=4)
    for outer in (RequestLog, SubPath, ChooseLanguage, Head):
        portal.add_middleware(outer)
