import pytest

from topoi_app import menu


def views(places):
    return [view for place in places for view in (views(place.within) if place.within else [place.view])]


def test_every_place_opens_and_marks_the_way_to_itself(portal, build, tab):
    listed = views(menu.places(build))
    assert len(listed) == len(set(listed))
    for view in listed:
        assert tab.goto(f"{portal.url}{view}?concept=Krieg&rows=2").ok, view
        way = [current.name for row, current in menu.rows(build, view) if len(row) > 1]
        marked = tab.locator(":is(.masthead, .tabs, :not(.naming) > .subtabs) [aria-current]")
        assert marked.all_inner_texts() == way


def test_no_row_is_long(build):
    assert len(menu.places(build)) <= 4
    assert all(len(row) <= 6 for view in views(menu.places(build)) for row, _ in menu.rows(build, view))


@pytest.mark.parametrize(
    ("address", "way"),
    [
        ("topics/map", ["Topics", "Map"]),
        ("topics/nouns:3", ["Topics", "Topics"]),
        ("concepts", ["Search", "Refine and check", "Words and topics"]),
        ("searching", [None]),
    ],
)
def test_the_way_to_an_address(address, way):
    assert [current and current.name for _, current in menu.rows(None, address)] == way
