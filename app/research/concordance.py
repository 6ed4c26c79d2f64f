"""Keyword in context."""

from dataclasses import dataclass

from app.research import ranking
from app.research.clauses import Clauses
from app.research.keywords import wanted_terms
from app.research.passages import Marker
from app.research.references import Reference, references
from app.research.selection import Selection
from app.research.table import Table

CONTEXT_WORDS = 9


@dataclass(frozen=True)
class Line:
    page: Reference
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class Concordance:
    """Every occurrence of her words on `rows` of the `total` matching pages that have one."""

    build: str
    notices: list[str]
    total: int
    has_more: bool
    lines: list[Line]

    def table(self) -> Table:
        rows = [
            [line.page.id, line.page.title, line.page.date, line.before, line.word, line.after]
            for line in self.lines
        ]
        return Table(["id", "title", "date", "before", "word", "after"], rows)


def concordance(selection: Selection) -> Concordance:
    build, query, clauses = selection.build, selection.query, Clauses()
    terms = wanted_terms(selection.keywords) if selection.keywords else []
    terms += [
        seed.wide if query.rank == "blend" else seed.plain
        for concept in selection.sought
        for seed in concept.seeds
    ]
    filters = [*selection.filters(clauses), clauses.any_of(map(clauses.keywords, terms))]
    reply = build.select(
        clauses.params(**ranking.ordering(selection, clauses), fq=filters, start=query.start, rows=query.rows)
    )
    rows = [hit.row for hit in ranking.ranked_in(reply)]
    marker, lines = Marker.of(selection, topics=False), []
    for reference, stored in zip(references(build, rows), ranking.fetch(build, rows), strict=True):
        marked = marker.find(stored["text"])
        edges = [*marked.starts, len(marked.text)]
        for each in marked.found:
            before = marked.text[edges[max(0, each.first - CONTEXT_WORDS)] : each.start]
            after = marked.text[each.end : edges[min(len(marked.starts), each.last + 1 + CONTEXT_WORDS)]]
            lines.append(Line(reference, before, marked.text[each.start : each.end], after))
    total = reply["response"]["numFound"]
    return Concordance(build.id, selection.notices, total, query.start + query.rows < total, lines)
