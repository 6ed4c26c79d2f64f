"""The running text finds what the index finds and a page marks, whatever the hyphens and capitals."""

import re
from collections import Counter

import pytest

from tests import wordy
from tests.neighbours import opened

WITHIN = "volume:shuffled"


@pytest.mark.parametrize(
    "q",
    [
        "slavery OR antislavery OR anti",
        '"the antislavery" OR "antislavery society" OR society',
        '"silver silver" OR "silver spoon" OR "spoon with"',
        "silver NEAR/2 (spoon OR Turkey)",
        "s* -Turkey",
    ],
)
def test_lines_are_what_the_pages_mark(english, q):
    lines, pages = (
        english.api("concordance", q=q, filter=WITHIN, rows=1000)["lines"],
        english.ids(q=q, filter=WITHIN),
    )
    assert {line["page"]["id"] for line in lines} == set(pages)
    for page in pages[:25]:
        marked = [each["text"] for each in english.api(f"pages/{page}", q=q)["segments"] if each["mark"]]
        assert [line["word"] for line in lines if line["page"]["id"] == page] == marked


def test_the_parts_of_a_hyphenated_word_are_neighbours_each(english):
    expected = Counter()
    for text in wordy.shuffled().values():
        words = re.findall(r"\w+", text.replace("spoons", "spoon"))
        own = [at for at, word in enumerate(words) if word == "silver"]
        expected.update(
            w for at, w in enumerate(words) if at not in own and any(abs(at - o) <= 3 for o in own)
        )
    found = english.api("collocates", q="silver", filter=WITHIN, span=3)["words"]
    counts = {each["word"]: each["count"] for each in found}
    assert sum(counts.values()) == expected.total()
    assert all(counts[word] == expected[word] for word in ("spoon", "anti", "slavery", "antislavery"))
    assert all(opened(english, each["link"])["neighbours"] == each["count"] for each in found)
    for each in english.api("phrases", q="slavery", filter=WITHIN, rows=4)["phrases"]:
        assert opened(english, each["link"])["occurrences"] == each["count"], each
