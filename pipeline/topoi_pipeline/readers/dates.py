"""Dates as catalogues, title pages and EDTF write them. A minus sign is read as BC: -44 is 44 BC."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from topoi.corpus import OPEN, Date
from topoi_pipeline.readers import months
from topoi_pipeline.readers.decoding import language

_LATEST = 2100
# A later date on a file that holds a text is likely to be the file's, rather than the text's.
DIGITAL_AGE = 1990
_UNDATED = re.compile(
    r"|o ?[jd]|o ?o ?(u |und )?(o )?j|s ?[ad]|s ?l ?[sn] ?[ad]|n ?[da]|k ?a"
    r"|nan|nat|null|none|0+( 0+)*|9999|[ux]{4}"
    r"|ohne (jahr|datum)|undat\w+|unbekannt|unknown|no date|sine anno|sans date"
    r"|.*nicht ermittelbar|.*not identified"
)
_YEAR = r"(?<!\d)(1\d{3}|20\d\d)(?!\d)"
_ISO = re.compile(r"(-?\d{3,4})-(\d\d)-(\d\d)(?:[t ]\d\d:\d\d.*|z|[+-]\d\d:\d\d)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?\d{3,4}(?!\d)")
_BC = re.compile(
    r"(?<![^\W\d])(?:b\.? ?c\.?(?: ?e)?|v(?:\.|or|oor)? ?chr(?:istus)?|v\. ?u\. ?z|av(?:\.|ant)? ?j\.?-? ?c"
    r"|a\. ?(?:de )?c(?:hr)?(?:\. ?n)?|f\.? ?kr|p\. ?n\. ?e|př\. ?n\. ?l|до н\.? ?э|π\. ?χ)(?!\w)\.?"
)
_AD = re.compile(
    r"(?<![^\W\d])(?:a\.? ?d|c\.? ?e|n(?:\.|ach|a)? ?chr(?:istus)?|u\. ?z|apr?(?:\.|ès)? ?j\.?-? ?c"
    r"|d\. ?(?:de )?c|e\.? ?kr|n\. ?e|н\.? ?э|μ\. ?χ)(?![^\W\d])\.?"
)
_BEFORE = re.compile(
    r"(?:(?:not after|not later than|before|until|up to|ante|nicht nach|vor|bis|spätestens|avant|antes de"
    r"|prima del|voor|przed|до) |(?:\.\.)?/|\.\.|< ?)(.+)"
)
_AFTER = re.compile(
    r"(?:not before|not earlier than|after|since|post|nicht vor|nach|ab|seit|frühestens|après|depuis"
    r"|después de|dopo(?: il)?|na|po|после|>)(?![^\W\d]) ?(.+)|(.+?) ?(?:-|/|/?\.\.|ff\.?|or later|onwards?)"
)
_BETWEEN = re.compile(r" ?(?:\.\.|[-/]) ?| (?:to|bis|and|und|à|et) ")
# What may stand beside a year without changing it.
_ASIDES = frozenset(
    months.words(
        "c ca circa about around approx um etwa gegen vers hacia ok около anno im jahre year in of the de del"
        " den am le el st nd rd th er ten sten г года r roku from von between zwischen entre"
    )
)
_CENTURY = re.compile(
    r"(?<!\w)(\d\d?|[ivx]+)(?:\.|th|st|nd|rd|e|er|ème|°|o)?[ -]?"
    r"(?:jh|jahrh|cent|c\.|si[eè]cle|s\.|sec|eeuw|wiek|w\.|stol|век|в\.)"
    r"|(?<!\w)(?:s\.|saec\.?|sec\.?|siglo|s[eé]colo|século) ?([ivx]+)(?!\w)"
)
# Years of the Hijra would pass for medieval ones.
_HIJRI = re.compile(
    r"(?<!\w)(?:a\.? ?h\.? ?1?\d{3}|(?:1[0-4]|\d)\d\d ?(?:a\.? ?h|h|hijri|هـ?)\.?)(?!\w)[ /=]*"
)
# Where the year began on 25 March, the months before it were given both years.
_BOTH_YEARS = re.compile(r"(?<![\d/])(1[2-7]\d\d)/(\d{1,4})(?![\d/-]|\.\d)")
# The years in "v.12 (1864)", and not the numbers in "no.1501-1620".
_NUMBERING = re.compile(r"\b(?:n[or]s?|num|pp?|pt|v|vol|bd|heft)\b\.? ?\d+(?:[-/]\d+)?", re.I)
_ROMAN = re.compile(r"M{1,2}(?:CM|CD|D?C{0,4})(?:XC|XL|L?X{0,4})(?:IX|IV|V?I{0,4})")
_NUMERALS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}


def means_undated(text: str) -> bool:
    # Midnight is what is left of a day before 1900 in an xls file.
    return text != "00:00:00" and bool(_UNDATED.fullmatch(" ".join(re.findall(r"[^\W_]+", text.lower()))))


@lru_cache(maxsize=1 << 14)
def is_swappable(text: str) -> bool:
    """Whether a text has a day and a month in figures, of which either could be the month."""
    match = _DAY_AND_MONTH.search(text)
    return bool(match and len({int(match[1]), int(match[3])} & set(range(1, 13))) == 2)


def day_comes_first(column: Iterable[str]) -> bool | None:
    """As the dates show that can be read in one way only. None if they disagree, or there are none."""
    pairs = ((int(match[1]), int(match[3])) for match in map(_DAY_AND_MONTH.search, column) if match)
    telling = (first > second for first, second in pairs if 0 < min(first, second) <= 12 < max(first, second))
    orders = Counter(islice(telling, 1000))
    # A few slips of the pen do not unsettle a column.
    return next((order for order, count in orders.items() if count >= 0.95 * orders.total()), None)


def parse_date(text: str, day_first: bool | None = None) -> Date | None:
    """The date in `text`; None if there is none. Of `04/03/1871`, without `day_first`, the year alone."""
    return _parse(text, day_first, language.get()) if text else None


@lru_cache(maxsize=1 << 16)
def _parse(text: str, day_first: bool | None, _language: str) -> Date | None:
    written = " ".join(unicodedata.normalize("NFKC", text.strip()[:200]).split())
    if iso := _ISO.fullmatch(written.lower()):
        return _day(*map(int, iso.groups()))
    written = re.sub(r"[‐‑‒–—−]", "-", re.sub(r"^–", "..", written))
    written = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), written)
    # A cataloguer's correction overrules the title page.
    written = re.split(r"\bi\. ?e\.|\bd\. ?i\.|\bvielmehr|\brecte", written)[-1]
    bare = re.sub(r"[\[\]{}~%]|(?<=\d{4})\?|(?<=\d{4}-\d\d)\?|(?<![\d?])\?(?=\d)", "", written.lower())
    bare = re.sub(r"^y(?=-?\d)|(?<=\d{4})s\d$", "", bare.strip(" '"))
    bare = _HIJRI.sub("", bare).strip()
    return (
        _new_style(bare, day_first)
        or _open(bare, day_first)
        or _range(bare, day_first)
        or _single(bare, day_first)
    )


def date_of_part(label: str, whole: Date | None) -> Date | None:
    """Of one volume of a serial or a set. Years before the whole began are those that it tells of."""
    rest = _NUMBERING.sub("", label).strip(" (),:")
    date = parse_date(rest) if re.search(r"\d{4}", rest) else None
    return None if date and whole and date.year_to < whole.year_from else date


def _new_style(text: str, day_first: bool | None) -> Date | None:
    """12 February 1711/12 is a day of 1712."""
    if not (match := _BOTH_YEARS.search(text)) or not (later := str(int(match[1]) + 1)).endswith(match[2]):
        return None
    date = _single(text.replace(match[0], later), day_first)
    return date if date and date.month and date.month <= 3 else None


def _open(text: str, day_first: bool | None) -> Date | None:
    if (match := _BEFORE.fullmatch(text)) and (end := _single(match[1], day_first)):
        return Date(-OPEN, end.year_to)
    if (match := _AFTER.fullmatch(text)) and not re.fullmatch(r"\D*(1\d|20)[\d-]-", text):
        start = _single(match[1] or match[2], day_first)
        return start and Date(start.year_from, OPEN)
    return None


def _range(text: str, day_first: bool | None) -> Date | None:
    """Two dates that can each be read alone. An era that is named once holds for both."""
    if re.fullmatch(r"\d{4}-(0\d|1[0-2])(-\d\d)?( \D*)?", text):
        return None
    for mark in sorted(_BETWEEN.finditer(text), key=lambda mark: abs(2 * mark.start() - len(text)))[:6]:
        left, right = text[: mark.start()], text[mark.end() :]
        eras = [era[0] for side in (left, right) if (era := _BC.search(side) or _AD.search(side))]
        if len(eras) == 1 and not left.endswith(eras[0]):
            left, right = (side if eras[0] in side else f"{side} {eras[0]}" for side in (left, right))
        first = _single(left, day_first)
        last = first and _single(right, day_first)
        if not (first and last) or first.year_from > last.year_to:
            continue
        # 123/1871 is a file number.
        if not (0 < first.year_to < 1000 and last.year_from > 1500):
            return Date.spanning(first, last)
    return None


def _single(text: str, day_first: bool | None) -> Date | None:
    if iso := _ISO.fullmatch(text):
        return _day(*map(int, iso.groups()))
    if signed := re.fullmatch(r"((?:ca?\.? ?|um )?)-(\d{1,4}(?:-\d\d)?)(?:\.0)?", text):
        return _of_era(signed[2], day_first, -1)
    for era, sign in ((_BC, -1), (_AD, 1)):
        if era.search(text) and (date := _of_era(era.sub(" ", text).strip(), day_first, sign)):
            return date
    if number := re.fullmatch(r"(0\d{3}|[1-9]\d\d|[12][.,' ]?\d{3})(?:[.,]0+)?", text):
        year = int(re.sub(r"\D", "", number[1]))
        return Date(year, year) if 0 < year <= _LATEST else None
    years = [int(year) for year in re.findall(_YEAR, text)]
    if len(set(years)) > 1:
        return Date(min(years), max(years))
    if years:
        return _within(years[0], text, day_first)
    # Any other long number may be a data frame's milliseconds since 1970.
    if compact := re.match(r"(1\d{3}|20\d\d)(\d\d)(\d\d)(t?\d{4}(?:\d\d)?z?)?$", text):
        date = _day(*map(int, compact.group(1, 2, 3)))
        return None if compact[4] and not (date and date.day) else date
    return _vague(text) or _roman(text) or _early(text, day_first, 3)


def _of_era(text: str, day_first: bool | None, sign: int) -> Date | None:
    date = _vague(text) or _early(
        re.sub(r"(?<=\d)[,.](?=\d{3}$)(?<!\.\d\.)(?<!\d\d\.)", "", text), day_first, 1
    )
    if not date or sign > 0:
        return date if date and date.year_to <= _LATEST else None
    # The fifth century BC runs from 500 to 401.
    shift = date.year_to % 100 == 99 and date.year_to - date.year_from > 90
    first, last = -date.year_to - shift, -date.year_from - (shift and date.year_from > 1)
    if date.month == 2 and re.search(r"(?<!\d)29(?!\d)", text.replace(str(-first), "", 1)):
        # The leap years before the era are 1, 5, 9 BC.
        return Date.of(first, 2, 29)
    return Date(first, last, date.month, date.day) if first > -OPEN else None


def _early(text: str, day_first: bool | None, digits: int) -> Date | None:
    """A short number is a year only where nothing else stands beside it than a day, a month or `circa`."""
    numbers = list(re.finditer(r"\d+", text))
    if not 0 < len(numbers) <= 3:
        return None
    year = max(reversed(numbers), key=lambda number: len(number[0]))
    if not (digits <= len(year[0]) <= 4 and int(year[0])) or (digits > 1 and int(year[0]) >= 1000):
        return None
    padded = f"{text[: year.start()]}{year[0]:0>4}{text[year.end() :]}"
    date = _within(int(year[0]), padded, day_first)
    others = set(months.words(text)) - _ASIDES
    is_range = len(numbers) == 2 and date.year_to > date.year_from
    return date if date.month or (not others and (len(numbers) == 1 or is_range)) else None


def _day(year: int, month: int, day: int = 0) -> Date | None:
    return Date.of(year, month, day) if year and -OPEN < year <= _LATEST else None


def _within(year: int, text: str, day_first: bool | None) -> Date:
    """The date of a text that names one year, in four digits."""
    full = f"{year:04}"
    if match := re.search(rf"{full}(?:([-/.]) ?(\d\d?)\1 ?(\d\d|\d|xx)(?!\d))", text):
        return Date.of(year, int(match[2]), int(match[3].replace("x", "0")))
    if match := re.search(rf"{full} ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?))?", text):
        return Date.of(year, int(match[1]), int(match[2] or 0))
    match = re.search(rf"(?<!\d)(\d\d?) ?([-/.]|tháng|thg) ?(\d\d?)(?: ?\2 ?|(,? )(?:năm )?){full}", text)
    # In "April 3/15, 1848" and "April 3-5, 1848", both numbers are days.
    if match and match[4] and match[2] in "-/" and (named := _named_month(year, text[: match.start()])).month:
        return Date.of(year, named.month, int(match[3]) if match[2] == "/" else 0)
    if match:
        first, second = int(match[1]), int(match[3])
        if max(first, second) > 12 or first == second:
            day_first = first >= second
        elif day_first is None and match[2] in "-/":
            return Date(year, year)
        if match[2] != "-" or f"-{full}" in text.replace(" ", ""):
            return Date.of(year, first, second) if day_first is False else Date.of(year, second, first)
    if match := re.search(rf"{full} ?([-/]|bis|to) ?(\d\d?)(?!\d)", text):
        short, step = int(match[2]), 10 ** len(match[2])
        end = year - year % step + short
        # In EDTF, 21 to 41 are seasons and quarters.
        is_part = (short <= 12 and (year % 100 < 99 or short)) or (21 <= short <= 41 and end <= year)
        if match[1] == "-" and step == 100 and is_part:
            return Date.of(year, short)
        end += step if end < year and (end + step - year == 1 or not 1 <= short <= 12) else 0
        return Date(year, end) if year < end <= year + 50 else Date.of(year, short)
    if year % 10 == 0 and re.search(rf"{full}(?:'?s|er)\b", text):
        return Date(year, year + (9 if year % 100 else 99))
    if match := re.search(rf"(\d\d?)(?:\. ?| )([ivx]+)\.? ?{full}", text):
        return Date.of(year, _numeral(match[2]), int(match[1]))
    if match := re.fullmatch(rf"(\d\d?)[-/.] ?{full}", text):
        return Date.of(year, int(match[1]))
    return _named_month(year, text.replace(full, " # "))


def _named_month(year: int, text: str) -> Date:
    others = [word for word in months.words(text) if word not in _ASIDES]
    has_day = bool(re.search(r"(?<![\d:])\d\d?(?![\d:])", text))
    foreign = 0 < len(others) <= (6 if has_day else 2)
    names = months.named(text, language.get(), foreign=foreign, short=has_day) if others else {}
    if len(set(names.values())) != 1:
        return Date(year, year)
    name, month = next(iter(names.items()))
    text, name = " ".join(text.replace("\u0307", "").split()), r"\W+".join(map(re.escape, name.split()))
    day = re.search(rf"(?<![\d:])(\d\d?)[^\s\d,#]{{0,4}}?[- ]*(?:of |de |d')?{name}", text)
    day = day or re.search(rf"{name}\.?[- ]*(?:the )?(\d\d?)(?![\d:])", text)
    return Date.of(year, month, int(day[1]) if day else 0)


def _vague(text: str) -> Date | None:
    """A decade or a century."""
    if match := re.search(r"(?<![\d./-])(1\d|20|0\d)(?:(\d)[-?xu_.*]|[-?xu_.*]{2})(?![\w])", text):
        first = int(match[1]) * 100 + int(match[2] or 0) * 10
        return Date(first or 1, first + (9 if match[2] else 99))
    if match := _CENTURY.search(text):
        written = match[1] or match[2]
        century = int(written) if written.isdecimal() else _numeral(written)
        return Date(century * 100 - 100 or 1, century * 100 - 1) if 0 < century <= 21 else None
    return None


def _numeral(letters: str) -> int:
    values = [_NUMERALS[letter] for letter in letters.upper()]
    return sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))


def _roman(text: str) -> Date | None:
    for match in re.finditer(r"\bM[MDCLXVI. ]{2,}\b", text.upper()):
        letters = re.sub(r"[. ]", "", match[0])
        if len(letters) > 2 and _ROMAN.fullmatch(letters):
            year = _numeral(letters)
            return Date(year, year) if 1400 <= year <= _LATEST else None
    return None
