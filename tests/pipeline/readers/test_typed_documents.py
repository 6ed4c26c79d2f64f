"""RTF, ODT and Markdown."""

import io
import zipfile

import pytest


@pytest.mark.parametrize(
    ("rtf", "text"),
    [
        (r"H\'e4fen \u8222?x\u-10179?\u-8704?", "Häfen „x😀"),
        (r"\ansicpg1251 \'cc\'e8\'f0", "Мир"),
        ("Häfen und Küsten", "Häfen und Küsten"),
        (r"\mac H\'8afen", "Häfen"),
        (
            r"Wool{\super\chftn}{\footnote \chftn {\i Raw} wool.\par} rose.\par Corn",
            "Wool rose.\n\nRaw wool.\n\nCorn",
        ),
        (r'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{\ul Wool}}} rose', "Wool rose"),
        (r"{\header Kelby Post\par}Wool {\deleted fell }rose\cell 5\cell\row", "Wool rose\t5"),
    ],
)
def test_rtf(shelf, rtf, text):
    assert shelf.texts({"a.rtf": rf"{{\rtf1 {rtf}}}"}) == [text]


def test_rtf_under_another_name_with_its_title(shelf):
    (page,) = shelf.pages({"a.doc": b"{\\rtf1\\ansi{\\info{\\title H\\'e4fen}{\\author Clerk}}K\xfcste}"})
    assert (page["volume"], page["title"], page["text"]) == ("a", "Häfen", "Küste")


def test_rtf_that_is_cut_off(shelf):
    assert "ends too early" in shelf.error({"a.rtf": r"{\rtf1 Wool {\i rose}"})


def odt(body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table")
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:text>{body}</office:text></office:body>"
            "</office:document-content>",
        )
    return {"a.odt": packed.getvalue()}


def test_odt(shelf):
    body = (
        "<text:tracked-changes><text:p>Struck out</text:p></text:tracked-changes>"
        '<text:h text:outline-level="1">Sea</text:h>'
        "<text:p>Wo<text:span>ol</text:span><text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>Raw wool.</text:p></text:note-body></text:note><text:s/>"
        "<office:annotation><text:p>Check this</text:p></office:annotation><text:a>rose</text:a>.</text:p>"
        '<text:h text:outline-level="2">Ice</text:h>'
        "<table:table><table:table-row><table:table-cell><text:p>Fog</text:p></table:table-cell>"
        "</table:table-row></table:table>"
    )
    assert [(page["chapter"], page["text"]) for page in shelf.pages(odt(body))] == [
        ("Sea", "Sea\n\nWool rose.\n\nRaw wool."),
        ("Sea / Ice", "Ice\n\nFog"),
    ]


def test_a_broken_odt(shelf):
    assert "broken" in shelf.error(odt("<text:p>"))


def test_markdown_s_signs_are_no_text(shelf):
    text = "18. *Januar*[^a] ![scan](a.jpg)<br>fuhr\n\n<!-- check -->\n\n| Wool | 5 |\n|-|-|\n\n[^a]: Sonntag"
    assert shelf.texts({"a.md": text}) == ["18. Januar \nfuhr\n\nWool\n\n5\n\nSonntag"]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 1.10\ndate: 1700-02-29\ntags: [sea, ice]\n---",
        '+++\ntitle = "1.10"\ndate = "29.2.1700"\ntags = ["sea", "ice"]\n+++',
    ],
)
def test_front_matter(shelf, front):
    (page,) = shelf.pages({"a.md": f"{front}\nFog"})
    assert (page["title"], page["date"], page["text"]) == ("1.10", "1700-02-29", "Fog")
    assert page["metadata"] == {"tags": ["sea", "ice"]}


def test_a_rule_is_no_front_matter_and_broken_front_matter_no_text(shelf):
    assert shelf.texts({"a.md": "---\nFog came.\n\n---\nIce"}) == ["Fog came.\n\nIce"]
    assert "front matter" in shelf.error({"a.md": "---\ntitle: To: Ida\n---\nFog"})


def test_markdown_files_as_the_pages_of_a_folder(shelf):
    pages = shelf.pages({"book/page_1.md": "# Fog", "book/page_2.md": "*Ice*"})
    assert [(page["volume"], page["page"], page["text"]) for page in pages] == [
        ("book", "1", "Fog"),
        ("book", "2", "Ice"),
    ]


def test_a_notebook_s_links_comments_and_deletions(shelf):
    text = "To [[Roe, Ann|Anna]] in [[Kelby]]%%check this%%, so~~wn~~on.![[scan.png]]\n\n%%\nTo do\n%%"
    assert shelf.texts({"a.md": text}) == ["To Anna in Kelby, soon."]
