"""The running text of TEI markup: which reading counts, and where words begin and end."""

import re
from collections import defaultdict
from collections.abc import Callable, Container
from typing import Any

from topoi.corpus import AsideKind
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.hyphens import MARKS, SOFT, join_hyphens
from topoi_pipeline.readers.markup import Element, local

# JOIN is a break within a word, whose hyphen goes; GLUE only removes the white space around it.
# XML cannot hold any of the three, and Python takes the first for white space.
PARAGRAPH, JOIN, GLUE = "\x1e", "\x01", "\x02"
DIVISIONS = ("div", *(f"div{level}" for level in range(8)))

_JOINED = re.compile(rf"{JOIN}[\s{JOIN}]*")
_GLUED = re.compile(rf"{GLUE}[ \n{GLUE}]*")
_SPACES = re.compile("  +")
_LINE_END = re.compile(rf"[{MARKS}]?\s*\n\s*")
# Of several readings, the one that the source has; but a misprint gives way to its correction.
_READINGS = ("orig", "abbr", "am", "corr")
_BLOCKS = (
    "p ab head lg list item table row sp figure titlePart docTitle docImprint byline dateline salute signed "
    "opener closer trailer epigraph argument castItem titlePage front body back text postscript u entry zone "
    "surface floatingText"
)
_SEPARATORS = dict.fromkeys([*_BLOCKS.split(), *DIVISIONS], PARAGRAPH)
_SEPARATORS |= dict.fromkeys(["l", "line", "speaker", "addrLine", "address"], "\n")
_SEPARATORS |= dict.fromkeys(["cell", "space", "label", "stage", "s", "role", "roleDesc", "actor", "mn"], " ")
# Two of these side by side are two words, even in a file without white space between its tags.
_WHOLE_WORDS = frozenset(
    "name rs persName forename surname roleName addName genName nameLink placeName geogName orgName street "  # noqa: SIM905
    "settlement district region country postCode postBox date time author title pubPlace publisher".split()
)
# Data about the text, which nobody wrote or reads as words.
_SILENT = (
    "teiHeader index interp interpGrp binaryObject metamark certainty precision respons linkGrp spanGrp span "
    "fs fLib fvLib timeline witStart witEnd"
)
_Handling = tuple[Callable[[Any, Element, str], None] | None, str]
_HANDLERS: dict[type, dict[str, _Handling]] = defaultdict(dict)


def running_text(pieces: list[str]) -> str:
    text = "".join(pieces).replace("\t", " ")
    if GLUE in text:
        *parts, last = _GLUED.split(text)
        text = "".join(part.rstrip(" \n") for part in parts) + last
    if JOIN in text:
        *halves, last = _JOINED.split(text)
        text = "".join(half.rstrip().rstrip(MARKS) for half in halves) + (last or SOFT)
    blocks = filter(None, map(str.strip, text.split(PARAGRAPH)))
    text = "\n\n".join(
        ["\n".join(filter(None, map(str.strip, one.split("\n")))) if "\n" in one else one for one in blocks]
    )
    text = join_hyphens(text)
    if "\n" in text:
        text = "\n\n".join([paragraph.replace("\n", " ") for paragraph in text.split("\n\n")])
    return _SPACES.sub(" ", text) if "  " in text else text


