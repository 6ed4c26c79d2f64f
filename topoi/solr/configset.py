"""The files of `solr_conf/`, and how they get to a Solr."""

import io
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from topoi.errors import TopoiError
from topoi.files import fingerprint
from topoi.paths import asset
from topoi.solr.client import Solr

CONFIGSET = "topoi"


def _files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(asset("solr_conf").glob("*.xml"))}


def write_configset(configsets: Path) -> Path:
    """Into the `configsets` folder of a user-managed Solr, which takes no upload."""
    conf = configsets / CONFIGSET / "conf"
    conf.mkdir(parents=True, exist_ok=True)
    for name in _files():
        shutil.copyfile(asset("solr_conf") / name, conf / name)
    return conf.parent


def upload_configset(solr: Solr) -> str:
    """To SolrCloud, under a name that follows the content, so that no served collection's config changes."""
    files = _files()
    name = f"{CONFIGSET}-{fingerprint(*files.values())}"
    if name not in solr.admin("configs", action="LIST")["configSets"]:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for file, content in files.items():
                archive.writestr(file, content)
        upload = {"action": "UPLOAD", "name": name}
        solr.request("admin/configs", upload, packed.getvalue(), "application/octet-stream")
    return name


def check_configset(solr: Solr, core: str) -> None:
    for name, content in _files().items():
        if _meaning(solr.fetch(f"{core}/admin/file", {"file": name})) != _meaning(content):
            raise configset_fault(solr, f"is not that of this version of Topoi ({name} differs)")


def _meaning(content: bytes) -> str:
    return ElementTree.canonicalize(content, strip_text=True)


def configset_fault(solr: Solr, fault: str) -> TopoiError:
    return TopoiError(
        f"The configset “{CONFIGSET}” of Solr at {solr.url} {fault}; "
        "write it with `topoi solr-config SOLR_HOME/configsets` on Solr's machine."
    )
