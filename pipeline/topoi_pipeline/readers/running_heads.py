"""Running heads, page numbers and catchwords that the source does not mark.

They are told from text by the pages around them: a head recurs at the same edge, and a number counts on
(page association; Lin 2003).
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extract

from topoi.corpus import Aside
from topoi_pipeline.readers.hyphens import MARKS
from topoi_pipeline.readers.sheets import Block, Sheet, spelt

# The pages on either side that are asked, and the lines at either edge that may go.
_REACH, _DEPTH = 6, 4
_LONGEST, _LONGEST_CHANGING = 160, 70
# How alike two heads must be, of 100; less beside a page number, since OCR misreads them.
_ALIKE, _ALIKE_NUMBERED = 88, 72
_TOP, _FOOT = 0, 1

_NUMERAL = r"\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxl])"
_PAGE = r"(?:page|seite|pagina|página|blz|sida|side|s|p|pag)\W*"
_BARE = re.compile(rf"\W*(?:{_PAGE})?({_NUMERAL})(?: ?(?:of|von|sur|de|van|/) ?\d+)?(?:\W*| \w\W*)")
_FIRST = re.compile(rf"\W*({_NUMERAL})\b")
_LAST = re.compile(rf"({_NUMERAL})\W*")
_INNER = re.compile(r"\b(?:page|seite|pagina) (\d{1,3})\b")
_DRESSED = re.compile(r"[-–—(\[] ?\d+ ?[-–—)\]]")
_NO_LETTERS = re.compile(r"[\W\d_]+")
_DIGIT = re.compile(r"\d")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    values = [_ROMAN.get(letter, 1) for letter in numeral]
    return sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))


@dataclass(slots=True)
class _Line:
    block: Block
    index: int
    text: str
    # Its letters, and the numbers that could be its page's.
    key: str = ""
    numbers: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        text = self.text.lower()
        if len(text) > _LONGEST:
            self.key = text
        elif len(text) < 24 and (bare := _BARE.fullmatch(text)):
            self.numbers = (_value(bare[1]),)
        else:
            self.key = _NO_LETTERS.sub("", text)
            last = _LAST.fullmatch(text.rstrip(" ()[]—–-.").rpartition(" ")[2])
            found = (_FIRST.match(text), last, _DIGIT.search(text) and _INNER.search(text))
            self.numbers = tuple(_value(match[1]) for match in found if match)

    @property
    def is_speck(self) -> bool:
        """What OCR makes of a page number or a rule."""
        return len(self.key) < 3 and sum(map(str.isalnum, self.text)) <= 4

    @property
    def stands_alone(self) -> bool:
        return len(self.block.lines) == 1

    def is_level_with(self, other: "_Line") -> bool:
        mine, theirs = self.block.extent, other.block.extent
        if not (mine and theirs and self.stands_alone and other.stands_alone):
            return False
        return mine[0] <= sum(theirs) / 2 <= mine[1]

    @property
    def looks_like_prose(self) -> bool:
        """As long as the other lines of its paragraph, or a paragraph's last words."""
        if self.text[0].islower() and self.text.count(" ") < 2 and "www" not in self.key:
            return True
        near = self.block.lines[self.index + 1 : self.index + 4] or self.block.lines[: self.index][-3:]
        longest = max(map(len, map(spelt, near)), default=0)
        return not self.text.isupper() and len(self.text) > 0.85 * longest > 0

    def remove(self, sheet: Sheet) -> None:
        if self.block.role in ("text", "note") and self.block.lines[self.index]:
            self.block.lines[self.index] = ""
            sheet.asides.append(
                Aside("page numbers" if self.is_speck or not self.key else "running heads", self.text)
            )


def _downwards(blocks: list[Block]) -> list[Block]:
    """Reading order, but first and last whatever stands above and below all paragraphs."""
    large = [block.extent for block in blocks if block.extent and len(block.lines) > 2]
    if not large:
        return blocks
    top, foot = min(extent[0] for extent in large), max(extent[1] for extent in large)

    def place(block: Block) -> tuple[int, float]:
        middle = sum(block.extent) / 2 if block.extent else top
        return (0, middle) if middle < top else (2, middle) if middle > foot else (1, 0)

    return sorted(blocks, key=place)


