"""How many requests of a kind run at once, and dropping those whose reader has left or stalls."""

import asyncio
from contextlib import suppress
from weakref import WeakValueDictionary

from fastapi import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Send

from topoi.errands import Abandoned, Errand, errand
from topoi.i18n import _
from topoi_app.routes.guard.middleware import Layer, inner_path
from topoi_app.routes.guard.proxy import client_address

# By the first step of the path: how many requests compute at once, and how many may wait or compute.
# All share 40 threads. Checking a password takes 64 MB.
LANES = {"export": (2, 20), "sign-in": (2, 100)}
OTHER_LANES = (10, 1000)
# Of one address's burst, only so many a process begin at once; another does when one has ended or has run for
# a while. So other readers do not queue behind it, and little has been begun in vain if that reader leaves.
BEGINNING = 2
_BEGINNING_SECONDS = 1
# A download that waits for its reader keeps its rows in memory, and its build on the disk.
MOST_STALLED = 100
STALLED_SECONDS = 600
_RECALL_SECONDS = 0.05


class _Burst(asyncio.Semaphore):
    size = 0

    def widen(self, size: int) -> None:
        while self.size < size:
            self.size += 1
            self.release()


class _Lane:
    def __init__(self, computing: int, places: int) -> None:
        self.turn = asyncio.Semaphore(computing)
        self.bursts: WeakValueDictionary[str, _Burst] = WeakValueDictionary()
        self.places = places
        # The deadlines of the replies that wait for their readers, the longest waiting first.
        self.stalled: dict[asyncio.Timeout, None] = {}


class _Visit:
    """One request's way through its lane."""

    def __init__(self, lane: _Lane, client: str, processes: int, send: Send) -> None:
        self.lane, self._send = lane, send
        self._burst = lane.bursts.setdefault(client, _Burst(0))
        self._burst.widen(BEGINNING * processes)
        self.errand = Errand()
        self._is_beginning = self._has_turn = False
        self._timer: asyncio.TimerHandle | None = None
        self._queueing: asyncio.Timeout | None = None

    async def take_turn(self) -> None:
        if not self.errand.is_abandoned:
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(None) as self._queueing:
                        self._is_beginning = await self._burst.acquire()
                        self._has_turn = await self.lane.turn.acquire()
                        self._timer = asyncio.get_running_loop().call_later(_BEGINNING_SECONDS, self._begun)
            finally:
                self._queueing = None
        if self.errand.is_abandoned:
            raise Abandoned

    def _begun(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._is_beginning:
            self._is_beginning = False
            self._burst.release()

    def end_turn(self) -> None:
        self._begun()
        if self._has_turn:
            self._has_turn = False
            self.lane.turn.release()

    async def send(self, message: Message) -> None:
        """While a part is on its way, a reply holds neither a turn nor a place."""
        if message["type"] != "http.response.body":
            await self._send(message)
            return
        self.end_turn()
        stalled = self.lane.stalled
        self.lane.places += 1
        try:
            async with asyncio.timeout(STALLED_SECONDS) as deadline:
                stalled[deadline] = None
                if len(stalled) > MOST_STALLED:
                    del stalled[longest := next(iter(stalled))]
                    if not longest.expired():
                        longest.reschedule(0)
                await self._send(message)
        except TimeoutError:
            raise Abandoned from None
        finally:
            stalled.pop(deadline, None)
            self.lane.places -= 1
        if message.get("more_body"):
            await self.take_turn()

    async def watch(self, receive: Receive) -> None:
        """Until the reader leaves; then stop what is being done for them."""
        while (await receive())["type"] != "http.disconnect":
            pass
        if self._queueing:
            self._queueing.reschedule(0)
        self._begun()
        await abandon(self.errand)


async def abandon(work: Errand) -> None:
    work.is_abandoned = True
    # Again and again, since Solr can cancel only a search that it has begun.
    while recall := work.recall:
        if not await asyncio.to_thread(recall):
            break
        await asyncio.sleep(_RECALL_SECONDS)


def kind_of(request: Request) -> str:
    return inner_path(request).removeprefix("/api").removeprefix("/").partition("/")[0]


class Lanes(Layer):
    """Each kind of request queues by itself, without a thread, so that a slow kind stalls no other."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__(app)
        self._lanes: WeakValueDictionary[str, _Lane] = WeakValueDictionary()

    async def handle(self, request: Request, receive: Receive, send: Send) -> None:
        kind = kind_of(request)
        lane = self._lanes.setdefault(kind, _Lane(*LANES.get(kind, OTHER_LANES)))
        if lane.places <= 0:
            busy = _("Too many requests of this kind are under way; try again in a moment.")
            raise HTTPException(429, busy, {"Retry-After": "10"})
        visit = _Visit(lane, client_address(request), request.app.state.processes, send)
        # What someone has sent to be saved is saved, whether they wait for it or not.
        watching = asyncio.create_task(visit.watch(receive)) if request.method == "GET" else None
        token = errand.set(visit.errand if watching else None)
        lane.places -= 1
        try:
            await visit.take_turn()
            await self.app(request.scope, never if watching else receive, visit.send)
        except* Abandoned:
            request.state.refusal = "The reader has left, or has stopped receiving."
        finally:
            lane.places += 1
            visit.end_turn()
            errand.reset(token)
            if watching:
                watching.cancel()


async def never() -> Message:
    """A GET has no body, and its watcher alone listens for the reader's leaving."""
    return await asyncio.Future()
