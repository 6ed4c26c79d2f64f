import datetime
import random
from contextvars import copy_context

import pytest
from babel.dates import format_date

from topoi.corpus import OPEN, Date
from topoi_pipeline.readers.dates import day_comes_first, means_undated, parse_date
from topoi_pipeline.readers.decoding import language


@pytest.mark.parametrize(
    "text",
    [
        *(
            "1871",
            "[1871]",
            "ca. 1871",
            "um 1871",
            "1871?",
            "MDCCCLXXI",
            "Anno M.DCCC.LXXI.",
            "1871.0",
            "1,871",
        ),
        *("c1871", "１８７１", "[18]71", "1870 [i.e. 1871]", "01/02/1871", "1871-00-00"),
    ],
)
def test_a_year(text):
    assert parse_date(text) == Date(1871, 1871)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "18.01.1871",
            "18. 1. 1871",
            "1871-01-18",
            "1871-01-18T10:00:00Z",
            "18710118",
            "1/18/1871",
            "18/01/1871",
        ),
        *("18. Januar 1871", "January 18th, 1871", "18 janvier 1871", "18-Jan-1871", "18. I. 1871"),
    ],
)
def test_a_day(text):
    assert parse_date(text) == Date(1871, 1871, 1, 18)


@pytest.mark.parametrize(
    ("text", "first", "last", "counted"),
    [
        ("1871-1873", 1871, 1873, 1872),
        ("1871/73", 1871, 1873, 1872),
        ("1871–73", 1871, 1873, 1872),
        ("1899/00", 1899, 1900, 1899),
        ("187-", 1870, 1879, 1874),
        ("[187?]", 1870, 1879, 1874),
        ("1870er", 1870, 1879, 1874),
        ("[18--]", 1800, 1899, None),
        ("19. Jh.", 1800, 1899, None),
    ],
)
def test_an_interval(text, first, last, counted):
    assert parse_date(text) == Date(first, last)
    assert parse_date(text).year == counted


@pytest.mark.parametrize("text", ["o.J.", "[o. J.]", "s.a.", "n.d.", "", "0", "0000-00-00", "9999", "NA"])
def test_undated(text):
    assert parse_date(text) is None
    assert means_undated(text)


@pytest.mark.parametrize("text", ["18.01.71", "44197", "Mix", "Ostern"])
def test_what_is_no_date_is_not_guessed(text):
    assert parse_date(text) is None
    assert not means_undated(text)


def test_any_day_survives_each_spelling():
    chance = random.Random(1)
    for _ in range(500):
        day = datetime.date(1450, 1, 1) + datetime.timedelta(chance.randrange(200_000))
        date = Date(day.year, day.year, day.month, day.day)
        for text in (str(date), f"{day:%d.%m.%Y}", f"{day:%B %d, %Y}", f"[{day:%d %b %Y}?]"):
            assert parse_date(text) == date


