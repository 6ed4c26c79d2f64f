"""Named concepts and sub-collections, carried from the build that they were saved in."""

from dataclasses import dataclass
from typing import Literal

from topoi.errors import NotFound, TopoiError
from topoi.filters import Fields, Filter
from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.evidence import DEFAULT_CUTS
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.carry import carry
from topoi_app.research.question.query import GROUPS, MAX_CONCEPTS, Query, Rank
from topoi_app.research.question.rewording import with_own_switches
from topoi_app.research.question.typed import Typed
from topoi_app.research.question.wording import Wording
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.owned import VISIBLE, Owned, new_id

Kind = Literal["concept", "collection", "form"]


@dataclass(frozen=True)
class Part:
    """What can be saved of a question: one concept, the filters of a sub-collection, or a word's form."""

    kind: Kind
    query: Query
    description: str


@dataclass(frozen=True)
class Saved(Owned):
    kind: Kind
    name: str
    description: str
    notices: list[str]
    # Whether one of its topics has no match in this build.
    lost: bool
    # In this build's topic ids. Of a lost concept only the words remain, of a lost sub-collection nothing.
    query: Query | None

    def added_to(self, build: Build, question: Query) -> Query | None:
        """None if the question has no room for it."""
        assert self.query
        question = self._joining(question)
        if self.kind == "collection":
            return question.within(self.query.filter)
        concepts = list(dict.fromkeys([*question.concept, *with_own_switches(build, self.query).concept]))
        if not self.clashes_with(question):
            question = question.but(rank=self.query.rank, cut=self.query.cut)
        return question.but(concept=concepts) if len(concepts) <= MAX_CONCEPTS else None

    def clashes_with(self, question: Query) -> bool:
        """Whether the question's other concepts have another ranking or cut, of which a question has one."""
        assert self.query
        others = set(question.concept) - set(self.query.concept)
        return bool(others) and _matching(question) != _matching(self.query)

    def as_group(self, fields: Fields, question: Query, group: str) -> Query:
        """Less the filters that it was saved from, within which there is nothing else to compare it with."""
        assert self.query
        own = fields.alternatives(self.query.filter)
        if [Filter.parse(fields.ours("q", question.q))] in own:
            question = question.but(q="")
        scope = question.as_filters(fields, keywords=False)
        groups = fields.alternatives(scope.filter)
        if any(each in own for each in groups):
            question = scope.but(filter=[str(one) for each in groups if each not in own for one in each])
        return self._joining(question).but(split="", **{group: self.query.filter})

    def _joining(self, question: Query) -> Query:
        assert self.query
        return question.but(
            build=question.build or self.query.build, reprints=self.query.reprints or question.reprints
        )


def _matching(query: Query) -> tuple[Rank, float]:
    return query.rank, DEFAULT_CUTS[query.rank] if query.cut is None else query.cut


def _part(build: Build, query: Query) -> Part:
    if query.q:
        typed = Typed.parse(query.q)
        return Part(
            "form", query, _("“%(form)s” counts for “%(word)s”.", form=typed.attached[0], word=typed.text)
        )
    if not query.concept:
        phrases = [build.fields.describe(query.filter), *[_("without reprints")] * (query.reprints == "once")]
        return Part("collection", query, ", ".join(phrases))
    phrases = [Wording.parse(query.concept[0]).spoken]
    if query.rank != "blend":
        phrases.append(
            _("ranked by topics alone") if query.rank == "paper" else _("ranked by keywords alone")
        )
    if query.cut is not None:
        phrases.append(_("cut at %(cut)s", cut=number(query.cut, 2)))
    return Part("concept", query, "; ".join(phrases))


def parts(selection: Selection) -> dict[str, Part]:
    """By the names under which a form offers them."""
    query, fields = selection.query, selection.build.fields
    concept = Query(build=query.build, rank=query.rank, cut=query.cut)
    pages = Query(build=query.build, reprints="once" if query.reprints == "once" else None)
    found = {f"concept{i}": concept.but(concept=[text]) for i, text in enumerate(query.concept)}
    found["filters"] = pages.but(filter=query.as_filters(fields, keywords=False).filter)
    if query.q:
        found["keywords"] = pages.but(filter=query.as_filters(fields, keywords=True).filter)
    found |= {name: pages.but(filter=getattr(query, name)) for name in GROUPS}
    return {name: _part(selection.build, each) for name, each in found.items() if each.concept or each.filter}


def save(workspace: Workspace, owner: str, name: str, part: Part) -> None:
    query = part.query.model_dump_json(exclude_defaults=True)
    with workspace.writing() as connection:
        taken = connection.execute(
            "SELECT query FROM saved WHERE owner = ? AND kind = ? AND name = ?", (owner, part.kind, name)
        ).fetchone()
        if not taken:
            connection.execute(
                "INSERT INTO saved (id, owner, kind, name, query) VALUES (?, ?, ?, ?, ?)",
                (new_id(), owner, part.kind, name, query),
            )
        elif taken["query"] != query:
            raise TopoiError(
                _(
                    "You have already saved something as “%(name)s”; delete that, or choose another name.",
                    name=name,
                )
            )


def keep_form(workspace: Workspace, build: Build, owner: str, word: str, form: str) -> None:
    save(workspace, owner, f"{word}: {form}", _part(build, Query(q=str(Typed(word, attached=(form,))))))


def kept_forms(workspace: Workspace, reader: str | None) -> dict[str, list[str]]:
    """By the word that they were attached to."""
    kept: dict[str, list[str]] = {}
    for row in workspace.rows(f"SELECT query FROM saved WHERE kind = 'form' AND {VISIBLE}", reader):
        typed = Typed.parse(Query.model_validate_json(row["query"]).q)
        kept.setdefault(typed.text, []).extend(typed.attached)
    return kept


def all_saved(workspace: Workspace, build: Build, reader: str | None) -> list[Saved]:
    found = []
    for row in workspace.rows(f"SELECT * FROM saved WHERE {VISIBLE} ORDER BY name COLLATE NOCASE", reader):
        stored = Query.model_validate_json(row["query"])
        usable: Query | None
        try:
            usable, notices = carry(build, stored)
            shown, lost = usable, False
        except NotFound as error:
            wording = Wording.parse("".join(stored.concept))
            usable = stored.but(concept=[wording.typed], build="") if wording.seeds else None
            shown, lost, notices = stored, True, [str(error)]
        owned = row["id"], row["owner"], bool(row["shared"])
        description = _part(build, shown).description
        found.append(Saved(*owned, row["kind"], row["name"], description, notices, lost, usable))
    return found
