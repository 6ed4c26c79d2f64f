"""A mistake costs her nothing that she typed."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("address", "label", "right"),
    [
        ("timeline?from=1890&to=1875", "First year", "1872"),
        ("search?from=18x0", "First year", "1872"),
        ("concordance?to=18700", "Last year", "1875"),
        ("compare?a=year:1890..1870", "Group A", "year:1870..1879"),
        ("search?cut=1,5", "Cut", "0,3"),
    ],
)
def test_an_error_keeps_the_question_and_lets_her_correct_it(portal, window, address, label, right):
    with window.new_page() as tab:
        assert not tab.goto(f"{portal.url}{address}&concept=Krieg&q=der&filter=school:Knaben&rank=paper").ok
        expect(tab.get_by_label("Concept", exact=True)).to_have_value("Krieg")
        tab.get_by_label(label).fill(right)
        with tab.expect_navigation() as then:
            tab.keyboard.press("Enter")
        assert then.value.ok and tab.url.startswith(portal.url + address.partition("?")[0])
        assert all(part in tab.url for part in ("concept=Krieg", "q=der", "Knaben", "rank=paper"))


def test_a_cut_may_have_a_decimal_comma(portal, tab):
    tab.goto(f"{portal.url}search?concept=Krieg&lang=de")
    tab.fill("#cut", "0,3")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator("#total")).to_have_text(f"{portal.total(concept='Krieg', cut=0.3)} Seiten")
    expect(tab.locator("#cut")).to_have_value("0,3")
