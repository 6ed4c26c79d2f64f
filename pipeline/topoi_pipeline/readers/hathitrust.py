"""A HathiTrust volume: `ID.zip` with its pages, beside `ID.mets.xml` and perhaps a record `ID.json`."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from topoi.corpus import Volume
from topoi_pipeline.readers import marc
from topoi_pipeline.readers.dates import date_of_part
from topoi_pipeline.readers.decoding import head, squeeze
from topoi_pipeline.readers.json_rows import load
from topoi_pipeline.readers.markup import Element, contents, find_all, parse_bytes

# Under this name the record of the Bibliographic API lies among the unpacked files, where it is no source.
_RECORD = ".record.json"
_PART = re.compile(r"(.+?)\.(?:mets\.xml|json|zip)")


def package(path: Path) -> tuple[Path, dict[str, Path]] | None:
    """If the file is part of a packed volume: the archive, and by their names the files to be put into it."""
    if not (part := _PART.fullmatch(path.name)):
        return None
    archive, mets, record = (path.with_name(f"{part[1]}.{end}") for end in ("zip", "mets.xml", "json"))
    if not (mets.is_file() and zipfile.is_zipfile(archive)):
        return None
    beside = {mets.name: mets} | ({_RECORD: record} if b'"marc-xml"' in head(record) else {})
    with zipfile.ZipFile(archive) as packed:
        has_pages = any(re.search(r"\d\.(?:txt|xml|html)$", name) for name in packed.namelist())
    return (archive, beside) if has_pages and path in (archive, *beside.values()) else None


def described(volume: Volume, path: Path, roots: Sequence[Element]) -> Volume:
    """A volume for which its METS files have no MODS. They may have MARC, as the scanner's own does."""
    records = [one for root in roots for one in find_all(root, "dmdSec//xmlData") if marc.is_record(one)]
    handle = next((root.get("OBJID", "") for root in roots if _is_hathitrust(root)), "")
    issue = ""
    if (file := path.with_name(_RECORD)).is_file() and isinstance(reply := load(file), dict):
        texts = (one.get("marc-xml") for one in dict(reply.get("records") or {}).values())
        records = [parse_bytes(text.encode()) for text in texts if text] + records
        own = [item for item in reply.get("items", ()) if item.get("htid") == handle]
        issue = squeeze(own[0].get("enumcron") or "") if own else ""
    if records:
        volume = marc.describe(volume.id, records[0])
    if issue:
        # "v.3 1793" is one volume of a serial, whose record spans them all.
        date = date_of_part(issue, volume.date)
        volume = replace(volume, title=f"{volume.title}, {issue}", date=date or volume.date)
    if not handle:
        return volume
    metadata = volume.metadata | {"identifier": [handle]}
    return replace(volume, url=f"https://hdl.handle.net/2027/{handle}", metadata=metadata)


def _is_hathitrust(root: Element) -> bool:
    makers = " ".join(contents(root, "metsHdr/agent/name"))
    is_theirs = any("hathitrust" in space for space in root.nsmap.values()) or makers in (
        "DLPS",
        "HathiTrust",
    )
    return is_theirs and bool(re.fullmatch(r"[a-z0-9]{2,5}\.\S+", root.get("OBJID", "")))
