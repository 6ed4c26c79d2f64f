"""XInclude, of files in the source's own folder and no others.

A whole document that a corpus includes is a source of its own, which inherits that corpus's header.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from topoi.archives import DAMAGE
from topoi.errors import TopoiError
from topoi_pipeline.readers import limits
from topoi_pipeline.readers.decoding import byte_blocks, read_text, whole
from topoi_pipeline.readers.markup import Element, local, parse, sniff
from topoi_pipeline.readers.names import inside, printable, stem
from topoi_pipeline.readers.source import File, Source
from topoi_pipeline.readers.tei.register import own_id
from topoi_pipeline.runner import Runner

_INCLUDE, _FALLBACK = (f"{{http://www.w3.org/2001/XInclude}}{name}" for name in ("include", "fallback"))
_POINTER = re.compile(
    r"([\w.-]+)|element\(([\w.-]*)((?:/[1-9]\d{0,8})*)\)|xpointer\(id\(['\"]([\w.-]+)['\"]\)\)"
)
_FILES_A_TASK = 500


@dataclass
class Included:
    """What a file has drawn in."""

    folder: Path
    parts: list[Path] = field(default_factory=list)
    members: list[Path] = field(default_factory=list)
    # What could not be included, and whether text is lost with it.
    faults: list[tuple[str, bool]] = field(default_factory=list)
    size: int = 0

    def expand(self, root: Element, chain: tuple[Path, ...]) -> None:
        """`chain` leads from the source to the file that `root` is in."""
        while (include := next(root.iterdescendants(_INCLUDE), None)) is not None:
            for include in [one for one in root.iterdescendants(_INCLUDE) if not _is_in_fallback(one)]:
                self._replace(include, chain)

    def _replace(self, include: Element, chain: tuple[Path, ...]) -> None:
        parent = include.getparent()
        assert parent is not None
        try:
            found = self._content(include, local(parent), chain)
        except TopoiError as error:
            if self.size > limits.DOCUMENT_BYTES:
                raise
            if (found := include.find(_FALLBACK)) is None:
                in_header = next(include.iterancestors("{*}teiHeader", "{*}standOff"), None) is not None
                self.faults.append(
                    (f"It includes {include.get('href') or include.get('xpointer')}. {error}", not in_header)
                )
        found = etree.Element(_FALLBACK) if found is None else found
        found.tail = include.tail
        parent.replace(include, found)

    def _content(self, include: Element, parent: str, chain: tuple[Path, ...]) -> Element | None:
        here, pointer = chain[-1], include.get("xpointer")
        link = str(here.parent.relative_to(self.folder) / unquote(include.get("href") or here.name))
        path = inside(self.folder, link)
        if not path or any(part.startswith(".") for part in path.relative_to(self.folder).parts):
            raise TopoiError("That file is missing, or outside this one's folder; put it there.")
        is_text = include.get("parse") == "text"
        if len(chain) > limits.INCLUDE_DEPTH or (path in chain and not (pointer or is_text)):
            raise TopoiError("That file leads back to this one, or is nested too deep; correct it.")
        if parent in ("teiCorpus", "TEI") and not (pointer or is_text) and sniff(path) == "tei":
            self.members.append(path)
            return None
        self.parts.append(path)
        # Small files that each include the next many times over would never end.
        self.size += max(path.stat().st_size, limits.DOCUMENT_BYTES // limits.INCLUDES)
        if self.size > limits.DOCUMENT_BYTES:
            raise TopoiError("What it includes is past the limit of one document; split it into several.")
        holder = etree.Element(_FALLBACK)
        if is_text:
            holder.text = re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", read_text(path))
        else:
            holder.append(_pointed(parse(path), pointer))
            holder[0].tail = None
            self.expand(holder, (*chain, path))
        return holder


def _is_in_fallback(include: Element) -> bool:
    return next(include.iterancestors(_INCLUDE), None) is not None


def _pointed(root: Element, pointer: str | None) -> Element:
    if not pointer:
        return root
    if match := _POINTER.fullmatch(pointer):
        key = match[1] or match[2] or match[4]
        steps = [int(step) for step in (match[3] or "").split("/")[1:]]
        with suppress(StopIteration, IndexError):
            found = (
                next(one for one in root.iter() if own_id(one) == key) if key else [root][steps.pop(0) - 1]
            )
            for step in steps:
                found = found[step - 1]
            return found
    raise TopoiError(f"Topoi finds no `{pointer}` there; point at an element by its id.")


def load(path: Path, line_break: str | None = None) -> tuple[Element, Included]:
    """A file with what it includes."""
    root = parse(path, line_break=line_break)
    if next(root.iter(_INCLUDE), None) is None:
        return root, Included(path.parent)
    included = Included(path.parent.resolve())
    included.expand(root, (included.folder / path.name,))
    etree.strip_tags(root, _FALLBACK)
    return root, included


def _survey(paths: list[Path]) -> list[tuple[list[Path], list[Path], bool]]:
    """Each file's parts and members, and whether there is anything else to read or to report in it."""
    found: list[tuple[list[Path], list[Path], bool]] = []
    for path in paths:
        found.append(([], [], True))
        # What is wrong with a file is said when it is read.
        with suppress(TopoiError, OSError, *DAMAGE):
            content = b"".join(whole(byte_blocks(path), path))
            if b"/XInclude" in (content.replace(b"\0", b"") if b"\0" in content[:8] else content):
                root, included = load(path)
                is_more = (
                    bool(included.faults) or next(root.iter("{*}text", "{*}sourceDoc"), None) is not None
                )
                found[-1] = (
                    list(dict.fromkeys(included.parts)),
                    included.members,
                    is_more or not included.members,
                )
    return found


def tei_sources(files: list[File], runner: Runner) -> tuple[list[Source], set[Path]]:
    """The sources among TEI files, and all the files that they are made of."""
    known = {file.path: file for file in files}
    parts: dict[Path, list[Path]] = {}
    corpus_of: dict[Path, Path] = {}
    empty = set()
    while waiting := [path for path in known if path not in parts]:
        batches = [waiting[at : at + _FILES_A_TASK] for at in range(0, len(waiting), _FILES_A_TASK)]
        surveys = [one for batch in runner.map("Following includes", _survey, batches) for one in batch]
        for path, (parts[path], members, is_more) in zip(waiting, surveys, strict=True):
            empty |= set() if is_more else {path}
            for member in members:
                corpus_of.setdefault(member, path)
                name = known[path].name.parent / printable(
                    member.relative_to(path.parent.resolve()).as_posix()
                )
                known.setdefault(member, File(member, name, "tei"))
    drawn = {part for path, own in parts.items() for part in own if part != path}
    found = []
    for path, file in known.items():
        if path not in empty and (
            path not in drawn or (parts[path] and all(path in parts.get(one, ()) for one in parts[path]))
        ):
            within = tuple(_corpora(path, corpus_of))
            linked = (*within, *(part for one in (path, *within) for part in parts[one]))
            found.append(Source(stem(file.name.name), file.name, "tei", (file,), linked, within=within))
    return found, drawn | known.keys()


def _corpora(path: Path, corpus_of: dict[Path, Path]) -> Iterator[Path]:
    seen = {path}
    while (path := corpus_of.get(path, path)) not in seen:
        seen.add(path)
        yield path
