"""Talking to Solr."""

import logging
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson
import pysolr
import requests

from topoi.errors import TopoiError, Unavailable

log = logging.getLogger(__name__)
# pysolr logs a traceback for every failure that it also raises.
logging.getLogger("pysolr").disabled = True

QUERY_SECONDS = 60
WRITE_SECONDS = 900
_threads = threading.local()


@dataclass(frozen=True)
class Solr:
    url: str
    auth: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def at(cls, address: str) -> "Solr":
        """From `http://user:password@host:8983/solr`; credentials and the path are optional."""
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise TopoiError("TOPOI_SOLR_URL is not an address; write it like http://localhost:8983/solr.")
        url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/') or '/solr'}"
        return cls(url, (unquote(parts.username), unquote(parts.password or "")) if parts.username else None)

    def select(self, index: str, params: dict[str, Any]) -> dict[str, Any]:
        """Solr's whole reply. A partial one is an error, since its counts are wrong."""
        try:
            reply = self._client(index).search(**params).raw_response
        except (pysolr.SolrError, requests.RequestException) as error:
            log.warning("Solr did not answer: %s", str(error)[:500])
            raise Unavailable("The search engine (Solr) is not answering; try again in a moment.") from error
        if reply["responseHeader"].get("partialResults"):
            raise Unavailable("Part of the search engine (Solr) is down, so the counts would be incomplete.")
        return reply

    def add(self, index: str, documents: list[dict[str, Any]]) -> None:
        self.request(f"{index}/update", {}, orjson.dumps(documents))

    def commit(self, index: str) -> None:
        self.request(f"{index}/update", {"commit": "true"}, b"[]")

    def admin(self, handler: str, **params: Any) -> dict[str, Any]:
        return self.request(f"admin/{handler}", params)

    def request(
        self, path: str, params: dict[str, Any], body: bytes | None = None, kind: str = "application/json"
    ) -> dict[str, Any]:
        """What pysolr lacks: the admin API with credentials and time-outs, and documents sent unaltered."""
        try:
            reply = _session().request(
                "GET" if body is None else "POST",
                f"{self.url}/{path}",
                params=params,
                data=body,
                headers={"Content-Type": kind} if body else {},
                auth=self.auth,
                timeout=(5, WRITE_SECONDS),
            )
        except requests.RequestException as error:
            raise Unavailable(
                f"Solr does not answer at {self.url}; start it, or correct TOPOI_SOLR_URL."
            ) from error
        if reply.status_code in (401, 403):
            raise TopoiError(
                f"Solr at {self.url} refuses the credentials; give them in TOPOI_SOLR_URL "
                "as http://user:password@host:8983/solr."
            )
        try:
            answer = orjson.loads(reply.content)
        except orjson.JSONDecodeError:
            raise Unavailable(
                f"{self.url} answers HTTP {reply.status_code}, not as Solr does; check the address."
            ) from None
        if not reply.ok:
            cause = answer.get("error", {}).get("msg") or f"HTTP {reply.status_code}"
            raise (Unavailable if reply.status_code == 503 else TopoiError)(
                f"Solr at {self.url} refused: {cause}"
            )
        return answer

    def _client(self, index: str) -> pysolr.Solr:
        decoder = SimpleNamespace(decode=orjson.loads)
        return pysolr.Solr(
            f"{self.url}/{index}", decoder, timeout=QUERY_SECONDS, auth=self.auth, session=_session()
        )


def _session() -> requests.Session:
    if not hasattr(_threads, "session"):
        _threads.session = requests.Session()
        # A web proxy from the environment must not see the corpus or Solr's password.
        _threads.session.trust_env = False
    return _threads.session
