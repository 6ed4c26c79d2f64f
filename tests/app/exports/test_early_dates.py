import pytest

from topoi_app.exports.citations import _bibtex, _csl, _ris, cite
from topoi_app.research.matching.references import Reference


@pytest.mark.parametrize(
    ("date", "issued", "year", "day"),
    [
        ("0800-12-25", {"date-parts": [[800, 12, 25]]}, "0800", "0800-12-25"),
        ("0044-03-15 BC", {"date-parts": [[-44, 3, 15]]}, "44 BC", None),
        ("49 BC–44 BC", {"date-parts": [[-49], [-44]]}, "49 BC–44 BC", None),
        ("–1871", {"literal": "–1871"}, "–1871", None),
    ],
)
def test_a_citation_does_not_move_a_date_into_our_era_or_close_it(date, issued, year, day):
    page = Reference(
        id="p",
        volume="v",
        page="1",
        chunk=False,
        title="T",
        date=date,
        year=None,
        chapter=None,
        url=None,
        metadata={},
    )
    cited = cite(page, "en", None)
    assert _csl(cited)["issued"] == issued
    assert f"PY  - {year}\r\n" in _ris(cited)
    assert f"date = {{{day}}}" in _bibtex(cited) if day else "date =" not in _bibtex(cited)
