"""Every page of the portal, for readers with a screen reader, a keyboard or a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.running import serving
from tests.sharing import PASSWORD, shared_copy, user
from topoi.paths import asset

PHONE = {"width": 375, "height": 700}
GROUPS = "concept=Krieg&a=school:Knaben&b=school:Mädchen&hold=decade"
VIEWS = {
    "home": "",
    "corpus": "corpus",
    "search": "search?concept=Rom&concept=Krieg&filter=school:Knaben&rows=3",
    "concepts": "concepts?concept=Rom",
    "timeline": "timeline?concept=Krieg&split=school",
    "compare": f"compare?{GROUPS}",
    "challenge": f"challenge?{GROUPS}",
    "distinguish": f"distinguish?{GROUPS}",
    "concordance": "concordance?q=Pagode&near=Tee&rows=2",
    "collocates": "collocates?q=Pagode&span=1&split=subject",
    "phrases": "phrases?q=Pagode&rows=2&split=subject",
    "tone": "tone?q=Pagode&span=1&struck=edel",
    "distinctive": "distinctive?a=school:Knaben&rows=2",
    "evaluate": "evaluate?concept=Krieg&rows=2",
    "audits": "audits?concept=Krieg",
    "page": "pages/hostile?concept=Krieg",
    "topics": "topics",
    "topic_map": "topics/map",
    "topic": "topics/nouns:0",
    "word": "words/Krieg",
    "names": "names?concept=Krieg&rows=3",
    "name": "names/place:Frankreich",
    "name_corrections": "names/corrections",
    "volume": "volumes/v1",
    "volumes": "volumes?concept=Krieg&count=3",
    "lookup": "lookup?find=Krieg",
    "models": "models",
    "intrusion": "intrusion",
    "labels": "labels",
    "workspace": "workspace",
    "docs": "docs",
    "error": "search?from=1890&to=1870",
}
FRAMES = {"base", "outside"}


@pytest.fixture(scope="module")
def closed_portal(built, solr_env, tmp_path_factory):
    folder = shared_copy(built, tmp_path_factory.mktemp("accessible"), "accounts")
    user("add", folder, "reader", typed=f"{PASSWORD}\n")
    with serving(folder, env=solr_env) as portal:
        yield portal


def faults(tab):
    """What is wrong with the open page at phone width, with the first folds of each kind open."""
    tab.locator("details:nth-of-type(-n+2)").evaluate_all("all => all.forEach(each => each.open = true)")
    # Axe passes over the contrast of text that has a gradient behind it.
    tab.locator(".scroll").evaluate_all("all => all.forEach(each => each.style.background = 'none')")
    found = [
        f"{violation['id']}: {violation['nodes'][0]['html'][:200]}"
        for violation in tab.evaluate("axe.run({resultTypes: ['violations']}).then(all => all.violations)")
        if violation["impact"] in ("serious", "critical")
    ]
    if (width := tab.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        found.append(f"{width} px wide")
    if tab.locator(".chart").count() and not tab.locator("table").count():
        found.append("a chart without a table")
    # The part of a chart that is left for the data, once labels and legend have taken theirs.
    for area in tab.locator(".chart .xy > .nsewdrag").all():
        if (box := area.bounding_box())["width"] < 200 or box["height"] < 60:
            found.append(f"a chart of {box['width']:.0f} by {box['height']:.0f} px")
    return found


def test_every_page_passes_axe_and_fits_a_phone(closed_portal, browser):
    found, crashes, url = {}, [], closed_portal.url
    # German, because its words are the longer ones.
    with browser.new_context(viewport=PHONE, locale="de") as context:
        context.add_init_script(Axe().axe_script)
        tab = context.new_page()
        tab.on("pageerror", lambda error: crashes.append(f"{tab.url}: {error}"))
        tab.goto(f"{url}static/nothing")
        found["refusal"] = faults(tab)
        tab.evaluate("document.body.append(document.createElement('button'))")
        assert "button-name: <button></button>" in faults(tab)
        tab.goto(url)
        found["sign_in"] = faults(tab)
        tab.locator("[name=name]").fill("reader")
        tab.locator("[name=password]").fill(PASSWORD)
        tab.keyboard.press("Enter")
        tab.wait_for_url(url)

        tab.goto(url + VIEWS["compare"])
        tab.locator("details:has([data-finding]) summary").click()
        tab.locator("[name=title]").fill("Krieg nach Schulart")
        tab.keyboard.press("Enter")
        tab.wait_for_url(re.compile("findings/"))
        found["finding"] = faults(tab)
        # Without these, the evaluation, the labels and the workspace would have nothing to show.
        best = context.request.get(f"{url}api/search?concept=Krieg").json()
        judgements = {hit["id"]: bool(at % 2) for at, hit in enumerate(best["hits"])}
        assert context.request.post(f"{url}api/{VIEWS['evaluate']}", data={"judgements": judgements}).ok
        taught = context.request.post(
            f"{url}api/lessons", data={"concept": "Krieg", "judgements": judgements}
        )
        for path, form in {
            "labels": {"topic": "nouns:0", "text": "Ein Etikett", "made_in": best["build"]},
            "workspace/bookmarks?page=hostile": {"note": "Eine Notiz"},
        }.items():
            assert context.request.post(url + path, form=form).ok, path

        drawn = context.request.post(f"{url}api/audits", data={"question": "concept=Krieg"}).json()
        verdicts = {each["id"]: at % 3 == 0 for at, each in enumerate(drawn["pages"][:30])}
        assert context.request.post(f"{url}api/audits/{drawn['id']}", data={"judgements": verdicts}).ok
        made = {
            "teach": f"teach?concept={taught.json()['concept']}",
            "audit": f"audits/{drawn['id']}",
            "audit_judging": f"audits/{drawn['id']}/judge",
            "timeline": f"{VIEWS['timeline']}&audit={drawn['id']}",
        }

        for name, path in (VIEWS | made).items():
            assert tab.goto(url + path).status == (400 if name == "error" else 200), name
            found[name] = faults(tab)

    wrong = crashes + [f"{name}: {fault}" for name, listed in found.items() for fault in listed]
    assert not wrong, "\n".join(wrong)
    assert set(found) == {file.stem for file in asset("templates").glob("*.html")} - FRAMES


def tab_to(tab, target):
    """Press Tab until `target` has the focus."""
    target = target.element_handle()
    for _ in range(150):
        if target.evaluate("each => each === document.activeElement"):
            return
        tab.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {target}.")


def test_from_question_to_chart_to_page_by_keyboard_alone(portal, tab):
    def follow(target, key="Enter"):
        tab_to(tab, target)
        with tab.expect_navigation():
            tab.keyboard.press(key)

    tab.goto(portal.url)
    tab_to(tab, tab.get_by_label("Concept", exact=True))
    tab.keyboard.type("China, Japan")
    follow(tab.get_by_label("Concept", exact=True))
    girls = tab.get_by_role("checkbox", name="Mädchen")
    follow(girls, "Space")
    expect(girls).to_be_focused()

    follow(tab.locator(".tabs").get_by_role("link", name="Over time"))
    tab_to(tab, tab.get_by_text("As a table").first)
    tab.keyboard.press("Enter")
    follow(tab.locator("table a").first)
    first = portal.api("timeline", concept="China,Japan", filter="school:Mädchen")["bins"][0]
    expect(tab.locator("#total")).to_contain_text(f"{first['matches']} page")
    tab_to(tab, tab.get_by_role("link", name="Skip to the results"))
    tab.keyboard.press("Enter")
    tab.keyboard.press("Tab")
    expect(tab.get_by_label("Ranking")).to_be_focused()
    follow(tab.locator(".hits h2 a").first)
    expect(tab.locator("article mark").first).to_be_visible()
