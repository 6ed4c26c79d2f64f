"""What a library delivers for one volume: its records, what they name, and what lies beside them."""

import re
from collections import defaultdict
from pathlib import Path

from topoi_pipeline.readers import didl, mets
from topoi_pipeline.readers.decoding import head
from topoi_pipeline.readers.names import stem, volume_folder
from topoi_pipeline.readers.source import File, Source
from topoi_pipeline.runner import Runner

_RECORDS_A_TASK = 20
_DIGEST = rb"[0-9a-fA-F]{32,128}"
# As md5sum, BSD's tools and BagIt write them, or with the name first.
_CHECKSUM = re.compile(rb"%b[ \t]+\*?\S.*|\S.*[ \t=:;,]%b" % (_DIGEST, _DIGEST))
_SUMS = re.compile("manifest|checksum|md5|sha", re.I)
# DDD_010179815 of DDD_010179815_0001_articletext.xml and DDD_010179815_001_alto.xml
_OF_ISSUE = re.compile(r"_\d+_(?:articletext|alto)$")


def _links(files: list[File]) -> list[mets.Linked]:
    return [
        mets.linked_files(file.path) if file.format == "mets" else mets.Linked(didl.linked_files(file.path))
        for file in files
    ]


def _name(record: File) -> str:
    own = re.sub(r"(?i)[-_.]?(?:mets|didl)$|^(?:meta|manifest)$", "", stem(record.name.name))
    return own or stem(record.name.parent.name) or record.format


def delivered(files: list[File], runner: Runner, sheets: bool) -> list[Source]:
    """A source for each volume with a record. METS files that have the same pages are one."""
    records = [file for file in files if file.format in ("mets", "didl")]
    batches = [records[at : at + _RECORDS_A_TASK] for at in range(0, len(records), _RECORDS_A_TASK)]
    found = [linked for batch in runner.map("Following METS files", _links, batches) for linked in batch]
    ranked = sorted(
        zip(records, found, strict=True),
        key=lambda pair: (not pair[1].has_pages, -len(pair[1].pages), len(str(pair[0].path))),
    )
    groups: list[list[tuple[File, mets.Linked]]] = []
    by_page: dict[Path, list[tuple[File, mets.Linked]]] = {}
    for record, linked in ranked:
        group = by_page.get(next(iter(linked.pages), record.path))
        if group and linked.pages <= group[0][1].pages:
            group.append((record, linked))
        else:
            groups.append([(record, linked)])
            by_page |= dict.fromkeys(linked.pages, groups[-1])
    sources = []
    for group in groups:
        own, paths = (
            tuple(record for record, _ in group),
            (path for _, linked in group for path in linked.files),
        )
        sources.append(Source(_name(own[0]), own[0].name, own[0].format, own, tuple(dict.fromkeys(paths))))
    claimed = {path for source in sources for path in source.linked}
    return sources + _article_texts([file for file in files if file.path not in claimed], sheets)


def _article_texts(files: list[File], sheets: bool) -> list[Source]:
    """The KB's articles without their record. The same text may lie beside them as pages."""
    issues: dict[tuple[Path, str], dict[str, list[File]]] = defaultdict(lambda: defaultdict(list))
    if any(file.format == "articletext" for file in files):
        for file in files:
            issues[file.path.parent, _OF_ISSUE.sub("", stem(file.name.name))][file.format].append(file)
    sources = []
    for (_, name), held in issues.items():
        texts, pages = tuple(held["articletext"]), tuple(held["alto"])
        if texts:
            read, passed, as_ = (pages, texts, "pages") if sheets and pages else (texts, pages, "articletext")
            name = name if read[1:] or passed else stem(read[0].name.name)
            sources.append(Source(name, read[0].name, as_, read, tuple(file.path for file in passed)))
    return sources


def side_files(files: list[File], sources: list[Source]) -> list[File]:
    """Lists of checksums, and the settings that programs leave in a delivery's folder."""
    folders = {source.path.parent for source in sources if source.linked}

    def is_beside(file: File) -> bool:
        if file.format not in ("text", "csv", "json") or file.named:
            return False
        if file.format != "json":
            lines = [line.strip() for line in head(file.path)[:2000].splitlines()]
            lines = [line for line in lines[:-1] or lines if line and not line.startswith(b"#")]
            return bool(lines) and all(map(_CHECKSUM.fullmatch, lines))
        # A table is a list of rows, and a text is longer than a few words.
        start = head(file.path).strip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        is_settings = (
            start.startswith(b"{") and file.path.suffix == ".json" and not re.search(rb"\[\s*\{", start)
        )
        is_near = not folders.isdisjoint([file.path.parent, volume_folder(file.path.parent)])
        return is_near and is_settings and not re.search(rb'"(?:[^"\s]+ ){40}', start)

    return [file for file in files if (folders or _SUMS.search(file.name.name)) and is_beside(file)]
