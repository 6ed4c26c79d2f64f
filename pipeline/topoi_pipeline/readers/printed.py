"""From printed sheets to pages of running text."""

from collections.abc import Iterable, Iterator

from topoi.corpus import Aside, Page, Volume
from topoi_pipeline.readers.google_notice import without_notice
from topoi_pipeline.readers.halves import joined
from topoi_pipeline.readers.hyphens import flow, join_hyphens
from topoi_pipeline.readers.running_heads import without_heads
from topoi_pipeline.readers.sheets import Sheet, spelt
from topoi_pipeline.readers.source import Leaf, Options, paged


def printed(volume: Volume, sheets: Iterable[Sheet], options: Options) -> Iterator[Page]:
    """A page for each sheet, without its running heads, and with its divided words whole."""
    return paged(volume, map(leaf_of, without_heads(without_notice(sheets))), options)


def leaf_of(sheet: Sheet, closed: bool = False) -> Leaf:
    """`closed` says that no other sheet continues it."""
    asides, blocks = list(sheet.asides), []
    for block in sheet.blocks:
        if block.role == "running heads" or block.role == "page numbers":
            asides.append(Aside(block.role, " ".join(map(spelt, block.lines))))
        else:
            blocks.append(block)
    leaf = Leaf("", sheet.label, sheet.chapter, sheet.url, sheet.image, key=sheet.key, asides=tuple(asides))
    if sheet.plain:
        leaf.text = join_hyphens("\n\n".join("\n".join(map(spelt, block.lines)) for block in blocks))
        return leaf
    end = len(blocks)
    while end and (blocks[end - 1].role == "note" or not any(blocks[end - 1].lines)):
        end -= 1
    end = end or len(blocks)
    body, leaf.completes_word, leaf.remainder = joined([block.lines for block in blocks[:end]], closed)
    leaf.text = flow(body)
    if end < len(blocks):
        leaf.notes = flow(joined([block.lines for block in blocks[end:]], closed=True).paragraphs)
    return leaf
