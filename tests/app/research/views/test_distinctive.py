from collections import Counter

import pytest

from tests.neighbours import UNINFLECTED, opened, words_of

GROUPS = {"a": "school:Knaben", "b": "school:Mädchen"}


def test_the_planted_words_are_found_at_the_rates_of_the_text(portal, rows):
    found = portal.api("distinctive", **GROUPS)
    boys = {each["word"]: each for each in found["words"] if each["difference"] > 0}
    assert {"Napoleon", "Festung", "grausam"} <= boys.keys() and "Tee" not in boys
    counts = Counter(word for row in rows if row.get("school") == "Knaben" for word in words_of(row))
    for word in UNINFLECTED & boys.keys():
        assert boys[word]["count_a"] == counts[word]
        assert boys[word]["a"] == pytest.approx(10_000 * counts[word] / counts.total())
    for each in found["words"][::3]:
        for side in "ab":
            assert opened(portal, each[f"link_{side}"], rows=0)["occurrences"] == each[f"count_{side}"]
    assert "Napoleon" in portal.get("distinctive", params=GROUPS).text
    assert found["sentence"] in portal.get("distinguish", params=GROUPS).text


def test_a_difference_that_the_decade_explains_vanishes_when_that_is_held(portal):
    def found(**held):
        listed = portal.api("distinctive", a="subject:Geographie", b="subject:Geschichte", **held)["words"]
        return {each["word"] for each in listed}

    assert "Kautschuk" in found() - found(hold="decade")
