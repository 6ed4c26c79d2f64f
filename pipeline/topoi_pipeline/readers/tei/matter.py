"""Whose words they are: the elements of a TEI text that its editors wrote."""

import re
from collections.abc import Iterator

from topoi.corpus import AsideKind
from topoi_pipeline.readers.markup import Element, content, find_all, local
from topoi_pipeline.readers.tei.dating import edition_heading
from topoi_pipeline.readers.tei.header import Document
from topoi_pipeline.readers.tei.prose import DIVISIONS
from topoi_pipeline.readers.tei.register import has_own_text, pointers
from topoi_pipeline.readers.tei.units import Divisions

_LISTS = "listPerson listPlace listOrg listEvent listRelation listNym listObject listWit listChange"
_ALWAYS: dict[str, AsideKind] = dict.fromkeys(_LISTS.split(), "registers")
_ALWAYS |= {"listApp": "apparatus", "witDetail": "apparatus"}
_TYPED = (*DIVISIONS, "text", "head", "p", "ab", "seg", "label", "list")
_TAGS = [f"{{*}}{name}" for name in (*_ALWAYS, *_TYPED, "note", "listBibl", "argument")]

_AUTHOR = re.compile(
    r"\W*(?:au|aut|auth|author\w*|autor\w*|auteur|verf\w*|orig\w*|writer|scribe|sender)\b", re.I
)
_EDITOR = re.compile(r"\W*(?:eds?\d*\b|[eé]dit(?!ion)|hrsg|hg\b|herausg|bearb|digital)", re.I)
_EDITORIAL = re.compile(r"editor|herausgeber", re.I)
_APPARATUS = re.compile(r"app(?:arat|$)|text-?(?:const|crit|krit|ual)|crit|variant|philolog|l?emend", re.I)
_SUMMARY = re.compile(r"regest|summary|abstract|headnote|résumé", re.I)
_COMMENT = re.compile(
    r"comment|[ck]ommentar|annotation|explan|erläut|sach|biograph|biblio|source|context", re.I
)
_AT_THE_FOOT = re.compile(r"foot|fu(?:ß|ss)|fn$|bottom|end|inline|unspecified", re.I)
_IN_THE_MARGIN = re.compile(r"marg|side|rand|gloss|interlin|dors", re.I)
_SECOND_TEXT = re.compile(r"lemmati[sz]|translit|normali[sz]", re.I)
# The divisions that editions have beside their text. In a printed book, these are the book's own.
_BESIDE: dict[AsideKind, str] = {
    "commentary": "commentary comment comments kommentar stellenkommentar sachkommentar commentaire notes "
    "footnotes endnotes annotations explanatorynotes anmerkungen erläuterungen erlaeuterungen fußnoten "
    "fussnoten introduction intro einleitung provenance history source sourcenote description tradition "
    "überlieferung ueberlieferung",
    "apparatus": "apparat apparatuscriticus criticalapparatus appcrit textualnotes textnotes textcritical "
    "textkritik variants varianten lesarten",
    "summaries": "regest regesta summary abstract headnote",
    "registers": "bibliography index register",
    "translations": "translation",
}
_DIVISION_KINDS = {name: kind for kind, names in _BESIDE.items() for name in names.split()}


def editors_matter(document: Document, divisions: Divisions) -> dict[Element, AsideKind]:
    found: dict[Element, AsideKind] = {}
    if _is_by_the_editors(document):
        return dict.fromkeys(document.texts, "commentary")
    is_edition = document.is_edition or divisions.are_dated
    is_print = document.is_print and not is_edition
    for element in (one for text in document.texts for one in text.iter(*_TAGS)):
        name = local(element)
        if name == "note":
            kind = _note(element, document, is_edition, is_print)
        elif name in _TYPED:
            kind = _block(element, name, is_print) if element.get("type") or element.get("resp") else None
        elif name == "argument":
            kind = "summaries" if is_edition else None
        elif name == "listBibl":
            kind = "registers" if not is_print and (is_edition or _is_at_the_back(element)) else None
        else:
            kind = _ALWAYS[name]
        if kind:
            found[element] = kind
    for holder in {note.getparent() for note in found if local(note) == "note"}:
        # The heading above nothing but the editors' notes is theirs too.
        if holder is not None and local(holder) in DIVISIONS and not has_own_text(holder):  # noqa: SIM102
            if all(one in found or local(one) in ("head", "pb") for one in holder):
                found |= dict.fromkeys(holder.iterchildren("{*}head"), "commentary")
    for part in (*divisions.frame(), *(head for text in document.texts for head in edition_heading(text))):
        found.setdefault(part, "commentary")
    return found


