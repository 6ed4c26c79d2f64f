import random
from textwrap import wrap

import pytest

from tests.newsprint import block, invented_words, sheet
from tests.pipeline.readers.test_page_files import hocr, page_xml, region


def bodies(rng, count=12):
    return [wrap(" ".join(invented_words(rng, 70)), 50) for _ in range(count)]


def misread(rng, text):
    at = rng.randrange(len(text))
    return text[:at] + "c" + text[at + 1 :]


DESIGNS = {
    "number and title": lambda n, rng: ([f"{n} History of the Harbour"], []),
    "alternating, misread": lambda n, rng: (
        [
            f"{misread(rng, 'The Building of the Quay')}. {n}"
            if n % 2
            else f"{n} {misread(rng, 'Renner on Harbours')}"
        ],
        [],
    ),
    "on lines of their own": lambda n, rng: ([f"— {n} —", "HISTORY OF THE HARBOUR"], []),
    "number at the foot": lambda n, rng: (["History of the Harbour"], [str(n)]),
    "roman": lambda n, rng: (
        [["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"][n - 7]],
        [],
    ),
    "a subject for each page": lambda n, rng: ([f"{' '.join(invented_words(rng, 2)).title()} {n}"], []),
    "a scanner's line": lambda n, rng: ([], [f"Page {n} of 40", "Digitized by the Kelby Library"]),
    "none": lambda n, rng: ([], []),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("file_format", ["text", "alto", "hocr", "page"])
def test_heads_go_and_the_text_stays(shelf, design, file_format):
    rng = random.Random(design + file_format)
    texts, pages = bodies(rng), []
    for number, body in enumerate(texts, 7):
        above, below = DESIGNS[design](number, rng)
        pages.append([*above, *body, *below])
    write = {"alto": lambda *lines: sheet(block("b", *lines)), "hocr": hocr}.get(
        file_format, lambda *lines: page_xml(region("r", *lines))
    )
    files = {f"book/s{chr(97 + n)}.xml": write(*lines) for n, lines in enumerate(pages)}
    read = shelf.pages({"book.txt": "\f".join(map("\n".join, pages))} if file_format == "text" else files)
    assert [page["text"].split() for page in read] == [" ".join(body).split() for body in texts]
    assert [sum(len(aside["text"].split()) for aside in page["asides"] or ()) for page in read] == [
        len(" ".join(lines).split()) - len(" ".join(body).split())
        for lines, body in zip(pages, texts, strict=True)
    ]


LOOKALIKES = {
    "letters": lambda n, body: ["Dear Ida,", *body, "Yours truly,", "Tom Verlake"],
    "a play": lambda n, body: ["HAMLET", *body[:4], "HAMLET", *body[4:]],
    "numbered items": lambda n, body: [f"{n}. {body[0][:12].title()}", *body[1:]],
    "formulas": lambda n, body: [f"The council met again on the {body[0][:6]} day of the month and", *body],
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_what_only_looks_like_a_head_stays(shelf, kind):
    pages = ["\n".join(LOOKALIKES[kind](n, body)) for n, body in enumerate(bodies(random.Random(1)), 1)]
    assert shelf.texts({"a.txt": "\f".join(pages)}) == pages


def test_a_page_that_is_there_several_times_keeps_its_first_line(shelf):
    page = "\n".join(["A Sermon", *bodies(random.Random(1))[0]])
    assert shelf.texts({"a.txt": "\f".join([page] * 4)}) == [page] * 4


def test_a_chapters_heading_stays_though_the_heads_repeat_it(shelf):
    first, *others = map("\n".join, bodies(random.Random(1), 5))
    pages = [f"THE HARBOUR\n{first}", *(f"{n} THE HARBOUR\n{body}" for n, body in enumerate(others, 2))]
    assert shelf.texts({"a.txt": "\f".join(pages)}) == [pages[0], *others]


def test_a_catchword_is_not_counted_twice(shelf):
    first, second = map("\n".join, bodies(random.Random(1), 2))
    assert shelf.texts({"a.txt": f"{first}\nge-\fgenießen\n{second}"}) == [first, f"genießen\n{second}"]


def test_a_head_is_found_by_its_place_wherever_it_stands_in_the_file(shelf):
    files = {}
    for n, body in enumerate(bodies(random.Random(1), 4), 1):
        left, right = block("l", *body[:5], VPOS=100, HEIGHT=900), block("r", *body[5:], VPOS=100, HEIGHT=900)
        files[f"{n}.xml"] = sheet(left, block("h", f"The Kelby Post {n}", VPOS=10, HEIGHT=20), right)
    assert not any("Kelby" in text for text in shelf.texts(files))


TAGS = '<Tags><OtherTag ID="t" LABEL="RunningTitleZone"/></Tags><Layout>'
MARKED = {
    "margin": sheet(block("b", "house fell."), margins=f"<TopMargin>{block('h', 'A Voyage')}</TopMargin>"),
    "tag": sheet(block("h", "A Voyage", TAGREFS="t"), block("b", "house fell.")).replace("<Layout>", TAGS),
    "region": page_xml(
        region("h", "A Voyage").replace(">", ' type="header">', 1) + region("b", "house fell.")
    ),
    "transkribus": page_xml(
        region("h", "A Voyage").replace(">", ' custom="structure {type:header;}">', 1)
        + region("b", "house fell.")
    ),
    "hocr": hocr("A Voyage", "house fell.").replace("ocr_line", "ocr_header", 1),
}


@pytest.mark.parametrize("mark", MARKED)
def test_a_marked_head_neither_counts_nor_divides_a_word(shelf, alto, mark):
    first, second = shelf.pages({"1.xml": alto("The light-"), "2.xml": MARKED[mark]})
    assert (first["text"], second["text"], second["left_out"]) == (
        "The lighthouse",
        "fell.",
        {"running heads": 2},
    )


def test_a_footnote_does_not_come_between_the_halves_of_a_word(shelf, alto):
    note = region("n", "See above.").replace(">", ' type="footnote">', 1)
    files = {"1.xml": page_xml(region("b", "The light-") + note), "2.xml": alto("house fell.")}
    assert shelf.texts(files) == ["The lighthouse\n\nSee above.", "fell."]


def test_what_programs_mark_wrongly_stays(shelf):
    note = "See the minutes of the council for that year, page 12."
    margin = sheet(block("b", "Wool"), margins=f"<BottomMargin>{block('n', note)}</BottomMargin>")
    tesseract = MARKED["hocr"].replace("<title/>", "<meta name='ocr-system' content='tesseract 5'/>")
    first, second = shelf.texts({"1.xml": margin, "2.xml": tesseract})
    assert first == f"Wool\n\n{note}" and "A Voyage" in second