def _outermost(blocks: Iterable[Block], step: int, count: int) -> list[_Line]:
    found: list[_Line] = []
    for block in blocks:
        for index in range(len(block.lines))[::step]:
            if text := spelt(block.lines[index]).strip():
                found.append(_Line(block, index, text))
                # What lies beyond a line of prose cannot be reached.
                if len(found) == count or len(text) > _LONGEST:
                    return found
    return found


class _Page:
    def __init__(self, sheet: Sheet, position: int):
        self.sheet, self.position = sheet, position
        self.label = int(sheet.label) if sheet.label and re.fullmatch(r"\d{1,9}", sheet.label) else None
        blocks = _downwards(sheet.blocks)
        self.edges = _outermost(blocks, 1, _DEPTH), _outermost(blocks[::-1], -1, _DEPTH - 1)
        lines = [line for block in blocks for line in block.lines if line]
        self.length = len(lines)
        self.inner = lines[_DEPTH : 1 - _DEPTH]
        # A page that is there twice says nothing of its heads.
        self.middle = lines[(len(lines) - 1) // 2 : len(lines) // 2 + 1]
        self.numbers = [{number for line in edge for number in line.numbers} for edge in self.edges]
        self.bare = {
            number for edge in self.edges for line in edge if not line.key for number in line.numbers
        }


class _Judge:
    """Of one edge of a page."""

    def __init__(self, page: _Page, around: Iterable[_Page], edge: int):
        self.page, self.edge = page, edge
        self.others = [other for other in around if other.length > 1 and other.middle != page.middle]
        self.lines = page.edges[edge]
        self._keys = [line.key for other in self.others for line in other.edges[edge]]
        self._owners = [other for other in self.others for _ in other.edges[edge]]

    def heads(self) -> list[_Line]:
        counted = [self._counted(line) for line in self.lines]
        number = next(
            (line for line, votes in zip(self.lines, counted, strict=True) if votes and not line.key), None
        )
        found: list[_Line] = []
        specks: list[_Line] = []
        for line, votes in zip(self.lines, counted, strict=True):
            is_first = not any(each.key for each in found)
            if (
                line is number
                or line.block.role in ("running heads", "page numbers")
                or (number and line.is_level_with(number))
                or self._is_syllable(line)
                or self._recurs(line, numbered=is_first and bool(votes or number or specks))
                or (is_first and not number and self._changes(line, votes))
            ):
                found += [*specks, line]
                specks = []
            elif line.is_speck and not number and found and self._is_misread_number(line, found[-1]):
                found.append(number := line)
            elif line.is_speck:
                specks.append(line)
            else:
                break
        return found or [line for line in specks[:1] if self._stands_for_number(line)]

    def _counted(self, line: _Line) -> int:
        """The pages whose numbers agree with one of the line's. A scan may show two pages."""
        page, votes = self.page, 0
        for number in line.numbers:
            votes += not line.key and number == page.label and page.length > 1
            for other in self.others:
                step = other.position - page.position
                theirs = other.numbers[self.edge]
                expected = [number + step, number + 2 * step]
                if page.label is not None and other.label is not None and other.label != page.label:
                    expected.append(number + other.label - page.label)
                votes += not theirs.isdisjoint(expected) or (not line.key and expected[0] in other.bare)
        return votes

    def _recurs(self, line: _Line, numbered: bool) -> bool:
        if len(line.key) < 4 or len(line.text) > _LONGEST or (not numbered and self._greets(line)):
            return False
        if not numbered and self.page.length < 3:
            return False
        is_misread = line is self.lines[0] and _DIGIT.search(line.text[:2] + line.text[-2:])
        least = _ALIKE_NUMBERED if numbered else 100 if line.looks_like_prose else _ALIKE
        least = _ALIKE_NUMBERED if is_misread and least == _ALIKE else least
        alike = extract(line.key, self._keys, scorer=ratio, score_cutoff=least, limit=None)
        witnesses = list({self._owners[index] for *_, index in alike})
        if not witnesses or (len(witnesses) == 1 and not (numbered and self._is_numbered(witnesses[0]))):
            return False
        # A speaker's name or a verdict stands within the pages too.
        if sum(line.text in other.inner for other in [self.page, *witnesses]) > len(witnesses) / 2:
            return False
        if numbered:
            return True
        steps = [other.position - self.page.position for other in witnesses]
        if self.edge == _FOOT:
            return len(witnesses) > 0.4 * len(self.others)
        # Where a chapter begins, its heading has the words of the heads that follow, but not their number.
        is_heading = (
            min(steps) > 0 and all(map(self._is_numbered, witnesses)) and not _DIGIT.search(line.text)
        )
        return min(map(abs, steps)) <= 2 and not is_heading

    def _is_numbered(self, page: _Page) -> bool:
        mine = page.numbers[self.edge]
        return any(
            number + other.position - page.position in other.numbers[self.edge]
            for other in [self.page, *self.others]
            if other is not page
            for number in mine
        )

    def _is_syllable(self, line: _Line) -> bool:
        """Half a word in a block of its own, below the text, is a catchword."""
        is_half = (
            re.fullmatch(rf"\W?[^\W\d]+ ?[{MARKS}]", line.text) and line.stands_alone and line.block.extent
        )
        return bool(is_half) and self.edge == _FOOT and self.page.length > _DEPTH

    def _greets(self, line: _Line) -> bool:
        """Letters of one page each begin and end alike."""
        before = self.lines[self.lines.index(line) + 1 :][:1] if self.edge == _FOOT else []
        return any(each.text.endswith((",", "!")) and len(each.text) < 30 for each in [line, *before])

    def _changes(self, line: _Line, votes: int) -> bool:
        """A head that names each page's subject recurs only in its number."""
        is_short = len(line.text) <= _LONGEST_CHANGING and not line.looks_like_prose
        is_item = re.match(r"\w+[.)]", line.text) and not _DIGIT.search(line.text[-5:])
        return self.edge == _TOP and votes >= 2 and self.page.length > 1 and is_short and not is_item

    @staticmethod
    def _is_misread_number(line: _Line, head: _Line) -> bool:
        return bool(_DIGIT.search(line.text)) or line.is_level_with(head)

    def _stands_for_number(self, line: _Line) -> bool:
        """Figures where the other pages have their numbers, or that can hardly be anything else."""
        is_plain = _DRESSED.fullmatch(line.text) or (
            self.edge == _TOP and line.text.isdecimal() and len(line.text) < 4
        )
        if is_plain and self.page.length > _DEPTH:
            return True
        outermost = [other.edges[self.edge][0] for other in self.others if other.edges[self.edge]]
        numbers = sum(bool(each.numbers and not each.key) for each in outermost)
        return bool(_DIGIT.search(line.text)) and numbers >= max(2, len(outermost) / 3)


def _catchword(page: _Page, following: _Page) -> _Line | None:
    """The next page's first word, or its first syllable, on a line of its own."""
    below, above = (
        [line for line in edge if line.block.lines[line.index] and line.block.role == "text" and line.key]
        for edge in (page.edges[_FOOT], following.edges[_TOP])
    )
    if not (below and above and page.length > 2) or below[0].text.count(" ") > 1:
        return None
    last, opening = (
        below[0],
        " ".join(line.text for line in following.edges[_TOP] if line.block.lines[line.index]),
    )
    words = [_NO_LETTERS.sub("", word) for word in opening.lower().split()[:5]]
    is_syllable = last.text[-1] in MARKS or (last.stands_alone and last.text.isalpha())
    # It may be preceded by a speck.
    for start in range(1 + (len(words[0]) < 3)):
        for end in range(start + 1, start + 3):
            own = "".join(words[start:end])
            if last.key and (own == last.key or (is_syllable and own.startswith(last.key))):
                return last
    return None


def _surrounded(pages: Iterable[_Page]) -> Iterator[tuple[_Page, list[_Page]]]:
    before: deque[_Page] = deque(maxlen=_REACH)
    after: deque[_Page] = deque()
    for page in pages:
        after.append(page)
        if len(after) > _REACH:
            yield (middle := after.popleft()), [*before, *after]
            before.append(middle)
    while after:
        yield (middle := after.popleft()), [*before, *after]
        before.append(middle)


def without_heads(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    """The same sheets, with those lines emptied and their words among the asides."""
    held = None
    for page, around in _surrounded(_Page(sheet, position) for position, sheet in enumerate(sheets)):
        for edge in (_TOP, _FOOT):
            for line in _Judge(page, around, edge).heads():
                line.remove(page.sheet)
        if held:
            if catchword := _catchword(held, page):
                catchword.remove(held.sheet)
            yield held.sheet
        held = page
    if held:
        yield held.sheet
