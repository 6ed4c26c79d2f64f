"""Creating and dropping the index of a build: one core each."""

from topoi.errors import Unavailable
from topoi.solr.client import Solr

CONFIGSET = "topoi"


def index_name(build: str) -> str:
    return f"topoi-{build}"


def create_index(solr: Solr, name: str) -> None:
    """An empty index, in place of any that has this name."""
    drop_index(solr, name)
    solr.admin("cores", action="CREATE", name=name, configSet=CONFIGSET)


def drop_index(solr: Solr, name: str) -> None:
    if _exists(solr, name):
        solr.admin("cores", action="UNLOAD", core=name, deleteInstanceDir="true")


def indexed_pages(solr: Solr, name: str) -> int | None:
    """How many pages the index holds; None if there is no such index."""
    if not _exists(solr, name):
        return None
    return solr.select(name, {"q": "*:*", "rows": 0})["response"]["numFound"]


def _exists(solr: Solr, name: str) -> bool:
    reply = solr.admin("cores", action="STATUS", core=name, indexInfo="false")
    if reply["status"][name].get("isLoading"):
        raise Unavailable("Solr is still loading the index; try again in a moment.")
    return bool(reply["status"][name]) or name in reply["initFailures"]
