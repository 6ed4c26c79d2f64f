"""The index of a build: a core, or a collection in SolrCloud.

It is written under a draft's name and gets its own name only when it is whole, so that no reader
ever counts in half an index.
"""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Protocol

from topoi.errors import TopoiError, Unavailable
from topoi.solr.client import Refused, Solr
from topoi.solr.configset import CONFIGSET, check_configset, configset_fault, upload_configset

MOST_SHARDS = 256


class Indexes(Protocol):
    mode: str

    def names(self) -> list[str]:
        """Everything that takes up room, drafts and broken ones included."""

    def holder(self, name: str) -> str | None:
        """Which of `names` answers to a build's index name."""

    def create(self, draft: str) -> None: ...

    def adopt(self, draft: str, name: str) -> None:
        """Let the draft answer to `name`, in one step."""

    def drop(self, name: str) -> None: ...

    def mark(self, name: str) -> None: ...

    def last_marked(self, name: str) -> float: ...


class Cores:
    mode = "user-managed"

    def __init__(self, solr: Solr) -> None:
        self.solr = solr

    def names(self) -> list[str]:
        reply = self.solr.admin("cores", action="STATUS", indexInfo="false")
        return list(reply["status"] | reply["initFailures"])

    def holder(self, name: str) -> str | None:
        reply = self.solr.admin("cores", action="STATUS", core=name, indexInfo="false")
        if reply["status"].get(name, {}).get("isLoading"):
            raise Unavailable("Solr is still loading the index; try again in a moment.")
        return name if reply["status"].get(name) and name not in reply["initFailures"] else None

    def create(self, draft: str) -> None:
        try:
            self.solr.admin("cores", action="CREATE", name=draft, configSet=CONFIGSET)
        except Refused as error:
            if "configuration from directory" in error.cause:
                raise configset_fault(self.solr, "is missing") from error
            if re.search("XML|solrconfig|[Ss]chema|[Pp]lugin", error.cause):
                raise configset_fault(self.solr, "cannot be loaded") from error
            raise
        check_configset(self.solr, draft)

    def copy(self, name: str, draft: str) -> None:
        """Fill an empty draft file by file, through a backup. Merging would write every posting anew."""
        status = self.solr.admin("cores", action="STATUS", core=draft, indexInfo="false")["status"]
        backup, handler = {"location": status[draft]["dataDir"], "name": "copy"}, f"{draft}/replication"
        self.solr.admin("cores", action="BACKUPCORE", core=name, incremental="false", **backup)
        self.solr.request(handler, {"command": "restore"} | backup)
        progress = partial(self.solr.request, handler, {"command": "restorestatus"})
        while (reply := progress()["restorestatus"])["status"] == "In Progress":
            time.sleep(0.05)
        if reply["status"] != "success":
            raise self.solr.refusal(str(reply))
        self.solr.request(handler, {"command": "deletebackup"} | backup)

    def adopt(self, draft: str, name: str) -> None:
        if self.holder(name):
            self.solr.admin("cores", action="SWAP", core=draft, other=name)
            self.drop(draft)
            return
        if name in self.names():
            self.drop(name)
        self.solr.admin("cores", action="RENAME", core=draft, other=name)

    def drop(self, name: str) -> None:
        self.solr.admin("cores", action="UNLOAD", core=name, deleteInstanceDir="true")

    def mark(self, name: str) -> None:
        """A core keeps no note but the time of its last commit; so delete no page, and commit that."""
        self.solr.request(f"{name}/update", {"commit": "true"}, b'{"delete": {"query": "serial:[* TO -1]"}}')

    def last_marked(self, name: str) -> float:
        index = self.solr.request(f"{name}/admin/luke", {"show": "index", "numTerms": 0})["index"]
        return int(index["userData"].get("commitTimeMSec", 0)) / 1000


