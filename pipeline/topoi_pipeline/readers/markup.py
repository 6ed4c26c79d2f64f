"""Parsing XML and HTML, with nothing loaded from outside the file."""

import re
from html.entities import name2codepoint
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from topoi.errors import TopoiError
from topoi_pipeline.readers.decoding import head, squeeze, text_blocks, whole

Element: TypeAlias = etree._Element

_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>")
_PROLOGUE = re.compile(rb"<!--.*?(?:-->|\Z)|<\?[^>]*>|<!DOCTYPE[^>\[]*(?:\[.*?(?:\]\s*>|\Z)|>)", re.S | re.I)
_TAG = re.compile(rb"<(?:[\w.-]+:)?([\w.-]+)")
_ROOTS = {
    b"alto": "alto",
    b"pcgts": "page",
    b"mets": "mets",
    b"tei": "tei",
    b"tei.2": "tei",
    b"teicorpus": "tei",
}
# XHTML's way to write an empty element, which an HTML parser takes for an opening tag.
_SELF_CLOSED = re.compile(r"<(title|script|style|span|div|p)\b([^<>]*)/>")
_VOID = re.compile(r"<(?:meta|br)\b[^<>]*/>")


def sniff(path: Path) -> str:
    """The format of an XML or HTML file."""
    start = head(path)
    position = 0
    while (position := start.find(b"<", position)) >= 0 and (skipped := _PROLOGUE.match(start, position)):
        position = skipped.end()
    root = found[1].lower() if (found := _TAG.match(start, max(position, 0))) else b""
    if root in _ROOTS:
        return _ROOTS[root]
    if root == b"oai-pmh" and b"mets" in _TAG.findall(start):
        return "mets"
    if re.search(rb"""class=["']?ocrx?_|name=["']ocr-""", start):
        return "hocr"
    return "html" if root == b"html" or ".htm" in path.name.lower() else "xml"


def parse(path: Path, blanks_matter: bool = True, line_break: str | None = None) -> Element:
    """`line_break` is an empty element that may be read as a line end."""
    text = _text(path)
    if "<!DOCTYPE" in text[:5000]:
        # The DTD is not loaded, and mostly defines what HTML does.
        own = {"lt", "gt", "amp", "quot", *re.findall(r"<!ENTITY\s+(\w+)", text)}
        known = {name: f"&#{code};" for name, code in name2codepoint.items() if name not in own}
        text = re.sub(r"&(\w+);", lambda match: known.get(match[1], match[0]), text)
    content = text.encode()
    return parse_bytes(
        content.replace(line_break.encode(), b"&#10;") if line_break else content, blanks_matter
    )


def _text(path: Path) -> str:
    """Without the XML declaration, whose encoding no longer holds."""
    text = "".join(whole(text_blocks(path), path))
    declaration = _DECLARATION.match(text)
    return "\n" * declaration[0].count("\n") + text[declaration.end() :] if declaration else text


def parse_bytes(content: bytes, blanks_matter: bool = True) -> Element:
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=not blanks_matter,
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(
            r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt)[^,]*", "", " ".join(str(error.msg).split())
        )
        raise TopoiError(
            f"The XML is broken or past a limit ({cause}); correct it or get a new copy."
        ) from None


def parse_html(path: Path) -> Element:
    text = _text(path)
    if "http://www.w3.org/1999/xhtml" in text[:2000] and "</html" not in text[-2000:]:
        raise TopoiError("The XHTML is broken: it ends before </html>; get a whole copy.")
    if text.count("/>") > len(_VOID.findall(text)):
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, collect_ids=False)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    for error in parser.error_log.filter_from_fatals():
        raise TopoiError(f"The HTML is broken or past a limit in line {error.line}; correct it.")
    return etree.Element("html") if root is None else root


def local(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def find_all(element: Element, path: str) -> list[Element]:
    """Like `findall`, in any namespace."""
    return element.findall(re.sub(r"(?:^|(?<=/))(?=[A-Za-z])", "{*}", path))


def content(element: Element) -> str:
    return squeeze("".join(element.itertext()))


def contents(element: Element, path: str) -> list[str]:
    """The distinct texts at a path."""
    return list(dict.fromkeys(filter(None, map(content, find_all(element, path)))))


def number(text: str | None) -> float:
    """For sorting: whatever has no number comes last."""
    return int(text) if text and re.fullmatch(r"\s*-?\d{1,18}\s*", text) else float("inf")
