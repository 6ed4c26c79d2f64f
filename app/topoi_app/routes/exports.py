"""Downloads: whole result lists, the data of charts, and citations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.exports import company, lists, names
from topoi_app.exports.citations import CITATION_WRITERS, Citation, CitationFormat, cite, openings
from topoi_app.exports.footnotes import Footnote, as_lines, footnote
from topoi_app.exports.freezing import answer
from topoi_app.exports.tables import TABLE_WRITERS, Item, TableFormat, batches
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.concordance import every_line, line_table
from topoi_app.research.views.table import Table
from topoi_app.routes.context import Audited, CurrentBuild, OpenWorkspace, Selected
from topoi_app.routes.guard.access import Reader
from topoi_app.routes.guard.proxy import is_https
from topoi_app.workspace.bookmarks import bookmarks
from topoi_app.workspace.findings import View

router = APIRouter(include_in_schema=False)

Exported = Literal[View, "texts"]
CitedAs = Literal[CitationFormat, "txt"]
INCOMPLETE = b"\r\nINCOMPLETE: this download failed here. Download it again.\r\n"
_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "ris": "application/x-research-info-systems; charset=utf-8",
    "bib": "application/x-bibtex; charset=utf-8",
    "csl.json": "application/vnd.citationstyles.csl+json",
    "txt": "text/plain; charset=utf-8",
    "zip": "application/zip",
}


def _uncarried(selection: Selected) -> Selection:
    """A file has no place for the notice that its topics are not those that were asked for."""
    if selection.carried:
        remedy = _("Open the question in the portal, check its topics, and go on from there.")
        raise TopoiError(" ".join([*selection.carried, remedy]))
    return selection


Uncarried = Annotated[Selection, Depends(_uncarried)]


def portal_address(request: Request) -> str | None:
    """None for a personal portal, whose address means nothing to anyone else."""
    if request.app.state.project.settings.access == "personal":
        return None
    host = request.headers.get("x-forwarded-host", "").split(",")[0].strip() or request.url.netloc
    return f"{'https' if is_https(request) else 'http'}://{host}{request.app.root_path}/"


def _marking_failure(pieces: Iterable[bytes]) -> Iterator[bytes]:
    try:
        yield from pieces
    except Exception:
        # Raising breaks the connection off, but a proxy may pass on what it has as if that were all.
        yield INCOMPLETE
        raise


def download(name: str, kind: str, pieces: Iterable[bytes]) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="topoi-{name}.{kind}"'}
    return StreamingResponse(_marking_failure(pieces), media_type=_TYPES[kind], headers=headers)


def table_download(name: str, kind: TableFormat, table: Table) -> Response:
    return download(name, kind, TABLE_WRITERS[kind](Table(table.columns, _begun(table.rows))))


def _citations(name: str, kind: CitedAs, citations: Iterable[Citation]) -> Response:
    write = as_lines if kind == "txt" else CITATION_WRITERS[kind]
    return download(name, kind, write(_begun(citations)))


def _begun(items: Iterable[Item]) -> Iterator[Item]:
    """Asks Solr for the first of them now, while a fault can still get its status and its sentence."""
    rest = iter(items)
    return chain(list(islice(rest, 1)), rest)


@router.get("/export/bookmarks.{kind}")
def export_bookmarks(
    workspace: OpenWorkspace, build: CurrentBuild, reader: Reader, kind: TableFormat
) -> Response:
    fields = build.bundle.manifest.fields
    # The id of a page that is gone may now be another's.
    rows = [
        [each.page.id if each.present else None, *lists.page_cells(each.page, fields)[1:], each.note]
        for each in bookmarks(workspace, build, reader)
    ]
    return table_download("bookmarks", kind, Table(lists.page_columns(fields, "note"), rows))


@router.get("/export/{view}.{kind}")
def export(
    _reader: Reader, view: Exported, kind: TableFormat, selection: Uncarried, audit: Audited
) -> Response:
    if view == "search" or view == "texts":
        table = lists.hit_table(selection, with_text=view == "texts")
    elif view == "concordance":
        table = line_table(every_line(selection))
    elif view == "names":
        table = names.whole_table(selection)
    elif view in company.DOWNLOADS:
        table = company.DOWNLOADS[view](selection).table()
    else:
        table = answer(selection, view, audit).table()
    return table_download(view, kind, table)


def _cited(request: Request, build: Build, pages: Iterable[Reference]) -> Iterator[Citation]:
    language, portal = build.settings.language, portal_address(request)
    for batch in batches(pages):
        begun = openings(build, batch)
        yield from (cite(page, language, portal, build.id, opening=begun.get(page.id, "")) for page in batch)


def footnote_of(request: Request, build: Build, page: Reference) -> Footnote:
    return footnote(next(_cited(request, build, [page])))


@router.get("/export/citations/search.{kind}")
def cite_results(request: Request, _reader: Reader, kind: CitedAs, selection: Uncarried) -> Response:
    return _citations("search", kind, _cited(request, selection.build, lists.every_page(selection)))


@router.get("/export/citations/bookmarks.{kind}")
def cite_bookmarks(
    request: Request, workspace: OpenWorkspace, build: CurrentBuild, reader: Reader, kind: CitedAs
) -> Response:
    language, portal, marks = (
        build.settings.language,
        portal_address(request),
        bookmarks(workspace, build, reader),
    )
    begun, cited = openings(build, (each.page for each in marks if each.present)), {}
    for each in marks:
        opening = begun.get(each.page.id, "") if each.present else ""
        # Two bookmarks may be of one page, but no two entries may have one key.
        key = each.page.id if each.present and each.page.id not in cited else f"{each.page.id}-{each.id}"
        cited[key] = replace(cite(each.page, language, portal, each.build, each.note, opening), id=key)
    return _citations("bookmarks", kind, cited.values())


@router.get("/export/citations/page.{kind}")
def cite_page(
    request: Request,
    _reader: Reader,
    build: CurrentBuild,
    kind: CitedAs,
    page: str,
    earlier: Annotated[str, Query(alias="build")] = "",
) -> Response:
    return _citations(
        "page", kind, _cited(request, build, references(build, [follow_page(build, earlier, page).row]))
    )
