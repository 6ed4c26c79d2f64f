"""Markdown, and its front matter in YAML or TOML."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers.columns import Columns
from topoi_pipeline.readers.decoding import read_text
from topoi_pipeline.readers.headings import headed
from topoi_pipeline.readers.html import html_text
from topoi_pipeline.readers.markup import html_tree
from topoi_pipeline.readers.names import web_address
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import Options, Reading, Source, chunked
from topoi_pipeline.readers.tables import date_notes

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*\w[\w -]* ?[:=])(?s:(.*?))\n(?:\1|\.\.\.)[ \t]*$", re.M
)
# CommonMark has no footnotes, and would take a short one for a link's address.
_FOOTNOTE_MARK = re.compile(r"^\[\^[\w-]+\]: *|\[\^[\w-]+\]", re.M)
# Obsidian's comments, and its links, of which the last part is shown.
_COMMENT = re.compile(r"%%[^%\n]+%%|^%%$(?s:.*?)^%%$", re.M)
_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]*)]]")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _split(path: Path) -> tuple[dict[str, Any], str]:
    import yaml

    text = read_text(path)
    if not (front := _FRONT.match(text)):
        return {}, text
    try:
        # Left as strings: YAML would make a number of the title 1.10, and refuse 29 February 1700.
        facts = tomllib.loads(front[2]) if front[1] == "+++" else yaml.load(front[2], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError) as error:
        cause = getattr(error, "problem", None) or error
        raise TopoiError(
            f"The front matter cannot be read ({cause}); put quotes around its values."
        ) from None
    if not isinstance(facts, dict):
        return {}, text
    return {name: held for name, held in facts.items() if _is_flat(held, 2)}, text[front.end() :]


def _is_flat(value: Any, depth: int) -> bool:
    """YAML's aliases can nest a short file's lists without end."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return inner is None or (depth > 0 and all(_is_flat(each, depth - 1) for each in inner))


def _inline(token: "Token") -> str:
    pieces, is_struck = [], False
    for child in token.children or ():
        if child.type in ("s_open", "s_close") or is_struck:
            is_struck = child.type != "s_close"
        elif child.type in ("text", "code_inline"):
            pieces.append(child.content)
        elif child.type.endswith("break") or (
            child.type == "html_inline" and child.content.startswith("<br")
        ):
            pieces.append("\n")
    return "".join(pieces).strip()


def _shown(link: re.Match[str]) -> str:
    """Nothing of a file that is embedded."""
    return "" if link[1] else link[2]


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each with its level as a heading."""
    level, number = 0, ""
    text = _WIKI_LINK.sub(_shown, _COMMENT.sub("", text))
    for token in _parser().parse(_FOOTNOTE_MARK.sub("", text)):
        if token.type == "heading_open":
            level = int(token.tag[1])
        elif token.type == "list_item_open" and token.info:
            # In "18. Januar" it belongs to the text.
            number = f"{token.info}{token.markup} "
        elif token.type == "inline":
            yield level, number + _inline(token)
            level, number = 0, ""
        elif token.type == "html_block":
            yield 0, html_text(html_tree(token.content))
        elif token.type in ("fence", "code_block"):
            yield 0, token.content.strip()


def _sheet(text: str) -> Sheet:
    return Sheet.of_text("\n\n".join(paragraph for _, paragraph in _paragraphs(text) if paragraph))


def sheets(path: Path) -> Iterator[Sheet]:
    """The file as one page of a folder."""
    yield _sheet(_split(path)[1])


def read(source: Source, options: Options) -> Reading:
    facts, text = _split(source.path)
    columns = Columns.of(facts, options.columns)
    (date, odd), metadata = columns.date(facts), columns.metadata(facts)
    volume = Volume(
        source.id,
        columns.get(facts, "title") or source.id,
        tuple(metadata.pop("author", ())),
        date,
        web_address(columns.get(facts, "url")),
        metadata,
        "the front matter",
    )
    if "\f" in text.strip():
        yield from printed(volume, map(_sheet, text.rstrip().split("\f")), options)
    else:
        yield from chunked(volume, headed(_paragraphs(text)), options)
    yield from (
        source.problem(note, fatal=False) for note in date_notes({odd: "front matter"} if odd else {})
    )
