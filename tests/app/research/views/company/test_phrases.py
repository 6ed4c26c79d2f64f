import re
from collections import Counter

import pytest

from tests.neighbours import opened


@pytest.mark.parametrize("wanted", ["Pagode", "Pagode|Japan", "nach Japan"])
def test_phrases_are_counted_as_the_text_has_them(portal, rows, wanted):
    expected = Counter()
    for clause in (each for row in rows for each in re.split(r"[.,:]", row["text"].lower())):
        words = clause.split()
        runs = (" ".join(words[at : at + n]) for n in range(2, 7) for at in range(len(words) - n + 1))
        expected.update(run for run in runs if re.search(rf"\b({wanted.lower()})\b", run))
    found = portal.api("phrases", q=" OR ".join(f'"{each}"' for each in wanted.split("|")), split="decade")
    assert len({each["length"] for each in found["phrases"]}) == 4
    assert [each["count"] for each in found["phrases"]] == [
        expected[e["phrase"].lower()] for e in found["phrases"]
    ]
    longest = found["phrases"][-1]["length"]
    assert max(count for run, count in expected.items() if len(run.split()) == longest) == max(
        each["count"] for each in found["phrases"] if each["length"] == longest
    )
    for each in found["phrases"][::13]:
        for cell in (each, each["groups"][0]):
            assert opened(portal, cell["link"], rows=0)["occurrences"] == cell["count"]
