"""A source's pages as records in the schema `PAGES`, with the columns of `TEXTS` beside them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from topoi import words
from topoi.archives import DAMAGE
from topoi.corpus import OPEN, Date, Page
from topoi.errors import TopoiError
from topoi_pipeline.readers import READERS
from topoi_pipeline.readers.iiif import enrich
from topoi_pipeline.readers.names import printable
from topoi_pipeline.readers.source import NoText, Options, Source, listing
from topoi_pipeline.shards import Problem

Record = dict[str, Any]


@lru_cache(maxsize=1 << 12)
def date_fields(date: Date | None) -> Record:
    return {
        "date": date and str(date),
        "year": date and date.year,
        "year_from": date.year_from if date and date.year_from > -OPEN else None,
        "year_to": date.year_to if date and date.year_to < OPEN else None,
        "month": date and date.month,
        "day": date and date.day,
    }


def _left_out(page: Page) -> dict[str, int]:
    texts = defaultdict(list)
    for aside in page.asides:
        texts[aside.kind].append(aside.text)
    return {kind: words.count(" ".join(own)) for kind, own in texts.items()}


def _record(page: Page) -> Record:
    volume = page.volume
    return {
        "id": page.id,
        "volume": volume.id,
        "page": page.label,
        "chunk": page.chunk,
        "title": volume.title,
        **date_fields(volume.date),
        "chapter": page.chapter,
        "url": page.url or volume.url,
        "image": page.image and printable(page.image),
        "metadata": {"author": list(volume.authors), **volume.metadata}
        if volume.authors
        else volume.metadata,
        "article": page.article,
        "dated_by": volume.date and volume.dated_by,
        "left_out": _left_out(page) if page.asides else None,
        "asides": [aside._asdict() for aside in page.asides] if page.asides else None,
        "tagged": [name._asdict() for name in page.tagged] if page.tagged else None,
        "text": page.text,
    }


def _dated(page: Page, source: Source) -> Page:
    """The date in the source's name fills a gap, or gives the day of a year that the source states."""
    own, named = page.volume.date, source.date
    is_finer = own and named and named.day and own in (Date.of(named.year_from), replace(named, day=None))
    if page.volume.datable and (not own or is_finer):
        return replace(page, volume=replace(page.volume, date=named, dated_by=source.dated_by))
    return page


def records(source: Source, options: Options) -> Iterator[Record | Problem]:
    """Whatever goes wrong in a source becomes a problem; the pages before it stand."""
    pages = problems = with_text = 0
    try:
        items = READERS[source.format][0](source, options)
        for item in enrich(items, source, options) if source.manifest else items:
            if isinstance(item, Problem):
                problems += 1
                yield replace(item, cause=printable(item.cause))
            else:
                pages, with_text = pages + 1, with_text + bool(item.text)
                yield _record(_dated(item, source) if source.date else item)
        if not pages and not problems:
            raise NoText("The file holds no text; remove it or replace it.")
        if not with_text and not problems:
            yield source.problem("Every page is blank; check that OCR has been run.", fatal=False)
    except TopoiError as error:
        yield source.problem(
            printable(str(error)), fatal=source.files[0].named or not isinstance(error, NoText)
        )
    except (*DAMAGE, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        yield source.problem(f"The file cannot be read ({cause}); get a sound copy of it.", fatal=True)


class Ids:
    """Keeps page ids unique, and remembers those that were not."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def unique(self, page_id: str) -> str:
        self._uses[page_id] += 1
        return page_id if (uses := self._uses[page_id]) == 1 else self.unique(f"{page_id}~copy{uses}")

    def problems(self) -> list[Problem]:
        repeated = [page_id for page_id, uses in self._uses.items() if uses > 1]
        cause = f"More than one page has the id {listing(repeated)}; give each its own, or remove the copies."
        return [Problem("ids", cause, fatal=True)] if repeated else []
