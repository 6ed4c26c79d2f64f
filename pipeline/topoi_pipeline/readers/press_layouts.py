"""How Nexis, Factiva, ProQuest and Genios lay an article out in their exports, whatever the file's format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from topoi_pipeline.readers.dates import parse_date

Lines = list[str]


@dataclass
class Clipping:
    headline: str = ""
    body: Lines = field(default_factory=list)
    # By our names: newspaper, date, author, section, page, language, kind, url, identifier, summary.
    fields: dict[str, str] = field(default_factory=dict)
    # Whatever else the database has written around it.
    rest: Lines = field(default_factory=list)


def _names(**labels: str) -> dict[str, str]:
    return {label: name for name, listed in labels.items() for label in listed.split("|")}


_FIELDS = _names(
    newspaper="publication title|titel der publikation|publikationstitel|titre de publication|sn",
    date="publication date|publikationsdatum|erscheinungsdatum|date de publication|pd",
    author="byline|author|autor|auteur|by",
    section="section|rubrik|ressort|rubrique|se",
    page="pages|first page|seiten|pg",
    language="language|language of publication|sprache|langue|publikationssprache|la",
    kind="document type|document-type|dokumenttyp",
    url="document url|dokument-url|dauerhafte adresse des dokuments",
    identifier="proquest document id|proquest-dokument-id|dokumentnummer",
    summary="abstract|kurzfassung|abstract (summary)",
    title="title|titel|headline|hd",
    source="quelle",
    lead="highlight",
)
# A line of this length may have been wrapped.
_WRAPPED = 64
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_COPYRIGHT = re.compile(r"\W*(?:copyright\b|©|\(c\)|all rights reserved|alle rechte vorbehalten)", re.I)


def _is_date(line: str) -> bool:
    """A date, and at most a weekday before it; an edition or a time may follow."""
    year = _YEAR.search(line, 0, 45)
    if not year or len(line) > 120 or _COPYRIGHT.match(line) or ":" in line[: year.start()]:
        return False
    words = [word for word in re.findall(r"[^\W\d]{2,}", line[: year.start()]) if word != "de"]
    date = parse_date(line[: year.end()]) if words or year.start() else parse_date(line[:10])
    if date and date.month:
        return len(words) <= 2 + bool(date.day)
    return bool(date) and bool(
        re.fullmatch(r"(?i)(?:(?:spring|summer|fall|autumn|winter),? |[\d/]+)?\d{4}", line)
    )


def _first(lines: Lines, test: Callable[[str], object], start: int = 0) -> int:
    """The length of `lines` if none passes."""
    return next((at for at in range(start, len(lines)) if test(lines[at])), len(lines))


def _take_fields(clipping: Clipping, lines: Lines, label: re.Pattern[str]) -> Lines:
    """Note the labelled lines, and give back the others. A value may be in the next cell, or wrapped."""
    others, at = [], 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if not (found := label.match(line)):
            others.append(line)
            continue
        own = [line]
        if not line[found.end() :].strip() and (after := _first(lines, bool, at)) < len(lines):  # noqa: SIM102
            if not label.match(lines[after]):
                own, at = [line, lines[after]], after + 1
        while (
            at < len(lines) and lines[at] and _WRAPPED <= len(own[-1]) <= 100 and not label.match(lines[at])
        ):
            own, at = [*own, lines[at]], at + 1
        name, value = _FIELDS.get(found[1].lower()), " ".join(own)[found.end() :].strip()
        if name and value:
            clipping.fields.setdefault(name, value)
        clipping.rest += [] if name in ("summary", "lead", "title") else own
    return others


def _after_each(lines: Lines, ends: Callable[[str], object]) -> Iterator[Lines]:
    cuts = [0, *(at + 1 for at, line in enumerate(lines) if ends(line)), len(lines)]
    return (lines[start:end] for start, end in pairwise(cuts))


def _heading(clipping: Clipping, lines: Lines, count: int | None = None) -> None:
    """The headline is the last `count` of the lines, or all of them."""
    written = list(filter(None, lines))
    start = 0 if count is None else max(0, len(written) - count)
    clipping.rest += written[:start]
    clipping.headline = " ".join(written[start:])


# Nexis

_NEXIS_END = re.compile("End of Document|Ende des Dokuments|Einde van document|Fin du document")
_NEXIS_BODY = re.compile(r"Body|Textkörper|Hauptteil|Corps|Tekst")
_NEXIS_COUNT = re.compile(
    r"\d+ (?:of|von|van|sur|de) \d+ (?:DOCUMENT(?:S|EN|OS)?|DOKUMENTEN?)"
    r"|Do[ck]ument \d+ (?:von|de|sur|van) \d+"
)
_NEXIS_ABOVE = (
    "byline|section|length|dateline|highlight|headline|source|edition|autor|auteur|rubrik|rubrique|länge"
    "|longueur"
)
_NEXIS_BELOW = (
    "load-date|language|publication-type|journal[- ]code|document-type|subject|industry|geographic|type"
    "|organization|company|person|ticker|country|city|state|url|graphic|notes?|correction(?:-date)?|series"
    "|pub-[a-z]+|distribution|update|sprache|publikationstyp|zeitungs-code|grafik|date-chargement|langue"
    "|type-publication"
)
_NEXIS_FIELD = re.compile(rf"({_NEXIS_ABOVE}|{_NEXIS_BELOW}) ?:", re.I)
_NEXIS_HEAD = re.compile(rf"(?:{_NEXIS_ABOVE}) ?:|{_COPYRIGHT.pattern}", re.I)
_NEXIS_CAPITALS = re.compile(_NEXIS_FIELD.pattern.upper())
_EDITION = re.compile(r".{0,30}(?:Edition|Ausgabe|Édition)\b.{0,20}|.{1,50};")


def _nexis_uni(lines: Lines) -> Iterator[Clipping]:
    for position, own in enumerate(_after_each(lines, _NEXIS_END.fullmatch)):
        clipping, start = Clipping(), _first(own, _NEXIS_BODY.fullmatch)
        above = own[:start]
        dated = [at for at, line in enumerate(above) if _is_date(line)]
        # After the date come the copyright and the fields, which may have dates of their own.
        labelled = max((at for at, line in enumerate(above) if line.startswith("Client/Matter")), default=0)
        stop = _first(above, lambda line: _COPYRIGHT.match(line) or line.startswith("Length:"), labelled)
        date = max((at for at in dated if at < stop), default=None)
        if date is None and start == len(own):
            yield Clipping(rest=own)
            continue
        if date is not None and start == len(own):
            # Without the word "Body", the text begins after the fields.
            start = _first(own, lambda line: line and not _NEXIS_HEAD.match(line), date + 1)
            own.insert(start, "")
            above = own[:start]
        before = list(filter(None, above[:date]))
        if date is not None:
            clipping.fields = {"date": above[date]} | ({"newspaper": before.pop()} if before[1:] else {})
            clipping.rest += [*filter(None, [clipping.fields.get("newspaper")]), above[date]]
            clipping.rest += _take_fields(clipping, above[date + 1 :], _NEXIS_FIELD)
        else:
            before = _take_fields(clipping, before, _NEXIS_FIELD)
        # A list of the articles may stand before the first.
        _heading(clipping, list(dict.fromkeys(before)) if position else before, None if position else 1)
        below = own[start + 1 : len(own) - bool(_NEXIS_END.fullmatch(own[-1]))]
        end = _start_of_index(below)
        clipping.body = [line for line in below[:end] if line not in ("Graphic", clipping.headline)]
        clipping.rest += [*own[start : start + 1], *_take_fields(clipping, below[end:], _NEXIS_FIELD)]
        clipping.rest += own[start + 1 + len(below) :]
        yield clipping


def _start_of_index(lines: Lines) -> int:
    """Where the fields below an article begin. Its own text may have a line such as "Update: ..."."""
    if "Classification" in lines:
        return len(lines) - 1 - lines[::-1].index("Classification")
    end = max((at for at, line in enumerate(lines) if line.startswith("Load-Date:")), default=len(lines))
    while end and (
        not lines[end - 1] or re.match("Language:|Publication-Type:|Journal Code:", lines[end - 1])
    ):
        end -= 1
    return end


def _nexis(lines: Lines) -> Iterator[Clipping]:
    cover, *articles = _after_each(lines, _NEXIS_COUNT.fullmatch)
    yield Clipping(rest=cover)
    for own in articles:
        end = len(own) - bool(own and _NEXIS_COUNT.fullmatch(own[-1]))
        while end and (not own[end - 1] or _COPYRIGHT.match(own[end - 1])):
            end -= 1
        clipping, fields = Clipping(rest=own[end:]), _first(own[:end], _NEXIS_CAPITALS.match)
        date = _first(own[:fields], _is_date)
        if date < fields:
            names = [line for line in own[:date] if line and not _COPYRIGHT.match(line)]
            clipping.fields = {"date": own[date]} | ({"newspaper": names[-1]} if names else {})
        # The edition stands right under the date, and the headline apart from both.
        start = 0 if date == fields else date + 1
        apart = _first(own[:fields], lambda line: not line, start)
        start = apart if any(own[apart:fields]) else start
        while (at := _first(own, bool, start)) < fields and any(own[at + 1 : fields]):
            if not (_EDITION.fullmatch(own[at]) or "".join(own[:at]).endswith(";")):
                break
            start = at + 1
        clipping.rest += own[:start]
        text = _take_fields(clipping, own[start:end], _NEXIS_CAPITALS)
        count = fields - start if fields < end else _first(text, bool) + 1
        _heading(clipping, text[:count])
        last = max((at for at in range(fields, end) if _NEXIS_CAPITALS.match(own[at])), default=end)
        # What follows the fields at the foot is the publisher's notice.
        notice = end - last - 1 if last < end and re.match(rf"(?i)(?:{_NEXIS_BELOW}) ?:", own[last]) else 0
        kept = len(text) - min(notice, _count_alike(text, own[:end]))
        clipping.body, clipping.rest = text[count:kept], [*clipping.rest, *text[kept:]]
        yield clipping


def _count_alike(one: Lines, other: Lines) -> int:
    """Of the lines that both end in."""
    pairs = zip(reversed(one), reversed(other), strict=False)
    return next((count for count, (mine, theirs) in enumerate(pairs) if mine != theirs), len(one))


# Factiva

_FACTIVA_END = re.compile(r"(?:AN )?Do[ck]umento? ([A-Za-z0-9]{25})")
_FACTIVA_LENGTH = re.compile(r"(?:WC )?[\d.,' ]+ (?:words|Wörter|mots|palabras|parole|palavras|woorden|слов)")
_FACTIVA_TAG = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?: |$)"
)
# Factiva ends most articles with the name of the firm that supplied them.
_FIRM = re.compile(
    r"(?:[^\Wa-z]\S* (?:(?:of|and|de|für|&|-) )?){1,8}\(?(?:GmbH|mbH|AG|KG|SE|Ltd|Limited|Inc|LLC|LLP"
    r"|L\.P|Company|Corporation|Corp|Co|[Pp][Ll][Cc]|S\.?A|SAS|S\.p\.A|[BN]\.?V)\)?\.?"
)
_LANGUAGES = re.compile(
    "English|German|Deutsch|French|Français|Spanish|Español|Italian|Italiano|Dutch|Nederlands|Portuguese"
    "|Português|Russian|Swedish|Svenska|Danish|Dansk|Norwegian|Norsk|Polish|Polski|Englisch|Anglais|Allemand"
)


def _factiva(lines: Lines) -> Iterator[Clipping]:
    for position, lines_ in enumerate(_after_each(lines, _FACTIVA_END.fullmatch)):
        own = list(filter(None, lines_))
        length = _first(own, _FACTIVA_LENGTH.fullmatch)
        if length == len(own):
            yield Clipping(rest=own)
            continue
        end = _FACTIVA_END.fullmatch(own[-1])
        is_tagged = own[length].startswith("WC ") or own[length - 1] == "WC"
        clipping = _tagged(own) if is_tagged else _untagged(own[: len(own) - bool(end)], length, not position)
        clipping.rest += own[-1:] if end and not is_tagged else []
        clipping.fields |= {"identifier": end[1]} if end else {}
        yield clipping


def _tagged(lines: Lines) -> Clipping:
    """With a code before each field."""
    clipping, tag, seen = Clipping(), "", set()
    for line in lines:
        found = _FACTIVA_TAG.match(line)
        # A paragraph may begin with IN or BY, but the codes of the index have a colon.
        if found and found[1] not in seen and (tag not in ("LP", "TD") or _ends_text(found[1], line)):
            seen.add(tag := found[1])
            clipping.rest.append(tag)
            line = line[found.end() :]
        name = _FIELDS.get(tag.lower())
        if tag in ("LP", "TD"):
            clipping.body += [line, ""]
        elif line:
            clipping.rest += [line] * (name != "title")
            clipping.fields |= {name: f"{clipping.fields.get(name, '')} {line}".strip()} if name else {}
    return clipping


def _ends_text(tag: str, line: str) -> bool:
    return (
        line == tag
        or tag in ("TD", "CT", "RF", "IPC", "IPD", "PUB")
        or " : " in line
        or bool(_FACTIVA_END.match(line))
    )


def _untagged(lines: Lines, length: int, is_first: bool) -> Clipping:
    clipping, above = Clipping(), lines[:length]
    start = _first(lines[: length + 14], _LANGUAGES.fullmatch, length + 3) + 1
    if start > min(len(lines), length + 14):
        start = min(_first(lines[: length + 14], _COPYRIGHT.search, length), len(lines))
        start = start if start < min(len(lines), length + 14) else length + 4
    else:
        clipping.fields["language"] = lines[start - 1]
    while (
        start < len(lines)
        and len(lines[start]) < 300
        and re.search(r"(?i)copyright|©|\(c\)|rights reserved", lines[start])
    ):
        start += 1
    about = [line for line in lines[length + 1 : start] if not re.fullmatch(r"\d\d?:\d\d\b.{0,8}", line)]
    clipping.fields |= dict(zip(("date", "newspaper"), about, strict=False))
    pages = (line for line in about[3:] if re.fullmatch(r"[A-Z]{0,2}\d{1,3}[A-Z]?", line))
    clipping.fields |= {"page": page} if (page := next(pages, None)) else {}
    if above[1:] and _is_byline(above[-1], above[-2]):
        clipping.fields["author"] = above.pop()
    if len(above) == 2 and not is_first:
        clipping.fields["section"] = above[0]
    _heading(clipping, above, 1)
    clipping.rest += lines[len(above) : start]
    end = len(lines) - bool(lines[start + 1 :] and _FIRM.fullmatch(lines[-1]))
    clipping.rest += lines[end:]
    clipping.body = [part for line in lines[start:end] for part in (line, "")]
    return clipping


def _is_byline(line: str, before: str) -> bool:
    """Unmarked, it is told from a headline under its section by being no more than names."""
    words = re.findall(r"\w+", line)
    is_names = 1 < len(words) <= 6 and all(
        word[0].isupper() or word in ("and", "und", "et", "von", "de") for word in words
    )
    return bool(re.match(r"(?i)(?:by|von|par|por|di|door) ", line)) or (is_names and len(before.split()) > 2)


# ProQuest

_PROQUEST_ID = re.compile(r"ProQuest[- ]do[ck]ument[- ]ID:", re.I)
_PROQUEST_START = re.compile(r"_{20,}|Do[ck]ument \d+ (?:of|von) \d+")
_PROQUEST_TEXT = re.compile(r"(?:Full [Tt]ext|Volltext|Texte intégral) ?:|(?:FULL TEXT|VOLLTEXT)$")
_PROQUEST_LABELS = (
    "Author|Publication info|Abstract(?: \\(summary\\))?|Links|Subject|Location|People"
    "|Company / organization|Title|Publication title|Pages|First page|Number of pages|Publication year"
    "|Publication date|Year|Section|column|Publisher|Place of publication|Country of publication"
    "|Publication subject|ISSN|CODEN|Source type|Volume|Issue|Language of publication|Document type"
    "|Document feature|ProQuest document ID|Document URL|Copyright|Credit|Last updated|Database"
    "|Identifier / keyword|Business indexing term|Classification|URL|Accession number|Dateline|Autor"
    "|Kurzfassung|Thema|Titel|Titel der Publikation|Publikationstitel|Publikationsdatum|Erscheinungsdatum"
    "|Seiten|Herausgeber|Dokumenttyp|Publikationssprache|ProQuest-Dokument-ID|Dokument-URL|Datenbank"
)
_PROQUEST_FIELD = re.compile(rf"({_PROQUEST_LABELS}) ?:")


def _proquest(lines: Lines) -> Iterator[Clipping]:
    is_ruled = any(map(_PROQUEST_START.fullmatch, lines))
    for own in _after_each(
        lines, _PROQUEST_START.fullmatch if is_ruled else re.compile("Date?[an]ba(?:se|nk):.").match
    ):
        identifier = _first(own, _PROQUEST_ID.match)
        if identifier == len(own):
            yield Clipping(rest=own)
            continue
        clipping, start = Clipping(), _first(own, _PROQUEST_TEXT.match)
        # The text ends where the fields begin that lead up to the id, with none but short lines between them.
        end = identifier
        for at in range(identifier, start, -1):
            if _PROQUEST_FIELD.match(own[at]) or own[at] == "DETAILS":
                end = at
            elif own[at] and not _PROQUEST_FIELD.match(next(filter(None, own[at - 1 : start : -1]), "")):
                break
        end = max(start, end) if start < identifier else len(own)
        clipping.rest += _take_fields(clipping, own[end:], _PROQUEST_FIELD)
        above = list(filter(None, _take_fields(clipping, own[:start], _PROQUEST_FIELD)))
        clipping.headline = clipping.fields.get("title") or next(iter(above), "")
        clipping.rest += [line for line in above if line != clipping.headline]
        if start < identifier and (label := _PROQUEST_TEXT.match(own[start])):
            body = [own[start][label.end() :].strip(), *own[start + 1 : end]]
            is_absent = body[0].rstrip(".") == "Not available"
            clipping.body, clipping.rest = body[is_absent:], [*clipping.rest, label[0], *body[:is_absent]]
        yield clipping


# Genios and wiso

_GENIOS_FIELD = re.compile(
    r"(Quelle|Ressort|Rubrik|Ausgabe|Dokumentnummer|Dauerhafte Adresse des Dokuments|Alle Rechte vorbehalten"
    r"|Serie|Autor|Schlagw\w+|Datum|ISSN|Land|Firma|Person|Branche|Thema):"
)
_GENIOS_SOURCE = re.compile(r"(.+?)(?:,? (?:Nr\.|Heft|Ausgabe) ?\S+)?,? (?:vom )?(\d\d?\.\d\d?\.\d{4})(.*)")


def _genios(lines: Lines) -> Iterator[Clipping]:
    start = 0
    while (source := _first(lines, lambda line: line.startswith("Quelle:"), start)) < len(lines):
        end = source
        # An article may name the source of a chart, too; the database's own fields end in its number or link.
        while end < len(lines) and (
            not lines[end]
            or _GENIOS_FIELD.match(lines[end])
            or "GBI-Genios" in lines[end]
            or _GENIOS_FIELD.fullmatch(next(filter(None, lines[max(0, end - 3) : end][::-1]), ""))
        ):
            end += 1
        if not any(line.startswith(("Dokumentnummer:", "Dauerhafte Adresse")) for line in lines[source:end]):
            lines[source] = " " + lines[source]
            continue
        clipping = Clipping()
        source = max(at for at in range(source, end) if lines[at].startswith("Quelle:"))
        clipping.rest += _take_fields(clipping, lines[source:end], _GENIOS_FIELD)
        text = [line.strip() for line in lines[start:source]]
        if cited := _GENIOS_SOURCE.fullmatch(clipping.fields.get("source", "")):
            page = re.search(r"(?:Seite|S\.):? ?(\w+)", cited[3], re.I)
            clipping.fields |= {"newspaper": cited[1].strip('"„“, '), "date": cited[2]}
            clipping.fields |= {"page": page[1]} if page else {}
            # The same may stand above the headline, and a list of contents above the first.
            above = [at for at, line in enumerate(text) if cited[2] in line and line.startswith(cited[1][:8])]
            skipped = above[-1] + 1 if above and (not start or above[-1] <= _first(text, bool) + 1) else 0
            clipping.rest, text = [*text[:skipped], *clipping.rest], text[skipped:]
        headline = _first(text, bool) + 1
        _heading(clipping, text[:headline])
        clipping.body, start = text[headline:], end
        yield clipping
    yield Clipping(rest=lines[start:])


class Layout(NamedTuple):
    name: str
    # Every such export has a line with the word "document" that passes `marks`, and one that passes `proves`.
    marks: Callable[[str], object]
    proves: Callable[[str], object]
    clippings: Callable[[Lines], Iterator[Clipping]]


_PROQUEST_PROOF = re.compile("Publi[ck]ation|Titel der P")
_GENIOS_PROOF = re.compile("Dauerhafte Adresse des D|.*GBI-Genios|Alle Rechte vorbehalten:")
LAYOUTS = (
    Layout("ProQuest", _PROQUEST_ID.match, _PROQUEST_PROOF.match, _proquest),
    Layout("Nexis", _NEXIS_END.fullmatch, _NEXIS_BODY.fullmatch, _nexis_uni),
    Layout("Nexis", _NEXIS_COUNT.fullmatch, _NEXIS_CAPITALS.match, _nexis),
    Layout("Factiva", _FACTIVA_END.fullmatch, _FACTIVA_LENGTH.fullmatch, _factiva),
    Layout("Genios", re.compile("Dokumentnummer:|Dauerhafte Adresse").match, _GENIOS_PROOF.match, _genios),
)
