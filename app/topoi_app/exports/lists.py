"""Result lists in full. Nothing is fetched before it is needed."""

from collections.abc import Iterator

from topoi_app.exports.tables import batches
from topoi_app.research.corpus.asides import asides_of, words_aside
from topoi_app.research.corpus.index import Ranked
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.table import Table

PAGE_COLUMNS = ["id", "volume", "title", "page", "date", "year", "chapter", "url"]


def page_columns(fields: list[str], *others: str) -> list[str]:
    """A metadata field may be called anything, `score` included."""
    own = [*PAGE_COLUMNS, *others]
    return [*PAGE_COLUMNS, *(f"metadata:{name}" if name in own else name for name in fields), *others]


def page_cells(page: Reference, fields: list[str]) -> list[str | int | None]:
    described = ("; ".join(page.metadata[name]) if name in page.metadata else None for name in fields)
    return [
        page.id,
        page.volume,
        page.title,
        page.page,
        page.date,
        page.year,
        page.chapter,
        page.url,
        *described,
    ]


def _ranked(selection: Selection) -> Iterator[Ranked]:
    hits = selection.every_hit()
    return selection.folded(hits) if selection.query.reprints == "fold" else hits


def every_page(selection: Selection) -> Iterator[Reference]:
    for batch in batches(_ranked(selection)):
        yield from references(selection.build, [hit.row for hit in batch])


def hit_table(selection: Selection, *, with_text: bool = False) -> Table:
    build = selection.build
    fields, originals = build.bundle.manifest.fields, build.bundle.column("original")

    has_asides = with_text and bool(words_aside(build))

    def rows() -> Iterator[list]:
        for batch in batches(_ranked(selection)):
            found = [hit.row for hit in batch]
            firsts = build.bundle.pages["id"].take(originals[found]).to_pylist()
            texts = [[text] for text in build.bundle.texts(found)] if with_text else [[]] * len(found)
            if has_asides:
                for cells, asides in zip(texts, asides_of(build, found), strict=True):
                    cells.append("\n".join(f"{aside.kind}: {aside.text}" for aside in asides))
            for hit, page, first, text in zip(batch, references(build, found), firsts, texts, strict=True):
                yield [*page_cells(page, fields), hit.score, None if first == page.id else first, *text]

    return Table(
        page_columns(fields, "score", "reprint_of", *["text"] * with_text, *["asides"] * has_asides), rows()
    )
