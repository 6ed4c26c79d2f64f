"""Which files make up which source, so that each page is read once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from natsort import natsort_keygen, ns

from topoi.project import Project
from topoi_pipeline.readers import READERS, internet_archive, limits
from topoi_pipeline.readers.attachments import snapshots
from topoi_pipeline.readers.decoding import reading
from topoi_pipeline.readers.deliveries import delivered, side_files
from topoi_pipeline.readers.discovery import find_files
from topoi_pipeline.readers.name_dates import dated
from topoi_pipeline.readers.names import page_key, stem, suffix, volume_folder
from topoi_pipeline.readers.page_files import LAYOUTS, SHEETS
from topoi_pipeline.readers.source import File, Source, listing
from topoi_pipeline.readers.tables import ROWS
from topoi_pipeline.readers.tei.includes import tei_sources
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Problem

_natural = natsort_keygen(alg=ns.IGNORECASE)
# 00000012, page_12, seite-12; but not 74 or 1871, which name books and years.
_PAGE_NAME = re.compile(r"0\d{3,}|(?:.*[-_ ])?(?:page|seite|scan|img|p|s)[-_ .]?\d+", re.I)
# These hold text, so passing over them would lose a part of the corpus.
_UNREADABLE = (".doc", ".mobi", ".djvu", ".pages", ".wpd", ".rar", ".7z", ".zst")


def plan(project: Project, runner: Runner) -> tuple[list[Source], list[Problem]]:
    """The sources in natural order, each with an id of its own."""
    files, problems = find_files(project, runner)
    catalogue = project.path(project.settings.metadata) if project.settings.metadata else None
    saved = snapshots(files, catalogue, project.settings.columns)
    problems += _notes(saved, "Left out, as the catalogue has the work itself beside this web page")
    books, their_files = internet_archive.items(files)
    files = _without(files, [*saved, *their_files])
    sources = delivered(files, runner, project.settings.sheets)
    claimed = {path for source in sources for path in source.linked}
    files = _without(
        [file for file in files if file.path not in claimed],
        (file for source in sources for file in source.files),
    )
    problems += _notes(beside := side_files(files, sources), "Left out, as these only accompany a delivery")
    files = _without(files, beside)
    editions, included = tei_sources([file for file in files if file.format == "tei"], runner)
    sources += editions + books
    files = [file for file in files if file.path not in included]
    copies = []
    if claimed and any(file.format in SHEETS for file in files):
        pages = set(map(_page, claimed))
        copies = [file for file in files if file.format in SHEETS and _page(file.path) in pages]
    folders, passed = _page_folders(_without(files, copies))
    files = _without(files, [*copies, *passed, *(file for source in folders for file in source.files)])
    sources += folders + [
        Source(stem(file.name.name), file.name, file.format, (file,))
        for file in files
        if file.format in READERS
    ]
    sources, others = _one_format_each(sources)
    sources = _with_manifests(sources)
    problems += _notes([*copies, *passed, *others], "Left out, as the same text is read in another format")
    problems += _unread([file for file in files if file.format not in READERS], sources)
    sources.sort(key=lambda source: (_natural(str(source.name)), source.name, source.path))
    with reading(project.settings.language, project.settings.encoding):
        return _with_unique_ids(dated(sources)), problems


def _without(files: list[File], others: Iterable[File]) -> list[File]:
    paths = {file.path for file in others}
    return [file for file in files if file.path not in paths]


def _page(path: Path) -> tuple[Path, str]:
    return volume_folder(path.parent), page_key(path)


def _may_be_page(file: File) -> bool:
    return (
        file.format in LAYOUTS or file.format == "xml" or file.path.stat().st_size <= limits.PAGE_CHARACTERS
    )


def _page_folders(files: list[File]) -> tuple[list[Source], list[File]]:
    """A source for each folder of page files, and the files that repeat one of its pages."""
    folders: dict[Path, list[File]] = defaultdict(list)
    for file in files:
        if file.format in SHEETS or file.format == "image":
            folders[volume_folder(file.path.parent)].append(file)
    sources, passed = [], []
    for held in folders.values():
        offers: dict[str, list[File]] = defaultdict(list)
        for file in held:
            if file.format != "image":
                offers[page_key(file.path)].append(file)
        keys = [key for key, its in offers.items() if any(file.format in LAYOUTS for file in its)]
        numbered = [key for key, its in offers.items() if _PAGE_NAME.fullmatch(key) and _may_be_page(its[0])]
        if keys or (len(numbered) > 1 and len({re.sub(r"\d+$", "", key) for key in numbered}) == 1):
            keys = sorted({*keys, *numbered}, key=lambda key: (_natural(key), key))
        if not keys:
            continue
        for key in keys:
            offers[key].sort(
                key=lambda file: ("-GT-" not in file.path.parent.name, list(SHEETS).index(file.format))
            )
            passed += offers[key][1:]
        chosen = tuple(offers[key][0] for key in keys)
        # Of two images of a page the later counts, and browsers show JPEG.
        images = sorted(
            (file.path for file in held if file.format == "image"), key=lambda one: ".jp" in one.name
        )
        name = volume_folder(chosen[0].name.parent)
        if len(keys) == 1 and (chosen[0].named or not _PAGE_NAME.fullmatch(keys[0])):
            sources.append(Source(keys[0], chosen[0].name, "pages", chosen, tuple(images)))
        else:
            sources.append(Source(stem(name.name) or "pages", name, "pages", chosen, tuple(images)))
    return sources, passed


def _place(source: Source) -> Path:
    """The same for `book.pdf`, `book.xml`, `pdf/book.pdf`, `book/0001.xml` and `book/book.pdf`."""
    folder = volume_folder(source.path.parent)
    return (
        folder
        if stem(folder.name) == source.id or source.name != source.files[0].name
        else folder / source.id
    )


def _one_format_each(sources: list[Source]) -> tuple[list[Source], list[File]]:
    def holds_text(source: Source) -> bool:
        if source.format in ("mets", "didl"):
            return any(suffix(path.name) in (".xml", ".txt", ".hocr", ".html") for path in source.linked)
        return source.format not in (*ROWS, "iiif", "xml")

    best: dict[Path, str] = {}
    for source in sorted(filter(holds_text, sources), key=lambda source: list(READERS).index(source.format)):
        best.setdefault(_place(source), source.format)
    kept = []
    others: list[File] = []
    for source in sources:
        if holds_text(source) and best[_place(source)] != source.format and source.format != "pages":
            others += source.files
        else:
            kept.append(source)
    return kept, others


def _with_manifests(sources: list[Source]) -> list[Source]:
    """A manifest belongs to the volume of its name, or to the only volume in its folder."""
    volumes = [source for source in sources if source.format not in (*ROWS, "iiif", "xml")]
    manifests = [source for source in sources if source.format == "iiif"]
    if not manifests:
        return sources
    places: dict[Path, list[Source]] = defaultdict(list)
    for volume in volumes:
        for place in {_place(volume), volume_folder(volume.path.parent)}:
            places[place].append(volume)
    crowd = Counter(volume_folder(manifest.path.parent) for manifest in manifests)
    changed: dict[Path, Source | None] = {}
    for manifest in manifests:
        folder = volume_folder(manifest.path.parent)
        name = re.sub(r"(?i)[-_.]?(?:manifest|iiif)$", "", manifest.id)
        fitting = (name and places[folder / name]) or (places[folder] if crowd[folder] == 1 else [])
        if len(fitting) == 1 and fitting[0].path not in changed:
            changed |= {manifest.path: None, fitting[0].path: replace(fitting[0], manifest=manifest.files[0])}
    return [kept for source in sources if (kept := changed.get(source.path, source))]


def _with_unique_ids(sources: list[Source]) -> list[Source]:
    """Sources of one name are told apart by their folders, and in the last resort by a number."""

    def names(source: Source) -> list[str]:
        folders = [stem(part) for part in source.name.parts[:-1]]
        folders = folders[:-1] if folders[-1:] == [source.id] else folders
        return ["_".join([*folders[start:], source.id]) for start in range(len(folders), -1, -1)]

    def has_pages(source: Source) -> bool:
        return source.format not in ("iiif", "xml")

    # A catalogue often has the name of what it describes, and must not change that id.
    uses = Counter(
        (source.format in ROWS, name) for source in filter(has_pages, sources) for name in names(source)
    )
    taken: Counter[tuple[bool, str]] = Counter()
    unique = []
    for source in sources:
        is_table = source.format in ROWS
        name = next((name for name in names(source) if uses[is_table, name] <= 1), names(source)[-1])
        taken[is_table, name] += has_pages(source)
        unique.append(
            replace(source, id=name if taken[is_table, name] <= 1 else f"{name}_{taken[is_table, name]}")
        )
    return unique


def _notes(files: Iterable[File], cause: str) -> Iterator[Problem]:
    folders: dict[PurePosixPath, list[str]] = defaultdict(list)
    for file in files:
        folders[file.name.parent].append(file.name.name)
    return (Problem(str(folder), f"{cause}: {listing(names)}.", False) for folder, names in folders.items())


def _unread(files: list[File], sources: list[Source]) -> Iterator[Problem]:
    used = {path.parent for source in sources for path in source.linked}
    used |= {volume_folder(source.path.parent) for source in sources}
    passed = defaultdict(list)
    for file in files:
        if file.named or suffix(file.name.name) in _UNREADABLE:
            cause = (
                "Topoi reads no text from this kind of file; unpack it, or convert it to text, PDF or DOCX."
            )
            yield Problem(str(file.name), cause, fatal=True)
        elif file.format != "image" or used.isdisjoint([file.path.parent, volume_folder(file.path.parent)]):
            passed[file.format].append(file)
    yield from _notes(passed["image"], "Left out, as these images have no OCR files")
    yield from _notes(passed["unknown"], "Left out, as these are no sources")
