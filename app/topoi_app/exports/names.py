"""What findings and downloads need of names."""

from collections.abc import Iterator

from topoi.errors import TopoiError
from topoi.files import fingerprint
from topoi.i18n import _, number
from topoi.names import Correction, Name, kind_words
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import GROUPS
from topoi_app.research.stats.companions import CHANCE, LEAST_RATIO
from topoi_app.research.views.names.listing import NameList, every_name, name_list
from topoi_app.research.views.names.profile import Profile, profile
from topoi_app.research.views.table import Table

_SPELT_OUT = 20


def answer(selection: Selection) -> NameList | Profile:
    return profile(selection) if selection.query.name else name_list(selection, selection.query.rows)


def whole_table(selection: Selection) -> Table:
    return profile(selection).table() if selection.query.name else every_name(selection)


def uses_names(selection: Selection, view: str) -> bool:
    query = selection.query
    conditions = [*query.filter, *(each for group in GROUPS for each in getattr(query, group))]
    return view == "names" or any(
        each.field in (".name", ".spelling") for each in selection.build.fields.flat(conditions)
    )


def corrections_behind(selection: Selection, view: str) -> list[Correction]:
    """Those that a result depends on."""
    build = selection.build
    if not (uses_names(selection, view) and build.bundle.names):
        return []
    return list(build.corrections())


def correcting(corrections: list[Correction]) -> str:
    """Stands for them in a form."""
    return fingerprint(list(map(list, corrections)))


def check_unchanged(selection: Selection, view: str, shown: str) -> None:
    if shown != correcting(corrections_behind(selection, view)):
        raise TopoiError(_("A name was corrected just now; look at the result again, then save it."))


def described(correction: Correction) -> str:
    name = Name.parse(correction.name).described()
    if correction.to is None:
        return _("%(name)s is struck", name=name)
    return _("%(name)s counts as %(other)s", name=name, other=Name.parse(correction.to).described())


def method(selection: Selection, view: str) -> Iterator[str]:
    if not uses_names(selection, view):
        return
    yield _(
        "Names were found automatically, by spaCy’s tagger and the words around them, except where editors "
        "had tagged them; some are false, and some were missed."
    )
    if corrections := corrections_behind(selection, view):
        yield _(
            "Corrections of names by hand (%(count)s, all of them in the finding’s record): %(corrections)s.",
            count=number(len(corrections)),
            corrections="; ".join(
                [*map(described, corrections[:_SPELT_OUT]), *["…"] * (len(corrections) > _SPELT_OUT)]
            ),
        )
    if view != "names":
        return
    if not selection.query.name:
        yield _(
            "Names are ranked by the pages that have them; the first %(count)s were kept.",
            count=selection.query.rows,
        )
        if selection.query.kind:
            yield _("Only this kind was listed: %(kind)s.", kind=kind_words()[selection.query.kind])
        return
    yield _(
        "A name or a page’s strongest topic goes with %(name)s if it is at least %(ratio)s times as frequent "
        "on its pages as on the others, passes a binomial test at %(level)s with Bonferroni’s correction, "
        "and shares pages with it in two works, unless the name is in only one. They are ranked by "
        "logDice, counted in works.",
        name=Name.parse(selection.query.name).described(),
        ratio=number(LEAST_RATIO, 1),
        level=number(CHANCE, 2),
    )
