"""A wrong reading must be plain from what `topoi check` prints."""

import pytest
from typer.testing import CliRunner

from topoi_app.cli import cli
from topoi_pipeline.check import SHORT, problem_lines
from topoi_pipeline.shards import Problem

LETTER = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>An Anna</title></titleStmt>
</fileDesc><profileDesc><correspDesc><correspAction type="sent"><date when="1848-03-18"/></correspAction>
</correspDesc></profileDesc></teiHeader><text><body><p>Liebe Anna, es ist Revolution.<note type="commentary"
resp="#editor">Gemeint ist Berlin.</note></p></body></text></TEI>"""


@pytest.fixture
def check(tmp_path):
    def printed(files, *options):
        (tmp_path / "texts").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / "texts" / name).write_text(text, encoding="utf-8")
        (tmp_path / "corpus.toml").write_text('language = "de"\nsources = ["texts"]')
        return CliRunner().invoke(cli, ["check", str(tmp_path), *options]).stdout

    return printed


def test_dates_and_words_left_out_are_traced_to_their_sources(check):
    table = "date,text\n1901,eins zwei\n,drei\n1066,vier"
    said = check(
        {"anna.xml": LETTER, "1871-03-02 Rede.txt": "Meine Herren", "notiz.txt": "Ohne Tag", "t.csv": table}
    )
    assert "Words    13\n" in said and "Left out 3 words of commentary (19% of all)\n" in said
    assert "1066 to 1901 (2 pages undated)" in said
    assert "2 pages from the column `date`: 1066 (texts/t.csv) to 1901 (texts/t.csv)\n" in said
    assert "1 page from the file's name: 1871-03-02 (texts/1871-03-02 Rede.txt)\n" in said
    assert "1 page from the letter's sending: 1848-03-18 (texts/anna.xml)\n" in said
    assert "Undated  texts/notiz.txt (1 page)\n         texts/t.csv (1 of 3 pages)\n" in said
    assert (
        "texts/anna.xml · 1848-03-18\n         An Anna\n         | Liebe Anna, es ist Revolution.\n" in said
    )
    assert said.count("Sample") >= 3


def test_lists_are_short_unless_she_asks_for_all(check):
    files = {f"{a}{b}.txt": f"Text {a} {b}" for a in "abcdef" for b in "klmnopq"}
    files |= {f"broken{letter}.xml": "<TEI>" for letter in "abcdefghijkl"}
    short, whole = check(files), check(files, "--all")
    assert f"and {42 - SHORT} more" in short and len(short.splitlines()) < 45
    assert short.count("Error:") == 1 and "Likewise texts/brokenb.xml" in short
    assert all(f"texts/{name}" in whole for name in files) and whole.count("Error:") == 12


def test_a_common_cause_hides_no_other():
    problems = [Problem(f"{n}.xml", f"Broken in line {n}.", True) for n in range(100)]
    problems += [Problem("x", letter, True) for letter in "abcdefghij"]
    lines = problem_lines(problems)
    assert lines[1].endswith("and 96 more") and lines[2] == "Error: x: a" and "And 3 more errors" in lines[-1]


def test_sources_cannot_steer_the_terminal(check):
    said = check({"a\x1b[2J.csv": "text,place\nWort \u202e eins,\x1b[31mrot"})
    assert "rot" in said and not {"\x1b", "\u202e"} & set(said)