def test_noise_gives_a_sound_date_or_none():
    chance = random.Random(2)
    pieces = ["1871", "18", "0", "99", "2", "-", "/", ".", " ", "[", "?", "Mai", "MD", "x", "²", "٣"]
    for _ in range(5000):
        if date := parse_date("".join(chance.choices(pieces, k=chance.randint(1, 7)))):
            assert date.year_from <= date.year_to and (date.year_to < 2200 or date.is_open)
            assert date.month in (None, *range(1, 13))
            assert date.day is None or (date.month and 1 <= date.day <= 31)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        *(("1200 BC", "1200 BC"), ("1500 v. Chr.", "1500 BC"), ("-1200", "1200 BC"), ("44 B.C.E.", "44 BC")),
        *(("15 March 44 BC", "0044-03-15 BC"), ("-0044-03-15", "0044-03-15 BC"), ("ca. 1,200 BC", "1200 BC")),
        *(
            ("1500-1200 BC", "1500 BC–1200 BC"),
            ("49–44 av. J.-C.", "49 BC–44 BC"),
            ("27 BC - AD 14", "27 BC–14"),
        ),
        *(
            ("-0044/-0027", "44 BC–27 BC"),
            ("5th century BC", "500 BC–401 BC"),
            ("AD 79", "79"),
            ("AD 14-37", "14–37"),
        ),
        *(("0800-12-25", "0800-12-25"), ("c. 850", "850"), ("25 December 800", "0800-12-25"), ("0079", "79")),
        *(
            ("25.12.800", "0800-12-25"),
            ("850-855", "850–855"),
            ("900/1100", "900–1100"),
            ("9. Jh.", "800–899"),
        ),
        *(("XVIIIe siècle", "1700–1799"), ("siglo XVI", "1500–1599"), ("XIX век", "1800–1899")),
        *(("1871-", "1871–"), ("[1871-]", "1871–"), ("nach 1871", "1871–"), ("before 1871", "–1871")),
        *(("1871/..", "1871–"), ("../1871-03", "–1871"), ("[..1760-12-03]", "–1760"), ("/1871", "–1871")),
        *(
            ("1871-21", "1871"),
            ("1921-23", "1921–1923"),
            ("1871-03~", "1871-03"),
            ("1871?-03-~04", "1871-03-04"),
        ),
        *(
            ("187X", "1870–1879"),
            ("1871-03-XX", "1871-03"),
            ("1871-XX-XX", "1871"),
            ("[1667,1670..1672]", "1667–1672"),
        ),
        *(("1871-03-04/1871-03-09", "1871-03"), ("1871-12/1872-02", "1871–1872"), ("123/1871", "1871")),
        *(("3 maja 1791", "1791-05-03"), ("7 ноября 1917 г.", "1917-11-07"), ("5 maj 1945", "1945-05-05")),
        *(
            ("5 de março de 1821", "1821-03-05"),
            ("1848. március 15.", "1848-03-15"),
            ("1871年3月4日", "1871-03-04"),
        ),
        *(
            ("ноябрь 1917", "1917-11"),
            ("3 V 1791", "1791-05-03"),
            ("Nachlass 1871", "1871"),
            ("London 1871", "1871"),
        ),
        *(
            ("Mon, 18 Jan 1871 10:00:00 -0500", "1871-01-18"),
            ("3-4 May 1871", "1871-05-04"),
            ("Bd. 3, 1871", "1871"),
        ),
    ],
)
def test_early_open_and_foreign_dates(text, shown):
    assert str(parse_date(text)) == shown


@pytest.mark.parametrize("text", ["Nr. 345", "p. 123", "71", "Y-17000", "XXXX-12-XX", "12-345-6"])
def test_a_number_is_not_taken_for_an_early_year(text):
    assert parse_date(text) is None


def test_an_open_or_long_range_has_no_year():
    assert [parse_date(text).year for text in ("1871-", "vor 1871", "900-1100", "2 BC - AD 2")] == [
        None
    ] * 3 + [1]


def test_any_date_is_read_back_as_it_is_stored():
    chance = random.Random(3)
    for _ in range(500):
        first, last = sorted(chance.choice([-1, 1]) * chance.randint(210, 2000) for _ in range(2))
        day = Date.of(first, chance.randint(0, 12), chance.randint(0, 31))
        for date in (day, Date(first, last), Date(first, OPEN), Date(-OPEN, last)):
            assert Date.stored(str(date)) == date
            assert parse_date(str(date)) == date or 0 < first < 1000 < 1500 < last


@pytest.mark.parametrize(
    "locale", ["pl", "hr", "cs", "fi", "el", "tr", "uk", "hu", "ar", "hi", "ko", "vi", "ca"]
)
def test_the_corpus_s_language_has_all_its_months(locale):
    def read():
        language.set(locale)
        for month in range(1, 13):
            text = format_date(datetime.date(1871, month, 14), "long", locale)
            assert parse_date(text) == Date(1871, 1871, month, 14), text

    copy_context().run(read)


def test_a_name_of_two_months_gives_only_the_year():
    assert parse_date("11 listopada 1918") == Date(1918, 1918)


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["23/11/1872", "04/03/1871"], True),
        (["11/23/1872"], False),
        (["23/11/1872", "11/23/1872"], None),
        ([], None),
    ],
)
def test_the_column_says_whether_the_day_comes_first(column, first):
    assert day_comes_first(column) is first
    assert (
        str(parse_date("04/03/1871", first)) == {True: "1871-03-04", False: "1871-04-03", None: "1871"}[first]
    )


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *((text, "1712-02-12") for text in ("12 Feb. 1711/12", "Feb. 12. 1711/2.", "12.02.1711/1712")),
        *(("Feb. 12, 1699/1700", "1700-02-12"), ("1711/12", "1711–1712"), ("1711/2/12", "1711-02-12")),
        *(("April 3/15, 1848", "1848-04-15"), ("April 3-5, 1848", "1848-04"), ("15/4 1848", "1848-04-15")),
        *(("1336 AH", "None"), ("A.H. 1336", "None"), ("1336 h. [1917]", "1917"), ("1871 H. 3", "1871")),
        *(("1514764800000", "None"), ("151476480000", "None"), ("18710304120000", "1871-03-04")),
    ],
)
def test_two_calendars_and_other_counts_of_time(text, date):
    assert str(parse_date(text)) == date
