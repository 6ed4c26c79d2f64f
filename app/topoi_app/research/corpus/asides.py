"""What stands on the pages without being counted: editors' notes, running heads."""

from collections import Counter

import numpy as np
import pyarrow as pa

from topoi.corpus import Aside, text_column
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered


def asides_of(build: Build, rows: list[int]) -> list[list[Aside]]:
    found: dict[int, list[Aside]] = {row: [] for row in rows}
    if words_aside(build):
        starts = np.cumsum([0, *(part.pages for part in build.bundle.manifest.text)])
        # In the order of the files, since only a few of them stay open.
        for row in sorted(found):
            part = int(starts.searchsorted(row, "right")) - 1
            found[row] = [Aside(**each) for each in _column(build, part)[row - starts[part]].as_py() or ()]
    return [found[row] for row in rows]


@remembered(8)
def _column(build: Build, part: int) -> pa.Array:
    return text_column(build.bundle.text_path(part), "asides")


@remembered()
def words_aside(build: Build) -> dict[str, int]:
    """In the whole corpus, by kind."""
    counts: Counter[str] = Counter()
    if "left_out" in build.bundle.pages.column_names:
        column = build.bundle.pages["left_out"].combine_chunks()
        sums = (
            pa.table({"kind": column.keys, "words": column.items})
            .group_by("kind")
            .aggregate([("words", "sum")])
        )
        counts.update(dict(zip(sums["kind"].to_pylist(), sums["words_sum"].to_pylist(), strict=True)))
    return dict(counts.most_common())
