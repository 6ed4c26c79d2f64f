"""A page's text with the calls to its editors' notes, and those notes in groups."""

from dataclasses import dataclass
from typing import get_args

from topoi.corpus import Aside, AsideKind
from topoi.i18n import _
from topoi_app.research.matching.passages import Segment


@dataclass(frozen=True)
class Note:
    kind: AsideKind
    text: str
    # Its place in the page's text, in characters. A note with a place has a number; a page number needs none.
    at: int | None
    number: int | None


def kind_name(kind: str) -> str:
    return {
        "commentary": _("Commentary"),
        "apparatus": _("Apparatus"),
        "summaries": _("Summaries"),
        "registers": _("Registers"),
        "translations": _("Translations"),
        "deletions": _("Deletions"),
        "headings": _("Headings"),
        "skipped": _("Skipped passages"),
        "running heads": _("Running heads"),
        "page numbers": _("Page numbers"),
        "boilerplate": _("Boilerplate"),
    }[kind]


def numbered(asides: list[Aside]) -> list[Note]:
    numbers = iter(range(1, len(asides) + 1))
    return [
        Note(*one, None if one.at is None or one.kind == "page numbers" else next(numbers)) for one in asides
    ]


def grouped(notes: list[Note]) -> dict[str, list[Note]]:
    listed = [note for note in notes if note.number or note.at is None]
    # Registers are long, and stand last as they do in a book.
    kinds = sorted(get_args(AsideKind), key=lambda kind: kind == "registers")
    groups = {kind_name(kind): [note for note in listed if note.kind == kind] for kind in kinds}
    return {name: own for name, own in groups.items() if own}


def with_calls(segments: list[Segment], notes: list[Note]) -> list[tuple[list[Segment], Note | None]]:
    """The text in stretches, each with the note that follows it."""
    stretches: list[tuple[list[Segment], Note | None]] = []
    waiting, passed = segments[::-1], 0
    for note in sorted(notes, key=lambda note: note.at or 0):
        if note.at is not None:
            stretch = []
            while waiting and passed < note.at:
                segment, length = waiting.pop(), note.at - passed
                stretch.append(Segment(segment.text[:length], segment.mark))
                if rest := segment.text[length:]:
                    waiting.append(Segment(rest, segment.mark))
                passed += len(stretch[-1].text)
            stretches.append((stretch, note))
    return [*stretches, (waiting[::-1], None)]
