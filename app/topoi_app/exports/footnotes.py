"""A page as a footnote, in the language of the interface."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from babel.dates import format_date
from babel.lists import format_list
from markupsafe import Markup

from topoi.corpus import Date
from topoi.i18n import _, language, written_date
from topoi_app.exports.citations import Citation, records

_NAMED = 3


@dataclass(frozen=True)
class Footnote:
    text: str
    # With the volume's title in italics, for a word processor.
    html: str


def _names(names: list[str]) -> str:
    """Forenames first, unless a catalogue has added more to a name, such as life dates."""
    spoken = [re.sub(r"^([^,\d]+), ([^,\d]+)$", r"\2 \1", name) for name in names]
    if len(spoken) > _NAMED:
        return _("%(name)s et al.", name=spoken[0])
    return format_list(spoken, locale=language.get())


def _date(date: Date | None) -> str:
    if not date:
        return _("n.d.")
    if date.month and date.year_from > 0:
        try:
            day = datetime.date(date.year_from, date.month, date.day or 1)
            return format_date(day, "long" if date.day else "MMMM y", language.get())
        except ValueError:
            pass  # The Julian calendar has a 29 February 1700.
    return written_date(str(date))


def _locator(cited: Citation) -> str:
    if cited.opening:
        # No other copy of the text has our chunks or rows, but every one has these words.
        return _("at “%(words)s …”", words=cited.opening)
    if cited.chunk:
        return _("chunk %(page)s", page=cited.chunk)
    return cited.page and _("p. %(page)s", page=cited.page)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def footnote(cited: Citation) -> Footnote:
    # No text of a citation has a line break, so one can stand for the title.
    work = _joined(
        _names(cited.authors),
        _("“%(part)s”, in %(whole)s", part=cited.title, whole="\n") if cited.container else "\n",
        _("ed. %(names)s", names=_names(cited.editors)) if cited.editors else "",
        _("edn. %(number)s", number=cited.edition.rstrip("."))
        if cited.edition.rstrip(".").isdecimal()
        else cited.edition,
    )
    # A catalogue ends a title with a full stop, which is no abbreviation's, and often with the year.
    title = re.sub(r"(?<=\w{4})(?<!Aufl)\.$", "", (cited.container or cited.title).rstrip(" ,;:/"))
    date = "" if title.endswith(f", {_date(cited.date)}") else _date(cited.date)
    if cited.is_newspaper:
        work = _joined(work, date)
    elif imprint := _joined(": ".join(filter(None, [cited.place, cited.publisher])), date):
        work = _("%(work)s (%(imprint)s)", work=work, imprint=imprint)
    whole = _joined(work, _locator(cited), cited.url)
    before, after = (whole if whole.endswith(".") else f"{whole}.").split("\n")
    return Footnote(before + title + after, str(Markup("{}<i>{}</i>{}").format(before, title, after)))


def as_lines(citations: Iterable[Citation]) -> Iterator[bytes]:
    return records(lambda each: f"{footnote(each).text}\n", citations)
