"""A printed page as blocks of lines, whatever its format, before it becomes running text."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from topoi.corpus import Aside

Role = Literal["text", "note", "running heads", "page numbers"]

# What PAGE, SegmOnto, docWorks and their like call a region, in small letters and nothing else.
_ROLES: list[tuple[Role, re.Pattern[str]]] = [
    ("page numbers", re.compile(r"page(?:number|no|num)|pagination|numbering(?:zone.*)?|seitenzahl")),
    (
        "running heads",
        re.compile(
            r"(?:page)?(?:header|footer)|running(?:title|head).*|kolumnentitel|titrecourant"
            r"|catchword|signaturemark|quiremarks.*"
        ),
    ),
    ("note", re.compile(r"footnote.*|marginalia|margintext.*")),
]
# A longer region is text that a layout analysis has mistaken.
_LONGEST_HEAD = 30


class Half(NamedTuple):
    """What ALTO says of a divided word: a half with the whole word, or the hyphen."""

    text: str
    # "HypPart1", "HypPart2", "HYP", or None
    kind: str | None
    whole: str | None


Line: TypeAlias = str | list[str | Half]
# The positions of a block in its file, of a line in the block, and of a word in the line.
Place: TypeAlias = tuple[int, int, int]
END = 1 << 30


@dataclass(slots=True)
class Block:
    lines: list[Line]
    role: Role = "text"
    # Its upper and lower edge, counted downwards.
    extent: tuple[float, float] | None = None
    position: int = 0


@dataclass(slots=True)
class Sheet:
    # In reading order.
    blocks: list[Block] = field(default_factory=list)
    label: str | None = None
    image: str | None = None
    chapter: str | None = None
    url: str | None = None
    # The end of its id, if that is not its position.
    key: str | None = None
    # Plain text keeps its line ends; the lines of a layout are run together.
    plain: bool = False
    asides: list[Aside] = field(default_factory=list)
    # The first and last place of what has an id, so far as that was asked for.
    spans: dict[str, tuple[Place, Place]] = field(default_factory=dict)

    # Those of the ids asked for that name something without text.
    pictures: set[str] = field(default_factory=set)

    @classmethod
    def of_text(cls, text: str) -> "Sheet":
        return cls([Block(list(paragraph.split("\n"))) for paragraph in text.split("\n\n")], plain=True)

    @classmethod
    def of_several(cls, sheets: list["Sheet"]) -> "Sheet":
        """One for a file that has both pages of a spread."""
        whole = cls()
        for sheet in sheets:
            before = len(whole.blocks)
            whole.pictures |= sheet.pictures
            whole.blocks += [replace(block, position=before + block.position) for block in sheet.blocks]
            for name, (first, last) in sheet.spans.items():
                whole.mark(name, (before + first[0], *first[1:]), (before + last[0], *last[1:]))
        return whole

    def mark(self, name: str, first: Place, last: Place) -> None:
        """Begin the span of an id, or lengthen it."""
        self.spans[name] = self.spans.get(name, (first,))[0], last

    @property
    def blank(self) -> bool:
        return not any(spelt(line).strip() for block in self.blocks for line in block.lines)


def spelt(line: Line) -> str:
    """The line as it is printed."""
    if isinstance(line, str):
        return line
    spaced = (
        f" {word}" if isinstance(word, str) else " " * (word.kind != "HYP") + word.text
        for word in line
        if word
    )
    return "".join(spaced).strip()


def role_named(name: str | None, lines: list[Line], longest: int = _LONGEST_HEAD) -> Role:
    """The role of a region of this type."""
    if not name or name == "paragraph":
        return "text"
    letters = re.sub(r"[^a-z]", "", name.lower())
    role: Role = next((role for role, pattern in _ROLES if pattern.fullmatch(letters)), "text")
    if role in ("text", "note"):
        return role
    text = " ".join(map(spelt, lines))
    if len(text.split()) > longest:
        return "text"
    return "page numbers" if re.fullmatch(r"\W*\d+\W*", text) else role


def printed_number(blocks: list[Block]) -> str | None:
    numbers = (spelt(block.lines[0]) for block in blocks if block.role == "page numbers" and block.lines)
    return next((number.strip("()[]—–-. ") for number in numbers), None)
