"""Saving, showing and downloading findings. Only saving needs Solr or a build."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from topoi.builds import published
from topoi.errors import TopoiError
from topoi.files import fingerprint
from topoi.i18n import _
from topoi_app.exports import names
from topoi_app.exports.archive import checked_svg, tables, zipped
from topoi_app.exports.citations import openings
from topoi_app.exports.freezing import freeze, hidden_topics
from topoi_app.exports.tables import TableFormat
from topoi_app.research.corpus.build import Build
from topoi_app.routes.context import Audited, OpenWorkspace
from topoi_app.routes.exports import Uncarried, download, portal_address, table_download
from topoi_app.routes.forms import Name, Note, redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import api, page
from topoi_app.workspace.findings import Kept, View, keep, visible_finding

router = APIRouter()


def hiding(build: Build) -> str:
    """Stands for the hidden topics, which change results as a rebuild does."""
    return fingerprint(hidden_topics(build))


@router.post("/findings", include_in_schema=False)
def save_finding(
    request: Request,
    owner: Writer,
    workspace: OpenWorkspace,
    selection: Uncarried,
    audit: Audited,
    view: Annotated[View, Form()],
    title: Name,
    shown: Annotated[str, Form()] = "",
    shown_hiding: Annotated[str, Form()] = "",
    shown_names: Annotated[str, Form()] = "",
    note: Note = "",
    svg: Annotated[str, Form()] = "",
) -> Response:
    if shown and shown != selection.build.id:
        raise TopoiError(
            _("The corpus has been rebuilt since you saw this result; go back, reload it, and save it again.")
        )
    if shown_hiding and shown_hiding != hiding(selection.build):
        raise TopoiError(_("A topic was hidden or shown just now; look at the result again, then save it."))
    if shown_names:
        names.check_unchanged(selection, view, shown_names)
    drawing = checked_svg(svg) if svg else None
    finding = freeze(
        selection, view, title=title, note=note, portal=portal_address(request), svg=drawing, audit=audit
    )
    cited = (each for part in finding.outcome.evidence for each in part.pages)
    finding = finding.model_copy(update={"openings": openings(selection.build, cited)})
    keep(workspace, selection.build.project, owner, finding)
    return redirect(request, f"findings/{finding.id}")


@api(router, "/findings/{finding_id}")
def one_finding(finding_id: str, workspace: OpenWorkspace, reader: Reader) -> Kept:
    """A frozen result, with its question, its build and its methods paragraph."""
    kept = visible_finding(workspace, finding_id, reader)
    # The drawing is hers, not ours: it leaves only inside the zip.
    return Kept(kept.id, kept.owner, kept.shared, kept.finding.model_copy(update={"svg": None}))


@router.get("/findings/{finding_id}.zip", include_in_schema=False)
def finding_zip(finding_id: str, workspace: OpenWorkspace, reader: Reader) -> Response:
    finding = visible_finding(workspace, finding_id, reader).finding
    return download(f"finding-{finding.id}", "zip", [zipped(finding)])


@router.get("/findings/{finding_id}.{kind}", include_in_schema=False)
def finding_data(finding_id: str, kind: TableFormat, workspace: OpenWorkspace, reader: Reader) -> Response:
    finding = visible_finding(workspace, finding_id, reader).finding
    return table_download(f"finding-{finding.id}", kind, tables(finding.outcome)["data.csv"])


@router.get("/findings/{finding_id}", include_in_schema=False)
def finding_page(request: Request, finding_id: str, workspace: OpenWorkspace, reader: Reader) -> Response:
    kept = visible_finding(workspace, finding_id, reader)
    return page(request, "finding.html", result=kept, served=published(request.app.state.project).current)
