"""A concept as she typed it."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from topoi import words
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.question import keywords
from topoi_app.research.question.typed import SWITCHES, Typed

MAX_SEEDS = 200
MAX_TOPICS = 100
# Stands in a concept whose topics she has all unticked.
NO_TOPICS = "topics:none"
LESSON = "lesson:"
# A pasted list has a line or a cell for each seed.
_PART = rf"(?:{SWITCHES}|[^,;\n\r\t，、؛،])+"


@dataclass(frozen=True)
class Wording:
    """The parts of a `concept` parameter."""

    words: tuple[Typed, ...] = ()
    # None: no topic is named, so they are preselected.
    topics: tuple[TopicId, ...] | None = None
    excluded_words: tuple[str, ...] = ()
    excluded_topics: tuple[TopicId, ...] = ()
    # Changes to what is preselected. They leave each ranking its own choice.
    added_topics: tuple[TopicId, ...] = ()
    unticked_topics: tuple[TopicId, ...] = ()
    unticked_words: tuple[str, ...] = ()
    # One at most.
    lessons: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Wording":
        parts = dict.fromkeys(" ".join(part.split()) for part in re.findall(_PART, text))
        typed: dict[str, list[str]] = defaultdict(list)
        topics: dict[str, list[TopicId]] = defaultdict(list)
        for part in parts:
            name = part.lstrip("-−–+~ ")
            sign = part[0] if part[:1] in ("+", "~") else "-" * (name != part)
            if topic := TopicId.parse(name):
                topics[sign].append(topic)
            elif part.startswith(LESSON):
                typed[LESSON].append(part.removeprefix(LESSON).strip())
            elif part != NO_TOPICS and words.keys(name):
                typed[sign.strip("+")].append(name)
        return cls(
            tuple(map(Typed.parse, typed[""])),
            tuple(topics[""]) if topics[""] or NO_TOPICS in parts else None,
            tuple(typed["-"]),
            tuple(topics["-"]),
            tuple(topics["+"]),
            tuple(topics["~"]),
            tuple(typed["~"]),
            tuple(typed[LESSON]),
        )

    @property
    def seeds(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @property
    def typed(self) -> str:
        """The words, as they stand in her input field."""
        return ", ".join([*map(str, self.words), *(f"-{word}" for word in self.excluded_words)])

    @property
    def ticked(self) -> str:
        """What she chooses by other means."""
        named = [] if self.topics is None else list(map(str, self.topics)) or [NO_TOPICS]
        signed = {
            "+": self.added_topics,
            "~": self.unticked_topics + self.unticked_words,
            "-": self.excluded_topics,
            LESSON: self.lessons,
        }
        return ",".join([*named, *(f"{sign}{each}" for sign, own in signed.items() for each in own)])

    @property
    def named_topics(self) -> tuple[TopicId, ...]:
        return (*(self.topics or ()), *self.added_topics, *self.unticked_topics, *self.excluded_topics)

    def __str__(self) -> str:
        return ",".join(filter(None, [self.typed.replace(", ", ","), self.ticked]))

    @property
    def spoken(self) -> str:
        """All of it, for a reader."""
        listed = str(self.without("lessons")).replace(",", ", ")
        return (
            _("%(words)s (taught: lesson %(id)s)", words=listed, id=self.lessons[0])
            if self.lessons
            else listed
        )

    def reworded(self, change: Callable[[Typed], Typed]) -> "Wording":
        return replace(self, words=tuple(map(change, self.words)))

    def with_seeds(self, *seeds: str) -> "Wording":
        return replace(self, words=(*self.words, *(Typed(seed) for seed in seeds if seed not in self.seeds)))

    @property
    def is_narrowed(self) -> bool:
        """By something that her input field does not show."""
        return bool(self.excluded_topics or self.unticked_words or self.lessons)

    def without(self, part: str) -> "Wording":
        return self._with(part, ())

    def toggled(self, part: str, value: object) -> "Wording":
        listed = getattr(self, part) or ()
        return self._with(
            part, tuple(each for each in listed if each != value) if value in listed else (*listed, value)
        )

    def _with(self, part: str, values: Any) -> "Wording":
        return replace(self, **{part: values})


def check_size(wording: Wording) -> None:
    if len(wording.words) + len(wording.excluded_words) > MAX_SEEDS or len(wording.named_topics) > MAX_TOPICS:
        raise TopoiError(
            _(
                "A concept can have %(seeds)s words and %(topics)s topics; leave some out.",
                seeds=MAX_SEEDS,
                topics=MAX_TOPICS,
            )
        )
    if len(wording.lessons) > 1:
        raise TopoiError(_("A concept can have one lesson; leave the others out."))
    keywords.check_size(wording.typed)


def as_seed(name: str) -> str:
    """Without the commas, signs and stars that mean something in a concept."""
    pieces = words.split(name)[1:-1]
    return "".join(piece if at % 2 == 0 or piece in ("", "-") else " " for at, piece in enumerate(pieces))
