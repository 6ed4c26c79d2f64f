"""The persons and places that editors have listed, and the names in the text that point at them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.markup import Element, all_text, content, local
from topoi_pipeline.readers.tei.prose import prose, remark

Kind = Literal["person", "place", "organisation"]

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CALLED: dict[Kind, str] = {
    "person": "person persname persongrp per pers personal",
    "place": "place placename geogname loc location gpe settlement city town village country region",
    "organisation": "org orgname organisation organization institution",
}
_KINDS = {word: kind for kind, words in _CALLED.items() for word in words.split()}
NAMES = ("persName", "placeName", "orgName", "geogName", "settlement", "country", "region", "name", "rs")
_NAME_TAGS = [f"{{*}}{name}" for name in NAMES]
_ENTRIES = "person personGrp place org category interp correspDesc char glyph role castItem handNote"
_REGULAR = re.compile("reg|main|pref|full")
_SIGNS = {"birth": "* ", "death": "† "}


class TaggedEntity(NamedTuple):
    kind: Kind
    key: str | None
    name: str | None


def own_id(element: Element) -> str | None:
    """P4 has no `xml:id`."""
    return element.get(XML_ID) or element.get("id")


def pointers(value: str | None) -> list[str]:
    """The ids in `#p1 persons.xml#p2 psn:p3`. An address on the web stays whole."""
    return (
        [one if "://" in one else one.rpartition("#")[2].rpartition(":")[2] for one in value.split()]
        if value
        else []
    )


def regular_name(holder: Element) -> str:
    """`Surname, Forename` where the parts are marked. `holder` is a name, or has one or several."""
    if not len(holder):
        return prose(holder)
    parts = defaultdict(list)
    for child in holder:
        parts[tag if (tag := local(child)) not in NAMES or tag == "rs" else "names"].append(child)
    if "surname" in parts:
        surnames, others = (
            " ".join(dict.fromkeys(filter(None, map(prose, own))))
            for own in (parts["surname"], parts["forename"] + parts["nameLink"])
        )
        return ", ".join(filter(None, [surnames, others]))
    if (names := parts["names"]) and local(holder) not in NAMES:
        return regular_name(next((one for one in names if _REGULAR.match(one.get("type", ""))), names[0]))
    return "" if local(holder) in ("person", "personGrp", "place", "org") else prose(holder)


def has_own_text(element: Element) -> bool:
    return bool("".join([element.text or "", *(child.tail or "" for child in element)]).strip())


def entry_text(entry: Element) -> str:
    """An entry of a list of persons, places or works, for the reader."""
    if has_own_text(entry):
        return remark(entry)
    parts = []
    for field in entry:
        tag = local(field)
        is_name = tag in ("persName", "author") and {local(part) for part in field} == {"surname", "forename"}
        is_name = is_name and not has_own_text(field) and not any(map(len, field))
        if text := (regular_name(field) if is_name else all_text(field, " ")).strip():
            parts.append(_SIGNS.get(tag, "") + text)
    return squeeze("; ".join(parts))


class Referents:
    """What pointers in a document may lead to, in itself or in the headers of its corpus."""

    def __init__(self, holder: Element, outer: "Referents | None" = None) -> None:
        tags = (f"{{*}}{name}" for name in _ENTRIES.split())
        self._entries = {key: one for one in holder.iter(*tags) if (key := own_id(one))}
        self._outer = outer
        self._labels: dict[str, str] = {}

    def entry(self, key: str) -> Element | None:
        found = self._entries.get(key)
        return self._outer.entry(key) if found is None and self._outer else found

    def label(self, key: str) -> str:
        """What an entry is called; nothing if there is none."""
        if key not in self._labels:
            entry = self.entry(key)
            terms = () if entry is None else entry.iter("{*}term", "{*}role", "{*}catDesc")
            term = min(terms, key=lambda one: local(one) == "catDesc", default=None)
            is_named = entry is not None and local(entry).lower() in _KINDS
            self._labels[key] = (
                "" if entry is None else regular_name(entry if is_named or term is None else term)
            )
        return self._labels[key]

    def called(self, element: Element) -> str:
        """A sender or a place in a header, under the one name that the register has for it."""
        keys = pointers(element.get("ref") or element.get("key"))
        return (self.label(keys[0]) if keys else "") or regular_name(element)

    def speakers(self, speech: Element) -> list[str]:
        keys = pointers(speech.get("who"))
        if keys and all(labels := [self.label(key) for key in keys]):
            return labels
        if name := speech.get("name"):
            return [name]
        # An id is the same in every speech, which a printed label is not.
        if keys:
            return (
                [self.label(key) or key for key in keys] if "#" in speech.get("who", "") else [" ".join(keys)]
            )
        return [name for one in speech.iterchildren("{*}speaker") if (name := prose(one).strip(" .:"))]

    def name(self, element: Element, tag: str) -> TaggedEntity | None:
        """Whom or what an element names, if that is a person, a place or an organisation."""
        keys = pointers(element.get("ref") or element.get("corresp") or element.get("sameAs"))
        key = next(iter(keys), None) or element.get("key") or None
        kind = _KINDS.get(tag.lower()) or _KINDS.get(element.get("type", "").lower())
        if not kind and tag == "name" and key and (entry := self.entry(key)) is not None:
            kind = _KINDS.get(local(entry).lower())
        if not kind:
            return None
        name = (
            (self.label(key) if key else "")
            or element.get("reg")
            or (_interpreted(element) if len(element) else "")
        )
        # "he" and "her brother" are names only by virtue of what they point at.
        return (
            None
            if tag == "rs" and not name and content(element).islower()
            else TaggedEntity(kind, key, name or None)
        )


def _interpreted(element: Element) -> str:
    parts = {one.get("type"): one.get("value") for one in element.iterchildren("{*}interp")}
    return ", ".join(filter(None, [parts["surname"], parts.get("given")])) if parts.get("surname") else ""


def placeholders(mentions: Iterable[tuple[str, str]]) -> set[str]:
    """Given keys with their texts, those that stand for anybody unknown: their texts differ too much."""
    texts = defaultdict(set)
    for key, text in mentions:
        texts[key].add(text.lower())
    found = set()
    for key, own in texts.items():
        if len(own) > 3:
            starts = Counter(start for text in own for start in set(re.findall(r"\b\w{3}", text)))
            if 3 * max(starts.values(), default=0) < len(own):
                found.add(key)
    return found
