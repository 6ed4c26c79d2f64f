from collections import Counter

import pytest

from tests.neighbours import near, opened, words_of


def counts(side):
    return {each["word"]: each["count"] for each in side["words"]}


def test_the_words_and_their_usual_level_are_those_of_the_text(portal, rows):
    found, around = portal.api("tone", q="Krieg"), Counter(word for word, _row in near(rows, ["Krieg"]))
    everywhere = Counter(word for row in rows for word in words_of(row))
    elsewhere = everywhere - around - Counter(Krieg=everywhere["Krieg"])
    for side, word in (("approving", "tapfer"), ("disapproving", "grausam")):
        listed = next(each for each in found[side]["words"] if each["word"] == word)
        assert listed["count"] == around[word] == opened(portal, listed["link"])["neighbours"]
        assert listed["expected"] == pytest.approx(
            elsewhere[word] * around.total() / elsewhere.total(), rel=1e-4
        )
        assert found[side]["count"] == sum(counts(found[side]).values())
        assert found[side]["count"] == opened(portal, found[side]["link"])["neighbours"]
        assert word in found["sentence"]
    assert "Krieg" not in counts(found["disapproving"])
    approving, disapproving = (found[side]["count"] for side in ("approving", "disapproving"))
    assert found["share"]["value"] == pytest.approx(approving / (approving + disapproving))


def test_planted_tones_are_found(portal):
    assert (
        portal.api("tone", q="Napoleon")["lean"]["high"] < 0 < portal.api("tone", q="Holstein")["lean"]["low"]
    )
    both = portal.api("tone", q="Napoleon OR Holstein", a="school:Knaben", b="school:Mädchen")
    assert both["difference"]["high"] < 0 and "less approving in “Knaben”" in both["comparison"]


def test_a_difference_that_the_school_explains_vanishes_when_that_is_held(portal):
    asked = {"q": "Napoleon OR Holstein", "a": ["school:Knaben", "school:Mädchen"], "b": "school:Mädchen"}
    plain, held = (portal.api("tone", **asked, hold=hold)["difference"] for hold in ("", "school"))
    assert plain["value"] < -0.05 and held["value"] == pytest.approx(0)


def test_a_struck_word_counts_nowhere(portal):
    before, after = (
        portal.api("tone", q="Napoleon", struck=struck) for struck in ([], ["grausame", "Mühle"])
    )
    lost = counts(before["disapproving"])["grausam"]
    assert after["struck"] == ["grausam"] and "grausam" not in counts(after["disapproving"])
    assert after["disapproving"]["count"] == before["disapproving"]["count"] - lost
    assert after["disapproving"]["count"] == opened(portal, after["disapproving"]["link"])["neighbours"]
    assert after["usual"]["value"] > before["usual"]["value"]


def test_she_strikes_words_by_keyboard_and_compares_two_times(portal, tab):
    tab.goto(portal.url + "tone?q=Napoleon")
    tab.get_by_label("before and since").fill("1880")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/tone?*b=year:1880..*")
    tab.get_by_label("Strike “grausam”").first.press("Enter")
    tab.wait_for_url("**struck=grausam*")
    assert tab.evaluate("document.activeElement.className") == "strike"
    assert not tab.get_by_label("Strike “grausam”").count()
