"""A planted effect of composition that only two fields together explain."""

from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.harness import build_here, write_pages
from tests.running import serving
from topoi_app.research.question.query import Query

SEED = 1
SETTINGS = """
language = "und"
sources = ["pages"]
facets = ["school", "subject"]
[models.words]
vocabulary = "words"
merge = "none"
max_share = 0.9
topics = 4
iterations = 20
"""
GROUPS = {"a": "school:girls", "b": "school:boys"}
BOTH = ["decade", "subject"]
PLANTED = 0.15


def pages():
    """Colonies go with late books and with geography, and so do girls' schools. Needles go with girls."""
    random = np.random.default_rng(SEED)
    others = [f"{a}a{b}o" for a in "bdfgklmnpr" for b in "bdfgklmnpr"]
    for number in range(800):
        late, geography = number % 2, number // 2 % 2
        girls = random.random() < 0.15 + 0.35 * late + 0.35 * geography
        chances = {"colony": 0.05 + 0.3 * late + 0.3 * geography, "needle": 0.1 + PLANTED * girls}
        for page in range(6):
            planted = [word if random.random() < chance else "none" for word, chance in chances.items()]
            yield {
                "volume": f"v{number}",
                "work": f"w{number}",
                "page": str(page + 1),
                "year": 1875 + 30 * late,
                "subject": ("history", "geography")[geography],
                "school": "girls" if girls else "boys",
                "text": " ".join([*random.choice(others, 10), *planted]),
            }


@pytest.fixture(scope="module")
def schools(tmp_path_factory, solr_env):
    folder = tmp_path_factory.mktemp("holding")
    write_pages(folder, "books", pages())
    (folder / "corpus.toml").write_text(SETTINGS)
    build_here(folder, solr_env)
    with serving(folder, env=solr_env) as portal:
        yield portal


def adjusted(portal, word, hold):
    return portal.api("compare", q=word, hold=hold, **GROUPS)["adjusted"]["difference"]


def test_either_field_alone_leaves_a_false_difference_and_both_remove_it(schools):
    assert all(adjusted(schools, "colony", field)["low"] > 0.03 for field in BOTH)
    found = adjusted(schools, "colony", BOTH)
    assert abs(found["value"]) < found["high"] - found["low"] < 0.08


def test_a_true_difference_stays(schools):
    found = adjusted(schools, "needle", BOTH)
    assert found["low"] > 0 and abs(found["value"] - PLANTED) < found["high"] - found["low"]


def test_it_equals_a_count_from_the_text(schools):
    sizes, matches = Counter(), Counter()
    for page in pages():
        key = page["school"], (page["year"], page["subject"])
        sizes[key] += 1
        matches[key] += "colony" in page["text"]
    weights, gaps = [], []
    for stratum in {stratum for _school, stratum in sizes}:
        a, b = ("girls", stratum), ("boys", stratum)
        weights.append(sizes[a] * sizes[b] / (sizes[a] + sizes[b]))
        gaps.append(matches[a] / sizes[a] - matches[b] / sizes[b])
    for hold in (BOTH, BOTH[::-1]):
        assert adjusted(schools, "colony", hold)["value"] == pytest.approx(np.average(gaps, weights=weights))


def test_every_view_of_groups_obeys_both(schools):
    asked, said = {"hold": BOTH, **GROUPS}, "With “decade” and “subject” held constant"
    challenged = schools.api("challenge", q="colony", **asked)
    assert challenged["original"] == adjusted(schools, "colony", BOTH) and said in challenged["conclusion"]
    distinguished = schools.api("distinguish", **asked)
    assert said in distinguished["sentence"]
    topic = next(each for each in distinguished["topics"] if each["basis"] == "plain")
    compared = schools.get(f"api/{topic['link']}").json()
    assert compared["hold"] == "decade, subject"
    assert compared["adjusted"]["difference"]["value"] == pytest.approx(topic["difference"], abs=1e-6)
    table = schools.get("export/compare.csv", params={"q": "colony", **asked}).text
    assert "share difference, decade, subject held constant" in table


def test_the_chart_names_what_is_held_in_the_readers_language(schools):
    asked = {"q": "colony", "hold": BOTH, **GROUPS}
    page = schools.get("compare", params=asked, headers={"Accept-Language": "de"}).text
    assert "Jahrzehnt und subject konstant gehalten" in page and "decade, subject" not in page


def test_groups_without_a_common_combination_are_not_compared(schools):
    found = schools.api("compare", q="colony", hold=["decade", "school"], **GROUPS)
    assert found["adjusted_sentence"].startswith("The groups share no combination of “decade” and “school”")
    assert (
        schools.get("api/compare", params={"q": "colony", "hold": [*BOTH, "year"], **GROUPS}).status_code
        == 422
    )


def test_the_second_choice_follows_the_first(schools, tab):
    tab.goto(f"{schools.url}compare?q=colony&a=school:girls&b=school:boys")
    expect(tab.locator("[name=hold]:visible")).to_have_count(1)
    for control, field, held in [
        ("#hold", "decade", ["decade"]),
        ("#hold-too", "subject", BOTH),
        ("#hold", "", ["subject"]),
    ]:
        with tab.expect_navigation():
            tab.locator(control).select_option(field)
        assert Query.from_link(tab.url).hold == held


def test_a_stored_question_with_one_name_still_holds_it():
    assert Query.model_validate_json('{"hold": "decade"}').hold == ["decade"]
    assert Query.model_validate_json('{"hold": ""}').hold == []
    for hold, stored in [([], ""), (["decade"], "decade"), (BOTH, BOTH)]:
        assert Query(hold=hold).model_dump()["hold"] == stored
        assert Query.model_validate_json(Query(hold=hold).model_dump_json()).hold == hold
