"""Talking to Solr."""

import logging
import os
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson
import pysolr
import requests

from topoi.errands import delegated, errand
from topoi.errors import TopoiError, Unavailable
from topoi.i18n import _

log = logging.getLogger(__name__)
# pysolr logs a traceback for every failure that it also raises.
logging.getLogger("pysolr").disabled = True

QUERY_SECONDS = 60
WRITE_SECONDS = 900
_LOOKS = {"STATUS", "LIST", "LISTALIASES", "CLUSTERSTATUS"}
_REPLY_KEYS = {"responseHeader", "error"}
_threads = threading.local()


class Refused(TopoiError):
    """Solr answered with an error; `cause` is in its own words."""

    cause = ""


@dataclass(frozen=True)
class Solr:
    url: str
    auth: tuple[str, str] | None = field(default=None, repr=False)
    # Known only of a Solr that Topoi runs.
    log_file: Path | None = None

    @classmethod
    def at(cls, address: str, password: str | None = None) -> "Solr":
        """From `http://user:password@host:8983/solr`; credentials and the path are optional."""
        try:
            parts = urlsplit(address.strip())
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        # The address is never quoted, since it may hold a password.
        if not sound or "@" in parts.path + parts.query + parts.fragment:
            raise TopoiError(
                "TOPOI_SOLR_URL is not an address; write it like http://user@localhost:8983/solr, "
                "with any password in TOPOI_SOLR_PASSWORD."
            )
        url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/') or '/solr'}"
        if not parts.username:
            return cls(url)
        return cls(url, (unquote(parts.username), password or unquote(parts.password or "")))

    @property
    def is_own(self) -> bool:
        """Whether Topoi runs it, for one project alone."""
        return self.log_file is not None

    def select(self, index: str, params: dict[str, Any]) -> dict[str, Any]:
        """Solr's whole reply. A partial one is an error, since its counts are wrong."""
        task = secrets.token_hex(12)
        # SolrCloud reads the first name of the task, and a single Solr the second.
        cancellable = {"canCancel": "true", "queryUUID": task, "queryID": task} if errand.get() else {}
        try:
            with delegated(partial(self._cancel, index, task)):
                reply = self._client(index).search(**params, **cancellable).raw_response
        except (pysolr.SolrError, requests.RequestException, orjson.JSONDecodeError) as error:
            # Less the query string, which holds the reader's question.
            log.warning("Solr did not answer: %s", " ".join(re.sub(r"\?\S+", "", str(error)).split())[:500])
            if "HTTP 400" in str(error) or "TooMany" in str(error):
                raise TopoiError(
                    _("The search engine (Solr) refuses this question; leave out some words or filters.")
                ) from error
            raise Unavailable(_outage(str(error))) from error
        if reply["responseHeader"].get("partialResults"):
            raise Unavailable(_part_down())
        return reply

    def _cancel(self, index: str, task: str) -> bool:
        """Whether Solr took the request, be it too early."""
        with suppress(TopoiError):
            # A single Solr fails without a list of shards, which it takes only if it has `allowUrls`.
            alone = {} if _is_cloud(self) else {"shards": "", "distrib": "false"}
            self.request(f"{index}/tasks/cancel", {"queryUUID": task} | alone)
            return True
        return False

    def add(self, index: str, documents: list[dict[str, Any]]) -> None:
        self.request(f"{index}/update", {}, orjson.dumps(documents))

    def delete(self, index: str, serials: list[int]) -> None:
        if serials:
            chosen = {"query": f"{{!terms f=serial}}{','.join(map(str, serials))}"}
            self.request(f"{index}/update", {}, orjson.dumps({"delete": chosen}))

    def commit(self, index: str) -> None:
        self.request(f"{index}/update", {"commit": "true"}, b"[]")

    def admin(self, handler: str, **params: Any) -> dict[str, Any]:
        return self.request(f"admin/{handler}", params)

    def request(
        self, path: str, params: dict[str, Any], body: bytes | None = None, kind: str = "application/json"
    ) -> dict[str, Any]:
        """What pysolr lacks: the admin API with credentials and time-outs, and documents sent unaltered."""
        return self._json(self._send(path, params, body, kind))

    def fetch(self, path: str, params: dict[str, Any]) -> bytes:
        return self._send(path, params).content

    def refusal(self, cause: str) -> Refused:
        cause = " ".join(cause.split())
        error = Refused(
            f"Solr at {self.url} refused ({cause[:400].rstrip('.')}); "
            f"check that its disk has room, and see {self.log_file or 'its log'}."
        )
        error.cause = cause
        return error

    def _send(
        self, path: str, params: dict[str, Any], body: bytes | None = None, kind: str = ""
    ) -> requests.Response:
        changes = body is not None or params.get("action", "STATUS") not in _LOOKS
        try:
            reply = _session().request(
                "GET" if body is None else "POST",
                f"{self.url}/{path}",
                params=params,
                data=body,
                headers={"Content-Type": kind} if body else {},
                auth=self._credentials(),
                # The time to connect also bounds sending, and a busy Solr can be slow to take a large body.
                timeout=WRITE_SECONDS if changes else (5, QUERY_SECONDS),
            )
        except requests.exceptions.SSLError as error:
            raise TopoiError(
                f"No trusted TLS connection to {self.url} can be made; check that it speaks https, "
                "and name its authority's certificate in REQUESTS_CA_BUNDLE."
            ) from error
        except requests.RequestException as error:
            remedy = f"see {self.log_file}" if self.log_file else "start it, or correct TOPOI_SOLR_URL"
            raise Unavailable(f"Solr does not answer at {self.url}; {remedy}.") from error
        if reply.status_code in (401, 403):
            raise TopoiError(
                f"Solr at {self.url} refuses the credentials; give an admin's in TOPOI_SOLR_URL "
                "(http://user@host:8983/solr) and TOPOI_SOLR_PASSWORD."
            )
        if not reply.ok:
            refused = self.refusal(self._json(reply).get("error", {}).get("msg") or reply.reason)
            raise Unavailable(str(refused)) if reply.status_code == 503 else refused
        return reply

    def _json(self, reply: requests.Response) -> dict[str, Any]:
        with suppress(orjson.JSONDecodeError):
            if isinstance(answer := orjson.loads(reply.content), dict) and answer.keys() & _REPLY_KEYS:
                return answer
        raise Unavailable(
            f"{self.url} answers HTTP {reply.status_code}, not as Solr does; check the address."
        )

    def _credentials(self) -> tuple[str, str] | None:
        if not self.auth:
            return None
        # Solr reads them as UTF-8, and requests sends Latin-1.
        user, password = (part.encode().decode("latin-1") for part in self.auth)
        return user, password

    def _client(self, index: str) -> pysolr.Solr:
        return pysolr.Solr(
            f"{self.url}/{index}",
            SimpleNamespace(decode=orjson.loads),
            timeout=QUERY_SECONDS,
            auth=self._credentials(),
            verify=_session().verify,
            session=_session(),
        )


@lru_cache(8)
def _is_cloud(solr: Solr) -> bool:
    return solr.admin("info/system")["mode"] == "solrcloud"


def _part_down() -> str:
    return _("Part of the search engine (Solr) is down, so the counts would be incomplete.")


def _outage(error: str) -> str:
    if re.search(r"servers hosting shard|live SolrServers|SolrServerException|replicas found", error):
        return _part_down()
    if "HTTP 404" in error:
        return _("The search engine (Solr) does not have the index just now; try again in a few minutes.")
    return _("The search engine (Solr) is not answering; try again in a moment.")


def _session() -> requests.Session:
    if not hasattr(_threads, "session"):
        _threads.session = requests.Session()
        # A web proxy from the environment must not see the corpus or Solr's password.
        _threads.session.trust_env = False
        # SolrCloud fails on a cancellable search whose address has no parameter, as a long one's has not.
        _threads.session.params = {"wt": "json"}
        _threads.session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    return _threads.session
