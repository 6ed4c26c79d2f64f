"""A keyword or seed counts its lemma, and no other word."""

import re

import pytest
from playwright.sync_api import expect

ASIDE = "-volume:shuffled"


@pytest.mark.parametrize(
    ("typed", "pages"),
    [
        ("woman", "woman women"),
        ("women", "woman women"),
        ('"women"', "women"),
        ("child", "women child"),
        ("liberalism", ""),
        ("nationalism", "nationalism"),
        ("import", "maine"),
        ("experiment", "child"),
        ("main", "experience"),
        ("Maine", "maine"),
        ("good", "good"),
        ("goods", "goods"),
        ("new", "slavery names"),
        ("life", "good life"),
        ("state", "life"),
        ("countryman", "goods"),
        ("stole", "goods"),
        ("antislavery", "solid hyphen"),
        ("anti-slavery", "solid hyphen"),
        ('"antislavery society"', "solid hyphen"),
        ("New-York", "names"),
        ("भारत", "hindi"),
        ("人民", "chinese"),
        ("中国人民", "chinese"),
        ("בראשית", "pointed"),
    ],
)
def test_english(english, typed, pages):
    assert set(english.ids(q=typed, filter=ASIDE)) == set(pages.split())
    assert set(english.ids(concept=typed, rank="keywords", filter=ASIDE)) == set(pages.split())


@pytest.mark.parametrize(
    ("typed", "pages"),
    [
        ("Ehe", "ehe"),
        ("ehe", "before"),
        ("Reich", "reich reiche"),
        ("reich", "rich"),
        ("REICH", "reich reiche rich"),
        ("Deutsches_Reich", "reiche"),
        ("Bauer", "bauer"),
        ("bauer", "bauer"),
        ("Bau", "bau"),
        ("Bürger", "bürger"),
        ("Burg", "bau"),
        ("Eisen", "bürger"),
        ("Eis", "bau"),
        ("Inder", "inder"),
        ("Italiener", "inder"),
        ("Zoll", "zoll"),
        ("Zollverein", "verein vereins"),
        ("Schutzzoll", "vereins"),
        ("Masse", "masse"),
        ("Maß", "maß"),
    ],
)
def test_german(german, typed, pages):
    assert set(german.ids(q=typed)) == set(pages.split())


def test_a_name_follows_its_capital(english):
    assert english.ids(q="Turkey", filter=ASIDE) == ["country"]
    assert english.ids(q="turkey", filter=ASIDE) == ["bird"]
    assert "with a capital it is another word" in english.api("search", q="turkey")["notices"][0]


def test_a_name_or_a_word_with_company_of_its_own_is_no_misreading(english):
    (concept,) = english.api("concepts", concept="duties,banking")["concepts"]
    assert {each["key"] for each in concept["words"] if each["kind"] == "misreading"} == {"dutles", "bankiug"}


@pytest.mark.parametrize("name", ["english", "german", "portal"])
def test_every_word_of_every_model_is_found_on_all_the_pages_that_the_model_counts_it_on(request, name):
    portal = request.getfixturevalue(name)
    shown = {each["word"] for topic in portal.api("topics", words=1000)["topics"] for each in topic["words"]}
    assert len(shown) > 25
    for word in sorted(shown):
        view = portal.api(f"words/{word}")
        assert view["pages"] > 0, word
        assert all(
            portal.get(f"api/{each['link']}", params={"rows": 0}).json()["total"]
            for m in view["models"]
            for each in m["topics"][:1]
        ), word


def test_relatives_are_offered_with_their_counts_and_added_by_a_click(german, english, tab):
    (nation,) = english.api("concepts", q="nation")["keywords"]
    assert {each["word"] for each in nation["relatives"]} == {"national", "nationalism", "international"}
    (zoll,) = german.api("concepts", concept="Zoll")["concepts"][0]["seeds"]
    assert {each["word"]: each["count"] for each in zoll["relatives"]} == {"Zollverein": 2, "Schutzzoll": 2}
    for question in ("q=Zoll", "concept=Zoll&rank=keywords"):
        for link, pages in [("+ Schutzzoll", 2), ("Add all", 3)]:
            tab.goto(f"{german.url}concepts?{question}")
            tab.get_by_role("link", name=link).click()
            expect(tab.get_by_role("link", name=f"Show {pages} pages")).to_be_visible()


def test_a_keyword_shows_its_forms_and_each_can_be_switched_off(english, tab):
    tab.goto(f"{english.url}search?q=woman")
    tab.get_by_role("checkbox", name="Women 1", exact=True).uncheck()
    expect(tab.locator("#total")).to_have_text("1 page")
    tab.get_by_role("checkbox", name="Women 1", exact=True).check()
    expect(tab.locator("#total")).to_have_text("2 pages")
    assert english.ids(q="woman", off="women") == ["woman"]


def test_a_missed_form_can_be_attached_and_kept(german, tab):
    def counted(word):
        return [line["word"] for line in german.api("concordance", q=word)["lines"]]

    assert counted("Tür") == ["Thür", "Thüren", "Tür"]
    tab.goto(f"{german.url}concepts?concept=Tür")
    tab.get_by_text("A form is missing").click()
    tab.get_by_label("Count this form too").fill("Pforth")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("checkbox", name="Pforth 1")).to_be_checked()
    assert counted("Tür") == ["Thür", "Thüren", "Tür"]
    tab.get_by_role("button", name=re.compile("Always count")).click()
    expect(tab.get_by_text("“Pforth” counts for “Tür”.")).to_be_visible()
    assert counted("Türen") == ["Thür", "Thüren", "Tür", "Pforth"]
    assert counted("Tür{-pforth}") == ["Thür", "Thüren", "Tür"]
    finding = german.post("findings?q=Tür", data={"view": "search", "title": "Türen"}).url.rpartition("/")[2]
    frozen = german.api(f"findings/{finding}")["finding"]
    assert frozen["query"]["q"] == "Tür{+Pforth}"
    assert "“Tür” was counted in these forms: Thür, Thüren, Tür, Pforth." in frozen["outcome"]["methods"]
