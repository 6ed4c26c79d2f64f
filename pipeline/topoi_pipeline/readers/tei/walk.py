"""One pass over a TEI text, which deals its words out to sheets: pages, articles or sections."""

from collections import Counter
from collections.abc import Callable

from topoi.corpus import Aside, AsideKind, Volume
from topoi_pipeline.readers.markup import Element, local
from topoi_pipeline.readers.tei.header import Document
from topoi_pipeline.readers.tei.prose import DIVISIONS, JOIN, PARAGRAPH, Prose, prose, remark, separator
from topoi_pipeline.readers.tei.references import follow_references
from topoi_pipeline.readers.tei.register import (
    NAMES,
    TaggedEntity,
    entry_text,
    has_own_text,
    own_id,
    pointers,
)
from topoi_pipeline.readers.tei.sheets import Mark, TextUnit
from topoi_pipeline.readers.tei.units import Divisions


def page_breaks(document: Document) -> set[Element]:
    """A text may carry the page breaks of several editions; those of the one with the most count."""
    texts, named = document.texts, document.landmarks.named
    breaks = named("pb") or [one for one in named("milestone") if one.get("unit") == "page"]
    # A surface within another is a slip that is pasted on it.
    surfaces = (one for text in texts if local(text) == "sourceDoc" for one in text.iter("{*}surface"))
    if own := {one for one in surfaces if next(one.iterancestors("{*}surface"), None) is None}:
        return own
    editions = [(one.get("ed") or one.get("edRef") or "").split() or [""] for one in breaks]
    counts = Counter(edition for own in editions for edition in own)
    chosen = max(counts, key=counts.__getitem__, default="")
    return {one for one, own in zip(breaks, editions, strict=True) if chosen in own}