class Prose:
    """Collects text in `out`. What is not the running text goes to `aside`, and here is dropped."""

    def __init__(self) -> None:
        self.out: list[str] = []
        self._token_end, self._in_word = -1, False
        self._handlers = _HANDLERS[type(self)]
        # These go to `on_special`, whatever their tag.
        self.special: Container[Element] = ()

    def visit(self, element: Element) -> None:
        if element in self.special:
            self.on_special(element)
        else:
            self.by_tag(element)

    def on_special(self, element: Element) -> None:
        raise NotImplementedError

    def by_tag(self, element: Element) -> None:
        tag = element.tag
        if tag not in self._handlers:
            self._handlers[tag] = _handling(type(self), tag)
        handler, argument = self._handlers[tag]
        (handler or Prose.inside)(self, element, argument)

    def inside(self, element: Element, separator: str = "") -> None:
        if text := separator + (element.text or ""):
            self.out.append(text)
        handlers, special = self._handlers, self.special
        for child in element:
            # Most of a reader's time passes here, so the common cases make no further call.
            if (known := handlers.get(child.tag)) is None or child in special:
                self.visit(child)
                text = child.tail
            elif known[0] or len(child):
                (known[0] or Prose.inside)(self, child, known[1])
                text = child.tail
            else:
                text = f"{known[1]}{child.text or ''}{known[1]}{child.tail or ''}"
            if text:
                self.out.append(text)
        if separator:
            self.out.append(separator)

    def aside(self, element: Element, kind: AsideKind) -> None:
        pass

    def passed_over(self, element: Element, _name: str = "") -> None:
        pass

    def glyph(self, element: Element) -> str:
        return ""

    def on_note(self, element: Element, _name: str) -> None:
        pass

    def on_pb(self, element: Element, _name: str) -> None:
        self.out.append(JOIN if self.within_word(element) else "\n")

    def on_lb(self, element: Element, _name: str) -> None:
        self.out.append(JOIN if self.within_word(element) else "\n")

    on_cb = on_gb = on_lb

    def within_word(self, element: Element) -> bool:
        return self._in_word or element.get("break") == "no" or element.get("type") == "inWord"

    def on_fw(self, element: Element, _name: str) -> None:
        self.aside(element, "page numbers" if "num" in element.get("type", "").lower() else "running heads")

    def on_del(self, element: Element, _name: str) -> None:
        if (parent := element.getparent()) is not None and local(parent) == "restore":
            self.inside(element)
        else:
            self.aside(element, "deletions")

    def on_desc(self, element: Element, _name: str) -> None:
        self.aside(element, "commentary")

    on_figDesc = on_desc

    def on_gap(self, element: Element, _name: str) -> None:
        """Lost letters leave a word whole; anything longer parts two words."""
        if re.search("word|line|page|lea[fv]|para|span", element.get("unit", "") + element.get("extent", "")):
            self.out.append(" ")
        self.aside(element, "apparatus")

    def on_subst(self, element: Element, _name: str) -> None:
        for child in element:
            self.visit(child)

    def on_expan(self, element: Element, _name: str) -> None:
        """Lines and indents between the parts of one word are the file's."""
        for part in element.iter() if len(element) else ():
            if len(part) and "\n" in (part.text or "") and (part.text or "").isspace():
                part.text = None
            if part is not element and "\n" in (part.tail or "") and (part.tail or "").isspace():
                part.tail = None
        self.inside(element)

    def on_choice(self, element: Element, _name: str) -> None:
        if len(element):
            chosen = min(element, key=lambda one: (*_READINGS, local(one)).index(local(one)))
            self.visit(chosen)
            if next(chosen.iter("{*}pb"), None) is None:
                other = next((one for one in element if next(one.iter("{*}pb"), None) is not None), None)
                if other is not None:
                    self.passed_over(other)

    def on_app(self, element: Element, _name: str) -> None:
        # An entry that points at its passage repeats words which stand elsewhere.
        if not (element.get("from") or element.get("loc")) and (chosen := lemma(element)) is not None:
            self.inside(chosen)
        self.aside(element, "apparatus")

    def on_c(self, element: Element, _name: str) -> None:
        if element.text or len(element):
            self.inside(element)
        # The stroke over an m or n that doubles it, in German hands.
        elif doubled := re.search(r"gemination-(\w)\b", element.get("rendition", "")):
            self.out.append(2 * doubled[1])
        elif text := self.glyph(element):
            self.out.append(text)

    on_g = on_c

    def on_seg(self, element: Element, _name: str) -> None:
        # The segments of a speech are its paragraphs, unless they stand among its words.
        parent = element.getparent()
        if (
            parent is not None
            and local(parent) == "u"
            and not f"{parent.text or ''}{element.tail or ''}".strip()
        ):
            self.inside(element, PARAGRAPH)
        else:
            self.inside(element, " " if element.get("rend") in ("left", "center", "right") else "")

    def whole_words(self, element: Element, _name: str) -> None:
        before = element.getprevious()
        if before is not None and not before.tail and local(before) in _WHOLE_WORDS:
            self.out.append(" ")
        self.inside(element)

    def on_w(self, element: Element, name: str) -> None:
        if self._in_word:
            self.inside(element)
            return
        out, text = self.out, element.text or ""
        join = element.get("join") or {"I": "right", "M": "both", "F": "left"}.get(element.get("part", ""))
        is_mark = name == "pc"
        opens, links = is_mark and text in ("(", "[", "„", "¿", "¡"), is_mark and text in ("-", "'", "’")
        if join in ("left", "both") or (
            is_mark and not join and text in (",", ".", ")", "]", ";", ":", "!", "?")
        ):
            out.append(GLUE)
        elif len(out) == self._token_end and (opens or not is_mark):
            out.append(" ")
        if len(element) or "\n" in text:
            for part in element.iter():
                part.text = part.text and _LINE_END.sub("", part.text)
                part.tail = part.tail if part is element else part.tail and _LINE_END.sub("", part.tail)
            self._in_word = True
            self.inside(element)
            self._in_word = False
        elif text:
            out.append(text)
        if join in ("right", "both"):
            self.out.append(GLUE)
        elif text.endswith("-") and element.tail and element.tail.isspace():
            # A line of the file ends here, not one of the source.
            element.tail = " "
        elif not (opens or links):
            self._token_end = len(self.out)

    on_pc = on_w


