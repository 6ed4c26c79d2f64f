"""IIIF manifests (Presentation 2 and 3), which give a volume its description and its images."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from topoi.corpus import Date, Page, Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import json_rows
from topoi_pipeline.readers.columns import Columns
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.decoding import head, squeeze
from topoi_pipeline.readers.names import stem, web_address
from topoi_pipeline.readers.source import NoText, Options, Reading, Source
from topoi_pipeline.shards import Problem

_DATE_LABEL = re.compile(r"date|datum|year|jahr|creat(?:ion|ed)|entstehung|issued|published", re.I)
# Of the digital copy, its record, or a person.
_OTHER_DATE = re.compile(
    r"digit|num[ée]ris|record|scan|updat|modif|chang|aktualis|änder|mise (?:à jour|en ligne)|online"
    r"|added|upload|captur|acqui|access|erwerb|birth|death",
    re.I,
)
_WIDTH = 1600


def is_manifest(path: Path) -> bool:
    start = head(path).replace(b"\\/", b"/")
    return bool(
        re.search(
            rb'"@context"[^}]{0,300}?iiif\.io/api/presentation|"@?type"\s*:\s*"(?:sc:Manifest|sc:Canvas)"',
            start,
        )
    )


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(holder: dict[str, Any], *path: str) -> list[dict[str, Any]]:
    found = [holder]
    for name in path:
        found = [inner for one in found for inner in _list(one.get(name)) if isinstance(inner, dict)]
    return found


def _texts(value: Any) -> list[str]:
    """The strings of a value in any of IIIF's forms, in its first language, without HTML."""
    if isinstance(value, dict):
        return _texts(value["@value"] if "@value" in value else next(iter(value.values()), None))
    if isinstance(value, list):
        languages = [one.get("@language") if isinstance(one, dict) else None for one in value]
        return [
            text
            for one, its in zip(value, languages, strict=True)
            if its == languages[0]
            for text in _texts(one)
        ]
    text = squeeze(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", str(value)))) if value is not None else ""
    return [text] if text else []


def _address(value: Any) -> str | None:
    addresses = (one.get("id") or one.get("@id") if isinstance(one, dict) else one for one in _list(value))
    return next((web_address(address) for address in addresses if isinstance(address, str)), None)


def _image(canvas: dict[str, Any]) -> str | None:
    for body in _objects(canvas, "images", "resource") + _objects(canvas, "items", "items", "body"):
        picture = next(iter(_objects(body, "default") + _objects(body, "items")), body)
        address, service = _address(picture), _address(picture.get("service"))
        if service and not re.search(r"\.(?:jpe?g|png|webp)$", (address or "").partition("?")[0], re.I):
            return f"{service.rstrip('/')}/full/{_request(picture)}.jpg"
        if address:
            return address
    return None


def _request(picture: dict[str, Any]) -> str:
    """Size, rotation and quality, within what the level and version of its image service offer."""
    service = next(iter(_objects(picture, "service")), {})
    about = " ".join(str(service.get(name, "")) for name in ("profile", "@context", "type", "@type"))
    whole = "max" if re.search(r"image/3|ImageService3", about) else "full"
    is_third = whole == "max"
    if "level0" in about:
        offered = [(size.get("width"), size.get("height")) for size in _objects(service, "sizes")]
        sizes = [(wide, high) for wide, high in offered if isinstance(wide, int) and isinstance(high, int)]
        width, height = min(sizes, key=lambda size: abs(size[0] - _WIDTH), default=(0, 0))
        size = whole if width < _WIDTH / 2 else f"{width},{height if is_third else ''}"
    elif isinstance(picture.get("width"), int) and picture["width"] <= _WIDTH:
        size = whole
    else:
        size = f"{_WIDTH}," if "level1" in about else f"!{_WIDTH},{_WIDTH}"
    return f"{size}/0/{'native' if re.search(r'image/1|image-api|ImageService1', about) else 'default'}"


def _date(manifest: dict[str, Any], row: dict[str, list[str]], named: Date | None) -> Date | None:
    written = (" ".join(texts) for label, texts in row.items() if _DATE_LABEL.search(label))
    stated = named or next(filter(None, map(parse_date, written)), None)
    # navDate has to name a day, so 1 January stands for a whole year.
    day = next(
        (parse_date(text[:10].partition("-01-01")[0]) for text in _texts(manifest.get("navDate"))), None
    )
    is_finer = (
        stated and day and day.day and not stated.day and stated.year_from == stated.year_to == day.year
    )
    return day if is_finer or not stated else stated


def _volume(volume: Volume, manifest: dict[str, Any], options: Options) -> Volume:
    """What the source itself says stands; the manifest fills the gaps."""
    row: dict[str, list[str]] = {}
    for entry in _objects(manifest, "metadata"):
        for label in _texts(entry.get("label"))[:1]:
            row.setdefault(label, []).extend(_texts(entry.get("value")))
    columns = Columns.of((label for label in row if not label.startswith("_")), options.columns)
    metadata = columns.metadata(row)
    authors = tuple(metadata.pop("author", ()))
    own = {label: texts for label, texts in row.items() if not _OTHER_DATE.search(label)}
    title = columns.get(row, "title") or next(iter(_texts(manifest.get("label"))), "")
    link = web_address(columns.get(row, "url")) or _address(
        manifest.get("homepage") or manifest.get("related")
    )
    return Volume(
        volume.id,
        title if title and volume.title in (None, volume.id) else volume.title,
        volume.authors or authors,
        volume.date or _date(manifest, own, columns.date(row)[0]),
        volume.url or link,
        metadata | volume.metadata,
        volume.dated_by if volume.date else "the IIIF manifest",
    )


def _load(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    manifest = json_rows.load(path)
    if not isinstance(manifest, dict):
        raise TopoiError("This is no IIIF manifest; get a new copy.")
    sequences = _objects(manifest, "sequences")
    return manifest, _objects(sequences[0], "canvases") if sequences else _objects(manifest, "items")


def read(source: Source, options: Options) -> Reading:
    _load(source.path)
    raise NoText(
        "A IIIF manifest holds no text; put it into the folder of its page files, or name it like its text."
    )


def enrich(items: Iterable[Page | Problem], source: Source, options: Options) -> Iterator[Page | Problem]:
    """Pages get their canvas by position if the numbers agree, and else by the name of its image."""
    assert source.manifest
    held = list(items)
    pages = [item for item in held if isinstance(item, Page)]
    yield from (item for item in held if isinstance(item, Problem))
    try:
        manifest, canvases = _load(source.manifest.path)
    except TopoiError as error:
        yield Problem(str(source.manifest.name), str(error), fatal=True)
        yield from pages
        return
    keys = list(dict.fromkeys(page.id.partition("~")[0] for page in pages))
    if len(keys) == len(canvases):
        matched = dict(zip(keys, canvases, strict=True))
    else:
        named: dict[str, list[dict[str, Any]]] = {}
        for canvas in canvases:
            for part in {stem(part) for part in re.split(r"/|%2[Ff]", _image(canvas) or "")}:
                named.setdefault(f"{source.id}-{part}", []).append(canvas)
        matched = {
            key: named[key][0] for key in keys if len(named.get(key, ())) == 1 and source.format == "pages"
        }
    if len(matched) < len(keys):
        cause = (
            f"It has {len(canvases):,} images for {len(keys):,} pages, so some pages have none; add the rest."
        )
        yield Problem(str(source.manifest.name), cause, fatal=False)
    volumes = {page.volume.id: page.volume for page in pages}
    volumes = {name: _volume(volume, manifest, options) for name, volume in volumes.items()}
    for page in pages:
        canvas = matched.get(page.id.partition("~")[0], {})
        label = next(iter(_texts(canvas.get("label"))), "").strip("- ") if source.format == "pages" else ""
        yield replace(
            page,
            volume=volumes[page.volume.id],
            label=label or page.label,
            image=page.image or _image(canvas),
        )
