"""Notes that stand apart from the passage that they are about, and the signs that refer to notes."""

from collections import defaultdict
from typing import NamedTuple

from topoi.corpus import Aside, AsideKind
from topoi_pipeline.readers.markup import Element, content, find_all
from topoi_pipeline.readers.tei.header import Document
from topoi_pipeline.readers.tei.prose import remark
from topoi_pipeline.readers.tei.register import own_id, pointers

# What is within these may be no part of the running text.
_UNWALKED = ("{*}del", "{*}fw", "{*}choice", "{*}app", "{*}gap", "{*}desc", "{*}figDesc")


class References(NamedTuple):
    # A raised 12 is no part of the word before it.
    signs: set[Element]
    # The editors' notes, by the element after which they belong.
    notes: dict[Element, list[Aside]]


def follow_references(document: Document, matter: dict[Element, AsideKind]) -> References:
    """The notes that it returns are emptied where they stood."""
    apart = dict.fromkeys(
        [*find_all(document.element, "standOff/note"), *find_all(document.element, "standOff/noteGrp/note")]
    )
    notes = [*document.landmarks.named("note"), *apart]

    def counts(element: Element) -> bool:
        return (
            element not in apart
            and element not in matter
            and matter.keys().isdisjoint(element.iterancestors())
        )

    by_id = {key: note for note in notes if (key := own_id(note))}
    signs = set()
    anchors: dict[Element, Element] = {}
    for reference in document.landmarks.named("ref", "ptr") if by_id else ():
        named = [by_id[key] for key in pointers(reference.get("target")) if key in by_id]
        if named and counts(reference):
            if len(sign := content(reference).strip("[]() ")) < 2 or sign.isdigit():
                signs.add(reference)
            for note in named:
                anchors.setdefault(note, reference)
    aimed = defaultdict(list)
    for note in notes:
        for key in pointers(note.get("target"))[:1]:
            aimed[key].append(note)
    for element in (one for text in document.texts for one in text.iter()) if aimed else ():
        if (key := own_id(element) or "") in aimed and counts(element):
            for note in aimed.pop(key):
                anchors.setdefault(note, element)
    moved: dict[Element, list[Aside]] = defaultdict(list)
    # From the last, so that a note within another is not told twice.
    for note in [note for note in reversed(notes) if note in anchors and not counts(note)]:
        place = [anchors[note], *anchors[note].iterancestors(*_UNWALKED)][-1]
        moved[place].insert(0, Aside(matter.get(note, "commentary"), remark(note)))
        note.clear(keep_tail=True)
    return References(signs, moved)
