import random

import pytest

from tests.pipeline.readers.tei.encoded import SENT, asides, case, columns, names, tei


def test_pages_and_chapters(shelf):
    body = (
        '<pb n="I"/><div><head>Ural</head><p>Die Kolo-<lb/><note>Fußnote</note><fw type="catch">nien</fw>'
        '<pb n="II"/><fw>Reise</fw>nien dort.</p></div><pb n="III"/><pb n="1" facs="https://example.org/1.jpg"/>'
        "<div><head>Altai</head><div><head>Erze</head><p>Gold</p></div></div>"
    )
    pages = shelf.pages(tei(body))
    assert columns(pages, "page", "chapter", "text") == [
        ("I", "Ural", "Ural\n\nDie Kolonien\n\nFußnote"),
        ("II", "Ural", "dort."),
        ("III", None, ""),
        ("1", "Altai / Erze", "Altai\n\nErze\n\nGold"),
    ]
    assert pages[3]["image"] == "https://example.org/1.jpg"
    assert asides(pages[1]) == [("running heads", "Reise")]


def test_a_page_break_inside_a_word(shelf):
    assert shelf.texts(tei('<pb/><p>Kolo<pb break="no"/>nien dort</p>')) == ["Kolonien", "dort"]


def test_a_text_without_pages_is_chunked_by_chapter(shelf):
    pages = shelf.pages(tei(f"<div><head>A</head><p>{'Ein Satz. ' * 300}</p></div><div><head>B</head></div>"))
    assert [page["chapter"] for page in pages] == ["A", "A", "B"]


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("edfirst", [("", "one"), ("1", "two"), ("2", "three")]),
        ("edref", [("1", "one two"), ("2", "three")]),
        ("pbnote", [("1", "one two"), ("2", "three"), ("3", "four")]),
    ],
)
def test_the_page_breaks_of_one_edition_count(shelf, name, pages):
    assert columns(shelf.pages(case(f"tei-by-the-guidelines/{name}.xml")), "page", "text") == pages


@pytest.mark.parametrize(
    ("body", "labels"),
    [('a <pb n="154"/>b <pb/>c', ["", "154", ""]), ("<pb/>a <pb/>b", ["[1]", "[2]"])],
)
def test_no_page_number_is_invented(shelf, body, labels):
    assert [page["page"] for page in shelf.pages(tei(f"<p>{body}</p>"))] == labels


def test_tagged_names_have_their_kind_and_regular_form(shelf):
    body = (
        '<p><rs type="person" ref="#p1">She</rs> left '
        '<placeName key="N"><settlement>Norrby</settlement></placeName>'
        ' for <orgName>the <placeName>Kelby</placeName></orgName> with <name type="PER">Tom</name>,'
        ' <rs type="person">his wife</rs> and <rs type="work">Macbeth</rs>.'
        "<note><persName>Roe</persName></note></p>"
    )
    back = """<listPerson><person xml:id="p1"><persName><forename>Ida</forename><surname>Brannock</surname>
    </persName></person></listPerson>"""
    assert names(shelf.pages(tei(body, back, profile=SENT))[0]) == [
        ("She", "person", "p1", "Brannock, Ida"),
        ("Norrby", "place", "N", None),
        ("the", "organisation", None, None),
        ("Kelby", "place", None, None),
        ("Tom", "person", None, None),
    ]


def test_a_key_for_anybody_unknown_makes_nobody_the_same(shelf):
    body = " ".join(f'<persName ref="#unknown">{name}</persName>' for name in ("Ida", "Tom", "Hob", "Ann"))
    assert {key for _, _, key, _ in names(shelf.pages(tei(body))[0])} == {None}


@pytest.mark.parametrize("seed", range(30))
def test_names_and_notes_keep_their_place_however_the_text_is_cut(shelf, seed):
    rng, body, tagged, noted = random.Random(seed), [], [], []
    fillers = [
        "wool ",
        "Kolo-<lb/>\n nien ",
        "a\u0308b. ",
        "x - y\u00a0",
        "</p>\n<p>",
        "<fw>Head</fw> ",
        "<w>a</w><pc>,</pc> ",
    ]
    fillers += ["<pb/> ", "Kolo-<pb/>nien ", 'Ko<pb break="no"/>lo '] * (seed % 2)
    for number in range(40):
        body += rng.choices(fillers, k=rng.randrange(6))
        name = f'<persName key="k{number}">\n Na-<lb/>me{number} </persName> '
        body.append(rng.choice([name, f'<note place="foot">See {name}</note>']))
        body.append(f'word{number}<note type="editorial">word{number}</note> ')
        tagged.append((f"Name{number}", "person", f"k{number}", None))
        noted.append(f"word{number}")
    pages = shelf.pages(tei(f"<p>{''.join(body)}</p>"), chunk_words=20)
    assert len(pages) > 3
    assert sorted(name for page in pages for name in names(page)) == sorted(tagged)
    notes = [(page["text"], one) for page in pages for one in page["asides"] or () if one["at"] is not None]
    assert (
        [text[: note["at"]].split()[-1] for text, note in notes]
        == [note["text"] for _, note in notes]
        == noted
    )


def test_a_chunk_of_a_play_has_those_who_speak_in_it(shelf):
    people = '<particDesc><person xml:id="m"><persName>Miller</persName></person></particDesc>'
    body = f'<sp who="#m"><p>{"Wheel turns. " * 20}</p></sp>'
    body += f"<sp><speaker>WIFE.</speaker><p>{'Rest now. ' * 9}</p></sp>"
    pages = shelf.pages(tei(body, profile=people), chunk_words=20)
    assert columns(pages, "speaker") == [(["Miller"],), (["Miller"],), (["WIFE"],)]
