"""From the `sources` setting to the files behind it, each with its format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from topoi.errors import TopoiError
from topoi.files import fingerprint, stamp
from topoi.named_files import named_files
from topoi.project import Project
from topoi_pipeline.readers import SUFFIXES, hathitrust, internet_archive, limits
from topoi_pipeline.readers.archives import ARCHIVE, unpack
from topoi_pipeline.readers.decoding import head
from topoi_pipeline.readers.iiif import is_manifest
from topoi_pipeline.readers.markup import sniff
from topoi_pipeline.readers.names import IMAGES, printable, stem, suffix, volume_folder
from topoi_pipeline.readers.source import File
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Problem

_CLUTTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|corpus\.toml|workspace\.sqlite.*", re.I
)
_ABOUT = re.compile(
    r"(?:read_?me|liesmich|licen[cs]e|lizenz|copying|bagit|bag-info|(?:tag)?manifest-\w+)", re.I
)


def format_by_name(name: str) -> str:
    return "image" if suffix(name) in IMAGES else SUFFIXES.get(suffix(name), "unknown")


def _format(path: Path) -> str:
    found = format_by_name(path.name)
    if found == "json" and is_manifest(path):
        return "iiif"
    # Press databases call their RTF files so.
    if suffix(path.name) == ".doc" and head(path).startswith(b"{\\rtf"):
        return "rtf"
    return sniff(path) if found == "xml" else found


@dataclass
class _Finder:
    runner: Runner
    # Real paths that were seen already, or are not to be read.
    passed: set[Path]
    # The catalogue's file name. `init` copies one out of an archive, where the original stays.
    catalogue: str
    problems: list[Problem] = field(default_factory=list)

    def visit(self, path: Path, name: PurePosixPath, named: bool, depth: int = 0) -> Iterator[File]:
        real = path.resolve() if named or path.is_symlink() else path
        if real in self.passed or (depth and path.name == self.catalogue):
            return
        self.passed.add(real)
        try:
            if path.is_dir():
                yield from self._folder(real, name, depth)
            elif not path.is_file():
                raise TopoiError("This is a broken link or no ordinary file; remove it.")
            elif package := hathitrust.package(path):
                yield from self._package(name, depth, *package)
            elif ARCHIVE.search(path.name) and not internet_archive.holds_scans(path):
                yield from self._archive(path, name, depth, {})
            else:
                about = not named and _ABOUT.fullmatch(stem(path.name))
                yield File(path, name, "unknown" if about else _format(path), named)
        except OSError as error:
            self.problems.append(
                Problem(str(name), f"It cannot be opened ({error.strerror}); check it.", True)
            )
        except TopoiError as error:
            self.problems.append(Problem(str(name), str(error), True))

    def _folder(self, folder: Path, name: PurePosixPath, depth: int) -> Iterator[File]:
        if len(name.parts) > limits.FOLDER_DEPTH:
            raise TopoiError(f"Folders are nested over {limits.FOLDER_DEPTH} deep; move the files up.")
        entries = sorted(path.name for path in folder.iterdir())
        own = ("builds",) if "corpus.toml" in entries else ()
        for entry in entries:
            if entry not in own and not _CLUTTER.fullmatch(entry):
                yield from self.visit(folder / entry, name / printable(entry), False, depth)

    def _package(
        self, name: PurePosixPath, depth: int, archive: Path, beside: dict[str, Path]
    ) -> Iterator[File]:
        """Whichever of its files comes first stands for all."""
        self.passed |= {one.resolve() for one in (archive, *beside.values())} | {archive, *beside.values()}
        if not archive.with_suffix("").is_dir():
            yield from self._archive(archive, name.with_name(printable(archive.name)), depth, beside)
        else:
            # It has been unpacked where it lies.
            mets = next(iter(beside.values()))
            yield File(mets, name.with_name(printable(mets.name)), "mets")

    def _archive(
        self, path: Path, name: PurePosixPath, depth: int, beside: dict[str, Path]
    ) -> Iterator[File]:
        if depth == limits.ARCHIVE_DEPTH:
            raise TopoiError(
                f"Archives are nested over {limits.ARCHIVE_DEPTH} deep; unpack this one yourself."
            )
        target = self.runner.cached("archives", fingerprint(stamp(path), *map(stamp, beside.values())))
        if not target.exists():
            unpack(path, target, beside)
        self.runner.unpacked[target.resolve()] = path
        yield from self._folder(target.resolve(), name, depth + 1)


def _name(path: Path, project: Project) -> PurePosixPath:
    """The path from the project's folder, or else from the folder that gives a volume its name."""
    top = volume_folder(path if path.is_dir() else path.parent).parent
    return PurePosixPath(printable(str(path.relative_to(project.folder if _within(path, project) else top))))


def _within(path: Path, project: Project) -> bool:
    return path.is_relative_to(project.folder) and (project.folder / "corpus.toml").exists()


def path_setting(path: Path, folder: Path) -> str:
    """Relative if the path moves with the project, else absolute."""
    path = path.parent.resolve() / path.name if path.name != ".." else path.resolve()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _not_sources(project: Project) -> set[Path]:
    others = map(project.path, named_files(project.settings))
    return {path.resolve() for path in (project.builds, project.cache, project.solr, *others)}


def find_files(project: Project, runner: Runner) -> tuple[list[File], list[Problem]]:
    excluded = _not_sources(project) | {runner.cache.resolve()}
    finder = _Finder(runner, set(excluded), Path(project.settings.metadata or "").name)
    files: list[File] = []
    for setting in project.settings.sources:
        path, matches = project.path(setting), project.matches(setting)
        if not matches:
            finder.problems.append(
                Problem(setting, "There is no such file or folder; correct the path.", True)
            )
        for match in matches:
            match = match.resolve() if match.is_dir() else match.parent.resolve() / match.name
            if excluded.isdisjoint(match.parents) and (match.is_dir() or not _CLUTTER.fullmatch(match.name)):
                files += finder.visit(match, _name(match, project), named=matches == [path])
    return files, finder.problems