def _handling(walker: type[Prose], tag: str) -> _Handling:
    """The method for an element, which is `on_` and its name, with that name; or else what sets it off."""
    name = tag.rpartition("}")[2]
    if own := getattr(walker, f"on_{name}", None):
        return own, name
    if name in _WHOLE_WORDS:
        return walker.whole_words, name
    return (walker.passed_over, name) if name in _SILENT.split() else (None, separator(name))


def separator(name: str) -> str:
    return _SEPARATORS.get(name, "")


def lemma(entry: Element) -> Element | None:
    """The reading of an `app` that is the text."""
    own = [one for child in entry for one in (child if local(child) == "rdgGrp" else [child])]
    return next((one for name in ("lem", "rdg") for one in own if local(one) == name), None)


class _Remark(Prose):
    """In the editors' own words, a note or a deletion is part of what they say."""

    def aside(self, element: Element, kind: AsideKind) -> None:
        self.inside(element, " " if kind != "deletions" else "")

    def on_note(self, element: Element, _name: str) -> None:
        self.inside(element, " ")

    def on_app(self, element: Element, _name: str) -> None:
        self.out.append(remark(element))


def prose(element: Element) -> str:
    """A title, a heading or a name, on one line and without its notes."""
    if not len(element) and "\n" not in (text := element.text or ""):
        return squeeze(text)
    walker = Prose()
    walker.inside(element)
    return squeeze(running_text(walker.out))


def remark(element: Element) -> str:
    """All the words of something that is set aside. An `app` reads as in print: `lemma] reading (A)`."""
    if local(element) == "app":
        chosen = lemma(element)
        others = [
            " ".join(filter(None, [remark(one), _witnesses(one)]))
            for child in element
            for one in (child if local(child) == "rdgGrp" else [child])
            if one is not chosen
        ]
        return f"{'' if chosen is None else prose(chosen)}] {'; '.join(others)}" if any(others) else ""
    if not len(element) and "\n" not in (element.text or ""):
        return squeeze(element.text or "")
    walker = _Remark()
    walker.inside(element)
    return running_text(walker.out)


def _witnesses(reading: Element) -> str:
    return f"({', '.join(reading.get('wit', '').replace('#', '').split())})" if reading.get("wit") else ""
