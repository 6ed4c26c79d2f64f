"""What the views of a word's company share: its occurrences, the words around them, and the groups."""

import math
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import numpy as np
import orjson
from scipy.sparse import csr_array, diags_array

from topoi.i18n import _, number
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.text import counts_on, text_of
from topoi_app.research.matching.occurring import occurring, scope_pages
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import GROUPS, Query
from topoi_app.research.stats.words import WordUse
from topoi_app.research.views.causes import Cause, why_no_line
from topoi_app.research.views.counting.groups import groups, held_fields, left_out

MOST_GROUPS = 30
# With more words than this in the windows, a sample of the pages is read, which has about so many.
MOST_WORDS, SAMPLED_WORDS = 3_000_000, 600_000


@dataclass(frozen=True)
class Portion:
    """All pages of a question, or a group of them."""

    name: str
    conditions: list[str]
    query: Query
    # Its pages are those of the mask `among`, within `cells` if many groups share that mask.
    among: np.ndarray
    cells: np.ndarray | None
    pages: np.ndarray

    @cached_property
    def address(self) -> str:
        return self.query.link("concordance")

    def saying(self, sentence: str) -> str:
        named = _("In “%(group)s”: %(sentence)s", group=self.name, sentence=sentence)
        return named if self.conditions else sentence

    def link(self, **narrowing: str) -> str:
        """To its lines."""
        return self.address + "".join(
            f"&{name}={quote(value, safe=':,')}" for name, value in narrowing.items()
        )


class Surroundings:
    def __init__(self, selection: Selection, span: int | None = None) -> None:
        self.build, self.text = selection.build, text_of(selection.build)
        self.span = span or selection.query.span
        query = selection.query.but(near="", phrase="", line_order=None, rows=Query().rows)
        # Beside concepts, keywords only choose the pages.
        if selection.concepts and query.q:
            query = query.as_filters(self.build.fields, keywords=True)
        self.selection = selection.but(query)
        self.found = occurring(self.selection)
        self.notices = list(selection.notices)
        if (size := 2 * self.span * len(self.found)) > MOST_WORDS:
            self.selection = selection.but(query.but(sample=query.sample * math.ceil(size / SAMPLED_WORDS)))
            self.found = self.found.on(scope_pages(self.selection))
        self.sample = self.selection.query.sample
        if self.sample > 1:
            self.notices.append(sampled(self.sample))
        self.whole = self._part(_("all pages"), [], self.selection.query, None)

    def _part(self, name: str, conditions: list[str], query: Query, cells: np.ndarray | None) -> Portion:
        ungrouped = query.but(split="", **{each: [] for each in GROUPS})
        among = scope_pages(self.selection.but(query) if conditions and cells is None else self.selection)
        return Portion(
            name,
            conditions,
            ungrouped,
            among,
            cells,
            among if cells is None else among & cells[self.text.cell],
        )

    @cached_property
    def groups(self) -> list[Portion]:
        """Of a split, those from the first to the last in which her words occur."""
        found = groups(self.selection, MOST_GROUPS) if len(self.found) else []
        self.notices += left_out(self.selection, found) if found else []
        query, having = self.selection.query, np.bincount(self.text.cell[self.found.row]).nonzero()
        used = [at for at, group in enumerate(found) if group.cells is None or group.cells[having].any()]
        found = found[used[0] : used[-1] + 1] if used else []
        return [self._part(g.name, g.conditions, query.within(g.conditions), g.cells) for g in found]

    def union(self, name: str, parts: list[Portion]) -> Portion:
        """Of groups of a split."""
        conditions = [each for part in parts for each in part.conditions]
        cells = np.any([part.cells for part in parts if part.cells is not None], axis=0)
        return self._part(name, conditions, self.selection.query.within(conditions), cells)

    def rest(self, part: Portion) -> Portion:
        opposite = [self.build.fields.ours("outside", orjson.dumps(part.conditions).decode())]
        return self._part(_("all other pages"), opposite, self.selection.query.within(opposite), None)

    @cached_property
    def strata(self) -> np.ndarray | None:
        """By cell, if she holds a field constant."""
        hold = held_fields(self.selection)
        return self.build.cells.strata(*hold) if hold else None

    @cached_property
    def windows(self) -> tuple[np.ndarray, np.ndarray, WordUse]:
        """The lemmas in the windows, the pages that have windows, and each one's counts of those lemmas."""
        text = self.text
        places, rows = self.found.windows(text, self.span)
        lemmas = text.lemmas_at(places)
        present = np.bincount(lemmas, minlength=text.lemmas) > 0
        starts = np.append(np.flatnonzero(np.diff(rows, prepend=-1)), len(rows))
        rows, columns = rows[starts[:-1]], np.cumsum(present, dtype=np.int32)[lemmas] - 1
        counts = csr_array(
            (np.ones_like(columns), columns, starts.astype(np.int32)), (len(rows), np.count_nonzero(present))
        )
        strata = None if self.strata is None else self.strata[text.cell[rows]]
        return np.flatnonzero(present), rows, WordUse(counts, np.diff(starts), text.work[rows], strata)

    def usage(self, pages: np.ndarray) -> WordUse:
        """For a mask of pages."""
        _lemmas, rows, usage = self.windows
        return usage if pages[rows].all() else usage.take(np.flatnonzero(pages[rows]))

    def counts(self, part: Portion, lemmas: np.ndarray) -> csr_array:
        """Cells by these lemmas, on all its pages. The groups of a split share one pass over the corpus."""
        if part.conditions and part.cells is None:
            return counts_on(self.build, part.among).of(lemmas)
        whole = self._counts(lemmas.astype(np.int64).tobytes())
        return whole if part.cells is None else diags_array(part.cells, dtype=whole.dtype) @ whole

    @remembered()
    def _counts(self, lemmas: bytes) -> csr_array:
        return counts_on(self.build, self.whole.among).of(np.frombuffer(lemmas, np.int64))

    def cause(self, view: str) -> tuple[str | None, list[Cause]]:
        return (None, []) if len(self.found) else why_no_line(self.selection, view)


def sampled(sample: int) -> str:
    return _(
        "All counts are those of a sample: one page in %(count)s, drawn at random. Narrow the pages to "
        "count all.",
        count=number(sample),
    )
