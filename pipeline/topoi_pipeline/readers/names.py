"""What the names of files and folders say, and where a link may lead."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import unquote

from topoi_pipeline.readers.decoding import COMPRESSIONS

AnyPath = TypeVar("AnyPath", bound=PurePath)

IMAGES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".tif", ".tiff", ".jp2", ".bmp")
_EXTENSIONS = re.compile(
    r"(?:\.(?:txt|text|md|markdown|xml|alto|page|hocr|x?html?|tei(?:-p5)?|mets|pdf|docx|[ct]sv|tab|jsonl?|ndjson|xls[xmb]?|ods"
    r"|odt|rtf|epub|doc|rdf|ris|bib|parquet|gz|bz2|xz|zip|t[agbx]z|tar|jpe?g|png|webp|gif|tiff?|jp2|bmp))+$",
    re.I,
)
_KIND = (
    r"(?:alto|page|pagexml|hocr|ocr|txt|text|plain|fulltext|volltext|xml|tei|pdf"
    r"|images?|img|jpe?g|tiff?|png|media)"
)
_KIND_FOLDER = re.compile(rf"{_KIND}(?:[-_ ]?{_KIND})*\d?|ocr-d-.*|default|max|master", re.I)
_KIND_ENDING = re.compile(rf"(?:[-_.]{_KIND})+$", re.I)
_DOI = re.compile(r"(?:doi:)?(10\.\d{4,}/\S+)")
_WEB = re.compile(r"https?://\S", re.I)


def printable(text: str) -> str:
    """Without the stray bytes of a file name that is not UTF-8."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="replace")


def suffix(name: str) -> str:
    """The extension, less that of a compression."""
    base, dot, last = name.lower().rpartition(".")
    return suffix(base) if dot + last in COMPRESSIONS else dot and dot + last


@lru_cache(maxsize=1 << 16)
def stem(name: str) -> str:
    """The last part of a path without its known extensions; other dots belong to the name."""
    last = name.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return unicodedata.normalize("NFC", printable(_EXTENSIONS.sub("", last) or last))


@lru_cache(maxsize=1 << 12)
def volume_folder(folder: AnyPath) -> AnyPath:
    """The same for `book`, `book/alto`, `book/ocr/txt` and `book_alto`."""
    while _KIND_FOLDER.fullmatch(folder.name):
        folder = folder.parent
    shorter = _KIND_ENDING.sub("", folder.name)
    return folder.with_name(shorter) if shorter.strip(".") else folder


def page_key(path: PurePath) -> str:
    """The same for `0017.hocr`, `0017_alto.xml` and `OCR-D-OCR/OCR-D-OCR_0017.xml`."""
    name = stem(path.name)
    if path.parent.name.upper().startswith("OCR-D-"):
        name = name.removeprefix(path.parent.name + "_")
    return _KIND_ENDING.sub("", name) or name


def web_address(text: str | None) -> str | None:
    """The link, if a browser can safely be sent to it."""
    text = (text or "").strip()
    if text.lower().startswith("urn:nbn:"):
        return f"https://nbn-resolving.org/{text}"
    if doi := _DOI.fullmatch(text):
        return f"https://doi.org/{doi[1]}"
    if text.startswith("www."):
        return f"https://{text}"
    return text if _WEB.match(text) else None


def inside(folder: Path, link: str) -> Path | None:
    """The file that a relative link names, unless it is missing or lies outside the folder."""
    try:
        path = (folder / link.replace("\\", "/")).resolve()
        return path if path.is_file() and path.is_relative_to(folder.resolve()) else None
    except (OSError, ValueError, RuntimeError):
        return None


def image_address(link: str | None, folder: Path) -> str | None:
    """An image on the web, or the absolute path of one inside the folder."""
    if not link or _WEB.match(link):
        return link or None
    path = link.lower().endswith(IMAGES) and (inside(folder, link) or inside(folder, unquote(link)))
    return str(path) if path and path.suffix.lower() in IMAGES else None
