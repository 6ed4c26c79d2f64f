import datetime
import io
import json
import zipfile

import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from topoi.errors import TopoiError

CLEAN = 'id,Titel,Verfasser,Jahr,Fach,text\na,Größe,"Müller, J.",1871,Erdkunde|Geschichte,"Eins, zwei"\n'
ROW = {"id": "a", "Titel": "Größe", "Verfasser": "Müller, J.", "Jahr": 1871.0}
ROW |= {"Fach": ["Erdkunde", "Geschichte"], "text": "Eins, zwei"}


def workbook(*rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd.mm.yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def parquet_file(rows):
    file = io.BytesIO()
    parquet.write_table(pa.Table.from_pylist(rows), file)
    return file.getvalue()


FORMS = {
    "clean.csv": CLEAN,
    "semicolons.csv": "id;Titel;Verfasser;Jahr;Fach;text\n"
    'a;Größe;Müller, J.;1871;"Erdkunde; Geschichte";Eins, zwei',
    "title.csv": "Meine Quellen, Stand Mai\n\n" + CLEAN,
    "empty-rows.csv": "\n,,,,,\n" + CLEAN.replace("\na", "\n\n,,,,,\na") + ",,,,,\n",
    "header.csv": CLEAN.replace("id,Titel", " ID , TITEL ").replace("Fach", " FACH"),
    "float.csv": CLEAN.replace("1871", "1871.0"),
    "exponent.csv": CLEAN.replace("1871", "1.871E+03"),
    "fenced.csv": f"```csv\n{CLEAN}\n```\n",
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.tsv": "id\tTitel\tVerfasser\tJahr\tFach\ttext\na\tGröße\tMüller, J.\t1871\t"
    "['Erdkunde', 'Geschichte']\tEins, zwei".encode("utf-16"),
    "lines.jsonl": json.dumps(ROW | {"Ort": float("nan")}),
    "list.json": json.dumps([ROW], indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": [ROW]}, indent=1),
    "sheet.xlsx": workbook(["Quellen"], [], list(ROW), (ROW | {"Fach": "Erdkunde; Geschichte"}).values()),
    "columns.parquet": parquet_file([ROW]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_gives_the_same_page(shelf, name):
    (page,) = shelf.pages({name: FORMS[name]})
    assert [page[field] for field in ("id", "volume", "title", "year", "text")] == [
        *("a", "a", "Größe", 1871, "Eins, zwei")
    ]
    assert page["metadata"] == {"author": ["Müller, J."], "fach": ["Erdkunde", "Geschichte"]}


def test_a_spreadsheet_date(shelf):
    (page,) = shelf.pages({"a.xlsx": workbook(["Datum", "Text"], [datetime.date(1918, 11, 9), "Eins"])})
    assert (page["date"], page["month"], page["day"]) == ("1918-11-09", 11, 9)


def test_a_merged_cell_holds_for_each_of_its_rows(shelf):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Text", "Eins", "Zwei"])
        sheet.write(0, 1, "Jahr")
        sheet.merge_range(1, 1, 2, 1, 1871)
    assert [page["year"] for page in shelf.pages({"a.xlsx": file.getvalue()})] == [1871, 1871]


def test_quotation_marks_in_a_tsv_file_are_text(shelf):
    assert shelf.texts({"a.tsv": 'id\ttext\n1\t"Halt", rief er\n2\t"Wer\n'}) == ['"Halt", rief er', '"Wer']


def test_mapped_columns(shelf):
    (page,) = shelf.pages(
        {"a.csv": "Wortlaut,Druck\nEins,um 1871"}, columns={"text": "wortlaut", "date": "Druck"}
    )
    assert (page["text"], page["year"]) == ("Eins", 1871)
    with pytest.raises(TopoiError, match=r"columns\.txet"):
        shelf.read(columns={"txet": "Wortlaut"})


def test_a_row_with_an_id_is_one_page_unless_it_is_huge(shelf):
    sentence = "Ein kurzer Satz. "
    pages = shelf.pages({"a.csv": f"id,text\nlong,{sentence * 1000}\nhuge,{sentence * 200_000}\n"})
    assert [page["id"] for page in pages[:3]] == ["long", "huge~1", "huge~2"]
    assert sum(len(page["text"].split()) for page in pages[1:]) == 600_000


def test_rows_without_ids_get_distinct_ones(shelf):
    table = "volume,page,text\nv,1,a\nv,1,b\nv,,c\n,,d\n"
    assert [page["id"] for page in shelf.pages({"t.csv": table})] == ["v-1", "v-1_2", "v-t-3", "t-4-1"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\np7,a\np7,b", "the id p7"),
        ("a.csv", "id,text\n1,a\n2,b,c", "Line 3 has 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b', "Line 2 is not valid CSV"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}', "Line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"txet": "b"}', "No text column in line 2"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", "no workbook", "no readable spreadsheet"),
        ("a.parquet", "no table", "no readable Parquet"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(shelf, name, content, cause):
    assert cause in shelf.error({name: content})


def test_an_unreadable_date_is_reported_and_o_j_is_not(shelf):
    pages, (problem,) = shelf.read({"a.csv": "year,text\no.J.,a\nOstern,b"})
    assert [page["year_from"] for page in pages] == [None, None]
    assert "“Ostern” (line 3)" in problem.cause
    assert "o.J." not in problem.cause


def test_a_catalogue_is_found_and_joined_by_file_name(shelf):
    catalogue = "Nr;Quelle;Titel;Jahr\n1;scans\\Köln.PDF;Stadt;1871\n2;12;Zwölf;1900\n3;lost.txt;Fort;1901"
    pages, problems = shelf.read({"Köln.txt": "a", "012.txt": "b", "extra.txt": "c", "list.csv": catalogue})
    assert {page["volume"]: page["year"] for page in pages} == {"Köln": 1871, "012": 1900, "extra": None}
    assert ["lost.txt" in problems[0].cause, "extra.txt" in problems[1].cause] == [True, True]


def test_a_catalogue_describes_the_volumes_of_a_table(shelf):
    shelf.write(
        {"pages.csv": "id,volume,text\n1,b,x\n2,a,y", "list.csv": "Nr,Signatur,Jahr\n1,a,1871\n2,b,1900"}
    )
    assert shelf.corpus(metadata="sources/list.csv").pages["year"].to_pylist() == [1900, 1871]


def test_a_catalogue_of_numbered_files_makes_each_a_volume(shelf):
    pages = shelf.pages(
        {"0001.txt": "a", "0002.txt": "b", "list.csv": "file,year\n0001.txt,1871\n0002.txt,1900"}
    )
    assert [(page["volume"], page["year"]) for page in pages] == [("0001", 1871), ("0002", 1900)]


def test_a_catalogue_with_a_summary_is_no_source(shelf):
    (page,) = shelf.pages({"a.txt": "Text", "list.csv": "Datei,Inhalt\na.txt,Ein Brief"})
    assert (page["text"], page["metadata"]) == ("Text", {"description": ["Ein Brief"]})


def test_two_catalogue_rows_for_one_file(shelf):
    assert "a.txt (line 3)" in shelf.error({"a.txt": "a", "list.csv": "file,year\na,1871\na.txt,1900"})


def test_a_date_that_reads_two_ways_gets_a_note(shelf):
    pages, (note,) = shelf.read({"a.csv": "id,date,text\na,01/02/1871,Eins\nb,02/02/1871,Zwei\n"})
    assert [page["date"] for page in pages] == ["1871", "1871-02-02"]
    assert not note.fatal and "swapped in “01/02/1871” (line 2)," in note.cause


def test_chunks_are_told_from_printed_pages(shelf):
    files = {
        "a.csv": "page,text\n7,Eins\n",
        "b.csv": "title,text\nT,Eins\n",
        "c.txt": "Eins\fZwei",
        "d.txt": "Eins",
    }
    assert [page["chunk"] for page in shelf.pages(files)] == [False, True, False, False, True]


@pytest.mark.parametrize("totals", ["Total,,,30", ",Summe:,,=SUM(D2:D3)", ",,,30"])
def test_a_row_of_totals_is_no_page(shelf, totals):
    pages, (note,) = shelf.read({"a.csv": f"id,title,text,words\na,A,Total,10\nb,B,Zwei,20\n{totals}\n"})
    assert [page["text"] for page in pages] == ["Total", "Zwei"]
    assert not note.fatal and note.cause.startswith("Line 4 ")


def test_a_hidden_sheet_is_named(shelf):
    with xlsxwriter.Workbook(shelf.folder / "a.xlsx") as book:
        for name in ("Letters", "Old Letters"):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["text", name])
        sheet.hide()
    pages, (note,) = shelf.read()
    assert [page["text"] for page in pages] == ["Letters"]
    assert not note.fatal and "Sheet Old Letters is hidden" in note.cause


def test_a_row_without_a_page_column_has_no_page_number(shelf):
    (page,) = shelf.pages({"a.csv": "id,text\nx,Eins\n"})
    assert (page["id"], page["page"], page["chunk"]) == ("x", "", False)


def test_books_as_json_lines(shelf):
    books = [
        {"title": "A", "year": 1871, "publisher": "Quill", "pages": ["Eins", "Zwei"]},
        {"id": "b", "title": "B", "pages": [{"n": "iv", "content": "Drei"}, {"n": "v"}]},
        {"id": "c", "title": "C", "chapters": [{"title": "Sea", "text": "Vier"}]},
    ]
    pages = shelf.pages({"a.jsonl": "\n".join(map(json.dumps, books))})
    assert [
        (page["volume"], page["title"], page["page"], page["chapter"], page["text"]) for page in pages
    ] == [
        *(("a-1", "A", "1", None, "Eins"), ("a-1", "A", "2", None, "Zwei")),
        *(("b", "B", "iv", None, "Drei"), ("b", "B", "v", None, ""), ("c", "C", "1", "Sea", "Vier")),
    ]
    assert (pages[1]["date"], pages[1]["metadata"]) == ("1871", {"publisher": ["Quill"]})


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Wool rose</p><p>Corn <i>f</i>ell<br>again</p>", "Wool rose\n\nCorn fell again"),
        ("<b>To</b> <ida@example.org>: a<b and <sic> 3 < 4", "To <ida@example.org>: a<b and <sic> 3 < 4"),
        ("Wool &amp; corn &#163;5, &c; &copy=1", "Wool & corn £5, &c; &copy=1"),
        ("Shares of <I> and <BR.N> rose", "Shares of <I> and <BR.N> rose"),
    ],
)
def test_html_in_a_cell(shelf, cell, text):
    assert shelf.texts({"a.jsonl": json.dumps({"text": cell})}) == [text]


def test_an_entity_does_not_part_a_cell_s_values(shelf):
    (page,) = shelf.pages({"a.csv": "publisher,text\n<i>Quill</i> &amp; Sons; Renner,Eins\n"})
    assert page["metadata"] == {"publisher": ["Quill & Sons", "Renner"]}


def test_a_book_that_begins_with_a_blank_leaf(shelf):
    book = {"id": "b", "pages": [{"page": "i"}, {"page": "ii", "text": "Eins"}]}
    assert [(page["id"], page["text"]) for page in shelf.pages({"a.json": json.dumps(book)})] == [
        ("b-i", ""),
        ("b-ii", "Eins"),
    ]


def test_an_opendocument_spreadsheet(shelf):
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="date" office:date-value="{day}"/>'
        '<table:table-cell office:value-type="string"><text:p>Eins</text:p></table:table-cell>'
        "</table:table-row>"
        for day in ("1871-03-04", "1301-01-08")
    )
    names = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        for name in ("Datum", "Text")
    )
    with zipfile.ZipFile(shelf.folder / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="a"><table:table-row>{names}</table:table-row>'
            f"{rows}</table:table></office:document-content>",
        )
    assert [page["date"] for page in shelf.pages()] == ["1871-03-04", "1300-12-31"]


@pytest.mark.parametrize(("program", "first"), [("Calc", "1899-12-31"), ("xl", "1900-01-01")])
def test_a_workbook_s_days_before_1900(shelf, program, first):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, day, hour = book.add_worksheet(), *(book.add_format({"num_format": n}) for n in (14, 20))
        sheet.write_row(1, 1, ["Datum", "Zeit", "Text"])
        for row, serial in enumerate((-10528, -223363, -115862, 1, 5550), 2):
            sheet.write(row, 1, serial, day)
            sheet.write(row, 2, 0.5, hour)
            sheet.write(row, 3, "Eins")
    with zipfile.ZipFile(file) as made, zipfile.ZipFile(shelf.folder / "a.xlsx", "w") as saved:
        for name in made.namelist():
            saved.writestr(name, made.read(name).replace(b'appName="xl"', f'appName="{program}"'.encode()))
    pages = shelf.pages()
    assert [page["date"] for page in pages] == ["1871-03-04", "1288-06-05", "1582-10-01", first, "1915-03-12"]
    assert pages[0]["metadata"] == {"zeit": ["12:00:00"]}