class Walker(Prose):
    def __init__(
        self,
        document: Document,
        divisions: Divisions,
        breaks: set[Element],
        matter: dict[Element, AsideKind],
        fields: Callable[[Element, Volume], Volume],
    ) -> None:
        super().__init__()
        self._document, self._divisions, self._breaks, self._fields = document, divisions, breaks, fields
        self._matter = matter
        self._signs, self._moved = follow_references(document, matter)
        self.special = {*matter, *divisions.units, *self._signs, *self._moved, *breaks}
        self._volume = document.volume if divisions.units else fields(document.element, document.volume)
        self._path: tuple[str, ...] = ()
        self._page: Element | None = None
        # The heading of the chapter that is about to begin.
        self._head: Element | None = None
        self._in_unit = self._in_note = False
        self._speeches: list[Mark] = []
        self._name: TaggedEntity | None = None
        self.sheets: list[TextUnit] = []
        self._begin()
        self.visit(document.element)
        self._settle()
        self.sheets[-1].asides += [
            note for unplaced in self._moved.values() for note in unplaced if note.text
        ]

    def _settle(self) -> None:
        """A sheet belongs to the division in which its first words stand."""
        sheet = self.sheets[-1]
        if sheet.running is None and sheet.has_text():
            sheet.running, sheet.volume = self._path, self._volume

    def _begin(self, is_page: bool = False) -> None:
        """A new sheet, on the printed page that is open."""
        if self.sheets:
            self._settle()
        self.sheets.append(sheet := TextUnit(self._volume, self._page, is_page, self._in_unit))
        self.out = sheet.text
        # What is still being said goes on here.
        if self._speeches:
            self._speeches = [Mark(sheet.text, 0, None, speech.what) for speech in self._speeches]
            sheet.marks += self._speeches

    def on_special(self, element: Element) -> None:
        if kind := self._matter.get(element):
            self.aside(element, kind)
        elif element in self._breaks:
            self._turn(element)
        elif element in self._divisions.units and not (self._in_unit or self._in_note):
            self._unit(element)
        elif element not in self._signs:
            self.by_tag(element)
        for note in self._moved.pop(element, ()):
            self._set_aside(note.kind, note.text)

    def _set_aside(self, kind: AsideKind, text: str, is_anchored: bool = True) -> None:
        # A mere sign for a gap needs no note.
        if kind == "apparatus" and not any(map(str.isalnum, text)):
            return
        if text and is_anchored:
            self.sheets[-1].marks.append(Mark(self.out, len(self.out), len(self.out), Aside(kind, text)))
        elif text:
            self.sheets[-1].asides.append(Aside(kind, text))

    def aside(self, element: Element, kind: AsideKind) -> None:
        name = local(element)
        if kind == "registers" and name.startswith("list") and not has_own_text(element):
            for entry in element:
                self._set_aside(kind, entry_text(entry), False)
        else:
            is_block = separator(name) == PARAGRAPH
            self._set_aside(kind, remark(element), not (is_block or name == "fw"))
            self.out += [PARAGRAPH] * is_block
        # The page turns in a footnote as well as in the text above it, and in another witness elsewhere.
        if name not in ("note", "app"):
            self.passed_over(element)

    def passed_over(self, element: Element, _name: str = "") -> None:
        for inner in element.iter("{*}pb") if len(element) else ():
            if inner in self._breaks:
                self._turn(inner)

    def glyph(self, element: Element) -> str:
        entry = self._document.register.entry("".join(pointers(element.get("ref"))))
        return "" if entry is None else entry.findtext("{*}mapping") or ""

    def on_pb(self, element: Element, _name: str) -> None:
        """Of another edition."""
        if self.within_word(element):
            self.out.append(JOIN)

    def _turn(self, element: Element) -> None:
        Prose.on_pb(self, element, "pb")
        if not self._in_note:
            self._page, sheet = element, self.sheets[-1]
            if not self._in_unit:
                self._begin(is_page=True)
            elif not sheet.has_text():
                sheet.page = element
            else:
                self._set_aside("page numbers", element.get("n", "").strip())
        if local(element) == "surface":
            self.inside(element, PARAGRAPH)

    def on_note(self, element: Element, _name: str) -> None:
        """The source's own notes follow the text of their sheet."""
        if self._in_note:
            self.inside(element, " ")
            return
        self._in_note, self.out = True, self.sheets[-1].notes
        self.inside(element, PARAGRAPH)
        self._in_note, self.out = False, self.sheets[-1].text

    def on_TEI(self, _element: Element, _name: str) -> None:
        for text in self._document.texts:
            self.visit(text)

    def _unit(self, element: Element) -> None:
        self._settle()
        outer, self._in_unit = self._volume, True
        self._volume = self._fields(element, self._divisions.describe(element, outer))
        self._begin()
        sheet = self.sheets[-1]
        self.by_tag(element)
        # Without a heading, a trial is known by its number.
        if not sheet.beginning and len(self._divisions.units) > 1 and local(element) in DIVISIONS:
            sheet.beginning += [(*self._path, name) for name in [element.get("n") or own_id(element)] if name]
        elif element is self._document.element or len(self._divisions.units) == 1:
            sheet.beginning = [path for path in sheet.beginning[:1] if path != (self._volume.title,)]
        sheet.volume, sheet.running = self._volume, self._path
        self._volume, self._in_unit = outer, False
        self._begin()

    def on_div(self, element: Element, name: str) -> None:
        if self._in_note:
            self.inside(element, PARAGRAPH)
            return
        self._settle()
        above, outer = self._path, self._volume
        head = next(element.iterchildren("{*}head"), None) if name != "text" else None
        if head is not None and (heading := prose(head)):
            self._path = (*above, heading)
        if not self._in_unit:
            self._volume = self._divisions.describe(element, outer)
        is_chapter = self._path != above
        is_section = (is_chapter or self._volume is not outer) and not (self._breaks or self._in_unit)
        if is_section:
            self._begin()
        self._head = head if is_chapter else None
        self.inside(element, PARAGRAPH)
        self._settle()
        self._path, self._volume = above, outer
        if is_section:
            self._begin()

    def on_head(self, element: Element, _name: str) -> None:
        if element is self._head:
            self.sheets[-1].beginning.append(self._path)
        out, start = self.out, len(self.out)
        self.inside(element, PARAGRAPH)
        if out is self.sheets[-1].text:
            self.sheets[-1].headings.append((start, len(out)))

    def on_sp(self, element: Element, _name: str) -> None:
        speech = Mark(self.out, len(self.out), None, self._document.register.speakers(element))
        self._speeches.append(speech)
        self.sheets[-1].marks.append(speech)
        self.inside(element, PARAGRAPH)
        self._speeches.pop().close(self.out)

    on_u = on_sp

    def on_name(self, element: Element, tag: str) -> None:
        name, outer = self._document.register.name(element, tag), self._name
        # A settlement within a place's name is a part of it, unless it is identified by itself.
        if not name or (outer and outer.kind == name.kind and not (name.key or name.name)):
            self.whole_words(element, tag)
            return
        self.sheets[-1].marks.append(mark := Mark(self.out, len(self.out), None, name))
        self._name = name
        self.whole_words(element, tag)
        self._name = outer
        mark.close(self.out)


for _names, _method in (
    ((*DIVISIONS, "text"), Walker.on_div),
    (NAMES, Walker.on_name),
    (("TEI.2", "tei"), Walker.on_TEI),
):
    for _tag in _names:
        setattr(Walker, f"on_{_tag}", _method)
