import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from topoi.errors import TopoiError
from topoi.names import Correction, FoundNames, Name

ROWS = [
    ("Köln", "place", "Köln"),
    ("Köln", "place", "Cöln"),
    ("Köln", "place", "Kölns"),
    ("Coblenz", "place", "Coblenz"),
    ("Bristol", "place", "Bristol"),
    ("Bristol", "person", "Bristol"),
]
FOUND = FoundNames(
    pa.table(list(zip(*ROWS, strict=True)), names=["word", "kind", "spelling"]),
    csr_array(np.eye(len(ROWS), dtype=int)),
)
NAMES = ["place:Köln", "place:Coblenz", "place:Bristol", "person:Bristol", "other:New"]


def after(*corrections):
    register = FOUND.corrected([Correction(*each) for each in corrections], "de")
    return [None if number < 0 else register.ids[number] for number in register.of_row]


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.none() | st.sampled_from(NAMES)), max_size=6))
def test_corrections_apply_one_after_another(corrections):
    expected = [f"{kind}:{word}" for word, kind, _spelling in ROWS]
    for name, to in corrections:
        expected = [to if each == name else each for each in expected]
    assert after(*corrections) == expected


def test_a_correction_finds_its_name_under_another_spelling():
    assert after(("place:Cöln", None))[:4] == [None, None, None, "place:Coblenz"]
    assert after(("place:Coblenz", "place:Cöln"))[:4] == ["place:Cöln"] * 4
    # More than an old spelling sets this one apart, so it may be another name altogether.
    assert after(("place:Kölns", None))[:3] == ["place:Köln", "place:Köln", None]


def test_a_correction_that_meets_no_name_is_kept_apart():
    absent = Correction("place:Atlantis", "place:Köln")
    assert FOUND.corrected([absent, Correction("place:Köln", None)], "de").idle == {absent}


@pytest.mark.parametrize("text", ["Köln", "town:Köln", "place:", "place: "])
def test_a_name_needs_a_kind_and_a_text(text):
    with pytest.raises(TopoiError, match="place:Berlin"):
        Name.parse(text)
