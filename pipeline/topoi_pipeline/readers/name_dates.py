"""The dates in the names of files and folders, for sources that do not state their own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from topoi.corpus import Date
from topoi_pipeline.readers.dates import DIGITAL_AGE, day_comes_first, parse_date
from topoi_pipeline.readers.names import stem
from topoi_pipeline.readers.source import Source
from topoi_pipeline.readers.tables import ROWS

_YEAR = r"(?:1[4-9]\d\d|20[0-4]\d)"
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
# Chronicling America writes the edition after the day.
_FORWARDS = re.compile(
    rf"(?<!\d)(?:([01]\d{{3}}|20[0-4]\d)([-_. ])(\d\d?)\2(\d\d?)"
    rf"|({_YEAR})({_MONTH})({_DAY})(?:0[1-4])?)(?!\d)"
)
_BACKWARDS = re.compile(rf"(?<!\d)(\d\d?)([-_.])(\d\d?)\2({_YEAR})(?!\d)")
_WORDS = re.compile(
    rf"(?<![^\W_])(?:\d\d?(?:\.|st|nd|rd|th|er)? ?[^\W\d]{{3,}}\.?|[^\W\d]{{3,}}\.?(?: \d\d?\w?\w?,?)?)"
    rf" ?{_YEAR}(?!\d)"
)
_YEARS = re.compile(rf"(?<!\d)(?<!\d\.)(?<![A-Z]{{2}}){_YEAR}(?:-(?:{_YEAR}|{_MONTH}))?(?![^\W_])")
_OF_THE_COPY = re.compile(
    r"(?<![a-z])(?:scan(?:ned)?|img|dscn?|pxl|photo|foto|screenshot|export|download|backup|dump|version|stand)s?"
    r"(?![a-z])"
    # Cameras and scanners name a file by day and time.
    r"|(?<!\d)20\d\d-?\d\d-?\d\d(?:[-_ T]| at | um )(?:[01]\d|2[0-3])([-_.:]?)[0-5]\d\1[0-5]\d(?!\d)",
    re.I,
)
# Before a number that counts something, or a year that the title is about.
_NO_DATE_FOLLOWS = re.compile(
    r"(?:(?<![^\W_])(?:n[or]|num|id|ms|mss|sig|box|item|doc|inv|fol|page|seite|pg|pp?|s|ppn|bsb|sn|[a-z]"
    r"|cod(?:ex)?|hs|akte?|file|folder|bü|fasz|karton|mappe|geb|gest|born|died"
    r"|of|in|since|before|after|until|to|von|seit|vor|nach|bis|jahres?|year|de|en|depuis|van)[-_. #]*"
    # A shelfmark, such as FO 371/1893.
    r"|(?<![^\W_])(?-i:[A-Z]{1,4})[ _]?\d{1,3}[-_])$",
    re.I,
)


def _day(name: str, day_first: bool | None) -> Date | None:
    found = [
        Date.of(*(int(part) for part in (match.group(1, 3, 4) if match[1] else match.group(5, 6, 7))))
        for match in _FORWARDS.finditer(name)
    ]
    if days := [date for date in found if date.day and date.year_from]:
        return Date.spanning(days[0], days[-1])
    if match := _BACKWARDS.search(name):
        return parse_date(match[0].replace("_", "-"), day_first)
    if match := _WORDS.search(re.sub(r"[-_]", " ", name)):
        # With a word before it, only the familiar languages' months are looked for.
        date = parse_date(match[0] if match[0][0].isdigit() else f"named in file {match[0]}")
        return date if date and date.month else None
    return None


def _year(name: str, counters: set[int]) -> Date | None:
    """`counters` has the positions, among the name's numbers, of those that run through a series."""
    found = [
        match[0]
        for match in _YEARS.finditer(name)
        if not _NO_DATE_FOLLOWS.search(name, 0, match.start())
        and len(re.findall(r"\d+", name[: match.start()])) not in counters
    ]
    return parse_date(found[0]) if len(set(found)) == 1 else None


def _counters(names: set[str]) -> dict[str, set[int]]:
    """In `74`, `1342` and `1837`, or in `Brief 0001` to `Brief 1900`, no number is a year."""
    series = defaultdict(list)
    for name in names:
        series[re.sub(r"\d+", "0", name)].append(name)
    found: dict[str, set[int]] = {}
    for members in series.values():
        columns = zip(*(re.findall(r"\d+", name) for name in members), strict=True)
        others = [sum(not re.fullmatch(rf"{_YEAR}|0000|9999", number) for number in one) for one in columns]
        running = {at for at, count in enumerate(others) if 10 * count > len(members)}
        found |= dict.fromkeys(members, running)
    return found


def _by_day(source: Source, day_first: bool | None) -> Iterator[Source]:
    """The pages of several issues may lie in one folder."""
    issues = defaultdict(list)
    for file in source.files if source.format == "pages" else ():
        issues[None if _OF_THE_COPY.search(file.name.name) else _day(stem(file.name.name), day_first)].append(
            file
        )
    if not any(issues):
        yield source
        return
    for date, files in issues.items():
        name = f"{source.id}_{date}" if date and len(issues) > 1 else source.id
        yield replace(source, id=name, files=tuple(files), date=date, dated_by="the file's name")


def dated(sources: Sequence[Source]) -> list[Source]:
    """Each with the date in its own name, or else in that of the nearest folder that has one."""
    own = {source.name for source in sources}
    folders = {path.parent for path in own}
    paths = {path for path in own.union(folders, *(folder.parents for folder in folders)) if path.name}
    siblings = defaultdict(set)
    for path in paths:
        siblings[path.parent].add(stem(path.name))
    counters = {folder: _counters(names) for folder, names in siblings.items()}
    written = (_BACKWARDS.search(file.name.name) for one in sources for file in one.files)
    day_first = day_comes_first(match[0].replace("_", "-") for match in written if match)

    def date_of(path: PurePosixPath) -> Date | None:
        name = stem(path.name)
        for parts in (path.parts[-3:], path.parts[-2:]):
            if re.fullmatch(rf"{_YEAR}-{_MONTH}(?:-{_DAY})?", nested := "-".join([*parts[:-1], name])):
                # In 1918/10.pdf the number may be that of an issue.
                return parse_date(nested) if len(parts) == 3 or path not in own else None
        if _OF_THE_COPY.search(name) or not re.search(r"\d{4}", name):
            return None
        day, running = _day(name, day_first), counters[path.parent][name]
        if day and day.year_from >= DIGITAL_AGE and _year(name.replace(str(day.year_from), "0000"), running):
            # One of the two is the text's, and the other the transcript's or the subject's.
            return None
        return day or _year(name, running)

    dates = {path: date for path in paths if (date := date_of(path))}

    def found(source: Source) -> Source:
        for path in (source.name, *source.name.parents):
            if not (date := dates.get(path)):
                continue
            is_own = path == source.name
            is_delivery = source.format in ROWS if is_own else len(siblings[path.parent]) == 1
            # A folder's span of years says little of any one thing in it.
            if (is_delivery and date.year_to >= DIGITAL_AGE) or not (
                is_own or date.year_from == date.year_to
            ):
                break
            kind = "file" if path == source.files[0].name else "folder"
            return replace(source, date=date, dated_by=f"the {kind}'s name")
        return source

    return [
        found(one) if dates and not one.date else one
        for source in sources
        for one in _by_day(source, day_first)
    ]
