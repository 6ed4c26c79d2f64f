"""Finding the files that a METS file names, within its own folder."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from topoi_pipeline.readers.decoding import COMPRESSIONS
from topoi_pipeline.readers.names import IMAGES, page_key, stem, suffix, volume_folder

_PAGE_SUFFIXES = (".xml", ".alto", ".hocr", ".html", ".xhtml", ".txt")


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Locator:
    """Looks names up in folder listings, so that no link can lead upwards or outside."""

    def __init__(self, mets: Path, from_within: bool = False):
        """`from_within` says that the links are those of a file in one of its subfolders."""
        self._mets = mets
        # The BnF keeps the METS file with the articles in a folder beside that of the pages.
        self._root = (mets.parent.parent if mets.parent.name == "toc" else mets.parent).resolve()
        self._from_within = from_within or mets.parent.name == "toc"
        self._listings: dict[Path, dict[str, Path]] = {}
        self._by_key: dict[str, list[Path]] | None = None
        # Its own subfolders, as against those of other volumes, whose pages have the same names.
        own = {volume_folder(self._root), self._root / re.sub(r"(?i)[-_.]?mets$", "", stem(mets.name))}
        self._folders = [self._root]
        for folder in self._folders:
            inner = self._listing(folder).items()
            self._folders += [
                path for name, path in inner if name.endswith("/") and volume_folder(path) in own
            ]

    def _listing(self, folder: Path) -> dict[str, Path]:
        """Folders are listed with a slash at the end."""
        if folder not in self._listings:
            listed = self._listings[folder] = {}
            with os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    path = folder / entry.name
                    if entry.is_dir(follow_symlinks=False):
                        listed[_fold(entry.name) + "/"] = path
                    elif (
                        entry.is_file() and entry.name != self._mets.name and self._stays_inside(entry, path)
                    ):
                        listed[_fold(entry.name)] = path
        return self._listings[folder]

    def _stays_inside(self, entry: os.DirEntry[str], path: Path) -> bool:
        return not entry.is_symlink() or path.resolve().is_relative_to(self._root)

    def _follow(self, folder: Path, parts: list[str]) -> Path | None:
        for part in parts[:-1]:
            if not (inner := self._listing(folder).get(part + "/")):
                return None
            folder = inner
        return self._listing(folder).get(parts[-1])

    def find(self, link: str, group: str, file_id: str, image: bool = False) -> Path | None:
        """The file at the longest end of the link, or one of that name in a folder of this volume."""
        address = link.partition("?")[0] if "://" in link else link
        parts = [part for part in re.split(r"[/\\]", _fold(unquote(address))) if part not in ("", ".")]
        parts = parts[1:] if parts[:1] == [".."] and self._from_within else parts
        if not parts or (".." in parts and "://" not in link):
            return None
        for start in range(len(parts)):
            if path := self._follow(self._root, parts[start:]):
                return path
        own = self._listing(self._root).get(_fold(group) + "/")
        name = parts[-1]
        # A download from an address without an extension gets one, and OCR-D names it after its id.
        endings = IMAGES if image else (".xml",)
        names = [name, *(name + ending for ending in endings)]
        names += [_fold(file_id) + ending for ending in ([suffix(name)] if suffix(name) else endings)]
        names += [name + packed for packed in COMPRESSIONS]
        for folder in ([own] if own else []) + self._folders:
            listed = self._listing(folder)
            for name in names:
                if name in listed:
                    return listed[name]
        return None

    def named_like(self, link: str) -> list[Path]:
        """The page files that are named like this image. Goobi's exports list only the images."""
        if self._by_key is None:
            self._by_key = {}
            for folder in self._folders:
                for name, path in self._listing(folder).items():
                    if suffix(name) in _PAGE_SUFFIXES:
                        self._by_key.setdefault(page_key(path), []).append(path)
        return self._by_key.get(stem(link), [])
