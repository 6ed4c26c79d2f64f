"""ALTO, in every version."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from topoi_pipeline.readers.hyphens import MARKS, SOFT, flow, mend
from topoi_pipeline.readers.markup import Element, contents, parse
from topoi_pipeline.readers.source import Leaf

_WORD = re.compile(r"\w(?:.*[\w\u0300-\u036f])?")


@dataclass(slots=True)
class _FirstHalf:
    """A divided word that waits for its end. It stands at `line[index]`."""

    line: list[str]
    index: int
    text: str
    whole: str | None
    # The whole word in the other readings of it.
    rivals: tuple[str | None, ...] = ()

    def is_ended_by(self, text: str, kind: str | None, whole: str | None) -> bool:
        if kind == "HypPart2":
            return (
                not whole
                or not self.whole
                or whole in (self.whole, *self.rivals)
                or _core(text) in self.whole
            )
        return kind is None and _core(self.text.rstrip(MARKS) + text) == _core(self.whole or "")

    def end(self, text: str, whole: str | None) -> None:
        head, whole = self.text.rstrip(MARKS), self.whole or whole
        written = head + text
        tail = re.match(r"\w+", text)
        # OCR engines also mark "Ein-" and "und" as the halves of one word.
        between = mend(_core(head), "-", tail[0]) if tail and _core(head) else ""
        if between and (not whole or _core(whole) in (_core(written), _core(f"{head}-{text}"))):
            whole = head + between + text
        elif whole and whole == _core(whole) and (word := _WORD.search(written)):
            whole = written[: word.start()] + whole + written[word.end() :]
        self.line[self.index] = (whole or written).rstrip(SOFT)


def _core(text: str) -> str:
    return word[0] if (word := _WORD.search(text)) else ""


def leaves(path: Path) -> Iterator[Leaf]:
    root = parse(path, blanks_matter=False)
    if (first := next(root.iter("{*}String"), None)) is not None and "}CONTENT" in " ".join(first.keys()):
        _drop_attribute_prefixes(root)
    image = next(iter(contents(root, "Description/sourceImageInformation/fileName")), None)
    order = [ref.get("REF", "") for ref in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
    ranks = {name: rank for rank, name in enumerate(" ".join(order).split())}
    for page in list(root.iter("{*}Page")) or [root]:
        blocks = list(page.iter("{*}TextBlock")) or [page]
        if ranks:
            blocks.sort(key=lambda block: _rank(block, ranks))
        leaf = _leaf(blocks)
        leaf.label, leaf.image = page.get("PRINTED_IMG_NR", "").strip(), image
        yield leaf


def _drop_attribute_prefixes(root: Element) -> None:
    for element in root.iter():
        element.attrib.update({name.rpartition("}")[2]: value for name, value in element.items()})


def _rank(block: Element, ranks: dict[str, int]) -> int:
    return min(
        ranks.get(element.get("ID"), len(ranks)) for element in (block, *block.iterancestors(), *block)
    )


def _leaf(blocks: list[Element]) -> Leaf:
    paragraphs: list[list[list[str]]] = []
    waiting: _FirstHalf | None = None
    remainder = None
    for block in blocks:
        paragraphs.append([])
        for element in block.iter("{*}TextLine"):
            line: list[str] = []
            before = None
            paragraphs[-1].append(line)
            for string in element.iterchildren("{*}String", "{*}HYP"):
                text = string.get("CONTENT", "").strip()
                if len(text) < 5 and string.tag.endswith("HYP"):
                    spelt_out = waiting and waiting.line is line
                    if line and not spelt_out and line[-1][-1] not in MARKS:
                        line[-1] += text if len(text) == 1 and text in MARKS else "-"
                    continue
                kind, whole = string.get("SUBS_TYPE"), string.get("SUBS_CONTENT")
                if not text and not len(string) and not whole:
                    continue
                text = text or "".join(glyph.get("CONTENT", "") for glyph in string.iterchildren("{*}Glyph"))
                # Chronicling America repeats a half for each reading that the OCR engine considered.
                is_rival = kind in ("HypPart1", "HypPart2") and kind == before
                before = kind
                if is_rival:
                    if waiting:
                        waiting.rivals += (whole,)
                elif waiting and waiting.is_ended_by(text, kind, whole):
                    waiting.end(text, whole)
                    waiting = None
                elif kind == "HypPart1" or (whole and not kind and whole.startswith(text.rstrip(MARKS))):
                    waiting = _FirstHalf(line, len(line), text, whole)
                    line.append(whole or text.rstrip(MARKS) + "-")
                elif text:
                    line.append(text)
                    remainder = remainder or (text if kind == "HypPart2" else None)
    text = flow([[" ".join(line) for line in lines] for lines in paragraphs])
    return Leaf(text, completes_word=bool(waiting and waiting.whole), remainder=remainder)
