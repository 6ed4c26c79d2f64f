"""What libraries deliver, as they deliver it."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from tests.newsprint import area, block, division, mets, sheet

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def case(shelf):
    def read(name, **settings):
        (shutil.copytree if (CASES / name).is_dir() else shutil.copy)(
            CASES / name, shelf.folder / Path(name).name
        )
        pages, problems = shelf.read(**settings)
        assert not any(problem.fatal for problem in problems)
        return pages

    return read


def told(pages, *names):
    return [tuple(page.get(name) or page["metadata"].get(name) for name in names) for page in pages]


def test_mets_2(case):
    assert told(case("mets-2"), "title", "date", "text") == [("Buch", "1871", "METS two page")]


def test_a_page_file_that_no_division_names_takes_its_place(case):
    texts = [page["text"] for page in case("mets-page-dropped-in-silence")]
    assert texts == ["first page", "second page about the peace", "third page"]


def test_a_page_file_for_which_there_is_no_page_is_read_and_named(shelf, alto):
    record = mets(3).replace(
        '<div TYPE="page" ID="p2" ORDER="2"><fptr FILEID="t2"/><fptr FILEID="i2"/></div>', ""
    )
    pages, (problem,) = shelf.read({"mets.xml": record} | {f"{n}.xml": alto("x" * n) for n in (1, 2, 3)})
    assert [page["text"] for page in pages] == ["x", "xx", "xxx"]
    assert "2.xml" in problem.cause


def test_roles_codes_and_open_ends_in_mods(case):
    assert told(case("mods-role"), "author", "place", "date") == [(["Meyer, A."], None, "1871")]


def test_the_day_of_the_digital_copy_is_not_the_issues(shelf, alto):
    made = "<originInfo><dateCreated>2008-10-02</dateCreated></originInfo>"
    copy = f'<dmdSec ID="MODSMD_ELEC"><mods>{made}</mods></dmdSec>'
    record = mets(1, records=copy).replace('DMDID="d"', 'DMDID="MODSMD_ELEC d"')
    assert told(shelf.pages({"mets.xml": record, "1.xml": alto("a")}), "date") == [("1850-03-02",)]


def test_no_link_for_readers_leads_to_the_alto_file(case):
    assert told(case("scan-link-points-to-alto"), "image", "url") == [
        ("https://example.org/webcache/0/7001", None)
    ]


def test_a_second_mets_gives_the_articles(case):
    assert told(case("second-mets-refused"), "volume", "date", "chapter", "text") == [
        ("5500123", "1899-05-02", "La foire", "La laine monte à la foire.")
    ]


@pytest.mark.parametrize("folder", ["toc", "structure"])
def test_a_second_mets_beside_compressed_pages(shelf, folder):
    shutil.copytree(CASES / "second-mets-refused/5500123", issue := shelf.folder / "5500123")
    (issue / "toc").rename(issue / folder)
    if folder == "toc":
        page = issue / "ocr/X0000001.xml"
        page.with_suffix(".xml.gz").write_bytes(gzip.compress(page.read_bytes()))
        page.unlink()
        (issue / "manifest.xml").unlink()
    assert told(shelf.pages(), "date", "chapter") == [("1899-05-02", "La foire")]


def test_side_files_are_neither_text_nor_errors(case):
    assert told(case("side-files-read-as-volumes"), "text") == [("Wool rose at the fair.",)]


def test_her_own_files_beside_a_delivery_are_read(shelf, alto):
    own = {"notes.txt": "My notes.", "rows.json": json.dumps([{"text": "A row."}])}
    assert sorted(shelf.texts({"mets.xml": mets(1), "1.xml": alto("Wool")} | own)) == [
        "A row.",
        "My notes.",
        "Wool",
    ]


NDNP = """<mets xmlns:x="http://www.w3.org/1999/xlink"
TYPE="urn:library-of-congress:ndnp:mets:newspaper:issue"
LABEL="The Kelby Post (Kelby, Me.), 1900-01-02">
<dmdSec ID="i"><mods><originInfo><dateIssued qualifier="questionable">1899-01-02</dateIssued>
<dateIssued>1900-01-02</dateIssued></originInfo></mods></dmdSec>
<dmdSec ID="p"><mods><part><detail type="page number"><number>B7</number></detail></part></mods></dmdSec>
<fileSec><fileGrp><file ID="o" USE="ocr"><FLocat x:href="./0001.xml"/></file>
<file ID="d" USE="derivative"><FLocat x:href="./0001.pdf"/></file></fileGrp></fileSec>
<structMap><div TYPE="np:issue" DMDID="i"><div TYPE="np:page" DMDID="p"><fptr FILEID="d"/>
<fptr FILEID="o"/></div>
</div></structMap></mets>"""


def test_a_batch_of_the_ndnp(shelf, alto):
    reel = NDNP.replace("newspaper:issue", "microfilmReel").replace("0001", "target")
    files = {"1900010201.xml": NDNP, "1900010201_1.xml": NDNP, "0001.xml": alto("Wool"), "0001.pdf": "%PDF"}
    files = {f"reel/1900010201/{name}": content for name, content in files.items()}
    pages, problems = shelf.read(files | {"reel/reel.xml": reel, "batch.xml": "<batch/>"})
    assert told(pages, "volume", "date", "page", "newspaper", "text") == [
        ("1900010201", "1900-01-02", "B7", ["The Kelby Post (Kelby, Me.)"], "Wool")
    ]
    assert [problem.fatal for problem in problems] == [False, False]


def didl():
    def component(role, inner="", file=""):
        statement = f"<Descriptor><Statement>{role}</Statement></Descriptor>"
        resource = f'<Resource ref="https://example.org/{file}" x:filename="{file}">{inner}</Resource>'
        return f"<Component>{statement}{resource}</Component>"

    def article(number, kind, title, *parts):
        zones = "".join(
            f'<article-part order="{order}" pageid="p{page}"><blocks alto="K_00{page}_alto.xml">'
            f'<TextBlock ID="{name}"/></blocks></article-part>'
            for order, (page, name) in enumerate(parts)
        )
        return (
            f"<Item>{component('ocr', file=f'K_000{number}_articletext.xml')}"
            + component("metadata", f"<dcx><subject>{kind}</subject><title>{title}</title></dcx>")
            + f"{component('metadata/zoning', f'<zoning>{zones}</zoning>')}</Item>"
        )

    about = "<dcx><title>De Courant</title><date>1813-11-16</date><issued>1813-1814</issued></dcx>"
    pages = "".join(
        f'<Item x:identifier="p{n}">{component("alto", file=f"K_00{n}_alto.xml")}'
        f"{component('image', file=f'{n}.jpg')}</Item>"
        for n in (1, 2)
    )
    articles = article(1, "artikel", "Haven", (1, "a"), (2, "b")) + article(
        2, "advertentie", "Advertentie", (2, "c")
    )
    return f'<DIDL xmlns:x="urn:x"><Item>{component("metadata", about)}{pages}{articles}</Item></DIDL>'


KB = {
    "K/didl.xml": didl(),
    "K/K_001_alto.xml": sheet(block("a", "Haven", "Het schip is aan-")),
    "K/K_002_alto.xml": sheet(block("c", "Koop pillen."), block("b", "gekomen.")),
    "K/K_0001_articletext.xml": "<text><title>Haven</title><p>Het schip is aangekomen.</p></text>",
    "K/K_0002_articletext.xml": "<text><title>Advertentie</title><p>Koop pillen.</p></text>",
}


@pytest.mark.parametrize("lacking", ["nothing", "alto", "articletext"])
def test_an_issue_of_the_kb_is_read_once(shelf, lacking):
    pages = shelf.pages({name: content for name, content in KB.items() if lacking not in name})
    assert told(pages, "title", "date", "chapter", "kind", "image") == [
        ("De Courant", "1813-11-16", "Haven", ["article"], "https://example.org/1.jpg"),
        ("De Courant", "1813-11-16", "Advertentie", ["advertisement"], "https://example.org/2.jpg"),
    ]
    assert [" ".join(page["text"].split()) for page in pages] == [
        "Haven Het schip is aangekomen.",
        "Koop pillen.",
    ]


@pytest.mark.parametrize(
    ("sheets", "first"), [(False, "Het schip is aangekomen."), (True, "Haven Het schip is aan-")]
)
def test_the_kbs_files_without_their_record_are_read_once(shelf, sheets, first):
    texts = shelf.texts({name: content for name, content in KB.items() if "didl" not in name}, sheets=sheets)
    assert (len(texts), texts[0]) == (2, first)


def test_one_article_of_the_kb(case):
    pages = case("formats-refused/article_0001_articletext.xml")
    assert told(pages, "title", "text") == [("Haven", "Het schip is aangekomen.")]


def test_abbyy(case):
    assert told(case("formats-refused/scan_abbyy.xml"), "text") == [("Wool rose",)]


def test_abbyy_with_variants_styles_and_indentation(shelf):
    def line(text):
        rejected = "<charRecVariants><charRecVariant>#</charRecVariant></charRecVariants>"
        letters = "".join(f"\n  <charParams>{rejected}{letter.strip()}</charParams>" for letter in text)
        return f"<line><formatting>{letters}\n</formatting></line>"

    pages = [
        f"<par>{line('The light-')}</par>",
        f'<par style="h">{line("A Voyage")}</par>'
        "<par><line><formatting>house fell.</formatting></line></par>",
        "",
    ]
    document = (
        '<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml">'
        '<documentData><paragraphStyle id="h" role="rt"/></documentData>'
        + "".join(f"<page><block><text>{page}</text></block></page>" for page in pages)
        + "</document>"
    )
    assert shelf.texts({"book.xml": document}) == ["The lighthouse", "fell.", ""]
    assert "XML is broken" in shelf.error({"book.xml": document[:-30]})


def test_the_date_of_a_manifest_is_the_prints(case):
    assert told(case("iiif-date"), "date", "image") == [
        ("1871-03-04", "https://example.org/iiif/p1/full/full/0/default.jpg?x=1")
    ]


@pytest.mark.parametrize(
    ("service", "request_"),
    [
        ({"profile": "http://iiif.io/api/image/2/level0.json"}, "full/0/default"),
        ({"profile": "level0", "type": "ImageService3"}, "max/0/default"),
        (
            {"profile": "level0", "type": "ImageService3", "sizes": [{"width": 1500, "height": 2000}]},
            "1500,2000/0/default",
        ),
        ({"profile": "http://iiif.io/api/image/2/level1.json"}, "1600,/0/default"),
        ({"profile": "http://iiif.io/api/image/2/level2.json"}, "!1600,1600/0/default"),
    ],
)
def test_an_image_service_is_asked_only_for_what_it_offers(shelf, alto, service, request_):
    picture = {"@id": "https://example.org/1.tif", "service": {"@id": "https://example.org/1"} | service}
    manifest = {"@type": "sc:Manifest", "sequences": [{"canvases": [{"images": [{"resource": picture}]}]}]}
    (page,) = shelf.pages({"book/0001.xml": alto("eins"), "book/manifest.json": json.dumps(manifest)})
    assert page["image"] == f"https://example.org/1/full/{request_}.jpg"


def test_articles_with_their_headings_and_kinds(case):
    assert told(case("newspaper-articles-lost/issue"), "chapter", "kind", "page", "article", "text") == [
        ("Shipwreck", ["article"], "1", True, "A brig sank off the rock."),
        ("Wool prices", ["article"], "1", True, "Wool rose at the fair."),
        ("Pills", ["advertisement"], "1", True, "Buy liver pills today."),
    ]


def test_a_setting_keeps_whole_sheets(case):
    (page,) = case("newspaper-articles-lost/issue", sheets=True)
    assert (page["id"], page["article"], len(page["text"].split())) == ("issue-1", False, 15)


def test_a_logical_map_alone(shelf):
    record = mets(2, division("ARTICLE", area(2, "b"), area(1, "a"))).replace("PHYSICAL", "x", 1)
    record = (
        record[: record.index('<structMap TYPE="x"')] + record[record.index('<structMap TYPE="LOGICAL"') :]
    )
    files = {"mets.xml": record, "1.xml": sheet(block("a", "rose")), "2.xml": sheet(block("b", "Wool"))}
    assert told(shelf.pages(files), "page", "text") == [("2, 1", "Wool\n\nrose")]
    assert shelf.texts(sheets=True) == ["rose", "Wool"]


def test_a_press_databases_export(case):
    assert told(case("newspaper-articles-lost/press-database.docx"), "date", "title", "chapter", "text") == [
        ("1991-03-04", "The Kelby Post", "Dock strike ends", "Dock strike ends\n\nThe dockers went back."),
        ("2003-06-09", "The Kelby Post", "Bridge opens", "Bridge opens\n\nThe mayor cut the ribbon."),
    ]


def test_reading_order(case):
    assert [" ".join(page["text"].split()) for page in case("reading-order")] == [
        "The council met on Monday and voted to build a new lighthouse on the northern rock. "
        "Wool fell sharply at the fair because the buyers from the south stayed away this year.",
        "first second third",
        "Brannock weaver Verlake sailor",
    ]


def test_running_heads(case):
    pages = case("running-heads")
    assert [page["text"] for page in pages] == [
        "The council built the lighthouse",
        "in that year and paid the master",
        "mason.",
    ]
    assert pages[0]["left_out"] == {"running heads": 5}


@pytest.mark.parametrize(
    ("name", "words"),
    [("dutch.txt", "De land- en tuinbouw van"), ("page.html", "\n\nWool rose\n\nCorn fell\n\n")],
)
def test_words_are_not_glued(case, name, words):
    (page,) = case(f"words-glued-or-split/{name}")
    assert words in page["text"]


def test_a_dutch_conjunction_is_an_ending_elsewhere(shelf):
    texts = shelf.texts({"a.txt": "Die Frau-\nen kamen.", "b.txt": "The price there-\nof fell."})
    assert texts == ["Die Frauen kamen.", "The price thereof fell."]
