import tomllib

import pytest

from tests.pipeline.readers.tei.encoded import SENT, asides, columns, document, tei
from topoi.errors import TopoiError
from topoi.settings import Settings, load_settings
from topoi_pipeline.propose import propose, settings_text
from topoi_pipeline.runner import Runner

LETTERS = """<pb n="7"/><head>Letters of 1799</head>
<div type="letter"><head>To Ida</head>
<opener><dateline><placeName>Norrby</placeName>, 5 June 1799</dateline></opener>
<p>Wool <pb n="8"/>rose.<note place="foot">By a third.</note></p></div>
<div type="letter" n="2"><dateline><date when="1799-07-01"/></dateline><p>Corn fell.</p>
<closer><signed><persName>Tom</persName></signed></closer></div>
<div type="letter" n="3"><p>No day.</p></div>"""
TRIALS = "".join(
    f"""<div1 type="trialAccount" id="t{number}"><interp inst="t{number}" type="date" value="17990403"/>
    <p><persName type="defendantName">{name}<interp type="gender" value="{gender}"/></persName>
    <rs><interp type="offence" value="{offence}"/>took it</rs></p></div1>"""
    for number, name, gender, offence in [(1, "Hob", "male", "theft"), (2, "Ann", "female", "fraud")]
)


def test_a_letter_is_one_page(shelf):
    (page,) = shelf.pages(tei('<p><pb n="153"/>Wool <pb n="154"/>rose.</p>', profile=SENT))
    assert columns([page], "page", "article", "text") == [("153", True, "Wool rose.")]
    assert page["asides"] == [{"kind": "page numbers", "text": "154", "at": 4}]


def test_the_letters_of_a_printed_edition_have_their_own_dates_and_never_its(shelf):
    pages = shelf.pages(tei(LETTERS))
    assert columns(pages, "page", "chapter", "date", "place", "sender", "printed") == [
        ("7", "To Ida", "1799-06-05", ["Norrby"], None, ["1837"]),
        ("8", "2", "1799-07-01", None, ["Tom"], ["1837"]),
        ("8", "3", None, None, None, ["1837"]),
    ]
    assert {("headings", "Letters of 1799"), ("commentary", "By a third.")} < set(asides(pages[0]))


def test_letters_take_their_descriptions_from_the_header(shelf):
    profile = "".join(
        SENT.replace("<correspDesc", f'<correspDesc xml:id="{name}"')
        .replace("Tom", name)
        .replace("1871", year)
        for name, year in (("Ida", "1860"), ("Hob", "1880"))
    )
    pages = shelf.pages(
        tei('<div decls="#Hob"><p>a</p></div><div decls="#Ida"><p>b</p></div>', profile=profile)
    )
    assert columns(pages, "year", "sender", "author") == [(1880, ["Hob"], ["Hob"]), (1860, ["Ida"], ["Ida"])]


def test_one_letter_in_a_novel_is_no_page_of_its_own(shelf):
    body = f'<pb n="1"/><p>{"Rain fell. " * 30}</p><div type="letter"><dateline>5 June 1799</dateline></div>'
    assert columns(shelf.pages(tei(body)), "article", "date") == [(False, "1837")]


def test_the_days_of_a_diary(shelf):
    body = "".join(
        f'<div><head><date when="1801-05-0{day}">May {day}</date></head><p>Rain.</p></div>' for day in (1, 2)
    )
    assert columns(shelf.pages(tei(body)), "article", "date") == [(True, "1801-05-01"), (True, "1801-05-02")]


def test_trials_have_their_own_metadata(shelf):
    assert columns(
        shelf.pages(tei(TRIALS, source="<p/>")), "page", "chapter", "date", "kind", "offence", "gender"
    ) == [
        ("", "t1", "1799-04-03", ["trialAccount"], ["theft"], None),
        ("", "t2", "1799-04-03", ["trialAccount"], ["fraud"], None),
    ]


def test_speeches_have_their_speakers_and_their_debate(shelf):
    profile = """<settingDesc><setting><name type="city">Kelby</name>
    <date when="1901-02-03"/></setting></settingDesc>"""
    body = """<div><head>Wool</head><note type="speaker">Mr Roe:</note>
    <u who="#roe" ana="#chair"><seg>Order.</seg><seg>Now.</seg></u>
    <u who="#tarn"><seg>I rise.</seg><kinesic><desc>Laughter</desc></kinesic></u></div>"""
    assert columns(
        shelf.pages(tei(body, profile=profile)), "text", "speaker", "category", "chapter", "date", "place"
    ) == [
        ("Order.\n\nNow.", ["roe"], ["chair"], "Wool", "1901-02-03", ["Kelby"]),
        ("I rise.", ["tarn"], None, "Wool", "1901-02-03", ["Kelby"]),
    ]


@pytest.mark.parametrize("unit", ["//sp", "sp", "//tei:body/tei:sp", "lg | sp[p]"])
def test_the_unit_can_be_named(shelf, unit):
    body = '<sp who="#a"><p>One.</p></sp><stage>Exit.</stage><sp who="#b"><p>Two.</p></sp>'
    assert columns(shelf.pages(tei(body), tei={"unit": unit}), "text", "article", "speaker") == [
        ("One.", True, ["a"]),
        ("Exit.", False, None),
        ("Two.", True, ["b"]),
    ]


