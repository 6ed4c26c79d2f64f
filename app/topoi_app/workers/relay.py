"""Handing a request to a worker, and its reply back: ASGI's messages, over a connection of their own."""

import asyncio
import pickle
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from traceback import format_exception
from typing import Any

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Send

from topoi import i18n
from topoi.errands import Abandoned, Errand, delegated, errand
from topoi.errors import Unavailable
from topoi_app.routes.exports import INCOMPLETE
from topoi_app.routes.guard.lanes import abandon, kind_of, never
from topoi_app.routes.guard.middleware import Layer
from topoi_app.workers.pool import Pool

# These run next to no Python, and passwords and scans take much memory, which one process can bound.
_KEPT = {"static", "healthz", "images", "sign-in", "sign-out"}
_PLAIN = "type asgi http_version method scheme path raw_path root_path query_string headers client server"


class WorkerFault(Exception):
    """Its text is the traceback in the worker."""


@dataclass
class _Part:
    """Of a reply. Only a download has more than one, and the last has what the log is to say."""

    messages: list[Message]
    is_last: bool = False
    refusal: str | None = None
    crash: WorkerFault | None = None

    async def pass_on(self, send: Send) -> None:
        for message in self.messages:
            await send(message)


def _write(writer: asyncio.StreamWriter, value: object) -> None:
    content = pickle.dumps(value)
    writer.write(len(content).to_bytes(4) + content)


async def _read(reader: asyncio.StreamReader) -> Any:
    """The socket lies in a folder that only this user can open."""
    return pickle.loads(await reader.readexactly(int.from_bytes(await reader.readexactly(4))))


class Relay(Layer):
    """The main process's end, behind all of the guard."""

    def __init__(self, app: ASGIApp, pool: Pool) -> None:
        super().__init__(app)
        self._pool = pool

    async def handle(self, request: Request, receive: Receive, send: Send) -> None:
        if kind_of(request) in _KEPT:
            await self.app(request.scope, receive, send)
            return
        asked = request.query_params
        worker = self._pool.choose(tuple(asked.getlist("concept")) or asked.get("q"))
        request.app.state.processes = len(self._pool.computing())
        worker.requests += 1
        try:
            if connection := worker.address and await _connect(worker.address):
                with closing(connection[1]):
                    await _hand_over(request, receive, send, *connection)
            else:
                await self.app(request.scope, receive, send)
        finally:
            worker.requests -= 1


async def _connect(address: bytes) -> tuple[asyncio.StreamReader, asyncio.StreamWriter] | None:
    try:
        return await asyncio.open_unix_connection(address)  # type: ignore[arg-type]
    except OSError:
        return None


async def _hand_over(
    request: Request, receive: Receive, send: Send, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    def recall(loop: asyncio.AbstractEventLoop) -> bool:
        # Only half closed, so that the request keeps its turn until the worker has really stopped.
        loop.call_soon_threadsafe(writer.write_eof)
        return False

    body = [] if request.method == "GET" else [await receive()]
    scope = {name: request.scope[name] for name in _PLAIN.split()}
    scope["state"] = {"user": request.state.user, "admitted": request.state.admitted}
    is_download = False
    with delegated(partial(recall, asyncio.get_running_loop())):
        _write(writer, (scope, i18n.language.get(), body))
        try:
            while not (part := await _read(reader)).is_last:
                is_download = True
                await part.pass_on(send)
        except (EOFError, ConnectionError):
            if is_download:
                await send({"type": "http.response.body", "body": INCOMPLETE, "more_body": True})
            # Not tried again elsewhere: it may have been saved, or be what ended the worker.
            raise Unavailable(
                i18n._("The process that was answering has been stopped; try again in a moment.")
            ) from None
    request.state.refusal, request.state.crash = part.refusal, part.crash
    await part.pass_on(send)


async def answer(app: ASGIApp, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """The worker's end."""
    unsent: list[Message] = []

    async def receive() -> Message:
        return body.pop() if body else await never()

    async def send(message: Message) -> None:
        unsent.append(message)
        if message.get("more_body"):
            _write(writer, _Part(unsent))
            unsent.clear()
            try:
                await writer.drain()
            except ConnectionError:
                raise Abandoned from None

    async def watch(current: Errand) -> None:
        with suppress(ConnectionError):
            await reader.read()
        await abandon(current)

    # The main process hangs up unasked if the reader has left meanwhile.
    with closing(writer), suppress(EOFError):
        scope, language, body = await _read(reader)
        i18n.language.set(language)
        errand.set(current := None if body else Errand())
        watching = current and asyncio.create_task(watch(current))
        try:
            await app(scope, receive, send)
        except* Abandoned:
            pass
        finally:
            if watching:
                watching.cancel()
        refusal, crash = map(scope["state"].get, ("refusal", "crash"))
        _write(writer, _Part(unsent, True, refusal, crash and WorkerFault("".join(format_exception(crash)))))