def _is_by_the_editors(document: Document) -> bool:
    """A preface or an introduction, in a file of its own among the edition's sources."""
    authors = find_all(document.element, "teiHeader/fileDesc/titleStmt/author")
    keys = [next(iter(pointers(author.get("ref"))), "") for author in authors]
    return bool(keys) and all(map(_EDITORIAL.match, keys)) and not (document.letters or document.is_meeting)


def _is_at_the_back(element: Element) -> bool:
    return next(element.iterancestors("{*}back"), None) is not None


def _by_the_author(note: Element, document: Document) -> bool:
    labels = filter(None, (note.get("resp"), note.get("type"), note.get("subtype")))
    if note.get("hand") or any(map(_AUTHOR.match, labels)):
        return True
    if not (keys := set(pointers(note.get("resp")))):
        return False
    named = (
        one
        for header in document.element.iterchildren("{*}teiHeader")
        for author in header.iter("{*}author")
        for one in author.iter()
    )
    known = (key for one in named for value in one.attrib.values() for key in pointers(value))
    return not keys.isdisjoint(known) or any(
        document.register.label(key) in document.volume.authors for key in keys
    )


def _note(note: Element, document: Document, is_edition: bool, is_print: bool) -> AsideKind | None:
    """Nothing for a note of the source."""
    if _by_the_author(note, document):
        return None
    label, place = note.get("type", ""), note.get("place", "")
    kind: AsideKind = (
        "apparatus" if _APPARATUS.match(label) else "summaries" if _SUMMARY.match(label) else "commentary"
    )
    if note.get("resp") or kind != "commentary" or _EDITOR.match(label) or _COMMENT.match(label):
        return kind
    if _IN_THE_MARGIN.match(label) or (place and not _AT_THE_FOOT.match(place)):
        return None
    if is_edition:
        return kind
    if place or (is_print and _AT_THE_FOOT.match(label)):
        return None
    # Square brackets are an editor's.
    return kind if label or re.fullmatch(r"\[[^\[\]]*]\.?", content(note)) else None


def _block(element: Element, name: str, is_print: bool) -> AsideKind | None:
    label = element.get("type", "")
    # A newspaper's editorial is its own.
    if any(map(_EDITORIAL.match, (label, element.get("subtype", "")))) and not (
        is_print and name in DIVISIONS
    ):
        return "commentary"
    # On the only division, or on each, `resp` names who transcribed the text.
    if name not in ("text", "seg") and _EDITOR.match(resp := element.get("resp", "")):
        others = (one for before in (True, False) for one in element.itersiblings(preceding=before))
        if name in ("head", "label") or any(one.get("resp") != resp and local(one) == name for one in others):
            return "commentary"
    if label == "apparatus":
        return "apparatus"
    if label == "edition" and _SECOND_TEXT.search(element.get("subtype", "")):
        before = element.itersiblings(element.tag, preceding=True)
        return "apparatus" if any(one.get("type") == label for one in before) else None
    kind = None if is_print else _kind_of_division(label)
    if kind and name not in (*DIVISIONS, "text") and kind != "summaries":
        return None
    # Where there is no original, the translation is the text.
    if kind == "translations" and not any(_originals(element)):
        return None
    return kind


def _kind_of_division(label: str) -> AsideKind | None:
    return _DIVISION_KINDS.get(re.sub(r"[-_ .]", "", label.lower()))


def _originals(translation: Element) -> Iterator[str]:
    for before in (True, False):
        for other in translation.itersiblings(translation.tag, preceding=before):
            if (label := other.get("type", "")) != "apparatus" and not _kind_of_division(label):
                yield content(other)
