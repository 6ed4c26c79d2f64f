"""From a list to a page and back."""

import pytest
from lxml import html
from playwright.sync_api import expect


def opened(portal, address):
    return html.fromstring(portal.get(address).text)


@pytest.mark.parametrize(
    "address",
    [
        "search?concept=Krieg&start=20&sort=date",
        "search?filter=school:Knaben",
        "evaluate?concept=Krieg&rows=3",
        "concordance?q=Pagode&rows=3&start=3",
        "topics/nouns:0",
        "volumes/v1?model=entities",
    ],
)
def test_the_way_back_leads_to_the_link_that_she_followed_even_after_turning_pages(portal, address):
    # Only the numbered volumes have pages to turn to.
    link = opened(portal, address).xpath("//a[starts-with(@href, 'pages/v')]")[-1]
    turned = opened(portal, link.get("href")).xpath("//nav/a[@rel]/@href")[0]
    (back,) = opened(portal, turned).xpath("//a[contains(., 'Back to')]/@href")
    assert opened(portal, back).get_element_by_id(back.partition("#")[2]).get("href") == link.get("href")


@pytest.mark.parametrize("back", ["//example.org/search", "javascript:alert(1)", "sign-out"])
def test_the_way_back_leads_only_to_lists(portal, back):
    page = html.fromstring(portal.get("pages/v1-1", params={"q": "Rom", "back": back}).text)
    assert page.xpath("//a[contains(., 'Back to')]/@href") == ["search?q=Rom"]


def test_she_comes_back_to_the_same_place(portal, tab):
    tab.goto(f"{portal.url}search?concept=Krieg&start=20")
    link = tab.locator(".hits h2 a").nth(15)
    link.click()
    tab.get_by_role("link", name="Back to the results").click()
    expect(link).to_be_in_viewport()
    expect(link).to_be_focused()
    expect(tab.locator(".hits")).to_have_attribute("start", "21")
