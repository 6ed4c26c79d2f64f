"""Making one word of the halves that ALTO marks."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from topoi_pipeline.readers.hyphens import MARKS, SOFT, mend
from topoi_pipeline.readers.sheets import Line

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

    @property
    def printed(self) -> str:
        return self.text.rstrip(MARKS) + "-"

    def give_up(self) -> None:
        """Its end is in another text. A hyphen would join it to whatever follows here."""
        self.line[self.index] = self.text.rstrip(MARKS)

    def is_ended_by(self, text: str, kind: str | None, whole: str | None) -> bool:
        if kind == "HypPart2":
            return (
                not whole
                or not self.whole
                or whole in (self.whole, *self.rivals)
                or _core(text) in self.whole
            )
        whole = self.whole or ""
        return kind is None and text[0] in whole and _core(self.text.rstrip(MARKS) + text) == _core(whole)

    def end(self, text: str, whole: str | None) -> None:
        head, whole = self.text.rstrip(MARKS), self.whole or whole
        written = head + text
        tail, core = re.match(r"\w+", text), _core(head)
        # OCR engines also mark "Ein-" and "und" as the halves of one word.
        between = mend(core, "-", tail[0], context=" ".join(self.line)) if tail and core else ""
        if between and (not whole or _core(whole) in (_core(written), _core(f"{head}-{text}"))):
            whole = head + between + text
        elif whole and whole != written and whole == _core(whole) and (word := _WORD.search(written)):
            whole = written[: word.start()] + whole + written[word.end() :]
        self.line[self.index] = (whole or written).rstrip(SOFT)


def _core(text: str) -> str:
    return word[0] if (word := _WORD.search(text)) else ""


class Joined(NamedTuple):
    paragraphs: list[list[str]]
    # Whether the last word is spelt out though its end is yet to come, and the end of such a word.
    completes_word: bool
    remainder: str | None


def joined(paragraphs: list[list[Line]], closed: bool) -> Joined:
    """If the text is `closed`, nothing continues it: a half whose end is elsewhere stays a half."""
    made: list[list[str | list[str]]] = []
    waiting: _FirstHalf | None = None
    remainder = None
    for lines in paragraphs:
        made.append([])
        for words in lines:
            if isinstance(words, str):
                if not waiting:
                    made[-1].append(words)
                    continue
                words = list(words.split())
            line: list[str] = []
            before = None
            made[-1].append(line)
            for word in words:
                if isinstance(word, str):
                    if word and waiting and waiting.is_ended_by(word, None, None):
                        waiting.end(word, None)
                        waiting = None
                    elif word:
                        line.append(word)
                    before = None if word else before
                    continue
                text, kind, whole = word
                if kind == "HYP":
                    spelt_out = waiting and waiting.line is line
                    if line and not spelt_out and line[-1][-1] not in MARKS:
                        line[-1] += text
                    continue
                # Chronicling America repeats a half for each reading that the OCR engine considered.
                is_rival = kind in ("HypPart1", "HypPart2") and kind == before
                before = kind
                if is_rival:
                    if waiting:
                        waiting.rivals += (whole,)
                elif waiting and (text or kind) and waiting.is_ended_by(text, kind, whole):
                    waiting.end(text, whole)
                    waiting = None
                elif kind == "HypPart1" or (whole and not kind and whole.startswith(text.rstrip(MARKS))):
                    if waiting and closed:
                        waiting.give_up()
                    waiting = _FirstHalf(line, len(line), text, whole)
                    line.append(whole or waiting.printed)
                elif text:
                    line.append(text)
                    remainder = remainder or (text if kind == "HypPart2" else None)
    if waiting and closed:
        waiting.give_up()
    texts = [[line if isinstance(line, str) else " ".join(line) for line in lines] for lines in made]
    return Joined(texts, bool(waiting and waiting.whole and not closed), remainder)
