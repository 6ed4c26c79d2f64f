"""The Internet Archive, HathiTrust and reference managers."""

import io
import json
import zipfile

import pytest


def djvu(*pages):
    lines = ("".join(f"<WORD>{word}</WORD>" for word in page.split()) for page in pages)
    body = "".join(f"<OBJECT><PARAGRAPH><LINE>{line}</LINE></PARAGRAPH></OBJECT>" for line in lines)
    return f"<DjVuXML><BODY>{body}</BODY></DjVuXML>"


def meta(name, date):
    return (
        f"<metadata><identifier>{name}</identifier><title>{name.title()}</title><date>{date}</date>"
        "<publicdate>2016-10-21</publicdate></metadata>"
    )


def marc(fixed, imprint):
    return (
        f'<record><controlfield tag="008">880101{fixed}xx </controlfield>'
        '<datafield tag="100"><subfield code="a">Renner, O.,</subfield></datafield>'
        '<datafield tag="245"><subfield code="a">Ice :</subfield><subfield code="b">a voyage /</subfield>'
        '<subfield code="c">by O. R.</subfield></datafield>'
        f'<datafield tag="260"><subfield code="c">{imprint}</subfield></datafield></record>'
    )


def test_page_numbers_skip_the_leaves_that_no_text_has(shelf):
    leaves = [("false", ""), ("true", "vii"), ("true", "viii")]
    scandata = "".join(
        f"<page><addToAccessFormats>{shown}</addToAccessFormats><pageNumber>{label}</pageNumber></page>"
        for shown, label in leaves
    )
    files = {
        "ice_meta.xml": meta("ice", 1791),
        "ice_djvu.xml": djvu("Fog", "Rain"),
        "ice_jp2.zip": "not opened",
    }
    pages = shelf.pages(files | {"ice_scandata.xml": f"<book><pageData>{scandata}</pageData></book>"})
    assert [page["page"] for page in pages] == ["vii", "viii"]
    assert pages[1]["url"] == "https://archive.org/details/ice/page/n1"


def test_items_in_one_folder_keep_their_own_descriptions(shelf):
    files = {"a_meta.xml": meta("a", 1791), "a_djvu.txt": "Fog", "b_djvu.txt": "Ice", "c.txt": "Rain"}
    assert {page["text"]: page["date"] for page in shelf.pages(files)} == {
        "Fog": "1791",
        "Ice": None,
        "Rain": None,
    }


def test_the_books_of_one_item(shelf):
    files = {"ice/ice_meta.xml": meta("ice", 1336), "ice/ice_marc.xml": marc("s1917    ", "1336")}
    pages = shelf.pages(files | {f"ice/v{n}_djvu.xml": djvu("Fog") for n in (1, 2)})
    assert [(page["volume"], page["title"], page["date"]) for page in pages] == [
        ("v1", "Ice", "1917"),
        ("v2", "Ice", "1917"),
    ]


def test_an_item_without_text_is_named(shelf):
    _, (problem,) = shelf.read({"a_meta.xml": meta("a", 1791), "b.txt": "Fog"})
    assert "_djvu.xml" in problem.cause


def test_a_volume_of_a_serial_with_hathitrust_s_record(shelf):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("390/00000001.txt", "Fog")
    mets = (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink" OBJID="mdp.390">'
        '<metsHdr><agent><name>DLPS</name></agent></metsHdr><fileSec><fileGrp USE="zip archive">'
        '<file ID="z" MIMETYPE="application/zip"><FLocat xlink:href="390.zip"/></file></fileGrp>'
        '<fileGrp USE="ocr">'
        '<file ID="t" MIMETYPE="text/plain"><FLocat xlink:href="00000001.txt"/></file></fileGrp></fileSec>'
        '<structMap TYPE="physical"><div TYPE="volume"><div TYPE="page" ORDER="1" ORDERLABEL="9">'
        '<fptr FILEID="t"/></div></div></structMap></mets>'
    )
    record = {
        "records": {"1": {"marc-xml": marc("d17901830", "1790-1830.")}},
        "items": [{"htid": "mdp.389", "enumcron": "v.2 1792"}, {"htid": "mdp.390", "enumcron": "v.3 1793"}],
    }
    (page,) = shelf.pages(
        {"390.zip": packed.getvalue(), "390.mets.xml": mets, "390.json": json.dumps(record)}
    )
    assert (page["title"], page["date"], page["page"]) == ("Ice : a voyage, v.3 1793", "1793", "9")
    assert page["metadata"] == {"author": ["Renner, O."], "identifier": ["mdp.390"]}
    assert page["url"] == "https://hdl.handle.net/2027/mdp.390"


