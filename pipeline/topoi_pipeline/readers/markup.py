"""Parsing XML and HTML, with nothing loaded from outside the file."""

import math
import re
from collections.abc import Iterator
from functools import cache
from html.entities import name2codepoint
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from topoi.errors import TopoiError
from topoi_pipeline.readers.decoding import head, read_text, read_utf8, squeeze, text_blocks, whole

Element: TypeAlias = etree._Element

_DECLARATION = re.compile(rb"\s*<\?xml\s[^>]*>")
_PROLOGUE = re.compile(rb"<!--.*?(?:-->|\Z)|<\?[^>]*>|<!DOCTYPE[^>\[]*(?:\[.*?(?:\]\s*>|\Z)|>)", re.S | re.I)
_PROLOGUE_BYTES = 20_000
_ENTITIES = {name.encode(): b"&#%d;" % code for name, code in name2codepoint.items()}
_TAG = re.compile(rb"<(?:[\w.-]+:)?([\w.-]+)")
_ROOTS = {
    b"alto": "alto",
    b"pcgts": "page",
    b"mets": "mets",
    b"didl": "didl",
    b"djvuxml": "djvu",
    b"tei": "tei",
    b"tei.2": "tei",
    b"teicorpus": "tei",
}
_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "collect_ids": False,
    "remove_comments": True,
    "remove_pis": True,
}
# XHTML's way to write an empty element, which an HTML parser takes for an opening tag.
_SELF_CLOSED = re.compile(rb"<(title|script|style|span|div|p)\b([^<>]*)/>")
_NUMBER = re.compile(r"\s*-?\d{1,18}\s*")
# By the HTML standard, a page that declares ISO 8859-1 is in Windows-1252, with its quotes and dashes.
_CONTROL = re.compile(rb"\xc2([\x80-\x9f])")
_VOID = re.compile(rb"<(?:meta|br)\b[^<>]*/>")
# HTML's parser lets them through, but lxml refuses them in any text that is changed later.
_WITHOUT_CONTROLS = bytes(b if b >= 32 or b in b"\t\n\r" else 32 for b in range(256))


class _Nothing(etree.Resolver):
    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(" ", context)


def _sealed(parser: Any) -> Any:
    """Without `collect_ids`, libxml2 asks for a document's DTD whatever `load_dtd` says."""
    parser.resolvers.add(_Nothing())
    return parser


def sniff(path: Path) -> str:
    """The format of an XML or HTML file."""
    start = head(path)
    position = 0
    while (position := start.find(b"<", position)) >= 0 and (skipped := _PROLOGUE.match(start, position)):
        position = skipped.end()
    root = found[1].lower() if (found := _TAG.match(start, max(position, 0))) else b""
    if root in _ROOTS:
        return _ROOTS[root]
    if root == b"oai-pmh" and (held := {b"mets", b"DIDL"}.intersection(_TAG.findall(start))):
        return "mets" if b"mets" in held else "didl"
    if root == b"document" and re.search(rb"abbyy\.com/FineReader|<charParams", start):
        return "abbyy"
    if root == b"text" and set(_TAG.findall(start, position)) <= {b"text", b"title", b"p"}:
        return "articletext"
    if re.search(rb"""class=["']?ocrx?_|name=["']ocr-""", start):
        return "hocr"
    return "html" if root == b"html" or ".htm" in path.name.lower() else "xml"


