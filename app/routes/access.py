"""Who is asking, and what they may do."""

from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request

router = APIRouter()


async def _reader(request: Request) -> str | None:
    return ""


async def _writer(request: Request) -> str:
    return ""


# The account's name; "" in a personal portal; None for someone who has not signed in.
Reader = Annotated[str | None, Depends(_reader)]
# The same, but refuses whoever may not write.
Writer = Annotated[str, Depends(_writer)]


def guard(portal: FastAPI) -> None:
    """Add the checks that every request must pass."""
