"""A volume's description from MODS, or from the Dublin Core that some METS files have in its place."""

import re
from collections.abc import Sequence
from functools import cache

from topoi.corpus import Date, Volume
from topoi.settings import language_code
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.markup import Element, content, contents, find_all
from topoi_pipeline.readers.names import web_address

_DIGITAL = re.compile(r"ele[ck]troni|digit|online", re.I)
_AUTHOR = re.compile(r"aut|cre|author|creator|verfasser(?:in)?", re.I)
_EDITOR = re.compile(r"edt|editor|herausgeber(?:in)?|hrsg\.?", re.I)


def describe(volume_id: str, records: Sequence[Element], label: str | None) -> Volume:
    """`records` run from the volume's own to its series'; each fact comes from the first that has it."""
    metadata: dict[str, list[str]] = {}
    for record in records:
        metadata = {name: held for name, held in _metadata(record).items() if held} | metadata
    links = (link for record in records for link in _links(record))
    return Volume(
        volume_id,
        _full_title(records, metadata.get("series", []), label) or volume_id,
        tuple(metadata.pop("author", ())),
        next(filter(None, map(_date, records)), None),
        next(filter(None, map(web_address, links)), None),
        metadata,
    )


def _full_title(records: Sequence[Element], series: list[str], label: str | None) -> str:
    """The title of one volume of several, such as "Die Neuzeit", means little without that of the whole."""
    own, *above = [title_of(record) for record in records] or [""]
    whole = next((title for title in [*series, *above] if title not in own), "")
    part = next((part for part in map(_part, records) if part not in own), "")
    pieces = list(filter(None, [whole, part, own] if whole else [own or label, part]))
    return ". ".join([*(piece.rstrip(". ") for piece in pieces[:-1]), *pieces[-1:]])


def title_of(record: Element) -> str:
    infos = sorted(find_all(record, "titleInfo"), key=lambda info: bool(info.get("type")))
    for info in infos:
        article = "".join(contents(info, "nonSort")[:1])
        title = article + " " * (article[-1:] not in "'’-") + " ".join(contents(info, "title"))
        title = " : ".join(filter(None, [title.strip(), *contents(info, "subTitle")]))
        if title := ". ".join(
            filter(None, [title, *contents(info, "partNumber"), *contents(info, "partName")])
        ):
            return title
    return next(iter(contents(record, "title")), "")


def _part(record: Element) -> str:
    numbers = contents(record, "part/detail/number") or contents(
        record, "relatedItem[@type='host']/part/detail/number"
    )
    return ", ".join(numbers)


def _origins(record: Element) -> list[Element]:
    """Where and when the print appeared, as against its digital copy."""
    every = find_all(record, "originInfo")
    printed = [
        origin
        for origin in every
        if not _DIGITAL.search(" ".join([origin.get("eventType", ""), origin.get("displayLabel", "")]))
        and origin.get("eventType") != "capture"
        and not any(map(_DIGITAL.search, contents(origin, "edition")))
    ]
    # Some libraries put the print's date into the same element as the note "[Electronic ed.]".
    mixed = [origin for origin in every if origin not in printed and not origin.get("eventType")]
    mixed = [origin for origin in mixed if (date := _origin_date([origin])) and date.year_from < 1990]
    original = find_all(record, "relatedItem[@type='original']/originInfo")
    printed.sort(key=lambda origin: bool(find_all(origin, "dateCaptured")))
    return [*original, *printed, *mixed]


def _origin_date(origins: Sequence[Element]) -> Date | None:
    for name in ("dateIssued", "dateCreated", "copyrightDate", "dateOther", "displayDate"):
        for origin in origins:
            elements = [one for one in find_all(origin, name) if not _DIGITAL.search(one.get("type", ""))]
            elements.sort(key=lambda one: (one.get("point") == "end", one.get("keyDate") != "yes"))
            dates = [(one.get("point"), date) for one in elements if (date := parse_date(content(one)))]
            if dates:
                first = dates[0][1]
                last = max((date.year_to for point, date in dates if point == "end"), default=0)
                return Date(first.year_from, last) if last > first.year_to else first
    return None


def _date(record: Element) -> Date | None:
    written = [*contents(record, "part/date"), *contents(record, "relatedItem[@type='host']/part/date")]
    written += [*contents(record, "issued"), *contents(record, "date")]
    return _origin_date(_origins(record)) or next(filter(None, map(parse_date, written)), None)


def _name(name: Element) -> str:
    parts = [*contents(name, "namePart[@type='family']"), *contents(name, "namePart[@type='given']")]
    untyped = [content(part) for part in find_all(name, "namePart") if not part.get("type")]
    return ", ".join(filter(None, contents(name, "displayForm")[:1] or parts or untyped))


def _people(record: Element, role: re.Pattern[str]) -> list[str]:
    """A person without a role counts as an author."""
    names = [
        _name(name)
        for name in find_all(record, "name")
        if any(
            map(
                role.fullmatch, contents(name, "role/roleTerm") or ["aut" * (name.get("type") != "corporate")]
            )
        )
    ]
    return list(dict.fromkeys(filter(None, names)))


@cache
def _language(term: str) -> str:
    """Libraries write ger, deu or de, which would be three values of a facet."""
    try:
        return language_code(term)
    except ValueError:
        return term


def _metadata(record: Element) -> dict[str, list[str]]:
    origins = _origins(record)

    def printed(path: str) -> list[str]:
        return next(filter(None, (contents(origin, path) for origin in origins)), [])

    subjects = [
        text for kind in ("topic", "geographic", "temporal") for text in contents(record, f"subject/{kind}")
    ]
    subjects += filter(None, map(_name, find_all(record, "subject/name")))
    identifiers = contents(record, "recordInfo/recordIdentifier") + contents(record, "identifier")
    return {
        "author": _people(record, _AUTHOR) or contents(record, "creator"),
        "editor": _people(record, _EDITOR),
        "place": printed("place/placeTerm[@type='text']") or printed("place/placeTerm"),
        "publisher": printed("publisher") or printed("agent/namePart") or contents(record, "publisher"),
        "edition": [edition for edition in printed("edition") if not _DIGITAL.search(edition)],
        "subject": list(dict.fromkeys(subjects)) or contents(record, "subject"),
        "genre": contents(record, "genre"),
        "classification": contents(record, "classification"),
        "language": list(dict.fromkeys(map(_language, contents(record, "language/languageTerm")))),
        "series": [
            title for host in find_all(record, "relatedItem[@type='host']") if (title := title_of(host))
        ],
        "identifier": list(dict.fromkeys(identifiers)),
    }


def _links(record: Element) -> list[str]:
    """Persistent ones first."""
    kinds = ("purl", "doi", "urn", "uri", "handle", "hdl", "url")
    typed = {one.get("type", "").lower(): content(one) for one in reversed(find_all(record, "identifier"))}
    places = [content(url) for url in find_all(record, "location/url") if url.get("access") != "preview"]
    return [*(typed[kind] for kind in kinds if kind in typed), *places]
