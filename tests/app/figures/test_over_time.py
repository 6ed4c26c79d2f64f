import pytest


@pytest.mark.parametrize("view", ["timeline?q=Rom", "words/Rom"])
def test_a_caption_names_the_band(portal, view):
    assert "The band is a 95% interval" in portal.get(view).text


def test_a_caption_speaks_of_pooling_only_where_steps_are_pooled(portal):
    pooled, single = (portal.get(f"timeline?q=Rom&window={window}").text for window in (3, 1))
    assert "a line pools 3 of them" in pooled and "pools" not in single
