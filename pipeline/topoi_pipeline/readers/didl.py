"""The KB's newspapers (Delpher): an MPEG-21 DIDL record, ALTO for each page, a text for each article."""

from dataclasses import dataclass, replace
from pathlib import Path

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import alto, mods
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.hyphens import join_hyphens
from topoi_pipeline.readers.issues import ARTICLE, Area, Issue, Item, described, kind_named, wanted_ids
from topoi_pipeline.readers.markup import Element, attribute, content, contents, find_all, number, parse
from topoi_pipeline.readers.mets_links import Locator
from topoi_pipeline.readers.names import web_address
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import Leaf, NoText, Options, Reading, Source, listing, paged


@dataclass(frozen=True)
class _Part:
    """The issue, a page or an article. Its resources are by their role."""

    id: str
    resources: dict[str, Element]

    def said(self, name: str) -> list[str]:
        record = self.resources.get("metadata")
        return [] if record is None else contents(record, f"*/{name}")

    @property
    def url(self) -> str | None:
        return next(filter(None, map(web_address, self.said("identifier"))), None)

    def file_name(self, role: str) -> str:
        resource = self.resources.get(role)
        return "" if resource is None else attribute(resource, "filename") or resource.get("ref", "")


def _part(item: Element) -> _Part:
    roles = (
        (contents(one, "Descriptor/Statement"), one.find("{*}Resource"))
        for one in find_all(item, "Component")
    )
    return _Part(
        attribute(item, "identifier"), {role[0]: one for role, one in roles if role and one is not None}
    )


class _Record:
    def __init__(self, path: Path):
        if (top := parse(path).find(".//{*}Item")) is None:
            raise NoText("This DIDL record describes nothing.")
        self.locator, self.issue = Locator(path), _part(top)
        parts = list(map(_part, find_all(top, "Item")))
        self.pages = [part for part in parts if "alto" in part.resources or "image" in part.resources]
        self.articles = [part for part in parts if "ocr" in part.resources and part not in self.pages]

    def file(self, part: _Part, role: str) -> Path | None:
        return self.locator.find(name, "", "") if (name := part.file_name(role)) else None

    def volume(self, volume_id: str) -> Volume:
        said = self.issue.said
        record = self.issue.resources.get("metadata")
        places = [] if record is None else find_all(record, "*/spatial")
        metadata = {
            "newspaper": said("title")[:1],
            "publisher": said("publisher"),
            "place": [content(place) for place in places if attribute(place, "type").endswith("creation")],
            "language": list(map(mods.language, said("language"))),
            "identifier": said("recordIdentifier"),
        }
        date = next(filter(None, map(parse_date, said("date"))), None)
        title = next(iter(said("title")), volume_id)
        metadata = {name: values for name, values in metadata.items() if values}
        return Volume(volume_id, title, (), date, self.issue.url, metadata, "the DIDL record")

    def zones(self, article: _Part) -> list[Element]:
        zoning = article.resources.get("metadata/zoning")
        zones = [] if zoning is None else find_all(zoning, "*/article-part")
        return sorted(zones, key=lambda zone: number(zone.get("order")))

    def item(self, article: _Part) -> Item:
        areas = [
            Area(path, block.get("ID"))
            for zone in self.zones(article)
            for blocks in find_all(zone, "blocks")
            if (path := self.locator.find(blocks.get("alto", ""), "", ""))
            for block in blocks
        ]
        kind = next((kind_named(name) or name for name in article.said("subject")), ARTICLE)
        return Item(kind, next(iter(article.said("title")), None), areas, url=article.url)

    def sheet(self, page: _Part, sheet: Sheet) -> Sheet:
        image, resource = self.file(page, "image"), page.resources.get("image")
        sheet.image = str(image) if image else None if resource is None else web_address(resource.get("ref"))
        sheet.label, sheet.url = next(iter(page.said("nativePageNumber")), sheet.label), page.url
        return sheet


def linked_files(path: Path) -> tuple[Path, ...]:
    try:
        record = _Record(path)
    except (TopoiError, OSError):
        # Reading it will report the cause.
        return ()
    parts = [record.issue, *record.pages, *record.articles]
    return tuple(
        dict.fromkeys(filter(None, (record.file(part, role) for part in parts for role in part.resources)))
    )


def read(source: Source, options: Options) -> Reading:
    record = _Record(source.path)
    volume, items = record.volume(source.id), list(map(record.item, record.articles))
    paths = [record.file(page, "alto") for page in record.pages]
    texts = [record.file(article, "ocr") for article in record.articles]
    # The articles' own texts lack what stands between them, so the pages come first.
    has_pages = bool(paths) and all(paths) and (options.sheets or all(item.areas for item in items))
    if any(texts) and not has_pages:
        missing = [one.file_name("ocr") for one, text in zip(record.articles, texts, strict=True) if not text]
        yield from _from_texts(record, volume, items, options)
    elif any(paths):
        missing = [one.file_name("alto") for one, path in zip(record.pages, paths, strict=True) if not path]
        wanted = wanted_ids(items)
        sheets = [
            record.sheet(page, next(alto.sheets(path, wanted[path])) if path else Sheet())
            for page, path in zip(record.pages, paths, strict=True)
        ]
        issue = Issue([] if options.sheets else items, sheets, paths)
        yield from (
            issue.read(source, volume, options) if issue.marks_articles else printed(volume, sheets, options)
        )
    else:
        raise TopoiError(
            "The ALTO and text files that this DIDL record names are not in its folder; put them there."
        )
    if missing:
        yield source.problem(
            f"These files are missing from its folder: {listing(missing)}; put them there.", True
        )


def _from_texts(record: _Record, volume: Volume, items: list[Item], options: Options) -> Reading:
    sheets = {page.id: record.sheet(page, Sheet(label=str(at))) for at, page in enumerate(record.pages, 1)}
    for position, (article, item) in enumerate(zip(record.articles, items, strict=True), 1):
        if path := record.file(article, "ocr"):
            on = (sheets.get(zone.get("pageid", "")) for zone in record.zones(article))
            sheet = next(filter(None, on), Sheet())
            heading, text = _text(path)
            # An article without a heading is given its first words for one, and an advertisement its kind.
            is_printed = heading and item.kind == ARTICLE and not text.startswith(heading[:20])
            leaf = Leaf(
                f"{heading}\n\n{text}" if is_printed else text,
                sheet.label,
                item.heading,
                item.url,
                sheet.image,
                key=f"a{position}",
            )
            yield from paged(described(volume, item), [replace(leaf, article=True)], options)


def _text(path: Path) -> tuple[str | None, str]:
    """An article's heading and its text."""
    root = parse(path)
    text = "\n\n".join(filter(None, map(content, root.iter("{*}p"))))
    return next(iter(contents(root, "title")), None), join_hyphens(text)


def read_articles(source: Source, options: Options) -> Reading:
    """Articles without their record. One alone is a volume of its own name."""
    for position, file in enumerate(source.files, 1):
        heading, text = _text(file.path)
        volume = Volume(source.id, source.id if source.files[1:] else heading or source.id)
        leaf = Leaf(
            text, str(position), heading if source.files[1:] else None, key=f"a{position}", article=True
        )
        yield from paged(volume, [leaf], options)
