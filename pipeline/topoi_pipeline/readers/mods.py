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
_AUTHOR = re.compile(r"aut|cre|author|creator|verfasser(?:in)?|auteur|autore?", re.I)
_DATED = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}).*")
# What production software leaves where nobody has given a title.
_PLACEHOLDER = re.compile(r"\W*(?:\w*placeholder\w*|untitled|no title|unknown|n/?a|null|none|)\W*", re.I)
_EDITOR = re.compile(r"edt|editor|herausgeber(?:in)?|hrsg\.?", re.I)


def describe(volume_id: str, records: Sequence[Element], label: str | None) -> Volume:
    """`records` run from the volume's own to its series'; each fact comes from the first that has it."""
    metadata: dict[str, list[str]] = {}
    for record in records:
        metadata = {name: held for name, held in _metadata(record).items() if held} | metadata
    return Volume(
        volume_id,
        _full_title(records, metadata.get("series", []), label) or volume_id,
        tuple(metadata.pop("author", ())),
        next(filter(None, map(_date, records)), None),
        link(records),
        metadata,
        "the METS record",
    )


def link(records: Sequence[Element]) -> str | None:
    return next(filter(None, (web_address(one) for record in records for one in _links(record))), None)


def periodical(records: Sequence[Element], label: str | None) -> str | None:
    """The title that all issues share: without number and date."""
    names = [
        name for record in records for name in contents(record, "relatedItem[@type='host']/titleInfo/title")
    ]
    names += [title_of(record, parts=False) for record in records[::-1]]
    bare = (_DATED.sub("", name).strip(" .,:") for name in [*names, label or ""])
    return next((name for name in bare if not _PLACEHOLDER.fullmatch(name)), None)


def _full_title(records: Sequence[Element], series: list[str], label: str | None) -> str:
    """The title of one volume of several, such as "Die Neuzeit", means little without that of the whole."""
    own, *above = [title_of(record) for record in records] or [""]
    label = None if _PLACEHOLDER.fullmatch(label or "") else label
    whole = next((title for title in [*series, *above] if title not in own), "")
    part = next((part for part in map(_part, records) if part not in own), "")
    pieces = list(filter(None, [whole, part, own] if whole else [own or label, part]))
    return ". ".join([*(piece.rstrip(". ") for piece in pieces[:-1]), *pieces[-1:]])


def title_of(record: Element, parts: bool = True) -> str:
    infos = sorted(record.iterchildren("{*}titleInfo"), key=lambda info: bool(info.get("type")))
    for info in infos:
        article = "".join(contents(info, "nonSort")[:1])
        title = (article + " " * (article[-1:] not in "'’-") + " ".join(contents(info, "title"))).strip()
        if parts:
            title = " : ".join(filter(None, [title, *contents(info, "subTitle")]))
            title = ". ".join(
                filter(None, [title, *contents(info, "partNumber"), *contents(info, "partName")])
            )
        if not _PLACEHOLDER.fullmatch(title):
            return title
    return next((title for title in contents(record, "title") if not _PLACEHOLDER.fullmatch(title)), "")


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
            # Beside the true date, a questionable one is what an issue was misprinted with.
            elements.sort(key=lambda one: one.get("qualifier") == "questionable")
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
    return narrowed(_origin_date(_origins(record)), next(filter(None, map(parse_date, written)), None))


def narrowed(wide: Date | None, part: Date | None) -> Date | None:
    """An issue's record may have the years of the whole run, and its own day beside them."""
    if not (wide and part):
        return wide or part
    is_within = wide.year_from <= part.year_from and part.year_to <= wide.year_to
    return part if is_within and not wide.month else wide


def _name(name: Element) -> str:
    parts = [*contents(name, "namePart[@type='family']"), *contents(name, "namePart[@type='given']")]
    untyped = [content(part) for part in find_all(name, "namePart") if not part.get("type")]
    return ", ".join(filter(None, contents(name, "displayForm")[:1] or parts or untyped))


def _roles(name: Element) -> list[str]:
    """As words, codes or addresses of the relator vocabulary. A person without a role counts as an author."""
    terms = find_all(name, "role/roleTerm")
    roles = [part for term in terms for part in (content(term), term.get("valueURI", "").rpartition("/")[2])]
    return [role.strip(" .,;[]") for role in roles if role] or ["aut" * (name.get("type") != "corporate")]


def _people(record: Element, role: re.Pattern[str]) -> list[str]:
    names = [_name(name) for name in record.iterchildren("{*}name") if any(map(role.fullmatch, _roles(name)))]
    return list(dict.fromkeys(filter(None, names)))


def authors(record: Element) -> list[str]:
    return _people(record, _AUTHOR) or contents(record, "creator")


def languages(record: Element) -> list[str]:
    return list(dict.fromkeys(map(language, contents(record, "language/languageTerm"))))


@cache
def language(term: str) -> str:
    """Libraries write ger, deu or de, which would be three values of a facet."""
    try:
        return language_code(term)
    except ValueError:
        return term


def _places(origin: Element) -> list[str]:
    """A code is that of a country."""
    terms = (term for term in find_all(origin, "place/placeTerm") if term.get("type") != "code")
    return list(
        dict.fromkeys(
            content(term) for term in terms if content(term) and term.get("authority") != "marccountry"
        )
    )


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
        "author": authors(record),
        "editor": _people(record, _EDITOR),
        "place": next(filter(None, map(_places, origins)), []),
        "publisher": printed("publisher") or printed("agent/namePart") or contents(record, "publisher"),
        "edition": [edition for edition in printed("edition") if not _DIGITAL.search(edition)],
        "subject": list(dict.fromkeys(subjects)) or contents(record, "subject"),
        "genre": contents(record, "genre"),
        "classification": contents(record, "classification"),
        "language": languages(record),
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