def parse(path: Path, blanks_matter: bool = True, line_break: str | None = None, idle: str = "") -> Element:
    """`line_break` is an empty element that may be read as a line end, and `idle` one that says nothing."""
    content = _undeclared(read_utf8(path))
    if b"<!DOCTYPE" in content[:_PROLOGUE_BYTES]:
        # The DTD is not loaded, and mostly defines what HTML does.
        own = {b"lt", b"gt", b"amp", b"quot", *re.findall(rb"<!ENTITY\s+(\w+)", content)}
        known = {name: code for name, code in _ENTITIES.items() if name not in own}
        content = re.sub(rb"&(\w+);", lambda match: known.get(match[1], match[0]), content)
    if idle:
        # Far quicker than parsing them.
        content = re.sub(rb"<%b [^>\n]*+(?<=/)>" % idle.encode(), b"", content)
    try:
        return parse_bytes(
            content.replace(line_break.encode(), b"&#10;") if line_break else content, blanks_matter
        )
    except TopoiError:
        # If the fault is one of the encoding, this says so, and what to do.
        read_text(path)
        raise


def _undeclared(content: bytes) -> bytes:
    """Without the XML declaration, whose encoding no longer holds."""
    declaration = _DECLARATION.match(content)
    return b"\n" * declaration[0].count(b"\n") + content[declaration.end() :] if declaration else content


def parse_bytes(content: bytes, blanks_matter: bool = True) -> Element:
    try:
        return etree.fromstring(
            content, _sealed(etree.XMLParser(**_SAFE, remove_blank_text=not blanks_matter))
        )
    except etree.XMLSyntaxError as error:
        raise _broken(error) from None


def stream(path: Path, *tags: str) -> Iterator[Element]:
    """The elements with these tags, in a file of any size. Each is emptied when the next is asked for."""
    parser = _sealed(etree.XMLPullParser(("end",), tag=tags, **_SAFE))
    blocks = map(str.encode, text_blocks(path))
    try:
        for block in chain([_undeclared(next(blocks, b""))], blocks):
            parser.feed(block)
            for _, element in parser.read_events():
                yield element
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _broken(error) from None


def _broken(error: etree.XMLSyntaxError) -> TopoiError:
    cause = re.sub(
        r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt)[^,]*", "", " ".join(str(error.msg).split())
    )
    return TopoiError(f"The XML is broken or past a limit ({cause}); correct it or get a new copy.")


def parse_html(path: Path) -> Element:
    text = "".join(whole(text_blocks(path), path))
    if "http://www.w3.org/1999/xhtml" in text[:2000] and "</html" not in text[-2000:]:
        raise TopoiError("The XHTML is broken: it ends before </html>; get a whole copy.")
    return _html_tree(_CONTROL.sub(lambda found: found[1].decode("cp1252", "ignore").encode(), text.encode()))


def html_tree(text: str) -> Element:
    return _html_tree(text.encode())


def _html_tree(content: bytes) -> Element:
    content = _undeclared(content).translate(_WITHOUT_CONTROLS)
    if content.count(b"/>") > len(_VOID.findall(content)):
        content = _SELF_CLOSED.sub(rb"<\1\2></\1>", content)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, collect_ids=False)
    root = etree.fromstring(content, parser) if content.strip() else None
    for error in parser.error_log.filter_from_fatals():
        raise TopoiError(f"The HTML is broken or past a limit in line {error.line}; correct it.")
    return etree.Element("html") if root is None else root


def local(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """In any namespace."""
    for key, value in element.items():
        if key.rpartition("}")[2] == name:
            return value.strip()
    return ""


def find_all(element: Element, path: str) -> list[Element]:
    """Like `findall`, in any namespace."""
    return element.findall(_in_any_namespace(path))


@cache
def _in_any_namespace(path: str) -> str:
    return re.sub(r"(?:^|(?<=/))(?=[A-Za-z])", "{*}", path)


def all_text(element: Element, between: str = "") -> str:
    return between.join(element.itertext()) if len(element) else element.text or ""


def content(element: Element) -> str:
    return squeeze(all_text(element))


def contents(element: Element, path: str) -> list[str]:
    """The distinct texts at a path."""
    return list(dict.fromkeys(filter(None, map(content, find_all(element, path)))))


def number(text: str | None) -> float:
    """For sorting: whatever has no number comes last."""
    return int(text) if text and _NUMBER.fullmatch(text) else math.inf
