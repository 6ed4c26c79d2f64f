"""The `[tei]` table that `topoi init` writes, from a spread of the files."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from topoi.archives import DAMAGE
from topoi.errors import TopoiError
from topoi.tei_settings import TeiSettings
from topoi_pipeline.readers.markup import Element, content, local
from topoi_pipeline.readers.source import Source
from topoi_pipeline.readers.tei import documents
from topoi_pipeline.readers.tei.header import Document
from topoi_pipeline.readers.tei.includes import load
from topoi_pipeline.readers.tei.matter import editors_matter
from topoi_pipeline.readers.tei.units import DIVISION_TAGS, Divisions, find_units

_FILES, _LISTED = 60, 4
# A field with more values than this is a name or a number, and no category.
_MOST_VALUES = 12
_PLAIN = re.compile(r"[\w .-]{1,40}")


@dataclass(frozen=True)
class TeiProposal:
    """`settings` change nothing of how the text is read. The lists are for her to choose from."""

    settings: TeiSettings
    units: list[str]
    # Kinds of notes that are counted, and of notes and divisions that are not.
    counted: list[str]
    apart: list[str]


@dataclass
class _Survey:
    found: Counter[str | None] = field(default_factory=Counter)
    possible: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    apart: Counter[str] = field(default_factory=Counter)
    values: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, document: Document) -> None:
        units, path = find_units(document)
        self.found[path] += 1
        matter = editors_matter(document, Divisions(document, units, units))
        parts = [
            one for text in document.texts for one in text.iter(*DIVISION_TAGS, "{*}note", "{*}sp", "{*}u")
        ]
        repeated: Counter[str] = Counter()
        for one in (one for one in parts if matter.keys().isdisjoint(one.iterancestors())):
            if one in matter or local(one) == "note":
                (self.apart if one in matter else self.counted)[_path(one)] += len(content(one))
            elif one.get("type") or local(one) in ("sp", "u"):
                repeated[_path(one)] += 1
        self.possible.update({path: count for path, count in repeated.items() if count > 1})
        for name in (one for unit in units for one in unit.iter("{*}persName", "{*}placeName")):
            for one in name.iterchildren("{*}interp"):
                role, kind = name.get("type", ""), one.get("type", "")
                if _PLAIN.fullmatch(role) and _PLAIN.fullmatch(kind) and kind not in ("surname", "given"):
                    path = f".{_path(name)}/interp[@type='{kind}']/@value"
                    self.values[f"{role.removesuffix('Name')} {kind}".lower(), path].add(one.get("value", ""))


def _path(element: Element) -> str:
    for name in ("type", "place", "resp"):
        if (value := element.get(name)) and "'" not in value and value.isprintable():
            return f"//{local(element)}[@{name}='{value}']"
    return "//note[not(@type or @place or @resp)]" if local(element) == "note" else f"//{local(element)}"


def propose_tei(sources: Sequence[Source]) -> TeiProposal | None:
    own, survey = [source for source in sources if source.format == "tei"], _Survey()
    for source in own[:: len(own) // _FILES + 1]:
        # What is wrong with a file is said when it is read.
        with suppress(TopoiError, OSError, *DAMAGE):
            for document in documents(source, load(source.path)[0]):
                survey.add(document)
    if not survey.found:
        return None
    # Where files differ, no one path would serve them as well as each one's own markup does.
    unit = next(iter(survey.found)) if len(survey.found) == 1 else None
    fields = {name: path for (name, path), values in survey.values.items() if 1 < len(values) <= _MOST_VALUES}
    others = dict.fromkeys(
        path for counts in (survey.found, survey.possible) for path, _ in counts.most_common()
    )
    return TeiProposal(
        TeiSettings(unit=unit, fields=fields),
        [path for path in others if path and path != unit][:_LISTED],
        *([path for path, _ in counts.most_common(_LISTED)] for counts in (survey.counted, survey.apart)),
    )
