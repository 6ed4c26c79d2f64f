"""A volume's description from a TEI header: that of the source, not of the digital edition."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from topoi.corpus import Volume
from topoi_pipeline.readers.markup import Element, content, find_all, local
from topoi_pipeline.readers.names import web_address
from topoi_pipeline.readers.tei import dating
from topoi_pipeline.readers.tei.prose import DIVISIONS, prose
from topoi_pipeline.readers.tei.register import Referents, regular_name

_SERIES = re.compile(r"seri|reihe|collection|corpus|project|overarching", re.I)
_NO_TITLE = re.compile(r"short|alt|abbr|sort|iso|filing|dates", re.I)
_FICTION = re.compile(r"(?:\w+ )?(?:fiction|novels?)|(?:brief)?roman|novelle|erzählung|belletristik", re.I)
_A_NOVEL = re.compile(r"\b(?:[Aa] [Nn]ovel|Ein Roman|ELTeC)\b|[.:,] Roman\b(?! [A-Z])")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
GENERATION = 20
_PARTIES = ("{*}persName", "{*}orgName", "{*}name", "{*}rs")
_PLACES = ("{*}placeName", "{*}settlement", "{*}origPlace")
_LANDMARKS = {
    name: f"{{*}}{name}"
    for name in (*DIVISIONS, "text", "body", "u", "sp", "pb", "milestone", "note", "app", "ref", "ptr")
}


class Structure:
    """The elements that give the texts their structure, found in one pass instead of one for each kind."""

    def __init__(self, texts: list[Element]) -> None:
        self._found = [(local(one), one) for text in texts for one in text.iter(*_LANDMARKS.values())]

    def named(self, *names: str) -> list[Element]:
        """In the order of the document."""
        wanted = set(names)
        assert wanted <= _LANDMARKS.keys()
        return [one for name, one in self._found if name in wanted]


@dataclass(frozen=True)
class Document:
    """One `TEI` element, with what its header and those of its corpus say."""

    element: Element
    texts: list[Element]
    volume: Volume
    register: Referents
    # It edits a letter, a record or a manuscript, so that footnotes are not the writer's.
    is_edition: bool
    # It transcribes a printed book.
    is_print: bool
    is_meeting: bool
    # Its own `correspDesc`.
    letters: list[Element]
    landmarks: Structure

    @cached_property
    def is_fiction(self) -> bool:
        """A novel, whose letters and diaries are dated in the time of its story."""
        metadata = self.volume.metadata
        genres = [*metadata.get("classification", ()), *metadata.get("subject", ())]
        titles = map(content, find_all(self.element, "teiHeader/fileDesc/titleStmt/title"))
        return self.is_print and (any(map(_FICTION.fullmatch, genres)) or any(map(_A_NOVEL.search, titles)))


def distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def has(holders: Iterable[Element], *names: str) -> bool:
    return any(next(one.iter(*(f"{{*}}{name}" for name in names)), None) is not None for one in holders)


def _texts(tei: Element) -> list[Element]:
    """A `sourceDoc` beside a `text` has the same words again."""
    texts, documents = find_all(tei, "text"), find_all(tei, "sourceDoc")
    return (
        documents
        if documents and not any(piece.strip() for one in texts for piece in one.itertext())
        else texts
    )


def correspondence(descriptions: Iterable[Element], register: Referents) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"sender": [], "recipient": [], "place": [], "destination": []}
    for action in (one for description in descriptions for one in description.iter("{*}correspAction")):
        if fields := {"sent": ("sender", "place"), "received": ("recipient", "destination")}.get(
            action.get("type", "")
        ):
            for field, tags in zip(fields, (_PARTIES, _PLACES), strict=True):
                found[field] += map(register.called, action.iterchildren(*tags))
    return {field: held for field, values in found.items() if (held := distinct(values))}


def describe(volume_id: str, tei: Element, outer: Sequence[Element], register: Referents) -> Document:
    """`outer` are the headers of the corpora that it is a member of, the nearest first."""
    texts, own = _texts(tei), find_all(tei, "teiHeader")
    headers, landmarks = [*own, *outer], Structure(texts)
    letters = [one for header in own for one in header.iter("{*}correspDesc")]
    meetings = [one for header in headers for one in find_all(header, "fileDesc/titleStmt/meeting")]
    is_meeting = bool(meetings or landmarks.named("u"))
    dates = dating.dates_by_rank(tei, headers, is_meeting)
    date, dated_by = dating.best_date(dates, headers, bool(letters))
    is_record = bool(letters) or dated_by in (dating.MEETING, dating.ORIGIN)
    is_printed = dating.PRINT in dates or dating.FIRST in dates
    # What was written on one day, or long before its only print, has been edited by others.
    is_late = is_written = False
    if date and dated_by in (dating.CREATION, dating.OWN, dating.DATELINE):
        printings = [*dates.get(dating.FIRST, ()), *dates.get(dating.PRINT, ())]
        is_late = is_printed and all(one.year_from > date.year_to + GENERATION for one in printings)
        is_written = bool(date.day) or dated_by == dating.OWN
    is_manuscript = not is_printed and (is_written or has(own, "msDesc", "listWit"))
    is_edition = is_record or is_meeting or is_late or is_manuscript or bool(landmarks.named("app"))
    metadata: dict[str, list[str]] = {}
    for header in reversed(headers):
        metadata |= {name: held for name, held in _metadata(header, is_record, register).items() if held}
    metadata |= correspondence(letters, register)
    if dating.FIRST in dates:
        metadata["first published"] = [str(dates[dating.FIRST][0])]
    # The page numbers are those of this print, so a citation needs its year.
    if not is_record and dating.PRINT in dates and dates[dating.PRINT][0] != date:
        metadata["printed"] = [str(dates[dating.PRINT][0])]
    identifiers = [
        one for header in own for one in find_all(header, "fileDesc/publicationStmt//idno") if not len(one)
    ]
    if held := distinct(map(content, identifiers)):
        metadata["identifier"] = held
    authors = next(
        filter(None, (_authors(header, is_record, register) for header in headers)),
        metadata.get("sender", []),
    )
    volume = Volume(
        volume_id,
        _title(tei, own, outer) or volume_id,
        tuple(authors),
        date,
        next(filter(None, map(web_address, held)), None),
        metadata,
        dated_by,
    )
    return Document(
        tei,
        texts,
        volume,
        register,
        is_edition,
        is_printed and not is_edition,
        is_meeting,
        letters,
        landmarks,
    )


def _sources(header: Element) -> list[Element]:
    """The prints and manuscripts; a first edition is only named for its date, and so comes last."""
    sources = [
        source
        for entry in find_all(header, "fileDesc/sourceDesc/*")
        for source in (entry.iterchildren("{*}bibl") if dating.is_digital(entry) else [entry])
        if not dating.is_digital(source)
    ]
    return sorted(sources, key=lambda source: "first" in source.get("type", "").lower())


def _first(holders: Iterable[Element], tag: str) -> list[Element]:
    """The elements of the first holder that has any with a text."""
    found = ([one for one in holder.iter(tag) if content(one)] for holder in holders)
    return next(filter(None, found), [])


def _authors(header: Element, is_record: bool, register: Referents) -> list[str]:
    sources = [one for one in _sources(header) if not is_record or local(one) == "msDesc"]
    return distinct(
        map(register.called, _first([*find_all(header, "fileDesc/titleStmt"), *sources], "{*}author"))
    )


def _metadata(header: Element, is_record: bool, register: Referents) -> dict[str, list[str]]:
    found = {
        "subject": distinct(map(content, find_all(header, "profileDesc/textClass/keywords//term"))),
        "classification": distinct(map(content, find_all(header, "profileDesc/textClass/classCode"))),
    }
    if is_record:
        settings = header.iter("{*}meeting", "{*}creation", "{*}origin", "{*}setting")
        places = (
            one
            for setting in settings
            for one in setting.iter(*_PLACES, "{*}name")
            if local(one) != "name" or one.get("type") in ("city", "place")
        )
        return found | {"place": distinct(map(register.called, places))[:1]}
    sources = _sources(header)
    return {
        "editor": distinct(map(regular_name, _first(sources, "{*}editor"))),
        "place": distinct(map(content, _first(sources, "{*}pubPlace"))),
        "publisher": distinct(map(content, _first(sources, "{*}publisher"))),
        "edition": distinct(map(content, _first(sources, "{*}edition"))),
    } | found


def _is_series(title: Element) -> bool:
    parent = title.getparent()
    in_series = parent is not None and local(parent) in ("series", "seriesStmt")
    return in_series or title.get("level") == "s" or bool(_SERIES.search(title.get("type", "")))


def _joined(titles: list[Element]) -> str:
    """An article's title rather than its book's or journal's; the main title with its subtitles."""
    titles = [title for title in titles if prose(title)]
    titles = [title for title in titles if not _NO_TITLE.search(title.get("type", ""))] or titles
    titles = (
        [title for title in titles if title.get("level") == "a"]
        or [title for title in titles if title.get("level") != "j"]
        or titles
    )
    parts = [title for title in titles if title.get("type") in ("sub", "volume", "part")]
    mains = sorted(
        (title for title in titles if title not in parts), key=lambda one: one.get("type") != "main"
    )
    # A subtitle may be there in each language, and a full title may have it already.
    for main in mains[:1]:
        language, whole = main.get(_XML_LANG), prose(main)
        parts = [part for part in parts if part.get(_XML_LANG) == language] or parts
        parts = [part for part in parts if not whole.endswith(prose(part))]
    chosen = distinct(map(prose, mains[:1] + parts))
    return ". ".join(title.rstrip(".") for title in chosen) if chosen[1:] else "".join(chosen)


def _title(tei: Element, own: list[Element], outer: Sequence[Element]) -> str:
    def stated(header: Element) -> list[Element]:
        # A title may be split into titles.
        titles = find_all(header, "fileDesc/titleStmt/title")
        return [
            part
            for one in titles
            for part in ([one] if (one.text or "").strip() else find_all(one, "title") or [one])
        ]

    titles = [title for header in own for title in stated(header)]
    inherited = [title for header in outer for title in stated(header)]
    shared = set(map(prose, inherited))
    if title := _joined(
        [one for one in titles if not _is_series(one) and not (shared and prose(one) in shared)]
    ):
        return title
    for source in (source for header in own for source in _sources(header) if local(source) != "listBibl"):
        if title := _joined([one for one in source.iter("{*}title") if not _is_series(one)]):
            return title
    # The heading of the whole text, not that of its first chapter.
    headings = (head for whole in dating.wholes(tei) for head in find_all(whole, "head"))
    if title := next(filter(None, map(prose, headings)), ""):
        return title
    return _joined(titles) or _joined(inherited)