def test_page_breaks_as_the_unit_keep_pages_and_choose_an_edition(shelf):
    files = tei('<p><pb n="1"/>a <pb ed="ms" n="1r"/>b <pb n="2"/>c</p>', profile=SENT)
    assert shelf.texts(files, tei={"unit": "//pb[not(@ed)]"}) == ["a b", "c"]
    assert shelf.texts(files, tei={"unit": "//pb[@ed='ms']"}) == ["a", "b c"]


def test_what_is_skipped_and_what_is_kept(shelf):
    files = tei('<p><hi rend="print">Hotel Kelby</hi> Wool<note n="*">Mine.</note></p>', profile=SENT)
    (page,) = shelf.pages(files, tei={"skip": "hi[@rend='print']", "keep": ["//note[@n='*']"]})
    assert (page["text"], asides(page)) == ("Wool\n\nMine.", [("skipped", "Hotel Kelby")])


def test_fields_come_from_each_unit_and_stay_within_a_member_of_a_corpus(shelf):
    members = "".join(
        document(f'<div n="{year}"><p>a</p></div>', title=f"<title>T{year}</title>") for year in (1801, 1802)
    )
    fields = {
        "date": "@n",
        "Book": "//titleStmt/title",
        "paragraphs": "count(p)",
        "title": "concat('No. ', @n)",
    }
    pages = shelf.pages({"a.xml": f"<teiCorpus>{members}</teiCorpus>"}, tei={"unit": "div", "fields": fields})
    assert columns(pages, "year", "book", "paragraphs", "title") == [
        (year, [f"T{year}"], ["1"], f"No. {year}") for year in (1801, 1802)
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('unit = "//div["', "`tei.unit` cannot be '//div[': that is no XPath"),
        ('unit = "count(//div)"', "it must select elements"),
        ('skip = ["//x:note"]', "`tei.skip.0` cannot be"),
        ('units = "//div"', "did you mean `unit`?"),
        ('fields.page = "@n"', "a page has a field of this name already"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, line, message):
    (tmp_path / "corpus.toml").write_text(f'language = "en"\nsources = ["a"]\n[tei]\n{line}')
    with pytest.raises(TopoiError) as error:
        load_settings(tmp_path / "corpus.toml")
    assert message in str(error.value)


def test_a_path_that_finds_nothing_or_no_elements_is_reported(shelf):
    assert "`tei.unit` selects text or attributes" in shelf.error(tei(LETTERS), tei={"unit": "//div/@type"})
    corpus = shelf.corpus(
        tei={"unit": "//dvi", "skip": "//ntoe", "fields": {"ship": "//shp", "n": "//div/@n"}}
    )
    assert [problem.cause.split("`")[1] for problem in corpus.problems] == [
        "tei.unit",
        "tei.skip",
        "tei.fields.ship",
    ]


@pytest.mark.parametrize(
    ("body", "table"),
    [
        (LETTERS, {"unit": "//div[@type='letter']"}),
        ("<p>Wool<note>Of sheep.</note></p>", {}),
        (
            TRIALS,
            {
                "unit": "//div1[@type='trialAccount']",
                "fields": {
                    "defendant gender": ".//persName[@type='defendantName']/interp[@type='gender']/@value"
                },
            },
        ),
    ],
)
def test_init_proposes_a_table_that_reads_the_same_text(shelf, body, table):
    before = columns(shelf.pages(tei(body)), "id", "date", "text")
    proposal = propose(shelf.project(), Runner(shelf.root / "cache"), detect=False)
    written = tomllib.loads(settings_text(proposal.settings, proposal.tei))
    assert written["tei"] == table and Settings(**written).tei == proposal.settings.tei
    assert columns(shelf.pages(tei=table), "id", "date", "text") == before


def test_letters_keep_their_dates_when_they_are_read_by_pages(shelf):
    pages = shelf.pages(tei(LETTERS.replace("<head>Letters of 1799</head>", "")), tei={"unit": "//pb"})
    assert columns(pages, "page", "article", "date") == [
        ("7", False, "1799-06-05"),
        ("8", False, "1799-06-05"),
    ]


def test_documents_too_long_for_a_page_keep_their_dates(shelf):
    long = f"<p>{'Wool rose. ' * 4000}</p>"
    body = "".join(
        f'<div type="document"><dateline>5 June {year}</dateline>{long}</div>' for year in (1799, 1801)
    )
    assert set(columns(shelf.pages(tei(body)), "article", "year")) == {(False, 1799), (False, 1801)}


def test_what_surrounds_an_editions_documents_is_its_editors(shelf):
    body = LETTERS + '<div type="letter" subtype="editorial-note"><dateline>1 May 1800</dateline></div>'
    pages = shelf.pages({"letters-1837.xml": document(body, "<div><p>Index</p></div>")})
    assert [page["year"] for page in pages] == [1799, 1799, None]
    assert asides(pages[-1]) == [("commentary", "1 May 1800"), ("commentary", "Index")]


def test_a_charter_is_one_page(shelf):
    source = '<msDesc><history><origin><origDate when="1291-08-01"/></origin></history></msDesc>'
    assert columns(shelf.pages(tei("<pb/>a <pb/>b", source=source)), "article", "text") == [(True, "a b")]


def test_init_proposes_the_sender_as_a_facet_and_not_the_author_again(shelf):
    names = ["Ida", "Ida", "Tom", "Hob"]
    shelf.write(
        {f"{at}.xml": document("a", profile=SENT.replace("Tom", name)) for at, name in enumerate(names)}
    )
    assert propose(shelf.project(), Runner(shelf.root / "cache"), detect=False).settings.facets == ["sender"]
