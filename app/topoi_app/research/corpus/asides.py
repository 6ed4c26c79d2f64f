"""What stands on the pages without being counted: editors' notes, running heads."""

from collections import Counter

import pyarrow as pa

from topoi.corpus import Aside
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered


def asides_of(build: Build, rows: list[int]) -> list[list[Aside]]:
    return [[Aside(**each) for each in own or ()] for own in build.bundle.texts(rows, "asides")]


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
