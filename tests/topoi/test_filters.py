import pytest

from topoi.corpus import field_name
from topoi.filters import Filter


@pytest.mark.parametrize("column", ["dc:Subject", "Schule: ", "-Fach", "+ Ort", "a:b:c"])
def test_any_column_can_be_filtered_by(column):
    assert Filter.parse(f"{field_name(column)}:x: y") == Filter(field_name(column), "x: y")


@pytest.mark.parametrize("text", ["a:b", "-a:b", "++a:", "+-year:1871..", "q:a:b"])
def test_a_filter_is_written_as_it_is_read(text):
    assert str(Filter.parse(text)) == text
