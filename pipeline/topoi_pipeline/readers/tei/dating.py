"""The date of a TEI document's text, among the many that its header has."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce

from topoi.corpus import OPEN, Date
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.markup import Element, content, find_all, local
from topoi_pipeline.readers.tei.prose import DIVISIONS, prose

# Where a date stood, as `topoi check` tells it, best first.
SENT, MEETING, CREATION, ORIGIN = "the letter's sending", "the meeting", "the text's creation", "the origin"
OWN, FIRST, PRINT = "the document's own date", "the first printing", "the source's imprint"
DATELINE = "the dateline"
_ORDER = (SENT, MEETING, CREATION, ORIGIN, OWN, DATELINE, FIRST, PRINT)
OPENINGS = ("{*}docDate", "{*}dateline", "{*}meeting", "{*}opener", "{*}head", "{*}closer")

_W3C = re.compile(r"(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T.*|Z|[+-]\d\d:\d\d)?")
# What a database writes for a date that it has not.
_UNKNOWN = Date(1, 1, 1, 1)
_OTHER_ERA = re.compile(
    r"hi[jg]r|islam|hebr|jew|persian|shamsi|coptic|ethiop|armenian|seleuc|byzant|mundi|r[eé]publi|revol"
    r"|chinese|japan|buddh|saka|vikram|regnal",
    re.I,
)
# The Guidelines' actions, of which the sending is best.
_ON_ITS_WAY = ("sent", "", "transmitted", "received", "forwarded", "redirected")
_DIGITAL = re.compile(
    r"digit|ele[ck]troni|online|access|download|\bweb(?:site)?\b|project gutenberg|\be-?text", re.I
)
_FIRST = re.compile(r"first|erst|premi[eè]re", re.I)
_WRITTEN = re.compile(r"writ|creat|compos|entst|^orig", re.I)
_NOT_THE_TEXTS = re.compile(r"birth|death|life|acqui|modif|update|revis|retriev", re.I)
# A date within these is that of something else.
_ABOUT_OTHERS = frozenset(
    "title author editor persName name respStmt note notesStmt series seriesStmt relatedItem availability "  # noqa: SIM905
    "acquisition provenance physDesc additional msIdentifier listPerson listPlace listOrg listEvent "
    "quote incipit explicit rubric".split()
)
_OF_A_PRINT = ("publisher", "pubPlace", "biblScope")
_BOOKS = ("bibl", "biblStruct", "biblFull")
# In a reference, a year follows a place or a mark, and is no part of "the war of 1812" or "(1812-1882)".
_CITED = re.compile(r"(?:[,.:;(\[]|\b[^\W\da-zß-ÿ][\w.]*|^)\s*(1[4-9]\d\d)\b(?!\s*[-–]\s*\d)")
_LIFE = re.compile(r"\b1\d{3}\??\s*[-–]\s*(\d{4})\b")
# The years after an author's death within which a print may well be the first.
_POSTHUMOUS = 10


def _value(element: Element, endings: Sequence[str], *names: str) -> Date | None:
    for ending in endings:
        for name in names:
            if not (text := element.get(name + ending, "").strip()) or text.startswith("--"):
                continue
            if not (match := _W3C.fullmatch(text)):
                return parse_date(text)
            year, month, day = (int(part or 0) for part in match.groups())
            # ISO 8601 has a year 0, and the W3C's dates have none.
            year -= ending == "-iso" and year < 0
            return Date.of(year, month, day) if year and abs(year) < OPEN else None
    return None


def _stated(element: Element, *endings: str) -> Date | None:
    if exact := _value(element, endings, "when"):
        return None if exact == _UNKNOWN else exact
    first, last = _value(element, endings, "from", "notBefore"), _value(element, endings, "to", "notAfter")
    if first and last:
        return Date.spanning(first, last)
    return Date(first.year_from, OPEN) if first else last and Date(-OPEN, last.year_to)


def _counts_otherwise(element: Element) -> bool:
    """Whether its text and its `-custom` attributes are in the years of another era."""
    return bool(_OTHER_ERA.search(element.get("datingMethod") or element.get("calendar") or ""))


def stated_date(element: Element) -> Date | None:
    """What an element's attributes say."""
    if not any(name.startswith(("when", "from", "to", "not")) for name in element.attrib):
        return None
    return _stated(element, "", "-iso") or (
        None if _counts_otherwise(element) else _stated(element, "-custom")
    )


def date_of(element: Element) -> Date | None:
    """P4 has `value` for `when`."""
    if date := stated_date(element) or _value(element, ("",), "value"):
        return date
    if (inner := next(element.iterdescendants("{*}date"), None)) is not None:
        return date_of(inner)
    return None if _counts_otherwise(element) else parse_date(content(element))


def first_date(elements: Iterator[Element] | Sequence[Element]) -> Date | None:
    return next(filter(None, map(date_of, elements)), None)


