"""METS with its ALTO, PAGE, hOCR or text files."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from topoi.errors import TopoiError
from topoi_pipeline.readers import mods
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.markup import contents, sniff
from topoi_pipeline.readers.mets_structure import Link, Mets
from topoi_pipeline.readers.names import suffix, web_address
from topoi_pipeline.readers.page_files import LEAVES
from topoi_pipeline.readers.source import Leaf, NoText, Options, Reading, Source, listing, paged

_SIZES = ("default", "max", "")


def linked_files(path: Path) -> tuple[Path, ...]:
    """The files that belong to this volume, and so are no sources of their own."""
    try:
        mets = Mets(path)
    except (TopoiError, OSError):
        # Reading it will report the cause.
        return ()
    texts = [link.path for page in mets.pages for link in mets.files(page, "text") if link.path]
    # Without page files, a PDF or TEI file that it names is all the text there is.
    others = [link.path for link in mets.links.values() if link.path and (texts or link.kind == "image")]
    return tuple(dict.fromkeys([*texts, *others]))


def _image(links: list[Link]) -> str | None:
    """What a browser can show, in a size fit for reading; the copy on disk before that on the web."""

    def rank(link: Link, address: str) -> tuple[bool, bool, bool, int]:
        group = link.group.lower()
        small = bool(re.search("thumb|min|teaser", group))
        size = _SIZES.index(group if group in _SIZES else "")
        return suffix(address) in (".tif", ".tiff", ".jp2"), small, "://" in address, size

    offers = [
        (link, address) for link in links for address in (link.path, web_address(link.address)) if address
    ]
    return min(((rank(link, str(address)), str(address)) for link, address in offers), default=(0, None))[1]


class _PageFiles:
    """Gives each page the text of the best of its files."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.missing: list[str] = []
        self.found = 0
        self._uses: Counter[Path] = Counter()
        self._last: tuple[Path | None, list[Leaf]] = None, []

    def leaf(self, links: list[Link], shared: Counter[Path | None]) -> Leaf:
        present = [(link, link.path, _format(link.path)) for link in links if link.path]
        if links and not present:
            self.missing.append(links[0].address or links[0].id)
        # Corrected text first. Each step of a workflow adds a group, so the last has the most.
        present.reverse()
        present.sort(key=lambda one: ("GT" not in one[0].group.split("-"), list(LEAVES).index(one[2])))
        faults, sound = [], False
        for _, path, file_format in present:
            try:
                leaf = self._read(path, file_format, shared[path] > 1)
            except TopoiError as error:
                faults.append(f"{path.name}: {error}")
                continue
            sound = True
            if leaf.text.strip():
                self.found += 1
                return leaf
        self.found += sound
        self.faults += faults
        return Leaf("")

    def _read(self, path: Path, file_format: str, shared: bool) -> Leaf:
        if self._last[0] != path:
            self._last = path, list(LEAVES[file_format](path))
        leaves = self._last[1]
        self._uses[path] += 1
        if shared:
            # One file for several pages: each takes the next.
            return leaves[self._uses[path] - 1] if self._uses[path] <= len(leaves) else Leaf("")
        return leaves[0] if len(leaves) == 1 else Leaf("\n\n".join(leaf.text for leaf in leaves))


def _format(path: Path) -> str:
    found = "text" if suffix(path.name) == ".txt" else sniff(path)
    return found if found in LEAVES else "hocr" if found == "html" else "xml"


def read(source: Source, options: Options) -> Reading:
    mets = Mets(source.path)
    if not mets.pages:
        raise NoText(
            "This METS file lists no pages, as is usual for a whole series; add those of its volumes."
        )
    texts = [mets.files(page, "text") for page in mets.pages]
    if not any(texts):
        cause = (
            f"This METS file names no full text for its {len(texts):,} pages; get the OCR files, or run OCR."
        )
        is_read_apart = any(link.path and link.kind == "other" for link in mets.links.values())
        raise NoText(cause) if is_read_apart else TopoiError(cause)
    volume = mods.describe(source.id, *mets.description())
    viewer = next(filter(None, map(web_address, contents(mets.root, "amdSec//presentation"))), None)
    files, shared = _PageFiles(), Counter(link.path for links in texts for link in links)
    leaves = []
    for page, links, chapter in zip(mets.pages, texts, mets.chapters(), strict=True):
        leaf = files.leaf(links, shared)
        label = squeeze(page.get("ORDERLABEL", ""))
        leaves.append(
            replace(
                leaf,
                label=label if label.strip("-[] ").lower() not in ("", "uncounted") else leaf.label,
                chapter=chapter,
                url=next(filter(None, map(web_address, page.get("CONTENTIDS", "").split())), None),
                image=_image(mets.files(page, "image")),
            )
        )
    if files.found:
        yield from paged(replace(volume, url=volume.url or viewer), leaves, options)
    yield from (source.problem(fault, fatal=True) for fault in files.faults)
    if files.missing:
        yield source.problem(
            f"The files of {len(files.missing):,} of its {len(leaves):,} pages are missing from its folder: "
            f"{listing(files.missing)}; put them there.",
            fatal=True,
        )