class Collections:
    mode = "SolrCloud"

    def __init__(self, solr: Solr) -> None:
        self.solr = solr

    def _act(self, action: str, **params: object) -> dict:
        reply = self.solr.admin("collections", action=action, **params)
        if failures := reply.get("failure"):
            raise self.solr.refusal(str(failures))
        return reply

    def names(self) -> list[str]:
        return self._act("LIST")["collections"]

    def holder(self, name: str) -> str | None:
        return self._act("LISTALIASES")["aliases"].get(name)

    def create(self, draft: str) -> None:
        nodes = len(self._act("CLUSTERSTATUS")["cluster"]["live_nodes"])
        layout = {
            "numShards": _count("TOPOI_SOLR_SHARDS", min(nodes, MOST_SHARDS)),
            "replicationFactor": _count("TOPOI_SOLR_REPLICAS", 1),
            # All pages of a volume on one shard, so that sums by volume need no merging.
            "router.field": "volume",
            "collection.configName": upload_configset(self.solr),
            "property.topoi.cloud": "true",
        }
        self._act("CREATE", name=draft, waitForFinalState="true", **layout)

    def adopt(self, draft: str, name: str) -> None:
        replaced = self.holder(name)
        self._act("CREATEALIAS", name=name, collections=draft)
        self.mark(name)
        if replaced:
            self.drop(replaced)

    def drop(self, name: str) -> None:
        if self.holder(alias := name.rpartition("-")[0]) == name:
            self._act("DELETEALIAS", name=alias)
        # With a node down this reports a failure, and yet the collection is gone.
        self.solr.admin("collections", action="DELETE", name=name)

    def mark(self, name: str) -> None:
        self._act("ALIASPROP", name=name, **{"property.marked": time.time()})

    def last_marked(self, name: str) -> float:
        return float(self._act("LISTALIASES").get("properties", {}).get(name, {}).get("marked", 0))


def _count(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isdecimal() and len(text) < 4 and 1 <= int(text) <= MOST_SHARDS):
        raise TopoiError(f"{variable} cannot be “{text}”; set it to a number from 1 to {MOST_SHARDS}.")
    return int(text)


def indexes_of(solr: Solr) -> Indexes:
    return Collections(solr) if solr.admin("info/system")["mode"] == "solrcloud" else Cores(solr)


@contextmanager
def _draft(indexes: Indexes, name: str) -> Iterator[str]:
    draft = f"{name}-{secrets.token_hex(3)}"
    try:
        indexes.create(draft)
        yield draft
    except BaseException:
        with suppress(TopoiError):
            indexes.drop(draft)
        raise


@contextmanager
def new_index(solr: Solr, name: str, pages: int) -> Iterator[str]:
    """Yield the name of an empty index to fill. If it then holds `pages`, it replaces the index `name`."""
    indexes = indexes_of(solr)
    _drop_all(indexes, name, but=indexes.holder(name))
    with _draft(indexes, name) as draft:
        yield draft
        solr.commit(draft)
        if (found := _pages(solr, draft)) != pages:
            raise TopoiError(f"Solr holds {found:,} of {pages:,} pages; see its log, then try again.")
    indexes.adopt(draft, name)


def check_solr(solr: Solr) -> None:
    """Refuse a Solr on which no index could be written, before hours go into training."""
    indexes = indexes_of(solr)
    if isinstance(indexes, Collections):
        upload_configset(solr)
        for variable in ("TOPOI_SOLR_SHARDS", "TOPOI_SOLR_REPLICAS"):
            _count(variable, 1)
    else:
        with _draft(indexes, "topoi-trial") as draft:
            indexes.drop(draft)


def drop_index(solr: Solr, name: str) -> None:
    _drop_all(indexes_of(solr), name)


def _drop_all(indexes: Indexes, name: str, but: str | None = None) -> None:
    for each in indexes.names():
        if each != but and name in (each, each.rpartition("-")[0]):
            indexes.drop(each)


def indexed_pages(solr: Solr, name: str) -> int | None:
    """How many pages the index holds; None if there is no such index, or Solr cannot open it."""
    return _pages(solr, name) if indexes_of(solr).holder(name) else None


def _pages(solr: Solr, name: str) -> int:
    return solr.select(name, {"q": "*:*", "rows": 0})["response"]["numFound"]


def mark(solr: Solr, name: str) -> None:
    """Tell other copies of the project that the index is in use."""
    indexes_of(solr).mark(name)


def last_marked(solr: Solr, name: str) -> float:
    """When the index was written or marked, in seconds since 1970."""
    return indexes_of(solr).last_marked(name)
