"""The lines of a PDF's page in reading order.

A PDF draws its text in any order. Most programs keep to that of reading, and know it better than geometry
does, so theirs stands unless it goes back and forth between columns of prose. Tables stay row by row.
"""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

# PDFium gives these for a hyphen at the end of a line, and leaves out the line end.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s][^\r\n{_HYPHENS}]*[{_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_NUMBERED = re.compile(r"^\W*\d+\b|\d\W*$")
# The characters of the shortest line of a column, and the lines in which a gutter is looked for.
_PROSE, _SAMPLED = 15, 5
_MOST_GUTTERS, _DEEPEST = 30, 12


class _Piece(NamedTuple):
    """Words of one line with no wide gap between them. Heights count downwards."""

    left: float
    top: float
    right: float
    foot: float
    start: int
    end: int
    line: int
    words: int = 1

    @property
    def middle(self) -> float:
        return (self.top + self.foot) / 2


class _Layer:
    """A page's characters, turned so that its text runs from left to right."""

    def __init__(self, layer: Any):
        import pypdfium2.raw as pdfium

        # The handle is valid only while its owner lives.
        self._owner, self._layer, self._rectangle = layer, layer.raw, pdfium.FS_RECTF()
        self._pointer, self._get = ctypes.byref(self._rectangle), pdfium.FPDFText_GetLooseCharBox
        self.text: str = layer.get_text_range()
        if len(self.text) != (count := layer.count_chars()):
            codes = (pdfium.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        self.lines = [
            (line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(self.text)
        ]
        longest = max(self.lines, key=lambda line: line[1] - line[0], default=(0, 0))
        self._turn = round(pdfium.FPDFText_GetCharAngle(layer.raw, longest[0]) / (math.pi / 2)) % 4
        self.mirrored = any(
            unicodedata.bidirectional(sign) in ("R", "AL") for sign in self.text[slice(*longest)][:9]
        )

    def _box(self, index: int) -> tuple[float, float, float, float]:
        self._get(self._layer, index, self._pointer)
        box = self._rectangle
        left, top, right, foot = box.left, -box.top, box.right, -box.bottom
        for _ in range(self._turn):
            left, top, right, foot = top, -right, foot, -left
        return (-right, top, -left, foot) if self.mirrored else (left, top, right, foot)

    def edges(self, index: int) -> tuple[float, float]:
        return self._box(index)[::2]

    def piece(self, start: int, end: int, line: int) -> _Piece:
        first, last = self._box(start), self._box(end - 1)
        return _Piece(min(first[0], last[0]), first[1], max(first[2], last[2]), first[3], start, end, line)

    def words(self, line: int) -> list[_Piece]:
        return [self.piece(*word.span(), line) for word in _WORD.finditer(self.text, *self.lines[line])]

    def spell(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())


def _gap(one: _Piece, other: _Piece) -> float:
    return max(other.left - one.right, one.left - other.right)


def _wide(gaps: list[float], size: float) -> float:
    """The narrowest gap that is no space between words."""
    return max(0.5 * size, 1.8 * min(median(gaps or [0]), size))


def _may_cross_columns(layer: _Layer, sample: list[_Piece], prose: list[int], size: float) -> bool:
    long = [piece for piece in sample if piece.end - piece.start >= _PROSE]
    for one, other in pairwise(long):
        is_level = other.line == one.line + 1 and abs(one.middle - other.middle) < 2 * size
        if (is_level and _gap(one, other) > 0) or (other.right < one.left and other.middle < one.middle):
            return True

    def gutters(line: int) -> list[float]:
        start, end = layer.lines[line]
        found = _WORD.finditer(layer.text, start + _PROSE - 3, end - _PROSE + 3)
        spaces = [
            (layer.edges(one.end() - 1)[1], layer.edges(other.start())[0]) for one, other in pairwise(found)
        ]
        gaps = [after - before for before, after in spaces]
        wide = _wide(gaps if gaps[2:] else [], size)
        return [after for before, after in spaces if after - before >= wide]

    for at in _sampled(prose):
        found = gutters(prose[at])
        # Spaces fall under one another by chance in two lines, but seldom in a third.
        for following in prose[at + 1 : at + 3]:
            theirs = gutters(following) if found else []
            found = [mine for mine in found if any(abs(mine - one) < size / 2 for one in theirs)]
        if found:
            return True
    return False


def _sampled(prose: list[int]) -> range:
    return range(0, len(prose) - 1, len(prose) // _SAMPLED + 1)


def _pieces(layer: _Layer, size: float) -> list[_Piece]:
    words = [layer.words(line) for line in range(len(layer.lines))]
    wide, pieces = _wide([_gap(*pair) for line in words for pair in pairwise(line)], size), []
    for line in words:
        pieces.append(line[0])
        for before, word in pairwise(line):
            if _gap(before, word) >= wide:
                pieces.append(word)
            else:
                held = pieces[-1]
                pieces[-1] = held._replace(
                    left=min(held.left, word.left),
                    right=max(held.right, word.right),
                    end=word.end,
                    words=held.words + 1,
                )
    return pieces


def _is_prose(side: list[_Piece], edge: str, size: float) -> bool:
    """Whether most of the rows of one side are long, and fill their column up to the gutter."""
    rows = _rows(side, size)
    nearest = [max(row, key=lambda one: one.right) if edge == "right" else min(row) for row in rows]
    lengths = [one.end - one.start for one in nearest]
    width = sorted(one.right - one.left for one in nearest)[-1 - len(rows) // 5]
    full = sum(one.right - one.left >= 0.7 * width for one in nearest)
    is_long = median(lengths) >= _PROSE and median(one.words for one in nearest) >= 3
    return len(rows) > 1 and is_long and full >= 0.6 * len(rows)


def _rows(pieces: list[_Piece], size: float) -> list[list[_Piece]]:
    rows: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < size / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _columns(pieces: list[_Piece], size: float) -> tuple[list[_Piece], list[_Piece]] | None:
    """What stands on either side of the longest gutter between columns of prose."""
    rows = _rows(pieces, size)
    starts = Counter(round(piece.left / size * 2) for piece in pieces if piece.end - piece.start >= _PROSE)
    bands = []
    for start, _ in starts.most_common(_MOST_GUTTERS):
        at = min(piece.left for piece in pieces if round(piece.left / size * 2) == start) - size / 4
        for crossed, run in groupby(rows, lambda row: any(one.left < at < one.right for one in row)):  # noqa: B023
            band = [] if crossed else [piece for row in run for piece in row]
            left, right = [one for one in band if one.left < at], [one for one in band if one.left >= at]
            if left and right and min(right).left - at < size:
                bands.append((min(len(_rows(left, size)), len(_rows(right, size))), left, right))
    for height, left, right in sorted(bands, key=lambda band: -band[0]):
        gutter = min(right).left - max(one.right for one in left)
        # Spaces between words fall under one another by chance, but not for long.
        is_wide = gutter >= (2 if height < 3 else 0.7 if height < 6 else 0.3) * size
        beside = min(max(one.foot for one in side) for side in (left, right)) - max(
            min(one.top for one in side) for side in (left, right)
        )
        if is_wide and beside > size and _is_prose(left, "right", size) and _is_prose(right, "left", size):
            return left, right
    return None


def _ordered(pieces: list[_Piece], size: float, depth: int = 0) -> list[_Piece]:
    """`pieces` are in the order of drawing. Those that are put in order stay within the places they had."""
    if depth == _DEEPEST or len(pieces) < 4 or not (sides := _columns(pieces, size)):
        return pieces
    left, right = map(set, sides)
    top = min(one.middle for one in left | right)

    def part(piece: _Piece) -> int:
        return 1 if piece in left else 2 if piece in right else 0 if piece.middle < top else 3

    drawn = list(map(part, pieces))
    turns = [side for side, _ in groupby(side for side in drawn if side in (1, 2))]
    height = min(len(_rows(side, size)) for side in sides)
    parts = [
        iter(_ordered([one for one, its in zip(pieces, drawn, strict=True) if its == side], size, depth + 1))
        for side in range(4)
    ]
    # Articles that stand one above the other turn too, but not every few lines.
    if turns == [2, 1] or len(turns) > max(3, height / 2):
        drawn.sort()
    return [next(parts[side]) for side in drawn]


def _margins(layer: _Layer, rows: list[list[_Piece]], size: float) -> Iterator[list[_Piece]]:
    """The rows above and below the text that are set off from it as heads are, wherever they are drawn."""
    for row, inner in ((rows[0], rows[1]), (rows[-1], rows[-2])):
        is_apart = abs(row[0].middle - inner[0].middle) > 1.8 * size
        is_numbered = any(_NUMBERED.search(layer.spell(one.start, one.end)) for one in row)
        yield sorted(row) if is_apart and (len(row) == 1 or is_numbered) else []


def _in_order(layer: _Layer) -> list[str]:
    """It goes by a sample of the lines where it can, since measuring all takes longer than reading them."""
    every = range(len(layer.lines))
    prose = [line for line, (start, end) in enumerate(layer.lines) if end - start >= _PROSE]
    chosen = {*every[:4], *every[-4:], *(line for at in _sampled(prose) for line in prose[at : at + 2])}
    sample = [layer.piece(*layer.lines[line], line) for line in sorted(chosen)]
    size = median([piece.foot - piece.top for piece in sample] or [0])
    rows = _rows(sample, size)
    if size <= 0 or len(rows) < 2:
        return [layer.spell(*span) for span in layer.lines]
    drawn_apart = {*every[:3], *every[-3:]}
    above, below = (
        [piece.line for piece in row if piece.line in drawn_apart] for row in _margins(layer, rows, size)
    )
    outer = {*above, *below}
    if _may_cross_columns(layer, sample, prose, size):
        pieces = _ordered([piece for piece in _pieces(layer, size) if piece.line not in outer], size)
        body = [
            " ".join(layer.spell(piece.start, piece.end) for piece in own)
            for _, own in groupby(pieces, lambda piece: piece.line)
        ]
    else:
        body = [layer.spell(*layer.lines[line]) for line in every if line not in outer]
    first, last = ([layer.spell(*layer.lines[line]) for line in row] for row in (above, below))
    return [*first, *body, *last]


def lines_of(text_page: Any) -> list[str]:
    return [line[:-1] + "-" if line[-1] in _HYPHENS else line for line in _in_order(_Layer(text_page))]
