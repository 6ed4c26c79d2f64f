import pytest


def dates(shelf, names, **settings):
    return [page["date"] for page in shelf.pages(dict.fromkeys(names, "Rain."), **settings)]


@pytest.mark.parametrize(
    ("name", "date"),
    [
        *(
            (f"{name}.txt", "1918-10-15")
            for name in ("1918-10-15_Post", "Post_19181015", "1918_10_15", "Post 15.10.1918")
        ),
        *(
            (f"{name}.txt", "1918-10-15")
            for name in ("15 October 1918", "Post_Oct_15_1918", "15-okt-1918", "1918/10/15")
        ),
        *(("sn83030214/1918101501/post.txt", "1918-10-15"), ("1918/10/15/a/post.txt", "1918-10-15")),
        *(
            ("Post 1918-10.txt", "1918-10"),
            ("Post March 1918.txt", "1918-03"),
            ("1918/10/post.txt", "1918-10"),
        ),
        *(
            ("Renner - 1791 - A Voyage.txt", "1791"),
            ("Renner1791.txt", "1791"),
            ("Letters 1871/ida.txt", "1871"),
        ),
        *(("Diary 1914-1918.txt", "1914–1918"), ("03-04-1871.txt", "1871"), ("1918/10.txt", "1918")),
        *(("0800-12-25 coronation.txt", "0800-12-25"), ("2003-06-09_article.txt", "2003-06-09")),
    ],
)
def test_a_name_gives_its_date(shelf, name, date):
    assert dates(shelf, [name]) == [date]


@pytest.mark.parametrize(
    "name",
    [
        *(
            "The War of 1812.txt",
            "No. 1871.txt",
            "pg1837.txt",
            "PPN1871.txt",
            "bsb18710304999.txt",
            "IMG_20190503.txt",
        ),
        *(
            "scan 2019-05-03.txt",
            "2024-01-05/ida.txt",
            "Humboldt 1769-1859/ida.txt",
            "A-1871.txt",
            "t1850x7.txt",
        ),
    ],
)
def test_other_numbers_are_no_dates(shelf, name):
    assert dates(shelf, [name]) == [None]


def test_the_day_of_a_photograph_or_a_transcript_is_not_the_text_s(shelf, alto):
    files = {f"box/2019050{day}_143012.xml": alto("Rain") for day in (3, 4)}
    pages = shelf.pages(files | {"Letter 1871 typed 2021-05-03.txt": "Snow"})
    assert [(page["volume"][:3], page["date"]) for page in pages] == [("box", None)] * 2 + [("Let", None)]


def test_a_running_number_is_no_year(shelf):
    assert dates(shelf, ["Brief 12.txt", "Brief 1342.txt", "Brief 1837.txt"]) == [None] * 3


def test_the_other_names_say_whether_the_day_comes_first(shelf):
    assert dates(shelf, ["04-03-1871.txt", "23-11-1872.txt"]) == ["1871-03-04", "1872-11-23"]


def test_the_source_s_own_date_wins(shelf):
    files = {"1900.csv": "id,date,text\na,1871,Rain\nb,,Snow", "1901.csv": "id,text\nc,Hail"}
    files["1902.txt"] = "*** START OF THE PROJECT GUTENBERG EBOOK A ***\nFog"
    pages = shelf.pages(files)
    assert [page["date"] for page in pages] == ["1871", None, "1901", None]
    assert [page["dated_by"] for page in pages] == ["the column `date`", None, "the file's name", None]


def test_issues_in_one_folder_are_told_apart(shelf, alto):
    pages = shelf.pages(
        {f"post/1918-10-{day}_{page}.xml": alto("Rain") for day in (15, 16) for page in (1, 2)}
    )
    assert [(page["volume"], page["page"], page["date"]) for page in pages] == [
        (f"post_1918-10-{day}", str(page), f"1918-10-{day}") for day in (15, 16) for page in (1, 2)
    ]


@pytest.mark.parametrize(
    "name", ["FO 371-1893", "FO_371_1650_22", "Cod. 1856", "Bü 1523", "Meier (geb. 1921)"]
)
def test_a_shelfmark_or_a_birth_is_no_date(shelf, name):
    assert dates(shelf, [f"{name}.txt"]) == [None]


def test_the_day_comes_first_after_a_word_too(shelf):
    assert dates(shelf, ["Rat_03-04-1920.txt", "Rat_23-04-1920.txt"]) == ["1920-04-03", "1920-04-23"]
