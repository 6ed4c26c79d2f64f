"""A press database's export: many articles in one file, each with its own paper and date."""

import re
from collections.abc import Iterator

from topoi.corpus import Aside, Page, Volume
from topoi_pipeline.readers import mods
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.decoding import clean
from topoi_pipeline.readers.hyphens import join_hyphens
from topoi_pipeline.readers.issues import ARTICLE, kind_named
from topoi_pipeline.readers.names import web_address
from topoi_pipeline.readers.press_layouts import LAYOUTS, Clipping, Layout
from topoi_pipeline.readers.source import Options, Reading, Source, bounded

# A list of contents and the first article lie within so many characters.
_LOOKED_AT = 400_000
# The lines that a word processor's pages add.
_PAGE_OF = re.compile(r"(?:Page|Seite) \d+ (?:of|von|sur) \d+(?: ©.*)?")
_PAGE = re.compile(r"[;,]? *\b(?:Pg|Blz|S|Seite|p)\. ?(\w+(?:[-,] ?\w+)*)[^;]*")


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in clean(text).splitlines()]


def layout_of(text: str) -> Layout | None:
    """That of the export which begins with this text, if it is one."""
    near = []
    for sign in ("ument", "UMENT"):
        at = 0
        while (at := text.find(sign, at + 1, _LOOKED_AT)) > 0:
            near += _lines(text[max(0, at - 120) : at + 120])
    likely = [layout for layout in LAYOUTS if any(map(layout.marks, near))]
    lines = _lines(text[:_LOOKED_AT]) if likely else []
    return next((layout for layout in likely if any(map(layout.proves, lines))), None)


def articles(source: Source, text: str, options: Options) -> Reading | None:
    """None if the text is no such export."""
    layout = layout_of(text)
    return layout and _read(source, layout, text, options)


def _read(source: Source, layout: Layout, text: str, options: Options) -> Reading:
    lines = _lines(text)
    around = list(filter(_PAGE_OF.fullmatch, lines))
    clippings = []
    for clipping in layout.clippings([line for line in lines if not _PAGE_OF.fullmatch(line)]):
        clipping.headline = clipping.fields.get("title", clipping.headline)
        if clipping.headline or any(clipping.body):
            clippings.append(clipping)
        else:
            around += clipping.rest
    for position, clipping in enumerate(clippings, 1):
        clipping.rest += around if position == 1 else []
        volume = _volume(source, clipping, layout, position)
        yield from bounded(_page(clipping, volume, position), options)
    if bare := sum(not any(clipping.body) for clipping in clippings):
        cause = f"{bare:,} of its {len(clippings):,} articles are only a headline; export the full text."
        yield source.problem(cause, fatal=False)


def _page(clipping: Clipping, volume: Volume, position: int) -> Page:
    fields = clipping.fields
    page = fields.get("page") or next(iter(_PAGE.findall(fields.get("section", ""))), None)
    body = re.sub(r"\n{3,}", "\n\n", "\n".join(clipping.body).strip())
    # The lead is often the text's first words again.
    lead = "" if fields.get("lead", "")[:40] in " ".join(body.split()) else fields["lead"]
    text = join_hyphens("\n\n".join(filter(None, [clipping.headline, lead, body])))
    asides = (
        Aside("summaries", fields.get("summary", "")),
        Aside("boilerplate", "\n".join(filter(None, clipping.rest))),
    )
    return Page(
        f"{volume.id}-a{position}",
        volume,
        page if page and page.lower() not in ("n/a", "null", "0") else "",
        text,
        clipping.headline[:200] or None,
        web_address(fields.get("url")),
        article=True,
        asides=tuple(aside for aside in asides if aside.text),
    )


def _authors(byline: str) -> Iterator[str]:
    names = re.split(r";| and | und | et ", re.sub(r"(?i)^(?:by|von|par|por|di|door) ", "", byline))
    return filter(None, map(str.strip, names))


def _volume(source: Source, clipping: Clipping, layout: Layout, position: int) -> Volume:
    """The articles of one paper and day make a volume, as they made an issue."""
    fields = clipping.fields
    paper, written = fields.get("newspaper", "").partition(";")[0].strip(), fields.get("date", "")
    # An edition or a time of day may follow.
    date = parse_date(re.sub(r"(?<=\d{4})[ ,].*", "", written))
    said = {
        "newspaper": paper,
        "kind": kind_named(fields.get("kind", "")) or ARTICLE,
        "section": _PAGE.sub("", fields.get("section", "")).partition(";")[0].strip(),
        "language": mods.language(fields.get("language", "").partition(";")[0].strip()),
        "identifier": fields.get("identifier"),
    }
    name = "_".join(re.findall(r"[^\W_]+", paper)[:6])
    return Volume(
        "-".join(filter(None, [source.id, name, str(date or position)])),
        paper or source.id,
        tuple(_authors(fields.get("author", ""))),
        date,
        metadata={name: [value] for name, value in said.items() if value},
        # The date in its name is that of the export.
        datable=False,
        dated_by=f"the export of {layout.name}",
    )