EXPORTS = {
    "a.bib": r"""@book{k, title = {{Ü}ber {H\"a}fen}, author = {Renner, Olaf and Quill, Mara},
        year = {1791}, month = mar,
        file = {Full Text:files/1/a_b.txt:text/plain;Snapshot:files/2/page.html:text/html}}""",
    "a.ris": "TY  - BOOK\nTI  - Über Häfen\nAU  - Renner, Olaf\nAU  - Quill, Mara\nDA  - 1791/03//\n"
    "PY  - 1791\nL1  - files/1/a_b.txt\nL2  - files/2/page.html\nER  - \n",
    "a.rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:any">
        <Book rdf:about="#1"><itemType>book</itemType><title>Über Häfen</title><date>March 1791</date>
        <authors><rdf:Seq><rdf:li><Person><surname>Renner</surname><givenName>Olaf</givenName></Person>
        </rdf:li><rdf:li><Person><surname>Quill</surname><givenName>Mara</givenName></Person>
        </rdf:li></rdf:Seq></authors><link rdf:resource="#2"/><link rdf:resource="#3"/></Book>
        <Attachment rdf:about="#2"><itemType>attachment</itemType>
        <rdf:resource rdf:resource="files/1/a_b.txt"/>
        </Attachment><Attachment rdf:about="#3"><itemType>attachment</itemType>
        <path rdf:resource="files/2/page.html"/></Attachment></rdf:RDF>""",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_with_its_files(shelf, name):
    files = {name: EXPORTS[name], "files/1/a_b.txt": "Fog", "files/2/page.html": "<p>Buy it</p>"}
    (page,), (note,) = shelf.read(files)
    assert (page["title"], page["date"], page["text"]) == ("Über Häfen", "1791-03", "Fog")
    assert page["metadata"]["author"] == ["Renner, Olaf", "Quill, Mara"]
    assert "page.html" in note.cause


@pytest.mark.parametrize(
    ("volume", "date"),
    [
        ("v.12 (1864)", "1864"),
        ("no.1901-1920 1877", "1877"),
        ("v.2 (1603-1642)", "1852"),
        ("no. 1901", "1852"),
    ],
)
def test_a_serial_s_volume_has_its_own_year(shelf, volume, date):
    described = meta("a", 1852).replace("<date>", f"<volume>{volume}</volume><date>")
    assert [page["date"] for page in shelf.pages({"a_meta.xml": described, "a_djvu.txt": "Fog"})] == [date]


def test_an_identifier_is_no_date(shelf):
    (page,) = shelf.pages({"in.dli.2015.7_meta.xml": meta("a", ""), "in.dli.2015.7_djvu.txt": "Fog"})
    assert page["date"] is None


NOTICE = "This is a digital copy of a book that was preserved by Google. See http : //books . google . com/"


@pytest.mark.parametrize(
    "files", [{"a_djvu.xml": djvu(NOTICE, "Fog")}, {"a_djvu.txt": f"Google\n\n{NOTICE}\n\n{NOTICE}\n\nFog"}]
)
def test_google_s_notice_is_not_the_book_s(shelf, files):
    pages = shelf.pages(files)
    assert "".join(page["text"] for page in pages) == "Fog" and pages[0]["left_out"]["boilerplate"] > 10


@pytest.mark.parametrize(
    "export",
    [
        {"a.csv": "Title,Date,Extra,File Attachments\nIce,1987,OCLC: 1850 original-date: 1791,files/a.txt"},
        {"a.bib": "@book{k, title={Ice}, date={1987}, origdate={1791}, file={files/a.txt}}"},
        {
            "a.rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:any">
            <Book><itemType>book</itemType><date>1987</date><description>Original Date: 1791</description>
            <link rdf:resource="#2"/></Book><Attachment rdf:about="#2"><itemType>attachment</itemType>
            <rdf:resource rdf:resource="files/a.txt"/></Attachment></rdf:RDF>"""
        },
    ],
)
def test_a_reprint_has_the_date_of_its_original(shelf, export):
    (page,) = shelf.pages(export | {"files/a.txt": "Fog"})
    assert (page["date"], page["metadata"]["printed"]) == ("1791", ["1987"])


def test_a_journal_that_stands_beside_its_article(shelf):
    export = EXPORTS["a.rdf"].replace("<authors>", '<isPartOf rdf:resource="urn:issn:1"/><authors>')
    export = export.replace("</Book>", '</Book><Journal rdf:about="urn:issn:1"><title>Wool</title></Journal>')
    (page,), _ = shelf.read({"a.rdf": export, "files/1/a_b.txt": "Fog"})
    assert page["metadata"]["publication title"] == ["Wool"]
