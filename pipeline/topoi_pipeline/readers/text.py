"""Plain text: with form feeds between pages or without, and Project Gutenberg's files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter

from topoi.corpus import Aside, Page, Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import press
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.decoding import line_blocks, squeeze
from topoi_pipeline.readers.google_notice import notice_end
from topoi_pipeline.readers.hyphens import MARKS, join_hyphens
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import Leaf, Options, Reading, Source, paged

# Begins with a literal, which the regex engine finds much faster than the start of a line.
_START = re.compile(
    r"\*(?<![^\n]\*)(?:\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*{3}"
    r"|END\*? ?THE SMALL PRINT.*)",
    re.I,
)
_END = re.compile(r"\n[ *]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I)
_CREDIT = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by|Transcribed from)"
    r".{0,600}?\n[ \t]*\n",
    re.S | re.I,
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")


def read(source: Source, options: Options) -> Reading:
    rest = map(_trimmed, line_blocks(source.path))
    first = next(rest, "")
    # A last line without its end comes by itself, and may be what tells a short file's kind.
    first += next(rest, "") if len(first) < 100_000 else ""
    if len(_CONTROL.findall(first, 0, 4000)) > 100:
        raise TopoiError("This is binary data, not text; give it its true file extension or remove it.")
    volume = Volume(source.id, source.id)
    blocks: Iterable[str] = chain([first], rest)
    # What Project Gutenberg or Google puts before and after the book.
    around: list[str] = []
    if start := _START.search(first, 0, 30_000):
        volume = _gutenberg_volume(source.id, first[: start.start()])
        credit = _CREDIT.match(first, start.end())
        around.append(first[: (credit or start).end()])
        blocks = _until_licence(chain([first[len(around[0]) :]], rest), around)
    elif end := notice_end(first):
        around.append(first[:end])
        blocks = chain(["\f" * first.count("\f", 0, end) + first[end:]], rest)
    if not start and press.layout_of(first):
        yield from press.articles(source, "".join(blocks), options) or ()
    elif "\f" in first and ("\f" in first.rstrip() or len(first) < 10_000):
        yield from _ending(printed(volume, map(Sheet.of_text, _between_form_feeds(blocks)), options), around)
    else:
        texts = chunks(map(join_hyphens, _whole_words(blocks)), options.chunk_words)
        yield from _ending(paged(volume, map(Leaf, texts), options, chunk=True), around)


def _trimmed(block: str) -> str:
    """Without spaces at the ends of lines."""
    return "\n".join(line.rstrip(" \t") for line in block.split("\n")) if " \n" in block else block


def _whole_words(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, in blocks that do not end in a divided word."""
    held = ""
    for block in blocks:
        held += block
        if not held[-80:].rstrip().endswith(tuple(MARKS)) or len(held) > 8 * len(block):
            yield held
            held = ""
    yield held


def _between_form_feeds(blocks: Iterable[str]) -> Iterator[str]:
    def numbered() -> Iterator[tuple[int, str]]:
        page = 0
        for block in blocks:
            pieces = block.split("\f")
            yield from enumerate(pieces, page)
            page += len(pieces) - 1

    held = None
    for _, pieces in groupby(numbered(), itemgetter(0)):
        if held is not None:
            yield held
        held = "".join(piece for _, piece in pieces)
    # A form feed ends a page; after the last one no page begins.
    if held and held.strip():
        yield held


def _until_licence(blocks: Iterator[str], around: list[str]) -> Iterator[str]:
    for block in blocks:
        # Far quicker than trying the pattern at every line.
        first = min(at % (len(block) + 1) for at in map(block.find, ("UTENBERG", "utenberg")))
        if end := _END.search("\n" + block, max(0, first - 200)):
            around.append("".join([block[end.start() :], *blocks]))
            yield block[: end.start()]
            return
        yield block


def _ending(pages: Iterator[Page], around: list[str]) -> Iterator[Page]:
    """The last page accounts for what was left out, which is known only by then."""
    if last := next(pages, None):
        for page in pages:
            yield last
            last = page
        yield replace(last, asides=(*last.asides, *(Aside("boilerplate", text) for text in around)))


def _gutenberg_volume(volume_id: str, header: str) -> Volume:
    fields = {
        name.lower(): squeeze(value)
        for name, value in re.findall(r"^([A-Z][A-Za-z ]+): *(.+(?:\n[ \t]+\S.*)*)", header, re.M)
    }
    author = fields.get("author") or fields.get("authors")
    return Volume(
        volume_id,
        fields.get("title", volume_id),
        (author,) if author else (),
        # The release date is the e-book's, not the book's.
        parse_date(fields.get("original publication", "")),
        metadata={name: [fields[name]] for name in ("language", "translator", "editor") if name in fields},
        dated_by="Project Gutenberg's header",
        # Its name is the e-book's number.
        datable=False,
    )