def sending(description: Element) -> Date | None:
    """Of a `correspDesc`. Where the day of sending is not known, that of arrival is near it."""
    dates = [
        (_ON_ITS_WAY.index(kind), "post" in date.get("type", ""), date)
        for action in description.iter("{*}correspAction")
        if (kind := action.get("type", "")) in _ON_ITS_WAY
        for date in action.iterchildren("{*}date")
    ]
    return first_date([date for *_, date in sorted(dates, key=lambda one: one[:2])])


def unnoted(holder: Element, *tags: str) -> list[Element]:
    """Not those in a note."""
    found = list(holder.iter(*tags))
    noted = {one for note in holder.iter("{*}note") for one in note.iter(*tags)} if found else ()
    return [one for one in found if one not in noted]


def opening_date(division: Element, is_unit: bool = False) -> Date | None:
    """From its dateline, or a heading that is a date. A letter's or an entry's need not be marked as one."""
    openings = sorted(division.iterchildren(*OPENINGS), key=lambda one: OPENINGS.index(f"{{*}}{local(one)}"))
    for opening in openings:
        for element in unnoted(opening, "{*}date", "{*}docDate"):
            date = date_of(element) if is_unit else stated_date(element)
            # A heading may tell of another time: "The fire of 1666".
            if date and (
                local(opening) != "head"
                or 2 * len(prose(element)) >= len(prose(opening))
                or (is_unit and date.day)
            ):
                return date
    # Perseus has no `dateline`.
    labels = division.iterchildren("{*}label") if is_unit else ()
    marked = (line for label in labels for line in label.iter() if line.get("rend") == "dateline")
    if date := first_date([date for line in marked for date in unnoted(line, "{*}date")]):
        return date
    lines = (line for opening in openings if is_unit for line in opening.iter("{*}dateline", "{*}head"))
    return next((date for line in lines if (date := parse_date(prose(line))) and date.day), None)


def entry_date(entry: Element) -> Date | None:
    """The day by which a diary's entry is numbered, or with which its first paragraph begins."""
    if (numbered := _value(entry, ("",), "n")) and numbered.day:
        return numbered
    first = next(entry.iterchildren("{*}p", "{*}ab", "{*}date"), None)
    while first is not None and local(first) != "date" and not (first.text or "").strip():
        first = next((one for one in first if local(one) not in ("pb", "lb")), None)
    return date_of(first) if first is not None and local(first) == "date" else None


def edition_heading(text: Element) -> list[Element]:
    """In EpiDoc the source is the division `edition`, and the editors' heading above it has its date."""
    return find_all(text, "body/head") if find_all(text, "body/div[@type='edition']") else []


def is_digital(source: Element) -> bool:
    """Whether an entry of `sourceDesc` describes another file rather than a print or a manuscript."""
    if _DIGITAL.search(source.get("type", "")):
        return True
    return local(source) == "biblFull" and any(
        local(one) == "licence" or _DIGITAL.search(content(one))
        for statement in source.iterchildren("{*}publicationStmt")
        for one in statement.iter("{*}publisher", "{*}distributor", "{*}licence")
    )


def _rank(date: Element) -> str | None:
    """What a date in `sourceDesc` dates."""
    kind, names, book = date.get("type", ""), [local(date)], None
    for above in date.iterancestors():
        if (name := local(above)) == "sourceDesc":
            break
        names.append(name)
        book = above if book is None and name in _BOOKS else book
    if _ABOUT_OTHERS.intersection(names) or _DIGITAL.search(kind) or _NOT_THE_TEXTS.search(kind):
        return None
    if book is not None and (is_digital(book) or "msDesc" in names[names.index(local(book)) :]):
        return None
    if "recording" in names or "meeting" in names:
        return MEETING
    if _WRITTEN.search(kind):
        return CREATION
    if names[0] == "origDate" or "origin" in names:
        return ORIGIN
    if "msDesc" in names or names[0] == "docDate":
        return OWN
    if _FIRST.search(kind) or (book is not None and _FIRST.search(book.get("type", ""))):
        return FIRST
    # A reference to the day, with no imprint, is to the document itself: "Letter of 5 June 1799".
    is_loose = {"imprint", "publicationStmt", "listBibl"}.isdisjoint(names)
    if is_loose and book is not None:
        is_loose = not any(local(one) in _OF_A_PRINT or one.get("level") == "j" for one in book)
    return OWN if is_loose and (found := date_of(date)) and found.day else PRINT


def _cited(source: Element) -> Date | None:
    """The last year in a reference that is not marked up, or only in part."""
    pieces = [source.text or ""]
    for child in source:
        pieces += [", " if local(child) in _ABOUT_OTHERS else content(child), child.tail or ""]
    text = " ".join("".join(pieces).split())
    years = [] if _DIGITAL.search(text) else _CITED.findall(text)
    return Date(int(years[-1]), int(years[-1])) if years else None


