"""What Zotero and its like export, as the rows of a catalogue: RDF, RIS and BibTeX."""

import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from topoi.errors import TopoiError
from topoi_pipeline.readers.decoding import read_text
from topoi_pipeline.readers.grids import Row
from topoi_pipeline.readers.markup import Element, content, contents, find_all, local, parse

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# The column that has an item's files, under the name that Zotero's CSV gives it.
_ATTACHMENTS = "File Attachments"
_BIBTEX = {"address": "place", "location": "place", "journal": "publication title", "keywords": "manual tags"}
_BIBTEX |= {"origdate": "original date", "note": "extra"}
_BIBTEX |= dict.fromkeys(["journaltitle", "booktitle"], "publication title")
_BIBTEX |= {
    name: name for name in ("title", "date", "year", "month", "publisher", "edition", "url", "volume")
}
_RIS = {
    "title": ("title", "primary_title"),
    "author": ("authors", "first_authors"),
    "date": ("date",),
    "year": ("year", "publication_year"),
    "publication title": ("secondary_title", "journal_name"),
    "publisher": ("publisher",),
    "place": ("place_published",),
    "edition": ("edition",),
    "volume": ("volume",),
    "manual tags": ("keywords",),
    "item type": ("type_of_reference",),
}


def ris_rows(path: Path, mapping: Mapping[str, str]) -> Iterator[Row]:
    import rispy

    files = ("file_attachments1", "file_attachments2", "figure")
    try:
        # The library passes over a line whose spaces and hyphen are not exactly the standard's.
        text = re.sub(r"(?m)^([A-Z][A-Z0-9])[^\S\n]+[-–—][^\S\n]?", r"\1  - ", read_text(path))
        entries = rispy.loads(text, list_tags=[*rispy.LIST_TYPE_TAGS, "L1", "L2", "L4"])
    except (ValueError, KeyError, OSError) as error:
        raise TopoiError(f"This is no sound RIS file ({error}); export it again.") from None
    for number, entry in enumerate(entries, 1):
        row = {name: next(filter(None, map(entry.get, tags)), None) for name, tags in _RIS.items()}
        # RIS writes 1871/03// for March 1871.
        row |= {
            name: re.sub(r"/+(?:\D.*)?$", "", row[name] or "").replace("/", "-") for name in ("date", "year")
        }
        links = [unquote(link) if "://" in link else link for tag in files for link in entry.get(tag, ())]
        yield f"entry {number}", row | {"url": next(iter(entry.get("urls", ())), None), _ATTACHMENTS: links}


def bibtex_rows(path: Path, mapping: Mapping[str, str]) -> Iterator[Row]:
    import bibtexparser
    from bibtexparser.middlewares.names import split_multiple_persons_names
    from pylatexenc.latex2text import LatexNodes2Text

    # Its warnings are reported below.
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library, plain = (
        bibtexparser.parse_string(read_text(path).replace("\u00a0", " ")),
        LatexNodes2Text().latex_to_text,
    )
    for entry in library.entries:
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        if any(" " in name or "\n" in name for name in fields):
            yield f"entry {entry.key}", "has words between its fields; correct it"
        row: dict[str, Any] = dict.fromkeys(_BIBTEX.values())
        row |= {name: plain(fields[key]) for key, name in _BIBTEX.items() if key in fields}
        for role in ("author", "editor"):
            row[role] = list(map(plain, split_multiple_persons_names(fields.get(role, ""))))
        row |= {"manual tags": (row["manual tags"] or "").split(","), "url": fields.get("url")}
        links = [_bibtex_path(link) for link in re.split(r"(?<!\\);", fields.get("file", "")) if link]
        yield f"entry {entry.key}", row | {"item type": entry.entry_type, _ATTACHMENTS: links}
    for block in library.failed_blocks:
        yield f"line {(block.start_line or 0) + 1}", "begins an entry that is broken or repeated; correct it"


def _bibtex_path(link: str) -> str:
    """A bare path, or `title:path:type`."""
    parts = re.split(r"(?<!\\):", link)
    return re.sub(r"\\([\\:;_&%#$])", r"\1", ":".join(parts[1:-1]) if len(parts) > 2 else link)


def _people(item: Element, role: str) -> list[str]:
    names = (
        [*contents(person, "surname"), *contents(person, "givenName"), *contents(person, "givenname")]
        for person in find_all(item, f"{role}//Person")
    )
    return [", ".join(name) for name in names]


def rdf_rows(path: Path, mapping: Mapping[str, str]) -> Iterator[Row]:
    """Zotero RDF, in which items and their attachments stand side by side."""
    root = parse(path)
    nodes = [node for node in root if contents(node, "itemType")]
    # A journal with an ISSN stands beside its articles.
    wholes = {key: contents(node, "title") for node in root if (key := node.get(f"{_RDF}about"))}
    files = {
        node.get(f"{_RDF}about"): part.get(f"{_RDF}resource", "")
        for node in nodes
        for part in node
        if local(part) in ("resource", "path")
    }
    items = [node for node in nodes if contents(node, "itemType") not in (["attachment"], ["note"])]
    for number, item in enumerate(items, 1):
        links = (files.get(link.get(f"{_RDF}resource")) for link in find_all(item, "link"))
        yield (
            f"item {number}",
            {
                "title": contents(item, "title")[:1],
                "author": _people(item, "authors"),
                "editor": _people(item, "editors"),
                "date": contents(item, "date")[:1],
                "publication title": contents(item, "isPartOf/*/title")
                or [
                    title
                    for one in find_all(item, "isPartOf")
                    for title in wholes.get(one.get(f"{_RDF}resource", ""), ())
                ],
                "extra": contents(item, "description"),
                "publisher": contents(item, "publisher//name"),
                "place": contents(item, "publisher//locality"),
                "url": contents(item, "identifier/URI/value")[:1],
                "manual tags": list(map(content, find_all(item, "subject"))),
                "item type": contents(item, "itemType"),
                _ATTACHMENTS: list(filter(None, links)),
            },
        )
