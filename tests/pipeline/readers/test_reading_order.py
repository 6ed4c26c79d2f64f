import random
from textwrap import wrap

import pytest

from tests.newsprint import block, invented_words, sheet
from tests.pipeline.readers.test_page_files import page_xml, region


def pdf(*pages, turned=False):
    """A page is its lines as (x, y, text), in the order of drawing. Letters are 6 points wide."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        drawing = "0 1 -1 0 800 0 cm " * turned
        drawing += "\n".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in lines)
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Rotate {90 * turned}"
            f"/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def columns(rng, count, top, offset=0):
    lines = []
    for column in range(count):
        text = wrap(" ".join(word[: rng.randint(2, 6)] for word in invented_words(rng, 200)), 30)
        lines += [
            (20 + 195 * column, top - 12 * row - offset * column, line)
            for row, line in enumerate(text[: rng.randint(10, 16)])
        ]
    return lines


DRAWN = {
    "in order": lambda line: 0,
    "across": lambda line: (-line[1], line[0]),
    "across, from the right": lambda line: (-line[1], -line[0]),
}


@pytest.mark.parametrize("drawn", DRAWN)
@pytest.mark.parametrize(
    ("count", "offset", "turned"), [(2, 0, False), (2, 5, False), (3, 0, False), (4, 0, False), (2, 0, True)]
)
def test_columns_are_read_one_after_the_other(shelf, drawn, count, offset, turned):
    rng, pages = random.Random(count), []
    for _ in range(4):
        first, second = ((20, y, " ".join(invented_words(rng, 4 * count + 1))) for y in (740, 500))
        pages.append([first, *columns(rng, count, 715, offset), second, *columns(rng, count, 475, offset)])
    texts = shelf.texts({"a.pdf": pdf(*(sorted(page, key=DRAWN[drawn]) for page in pages), turned=turned)})
    assert texts == [" ".join(text for *_, text in page) for page in pages]


def test_a_right_column_that_is_drawn_first(shelf):
    page = columns(random.Random(1), 2, 700)
    assert shelf.texts({"a.pdf": pdf(sorted(page, key=lambda line: -line[0]))}) == [
        " ".join(t for *_, t in page)
    ]


def test_a_table_stays_row_by_row(shelf):
    rows = [
        ("Thomas Brannock the elder", "weaver", "Quay Lane, Norrby"),
        ("Ida Verlake", "sailor", "Kelby"),
    ] * 4
    page = [(20 + 200 * x, 700 - 12 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert shelf.texts({"a.pdf": pdf(page)}) == [" ".join(cell for *_, cell in page)]


def test_a_foot_that_is_drawn_first_is_no_text(shelf):
    rng = random.Random(1)
    bodies = [columns(rng, 2, 700) for _ in range(4)]
    pages = [[(20, 40, f"Page {n}"), (300, 760, "The Kelby Post"), *body] for n, body in enumerate(bodies, 1)]
    assert shelf.texts({"a.pdf": pdf(*pages)}) == [" ".join(text for *_, text in body) for body in bodies]


def words(shelf, content):
    return " ".join(shelf.texts({"1.xml": content})[0].split())


def test_a_chain_leads_through_composed_blocks_and_pictures(shelf):
    composed = f'<ComposedBlock ID="c" IDNEXT="d">{block("b", "two")}{block("b2", "three")}</ComposedBlock>'
    blocks = block("d", "four"), composed, '<Illustration ID="i" IDNEXT="c"/>', block("a", "one", IDNEXT="i")
    assert words(shelf, sheet(*blocks, block("e", "five"))) == "one two three four five"


def test_a_chain_that_is_a_circle_loses_nothing(shelf):
    assert words(shelf, sheet(block("a", "one", IDNEXT="b"), block("b", "two", IDNEXT="a"))) == "one two"


def test_a_table_in_alto(shelf):
    cells = (
        block(f"c{x}{y}", f"c{y}{x}", HPOS=x * 99, VPOS=y * 30 - x, HEIGHT=20) for x in (0, 1) for y in (1, 2)
    )
    assert (
        words(shelf, sheet(f'<ComposedBlock TYPE="table">{"".join(cells)}</ComposedBlock>'))
        == "c10 c11 c20 c21"
    )


def test_a_table_in_page_keeps_its_place_among_the_regions(shelf):
    cells = "".join(
        region(f"c{y}{x}", f"c{y}{x}").replace(
            ">", f'><Roles><TableCellRole rowIndex="{y}" columnIndex="{x}"/></Roles>', 1
        )
        for x in (0, 1)
        for y in (2, 10)
    )
    body = f'{region("a", "above")}<TableRegion id="t">{cells}</TableRegion>{region("b", "below")}'
    assert words(shelf, page_xml(body)) == "above c20 c21 c100 c101 below"
