"""ALTO, in every version."""

from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from topoi_pipeline.readers.hyphens import MARKS
from topoi_pipeline.readers.markup import Element, contents, local, parse
from topoi_pipeline.readers.sheets import END, Block, Half, Line, Role, Sheet, printed_number, role_named

_BLOCKS = ("{*}TextBlock", "{*}ComposedBlock", "{*}Illustration", "{*}GraphicalElement")
# The type of what stands in each margin, and its most words: layout analysis puts footnotes there too.
_MARGINS = {
    "TopMargin": ("header", 20),
    "BottomMargin": ("footer", 6),
    "LeftMargin": ("marginalia", 0),
    "RightMargin": ("marginalia", 0),
}


def sheets(path: Path, wanted: Set[str] = frozenset()) -> Iterator[Sheet]:
    """`wanted` are the ids of blocks, lines and words whose spans are asked for."""
    root = parse(path, blanks_matter=False, idle="SP")
    if (first := next(root.iter("{*}String"), None)) is not None and "}CONTENT" in " ".join(first.keys()):
        _drop_attribute_prefixes(root)
    image = next(iter(contents(root, "Description/sourceImageInformation/fileName")), None)
    order = [ref.get("REF", "") for ref in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
    ranks = {name: rank for rank, name in enumerate(" ".join(order).split())}
    tags = {
        tag.get("ID"): tag.get("LABEL")
        for tag in root.iterfind("{*}Tags/*")
        if local(tag) != "NamedEntityTag"
    }
    for page in list(root.iter("{*}Page")) or [root]:
        elements = list(page.iter("{*}TextBlock")) or [page]
        sheet = Sheet(image=image)
        for position, element in enumerate(elements if wanted else ()):
            for holder in (element, *element.iterancestors()):
                if (name := holder.get("ID")) in wanted:
                    sheet.mark(name, (position, 0, 0), (position, END, END))
        if finer := wanted - sheet.spans.keys():
            sheet.pictures = {name for block in page.iter(*_BLOCKS) if (name := block.get("ID")) in finer}
            finer -= sheet.pictures
        marked = _marked_lines(page, finer)
        blocks = {element: _block(element, at, marked, finer, sheet) for at, element in enumerate(elements)}
        # Some programs put all of a page into its margin.
        has_body = any(
            local(element.getparent()) not in _MARGINS for element in elements if element is not root
        )
        for element, block in blocks.items():
            block.role = _role(element, block.lines, tags, has_body)
        if ranks:
            elements.sort(key=lambda element: _rank(element, ranks))
        else:
            elements.sort(key=lambda element: blocks[element].role == "note")
            elements = _chained(_by_rows(elements, page, blocks), page)
        sheet.blocks = [blocks[element] for element in elements]
        sheet.label = page.get("PRINTED_IMG_NR", "").strip()
        sheet.label = sheet.label or printed_number(sheet.blocks)
        yield sheet


def _drop_attribute_prefixes(root: Element) -> None:
    for element in root.iter():
        element.attrib.update({name.rpartition("}")[2]: value for name, value in element.items()})


def _measure(element: Element, name: str) -> float:
    try:
        return float(element.get(name, 0))
    except ValueError:
        return 0


def _block(element: Element, position: int, marked: Set[Element], wanted: Set[str], sheet: Sheet) -> Block:
    top, height = _measure(element, "VPOS"), _measure(element, "HEIGHT")
    block = Block([], extent=(top, top + height) if height else None, position=position)
    for number, line in enumerate(element.iter("{*}TextLine")):
        if wanted and (name := line.get("ID")) in wanted:
            sheet.mark(name, (position, number, 0), (position, number, END))
        if line not in marked:
            block.lines.append(" ".join(" ".join([string.get("CONTENT", "") for string in line]).split()))
            continue
        strings = list(line.iterchildren("{*}String", "{*}HYP"))
        block.lines.append(list(map(_word, strings)))
        for index, string in enumerate(strings if wanted else ()):
            if (name := string.get("ID")) in wanted:
                # A hyphen goes with the word before it.
                last = index + (index + 2 == len(strings) and strings[-1].tag.endswith("HYP"))
                sheet.mark(name, (position, number, index), (position, number, last))
    return block


def _word(string: Element) -> str | Half:
    text = string.get("CONTENT", "").strip()
    if len(text) < 4 and not text.isalpha() and string.tag.endswith("HYP"):
        return Half(text if len(text) == 1 and text in MARKS else "-", "HYP", None)
    text = text or "".join(glyph.get("CONTENT", "") for glyph in string.iterchildren("{*}Glyph"))
    kind, whole = string.get("SUBS_TYPE"), string.get("SUBS_CONTENT")
    return Half(text, kind, whole) if whole or (kind and text) else text


def _marked_lines(page: Element, wanted: Set[str]) -> set[Element]:
    """Those that are more than the CONTENT of their words, or of which single words are wanted."""
    named = [string for string in page.iter("{*}String") if string.get("ID") in wanted] if wanted else []
    parts = (
        value.getparent()
        for value in page.xpath("descendant::*/@SUBS_TYPE") + page.xpath("descendant::*/@SUBS_CONTENT")
    )
    spelt = (glyph.getparent() for glyph in page.iter("{*}Glyph") if not glyph.getparent().get("CONTENT"))
    return {part.getparent() for part in (*named, *parts, *spelt, *page.iter("{*}HYP"))}


def _role(element: Element, lines: list[Line], tags: dict[str, str], has_body: bool) -> Role:
    holder = element
    while holder is not None and (name := local(holder)) not in ("PrintSpace", "Page"):
        for kind in (holder.get("TYPE"), *(map(tags.get, holder.get("TAGREFS", "").split()) if tags else ())):
            if kind and (role := role_named(kind, lines)) != "text":
                return role
        if has_body and name in _MARGINS:
            kind, longest = _MARGINS[name]
            role = role_named(kind, lines, longest)
            return "note" if role == "text" and name == "BottomMargin" else role
        holder = holder.getparent()
    return "text"


def _rank(block: Element, ranks: dict[str, int]) -> int:
    return min(
        ranks.get(element.get("ID"), len(ranks)) for element in (block, *block.iterancestors(), *block)
    )


def _by_rows(elements: list[Element], page: Element, blocks: dict[Element, Block]) -> list[Element]:
    """With the cells of each table row by row."""
    slots = {element: slot for slot, element in enumerate(elements)}
    for table in page.iter("{*}ComposedBlock"):
        if table.get("TYPE", "").lower() != "table":
            continue
        extents = {cell: extent for cell in table.iter("{*}TextBlock") if (extent := blocks[cell].extent)}
        rows, row, foot = {}, 0, float("-inf")
        for cell in sorted(extents, key=extents.__getitem__):
            top, bottom = extents[cell]
            if top > foot:
                row += 1
            # A row reaches to the middle of its shortest cell.
            foot = (top + bottom) / 2 if top > foot else min(foot, (top + bottom) / 2)
            rows[cell] = row, _measure(cell, "HPOS")
        for slot, cell in zip(
            sorted(map(slots.__getitem__, rows)), sorted(rows, key=rows.__getitem__), strict=True
        ):
            elements[slot], slots[cell] = cell, slot
    return elements


def _chained(elements: list[Element], page: Element) -> list[Element]:
    """Blocks that IDNEXT links follow the first of their chain. A composed block stands for what it holds."""
    if not any(block.get("IDNEXT") for block in page.iter(*_BLOCKS)):
        return elements
    held: dict[Element, list[Element]] = {}
    for element in elements:
        for holder in (element, *element.iterancestors("{*}ComposedBlock")):
            held.setdefault(holder, []).append(element)
    named = {block.get("ID"): block for block in page.iter(*_BLOCKS)}
    after: dict[Element, Element] = {}
    for holder, own in held.items():
        target, passed = holder, set()
        # A chain may lead through pictures.
        while (target := named.get(target.get("IDNEXT") or "")) is not None and target not in passed:
            passed.add(target)
            if target in held:
                after.setdefault(own[-1], held[target][0])
                break
    followers = set(after.values())
    for holder, own in held.items():
        for one, other in zip(
            own, own[1:] if holder.get("IDNEXT") or own[0] in followers else (), strict=False
        ):
            if one not in after and other not in followers:
                after[one] = other
                followers.add(other)
    return list(_walk([*(one for one in elements if one not in followers), *elements], after))


def _walk(starts: Iterable[Element], after: dict[Element, Element]) -> dict[Element, None]:
    done: dict[Element, None] = {}
    for start in starts:
        element: Element | None = start
        while element is not None and element not in done:
            done[element] = None
            element = after.get(element)
    return done
