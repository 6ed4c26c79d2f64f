"""The judging screen, in a browser."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.running import eventually
from tests.teaching import stored


def concept(tab):
    return parse_qs(urlsplit(tab.evaluate("location.href")).query)["concept"][0]


def waiting(tab):
    return [each.get_attribute("data-page") for each in tab.locator(".to-judge .verdicts").all()][-10:]


def test_a_round_by_keyboard_with_undo_and_a_correction(portal, tab):
    tab.goto(f"{portal.url}search?concept=Kloster")
    tab.get_by_role("link", name="Teach this concept").click()
    pages = waiting(tab)
    tab.get_by_label("What counts").fill("Monks <b>only</b>, not nuns")
    tab.locator("h1").click()
    for key in "yyun?":
        tab.keyboard.press(key)
    expect(tab.locator("[data-count]")).to_have_text("3")
    eventually(
        lambda: stored(portal, concept(tab)) == dict(zip(pages, ["yes", "no", "unsure"], strict=False))
    )
    for key in "ynynyny":
        tab.keyboard.press(key)
    expect(tab.locator("#moved")).to_be_visible()
    expect(tab.get_by_label("What counts")).to_have_value("Monks <b>only</b>, not nuns")
    assert not set(waiting(tab)) & set(pages)

    tab.keyboard.press("u")
    expect(tab.locator(".to-judge:visible .verdicts")).to_have_attribute("data-page", pages[-1])
    tab.get_by_text("The judged pages").click()
    tab.locator(f".judged [data-page='{pages[0]}']").get_by_text("No").click()
    eventually(lambda: (now := stored(portal, concept(tab)))[pages[0]] == "no" and pages[-1] not in now)
    tab.get_by_role("link", name="Pages", exact=True).click()
    expect(tab.locator(".chips")).to_contain_text("taught by 9 judgements")


def test_verdicts_typed_quickly_survive_leaving(portal, tab):
    tab.goto(f"{portal.url}teach?concept=Konzil")
    tab.keyboard.press("y")
    expect(tab.locator("[data-count]")).to_have_text("1")
    tab.evaluate("""() => {
        for (const key of "nnyn")
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        location.href = "corpus";
    }""")
    tab.wait_for_url(re.compile("corpus"))

    def judged():
        return [
            each["judgements"] for each in portal.api("workspace")["teachings"] if each["name"] == "Konzil"
        ]

    eventually(lambda: 5 in judged())


def test_nothing_counts_as_judged_while_it_cannot_be_saved(portal, browser):
    with browser.new_context(locale="en") as context:
        tab = context.new_page()
        tab.goto(f"{portal.url}teach?concept=Ablass")
        pages = waiting(tab)
        tab.route("**/api/lessons", lambda route: route.abort())
        tab.keyboard.press("y")
        expect(tab.get_by_role("alert")).to_contain_text("not saved yet")
        tab.keyboard.press("n")
        expect(tab.locator("[data-count]")).to_have_text("0")
        tab.unroute("**/api/lessons")
        tab.get_by_role("button", name="Try again").click()
        expect(tab.locator("[data-count]")).to_have_text("1")
        assert stored(portal, concept(tab)) == {pages[0]: "yes"}


def test_hits_are_judged_in_place_for_each_concept(portal, tab):
    tab.goto(f"{portal.url}search?concept=Pilger&concept=Rom")
    first = tab.locator(".hits li").first.locator(".verdicts")
    page = first.first.get_attribute("data-page")
    first.first.get_by_text("No").click()
    first.last.get_by_text("Yes").click()
    tab.wait_for_url(re.compile("Pilger,lesson:.*Rom,lesson:"))
    tab.get_by_role("button", name="Search", exact=True).click()
    expect(tab.locator(".chips li")).to_have_count(2)
    expect(tab.locator(f"[data-page='{page}']")).to_have_count(0)
