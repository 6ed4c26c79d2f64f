"""What people have called topics, carried from build to build.

A label stays stored with the build in which it was given, and no row is ever changed: which labels stand,
and which topics they name in the served build, is worked out when they are read.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from topoi.errors import NotFound, TopoiError
from topoi.i18n import _
from topoi_app.research.corpus.build import Build, Label
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.question.carry import Successor, earlier_words, successor
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.owned import VISIBLE

MAX_LABEL = 100
# Whose private labels count beside the shared ones. They come from the time when the portal was personal.
reader: ContextVar[str | None] = ContextVar("reader", default=None)


@dataclass(frozen=True)
class Given:
    """A label as it was given, and the topic that it names now."""

    id: int
    build: str
    topic: str
    words: str
    text: str | None
    hidden: bool
    now: Successor | None
    owner: str = ""
    shared: bool = False
    created: str | None = None
    # The label that was deleted, if this is the record of that.
    deletes: int | None = None

    @property
    def label(self) -> Label:
        return Label(self.text, self.hidden)

    @property
    def says_something(self) -> bool:
        return bool(self.text) or self.hidden


@dataclass(frozen=True)
class Placed:
    """All labels, seen from one build by one reader."""

    labels: dict[str, Label]
    # Where each of them comes from.
    given: dict[str, Given]
    # Those that were given to a topic with other words, or another number.
    carried: dict[str, Given]
    # Those that stand, but are on no topic: they have no close match, or it has another label.
    stranded: list[Given]
    # Every change, the latest first.
    history: list[Given]

    def history_of(self, topic: str) -> list[Given]:
        return [each for each in self.history if each.now and each.now.topic == topic]


class Labels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._revision: tuple[float, int] = (-1.0, 0)
        self._doubted = 0.0

    def doubt(self) -> None:
        """Look for anyone's writes at the next reading: once a request, which reads hundreds of times."""
        self._doubted = time.monotonic()

    def of(self, build: Build) -> Mapping[str, Label]:
        return self.placed(build).labels

    def placed(self, build: Build) -> Placed:
        now, (checked, revision) = time.monotonic(), self._revision
        if checked <= self._doubted:
            revision = self._workspace.revision()
            self._revision = now, revision
        return _placed(build, self._workspace, reader.get(), revision)

    def give(self, build: Build, made_in: str, topic: str, label: Label, owner: str) -> None:
        """`made_in` is the build on her screen, which may have been replaced while she typed."""
        text = " ".join((label.text or "").split())
        if len(text) > MAX_LABEL:
            raise TopoiError(_("A label can have %(most)s characters; shorten it.", most=MAX_LABEL))
        if made_in == build.id:
            topic = str(build.topic(topic))
        if not (words := earlier_words(build, made_in, topic)):
            raise NotFound(_("Build %(build)s had no topic “%(topic)s”.", build=made_in, topic=topic))
        given = Given(0, made_in, topic, ", ".join(words), text or None, label.hidden, None, shared=True)
        self._add([given], owner)

    def discard(self, build: Build, number: int, owner: str) -> None:
        """Delete a label that is on no topic of this build."""
        stranded = self.placed(build).stranded
        self._add([replace(each, deletes=number) for each in stranded if each.id == number], owner)

    def restore(self, build: Build, number: int, owner: str) -> None:
        """Give a label of the history again: to its topic in this build, if it has one."""
        for each in self.placed(build).history:
            if each.id == number:
                made_in, topic = (build.id, each.now.topic) if each.now else (each.build, each.topic)
                words = ", ".join(earlier_words(build, made_in, topic)) if each.now else each.words
                self._add([replace(each, build=made_in, topic=topic, words=words, deletes=None)], owner)

    def share(self, build: Build, owner: str) -> None:
        """Her private labels that are on topics; not what they said before."""
        private = (each for each in self.placed(build).given.values() if not each.shared)
        self._add([replace(each, shared=True) for each in private], owner)

    def _add(self, changes: list[Given], owner: str) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._workspace.writing() as connection:
            connection.executemany(
                "INSERT INTO labels (build, topic, words, text, hidden, owner, shared, created, deletes) "
                "VALUES (:build, :topic, :words, :text, :hidden, :owner, :shared, :created, :deletes)",
                # A personal portal shares nothing, or it would be public on the day that it gets accounts.
                [
                    vars(each) | {"owner": owner, "shared": each.shared and bool(owner), "created": now}
                    for each in changes
                ],
            )
        self.doubt()


@remembered(32)
def _placed(build: Build, workspace: Workspace, reader: str | None, _revision: int) -> Placed:
    rows = workspace.rows(f"SELECT * FROM labels WHERE {VISIBLE} ORDER BY id", reader)
    stored = (Given(**row, now=_successor(build, row["build"], row["topic"])) for row in rows)
    return place([replace(each, hidden=bool(each.hidden), shared=bool(each.shared)) for each in stored])


def place(history: list[Given]) -> Placed:
    stranded: list[Given] = []
    rivals: dict[str, list[Given]] = defaultdict(list)
    for each in _standing(history):
        (rivals[each.now.topic] if each.now else stranded).append(each)
    given, carried = {}, {}
    for topic in sorted(rivals, key=lambda name: TopicId.parse(name) or ()):
        best = choose(rivals[topic])
        stranded += [each for each in rivals[topic] if each.label != best.label]
        if best.says_something:
            given[topic] = best
            if not (best.now and best.now.is_same and best.topic == topic):
                carried[topic] = best
    labels = {topic: each.label for topic, each in given.items()}
    return Placed(labels, given, carried, [each for each in stranded if each.says_something], history[::-1])


def _standing(history: list[Given]) -> Iterable[Given]:
    """The last word on each topic of each build. Nobody replaces a private label but its owner."""
    found: dict[tuple[str, str, str | None], Given] = {}
    for each in history:
        if each.deletes:
            found = {key: other for key, other in found.items() if other.id != each.deletes}
        else:
            found.pop((each.build, each.topic, each.owner), None)
            found[each.build, each.topic, None if each.shared else each.owner] = each
    return sorted(found.values(), key=lambda each: each.id)


def choose(rivals: list[Given]) -> Given:
    """Which of the labels that have come to one topic, oldest first, is its label."""
    latest = {(each.build, each.topic): each for each in rivals}.values()
    # Several topics of one build may have become one.
    ordered = sorted(latest, key=lambda each: (each.says_something, each.now and each.now.similarity))
    closest = {each.build: each for each in ordered}.values()
    # A label given to these very words outranks one that was carried; otherwise the last word counts.
    return max(closest, key=lambda each: (bool(each.now and each.now.is_same), each.id))


@remembered(20_000)
def _successor(build: Build, earlier: str, topic: str) -> Successor | None:
    try:
        return successor(build, earlier, topic)
    except NotFound:
        # The folder of builds was deleted, and with it that build's words.
        return None