def _in_header(header: Element, is_spoken: bool) -> Iterator[tuple[str, Date | None]]:
    if sent := list(filter(None, map(sending, header.iter("{*}correspDesc")))):
        yield SENT, reduce(Date.spanning, sent)
    for statement in find_all(header, "fileDesc/titleStmt"):
        for meeting in statement.iterchildren("{*}meeting"):
            yield MEETING, stated_date(meeting) or first_date(meeting.iter("{*}date"))
        # The day of a diary. Titles of volumes have ranges.
        for title in statement.iterchildren("{*}title"):
            if title.get("level") in (None, "a") and (date := stated_date(title)) and date.day:
                yield OWN, date
    for setting in header.iter("{*}setting"):
        # In fiction, the setting is that of the story, and is seldom known to the day.
        if (date := first_date(setting.iter("{*}date"))) and (is_spoken or date.day):
            yield MEETING, date
    for creation in header.iter("{*}creation"):
        dates = [
            one for one in creation.iter("{*}date", "{*}origDate") if not _DIGITAL.search(one.get("type", ""))
        ]
        yield (
            CREATION,
            first_date(dates) or stated_date(creation) or (None if len(creation) else _cited(creation)),
        )
    for description in find_all(header, "fileDesc/sourceDesc"):
        ranked = [(_rank(one), one) for one in description.iter("{*}date", "{*}origDate", "{*}docDate")]
        yield from ((rank, date_of(one)) for rank, one in ranked if rank)
        yield from ((ORIGIN, stated_date(origin)) for origin in description.iter("{*}origin"))
        if not any(rank for rank, _ in ranked):
            loose = description.iterchildren("{*}bibl", "{*}p")
            yield from ((PRINT, _cited(source)) for source in loose if not is_digital(source))


def wholes(tei: Element) -> list[Element]:
    """The body of a document with one text, and each division that is all of it."""
    found = bodies if len(bodies := find_all(tei, "text/body")) == 1 else []
    while (
        found
        and len(inner := [one for one in found[-1] if one.text or len(one)]) == 1
        and local(inner[0]) in DIVISIONS
    ):
        found += inner
    return found


def dates_by_rank(tei: Element, headers: Sequence[Element], is_spoken: bool) -> dict[str, list[Date]]:
    """A document's own come before those of its corpus, and replace them."""
    found: dict[str, list[Date]] = {}
    own = [(rank, date) for header in headers[:1] for rank, date in _in_header(header, is_spoken)]
    for event in find_all(tei, "standOff//event"):
        if _WRITTEN.search(kind := event.get("type", "")) or kind in ("print", "premiere"):
            own.append((CREATION if _WRITTEN.search(kind) else FIRST, stated_date(event)))
        elif kind in ("meeting", "session", "sitting"):
            own.append((MEETING, stated_date(event)))
    for holder in (*find_all(tei, "text/front"), *wholes(tei)):
        own += [(DATELINE, date) for date in [opening_date(holder)] if date and date.day]
    for head in (head for text in find_all(tei, "text") for head in edition_heading(text)):
        own.append((OWN, first_date(find_all(head, "date"))))
    if not any(date for rank, date in own if rank == PRINT):
        own.append((PRINT, first_date(find_all(tei, "text/front//docDate"))))
    for pairs in (own, *(_in_header(header, is_spoken) for header in headers[1:])):
        level = defaultdict(list)
        for rank, date in pairs:
            if date:
                level[rank].append(date)
        found = level | found
    return found


def _earliest(dates: list[Date]) -> Date:
    return min(dates, key=lambda date: (date.year is None, date.year_from))


def death(headers: Sequence[Element]) -> int | None:
    """The year in which the last of the authors died, if that is said of each."""
    authors = [one for header in headers[:1] for one in find_all(header, "fileDesc/titleStmt/author")]
    lives = [_LIFE.search(content(author)) for author in authors]
    return max(int(life[1]) for life in lives if life) if lives and all(lives) else None


def best_date(
    found: dict[str, list[Date]], headers: Sequence[Element], is_letter: bool
) -> tuple[Date | None, str | None]:
    """The date, and where it stood. A letter is never dated by a print of it."""
    # The later witnesses of a text are copies.
    best = {
        rank: _earliest(found[rank]) if rank in (ORIGIN, FIRST, PRINT) else found[rank][0]
        for rank in _ORDER
        if rank in found
    }
    # Nothing was written after it was copied or printed; such a `creation` is that of the file.
    if CREATION in best and any(best[CREATION].year_from > date.year_to for date in best.values()):
        del best[CREATION]
    if PRINT in best and (died := death(headers)) and best[PRINT].year_from > died + _POSTHUMOUS:
        del best[PRINT]
    # A work that took too long to count under any year is counted when it came out.
    if CREATION in best and FIRST in best and not best[CREATION].year and not is_letter:  # noqa: SIM102
        if best[FIRST].year and best[FIRST].year_from <= best[CREATION].year_to + _POSTHUMOUS:
            del best[CREATION]
    ranks = [rank for rank in best if not (is_letter and rank in (FIRST, PRINT))]
    if not ranks:
        return None, None
    chosen = ranks[0]
    for rank in ranks[1:]:
        wide, narrow = best[chosen], best[rank]
        years = wide.year_from <= narrow.year_from and narrow.year_to <= wide.year_to
        # A print within an open range may be any later edition.
        if (
            years
            and narrow.year_to - narrow.year_from < wide.year_to - wide.year_from
            and not (wide.is_open and rank == PRINT)
        ):
            chosen = rank
    return best[chosen], chosen
