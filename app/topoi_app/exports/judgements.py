"""A lesson's judgements as a table, out and in."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.exports.lists import page_cells, page_columns
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.corpus.judged import Lesson, Verdict
from topoi_app.research.matching.references import references
from topoi_app.research.views.table import Table
from topoi_app.workspace.pages import WRITTEN

_SPELT: dict[Verdict, str] = {
    True: "yes y ja j oui true wahr 1 + relevant",
    False: "no n nein non false falsch 0 - irrelevant",
    "unsure": "unsure unsicher maybe vielleicht ?",
}
_VERDICTS = {word: verdict for verdict, words in _SPELT.items() for word in words.split()}
_VERDICT_COLUMN = re.compile(r"verdict|judge?ment|relevan(t|ce|z)|urteil|label", re.I)
Line = tuple[str, dict[str, str]]


def judgement_table(build: Build, lesson: Lesson) -> Table:
    fields, verdicts = build.bundle.manifest.fields, dict(lesson.verdicts)
    rows = [
        [*page_cells(page, fields), WRITTEN[verdict], build.id]
        for page, verdict in zip(references(build, list(verdicts)), verdicts.values(), strict=True)
    ]
    return Table(page_columns(fields, "verdict", "build"), rows)


def read_judgements(build: Build, name: str, content: bytes) -> dict[int, Verdict]:
    """By row. A table of nothing but ids lists pages that are the thing."""
    lines = list(_lines(name, content))
    columns = list(
        dict.fromkeys(column for _place, cells in lines for column, value in cells.items() if value)
    )
    # Without a header, the first page has been taken for one.
    if lines and any(build.row(column) is not None for column in lines[0][1]):
        lines.insert(0, (_("the first line"), {column: column.strip() for column in lines[0][1]}))
    found = Counter(
        c for _place, cells in lines for c, value in cells.items() if build.row(value) is not None
    )
    if not (
        ids := "id"
        if "id" in columns and "build" in columns
        else max(found, key=found.__getitem__, default="")
    ):
        raise TopoiError(
            _("No column of this table has ids of pages; export a search to see what they look like.")
        )
    said = _verdict_column(lines, [column for column in columns if column != ids])
    verdicts: dict[int, Verdict] = {}
    for place, cells in lines:
        if not (page := cells.get(ids)) or not (
            word := cells.get(said, "").lower().lstrip("'") if said else "yes"
        ):
            continue
        row = follow_page(build, cells.get("build", ""), page).row
        if word not in _VERDICTS:
            raise TopoiError(
                _("“%(word)s” in %(place)s is neither yes, no nor unsure.", word=word, place=place)
            )
        if verdicts.setdefault(row, _VERDICTS[word]) != _VERDICTS[word]:
            raise TopoiError(_("The page “%(page)s” has two different verdicts; keep one.", page=page))
    return verdicts


def _verdict_column(lines: list[Line], columns: list[str]) -> str | None:
    def is_worded(column: str) -> bool:
        """In words: a page number of 1 is no yes."""
        values = [cells[column].lower() for _place, cells in lines if cells.get(column)]
        return 2 * sum(value in _VERDICTS and value.isalpha() for value in values) > len(values)

    named = [column for column in columns if _VERDICT_COLUMN.fullmatch(column.strip())]
    fitting = named or (columns if len(columns) == 1 else list(filter(is_worded, columns)))
    if columns and len(fitting) != 1:
        raise TopoiError(_("It is not clear which column has your yes or no; call it “verdict”."))
    return fitting[0] if fitting else None


def _lines(name: str, content: bytes) -> Iterator[Line]:
    """By the readers of sources, which know how people save tables. They are loaded only when needed."""
    from topoi_pipeline.readers import SUFFIXES
    from topoi_pipeline.readers.columns import cell
    from topoi_pipeline.readers.grids import Remark
    from topoi_pipeline.readers.tables import ROWS

    suffix = Path(name).suffix.lower()
    kind = SUFFIXES[suffix] if SUFFIXES.get(suffix) in ROWS else "csv"
    with TemporaryDirectory() as folder:
        (path := Path(folder, "table" + suffix * (kind != "csv"))).write_bytes(content)
        for place, row in ROWS[kind](path, {}):
            if not isinstance(row, str):
                yield place, {column: cell(value) for column, value in row.items()}
            elif not isinstance(row, Remark):
                raise TopoiError(f"{name}, {place} {row}.")
