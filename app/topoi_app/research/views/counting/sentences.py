"""A verdict, in words."""

from babel.lists import format_list

from topoi.i18n import _, language, ngettext, number, percent
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats.estimates import MIN_MATCHING_WORKS
from topoi_app.research.views.counting.groups import Hold
from topoi_app.research.views.counting.measures import amount, gap, title
from topoi_app.research.views.counting.verdicts import Reading, Verdict

_NEARLY_ALL = 0.9


def named(selection: Selection, hold: Hold) -> str:
    quoted = [_("“%(text)s”", text=selection.build.fields.spoken(field)) for field in hold]
    return format_list(quoted, locale=language.get())


def with_held(selection: Selection, hold: Hold, said: str) -> str:
    if not hold:
        return said
    return _("With %(fields)s held constant: %(sentence)s", fields=named(selection, hold), sentence=said)


def sentence(selection: Selection, verdict: Verdict, a: str, b: str, hold: Hold = ()) -> str:
    if verdict.plain.difference.value is None:
        if hold:
            return ngettext(
                "The groups share no value of %(fields)s, so it cannot be held constant.",
                "The groups share no combination of %(fields)s, so these cannot be held constant together.",
                len(hold),
            ) % {"fields": named(selection, hold)}
        name = a if verdict.a.value is None else b
        return _("“%(name)s” has no pages here, so there is nothing to compare.", name=name)
    said = [with_held(selection, hold, _decision(selection, verdict, a, b))]
    if 0 < min(verdict.compared_a, verdict.compared_b) < _NEARLY_ALL:
        shares = {"x": percent(verdict.compared_a), "y": percent(verdict.compared_b)}
        said.append(_("Only %(x)s and %(y)s of the groups’ pages could be compared so.", **shares))
    if verdict.other:
        said += [lengths(verdict.length_a, verdict.length_b, a, b), _aside(verdict.other)]
    return " ".join(said)


def lengths(length_a: float, length_b: float, a: str, b: str) -> str:
    return _(
        "On average a page has %(x)s words in “%(a)s” and %(y)s in “%(b)s”.",
        x=number(length_a),
        y=number(length_b),
        a=a,
        b=b,
    )


def on_basis(basis: str, said: str) -> str:
    if basis == "length":
        return _("At equal page length: %(sentence)s", sentence=said)
    if basis == "words":
        return _("Since the pages differ in length, words are compared: %(sentence)s", sentence=said)
    return said


def _figures(reading: Reading) -> dict[str, str]:
    return {"x": amount(reading.a.value, reading.measure), "y": amount(reading.b.value, reading.measure)}


def _decision(selection: Selection, verdict: Verdict, a: str, b: str) -> str:
    if verdict.basis == "length" and verdict.difference.side is None:
        return _("Too few pages are of equal length to tell whether the groups differ in more than that.")
    found, side = _found(selection, verdict, a, b), verdict.difference.side
    if side is None:
        return _(
            "%(found)s, but too few works match to tell that from chance (%(least)s are needed).",
            found=found,
            least=number(MIN_MATCHING_WORKS),
        )
    parts = {"found": found, "gap": gap(verdict.difference, verdict.measure)}
    if side:
        return on_basis(verdict.basis, _("%(found)s: a difference beyond chance (%(gap)s).", **parts))
    return on_basis(verdict.basis, _("%(found)s: no clear difference (%(gap)s).", **parts))


def _found(selection: Selection, reading: Reading, a: str, b: str) -> str:
    parts = _figures(reading) | {"a": a, "b": b}
    if reading.measure == "share":
        return _("%(x)s of the pages in “%(a)s” match, against %(y)s in “%(b)s”", **parts)
    if reading.measure == "rate":
        return _("%(x)s occurrences in 10,000 words of “%(a)s”, against %(y)s in “%(b)s”", **parts)
    parts["topics"] = " + ".join(map(str, selection.measured_topics))
    if reading.measure == "pooled":
        return _(
            "%(x)s of all modelled words in “%(a)s” belong to %(topics)s, against %(y)s in “%(b)s”", **parts
        )
    return _(
        "%(x)s of a page’s modelled words in “%(a)s” belong to %(topics)s, against %(y)s in “%(b)s”", **parts
    )


def _aside(other: Reading) -> str:
    if other.difference.value is None:
        return _("No pages of equal length can be compared.")
    parts = _figures(other) | {"gap": gap(other.difference, other.measure)}
    if other.basis == "plain":
        return _("Without allowing for length, the figures are %(x)s and %(y)s (%(gap)s).", **parts)
    if other.basis == "length":
        return _("At equal length, the figures are %(x)s and %(y)s (%(gap)s).", **parts)
    return _(
        "As %(measure)s, the figures are %(x)s and %(y)s (%(gap)s).", measure=title(other.measure), **parts
    )
