"""The list of volumes and the look-up, against counts from the source's rows."""

import csv
import io
import random
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.shelf import alphabetical


def listed(portal, **asked):
    return portal.api("volumes", count=1000, **asked)["volumes"]


def volume_of(row):
    return row.get("volume") or row["id"]


def test_every_volume_has_its_pages_and_metadata(portal, rows):
    found = {each["id"]: each for each in listed(portal)}
    assert {name: each["pages"] for name, each in found.items()} == Counter(map(volume_of, rows))
    assert sum(each["words"] for each in found.values()) == portal.api("corpus")["words"]
    for row in rows:
        if row["id"].startswith("v") and row["page"] == "1":
            own = found[row["volume"]]
            assert (own["title"], own["date"]) == (row["title"], row["year"] and str(row["year"]))
            assert own["metadata"]["school"] == list(filter(None, [row["school"]]))


def test_a_question_and_its_filters_are_counted_in_each_volume(portal, rows):
    asked = {"q": "Pagode", "filter": "school:Mädchen", "from_": 1880}
    scope = [row for row in rows if row.get("school") == "Mädchen" and (row.get("year") or 0) >= 1880]
    matches = Counter(volume_of(row) for row in scope if "Pagode" in row["text"])
    found = listed(portal, **asked)
    assert {each["id"] for each in found} == set(map(volume_of, scope))
    assert [each["matches"] for each in found] == sorted(
        (matches[each["id"]] for each in found), reverse=True
    )
    assert all(each["matches"] == matches[each["id"]] for each in found)
    assert found[0]["share"] == found[0]["matches"] / found[0]["pages"]
    assert matches.total() == portal.total(**asked) > 0


@pytest.mark.parametrize("order", ["date", "words", "metadata:school"])
@pytest.mark.parametrize("falling", [False, True])
def test_volumes_without_a_value_come_last_in_either_order(portal, order, falling):
    found = listed(portal, order="-" * falling + order)
    values = [each[order] if order in each else each["metadata"]["school"] or None for each in found]
    known = sorted((each for each in values if each is not None), reverse=falling)
    assert values == known + [None] * (len(values) - len(known))
    paged = portal.api("volumes", order="-" * falling + order, skip=7, count=5)
    assert paged["volumes"] == found[7:12] and paged["total"] == len(found)


def test_an_unknown_order_is_refused_with_the_known_ones(portal):
    reply = portal.get("api/volumes?order=colour")
    assert reply.status_code == 400 and "metadata:school" in reply.json()["detail"]


def test_the_alphabet_of_a_catalogue():
    ordered = ["Abend", "„Äpfel“", "Band 2", "band 10", "Band 1000000", "Maſſe", "Maßstab", "Zoll"]
    shuffled = random.Random(1).sample(ordered, len(ordered))
    ranks = alphabetical(pa.array([*shuffled, None]))
    assert [shuffled[i] for i in np.argsort(ranks[:-1])] == ordered and np.isnan(ranks[-1])


def test_words_of_a_description_choose_volumes_in_every_view(portal, rows):
    wanted = [row for row in rows if (row.get("school"), row.get("subject")) == ("Mädchen", "Geographie")]
    asked = {"filter": "described:GEOGR, madchen"}
    assert {each["id"] for each in listed(portal, **asked)} == set(map(volume_of, wanted))
    assert portal.total(**asked) == len(wanted)
    assert portal.total(filter="-described:geogr mädchen") == len(rows) - len(wanted)
    assert listed(portal, filter="described:nirgends") == []


def test_solr_takes_thousands_of_volumes_with_any_ids(build):
    others = [f"v2,v3 {number}" for number in range(5000)]
    assert build.index.count(sets.in_volumes(["v0", *others, "v1"])) == 16


def test_the_download_and_the_finding_have_the_whole_list(portal):
    table = portal.get("export/volumes.csv?concept=Krieg").content.decode("utf-8-sig")
    found = listed(portal, concept="Krieg")
    lines = list(csv.DictReader(io.StringIO(table)))
    assert [(line["id"], int(line["matches"])) for line in lines] == [(v["id"], v["matches"]) for v in found]
    saved = portal.post("findings?concept=Krieg", data={"view": "volumes", "title": "Quellen"})
    outcome = portal.api(saved.url.removeprefix(portal.url))["finding"]["outcome"]
    assert len(outcome["rows"]) == len(found) and "interval" not in outcome["methods"]
    portal.post(f"workspace/findings/{saved.url.rpartition('/')[2]}/delete").raise_for_status()


def test_she_filters_sorts_and_follows_a_number(portal, tab):
    tab.goto(f"{portal.url}volumes?concept=Krieg")
    tab.get_by_label("Title, author or other details").fill("geogr")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    with tab.expect_navigation():
        tab.get_by_label("School", exact=True).select_option("school:Knaben")
    with tab.expect_navigation():
        tab.get_by_role("link", name="Words", exact=True).press("Enter")
    expect(tab.locator("[aria-sort=descending] a")).to_be_focused()
    found = listed(portal, concept="Krieg", filter=["described:geogr", "school:Knaben"], order="-words")
    assert tab.locator(".shelf th[scope=row]").all_inner_texts() == [each["title"] for each in found[:50]]
    number = tab.locator(".shelf td:nth-child(3) a").first
    matches = number.inner_text()
    number.click()
    expect(tab.locator("#total")).to_contain_text(f"{matches} page")


@pytest.mark.parametrize(
    ("typed", "first"),
    [("Kolonie", "Kolonie"), ("krieg", "Krieg"), ("porzel", "Porzellan"), ("Pagodde", "Pagode")],
)
def test_a_word_is_found_by_its_beginning_or_despite_a_slip(portal, typed, first):
    words = portal.api("lookup", find=typed)["words"]
    assert words[0]["word"] == first
    assert all(each["pages"] == portal.api(f"words/{each['word']}")["pages"] for each in words)


def test_a_volume_is_found_by_its_title_or_id_and_a_page_by_its_id(portal, rows):
    assert [each["id"] for each in portal.api("lookup", find=rows[0]["title"].upper())["volumes"]] == ["v0"]
    found = portal.api("lookup", find="v1")
    assert found["volumes"][0]["id"] == "v1" and found["total"] == len(listed(portal, filter="described:v1"))
    assert portal.api("lookup", find=" v3-2 ")["page"]["page"] == "2"


@pytest.mark.parametrize("typed", ["", "*", '"(', "AND", "\x00", "<script>alert(1)</script>", "Rom " * 240])
def test_anything_can_be_looked_up(portal, typed):
    reply = portal.get("lookup", params={"find": typed})
    assert reply.status_code == 200 and "<script>alert" not in reply.text


def test_the_box_answers_on_any_page_by_keyboard_and_keeps_the_question(portal, tab):
    tab.goto(f"{portal.url}pages/v0-1?concept=Krieg")
    tab.keyboard.press("/")
    tab.keyboard.type("porzel")
    offered = tab.locator(".lookup").get_by_role("link", name="Porzellan", exact=True)
    expect(offered).to_be_visible()
    tab.keyboard.press("Escape")
    expect(offered).to_be_hidden()
    tab.keyboard.press("ArrowDown")
    expect(offered).to_be_visible()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    tab.wait_for_url(re.compile(r"words/Porzellan\?concept=Krieg"))
    tab.locator("h1").select_text()
    tab.keyboard.press("/")
    expect(tab.locator(".lookup [name=find]")).to_have_value("Porzellan")
