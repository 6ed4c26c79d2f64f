"""The language of the interface, chosen for each request, and numbers written to match."""

import io
import re
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel.messages import mofile, pofile
from babel.numbers import format_decimal

LANGUAGES = {"en": "English", "de": "Deutsch"}
language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalogue(code: str) -> NullTranslations:
    source = Path(__file__).parent / "locale" / f"{code}.po"
    if not source.exists():
        return NullTranslations()
    # Compiled on first use, so that no binary file has to be kept in step with its source.
    with source.open("rb") as file, io.BytesIO() as compiled:
        mofile.write_mo(compiled, pofile.read_po(file, code))
        compiled.seek(0)
        return GNUTranslations(compiled)


def gettext(message: str) -> str:
    return _catalogue(language.get()).gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue(language.get()).ngettext(one, many, count)


def _(message: str, /, **values: object) -> str:
    return gettext(message) % values


@cache
def _marks(code: str) -> tuple[str, str]:
    group, decimal = (mark for mark in format_decimal(1000.5, locale=code) if not mark.isdigit())
    return group, decimal


def _marked(figures: str) -> str:
    group, decimal = _marks(language.get())
    return figures.replace(".", decimal).replace("_", group)


def number(value: float | None, digits: int = 0, *, signed: bool = False) -> str:
    if value is None:
        return "–"
    return _marked(f"{value:{'+' * signed}_.{digits}f}").replace("-", "−")


def exactly(value: float) -> str:
    """With as many digits as it has: for a number that she set."""
    return _marked(repr(value).removesuffix(".0"))


def points(share: float | None, *, signed: bool = False, like: float = 0) -> str:
    """A share times 100. A small one gets more digits, unless it stands beside a larger one, `like`."""
    if share is None:
        return "–"
    size = max(abs(share), like)
    return number(100 * share, 1 if size >= 0.01 or size == 0 else 2 if size >= 0.001 else 3, signed=signed)


def percent(share: float | None) -> str:
    return "–" if share is None else _("%(number)s%%", number=points(share))


def written_span(first: str, last: str, dash: str = "–") -> str:
    """After a year BC, a bare one would seem to be BC too."""
    begins, ends = (end.startswith("-") or end.endswith("BC") for end in (first, last))
    end = _("AD %(date)s", date=written_date(last)) if begins and not ends else written_date(last)
    return f"{written_date(first)}{dash}{end}"


def written_date(text: str) -> str:
    """`1918-10-15`, `44 BC`, `-44` or `1871–` as the language writes it; anything else as it is."""
    # A chart has hundreds of plain years.
    if text.isdecimal():
        return text
    first, dash, last = text.partition("–")
    if dash and first and last:
        return written_span(first, last)
    if dash:
        return (
            _("from %(year)s", year=written_date(first))
            if first
            else _("up to %(year)s", year=written_date(last))
        )
    if not (match := re.fullmatch(r"(-)?(\d{1,4})(?:-(\d\d)(?:-(\d\d))?)?( BC)?", text)):
        return text
    minus, date, month, day, era = match.groups()
    if day:
        date = _("%(year)s-%(month)s-%(day)s", year=date, month=month, day=day)
    elif month:
        date = _("%(year)s-%(month)s", year=date, month=month)
    return _("%(date)s BC", date=date) if minus or era else date
