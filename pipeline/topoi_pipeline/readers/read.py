"""The first stage: sources in, a table of pages and shards of text out."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TypeVar

import orjson
import pyarrow as pa
from pyarrow import compute, parquet

from topoi.corpus import PAGES, TEXTS, field_name
from topoi.errors import TopoiError
from topoi.files import fingerprint, replacing, stamp
from topoi.project import Project
from topoi.tables import save_table
from topoi_pipeline.readers.catalogue import Catalogue, Known, find_catalogue, known_keys
from topoi_pipeline.readers.columns import check_mapping
from topoi_pipeline.readers.decoding import COMPRESSIONS, reading
from topoi_pipeline.readers.limits import MB
from topoi_pipeline.readers.plan import plan
from topoi_pipeline.readers.records import Ids, Record, records
from topoi_pipeline.readers.source import Options, Source, listing
from topoi_pipeline.readers.tei.paths import idle_paths
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Corpus, Origin, Problem, Shard

Item = TypeVar("Item")

# Raise it whenever a reader's result changes: cached results carry it in their key.
VERSION = 19
SHARD_BYTES = 8 * MB
# Reading a byte of these formats yields far less than a byte of text.
_BYTES_A_CHARACTER = {"mets": 10, "didl": 10, "pages": 10, "pdf": 20}


def read_corpus(project: Project, runner: Runner) -> Corpus:
    """Read what has changed since the last time, and join the catalogue."""
    sources, problems = plan(project, runner)
    corpus = read_sources(sources, problems, project, runner)
    if project.settings.metadata:
        corpus = describe(corpus, sources, project.path(project.settings.metadata), project)
    _check_facets(project.settings.facets, corpus.pages)
    idle = idle_paths(project.settings.tei, corpus.pages)
    return replace(corpus, problems=corpus.problems + idle)


def _options(project: Project) -> Options:
    check_mapping(project.settings.columns)
    return Options(
        project.settings.chunk_words,
        project.settings.columns,
        project.settings.language,
        project.settings.encoding,
        project.settings.sheets,
        project.settings.tei,
    )


def read_sources(
    sources: Sequence[Source], problems: list[Problem], project: Project, runner: Runner
) -> Corpus:
    """The corpus as its sources describe it, without the catalogue."""
    options = _options(project)
    tasks = []
    stamps = iter([{path: stamp(path) for path in _paths(source)} for source in sources])
    for batch in _runs(sources, lambda source: (source.id, _weight(source))):
        key = fingerprint(VERSION, asdict(options), [_identity(source) for source in batch])
        tasks.append((batch, options, runner.cached("read", key)))
    for _ in runner.map("Reading", _read_batch, [task for task in tasks if not task[2].exists()]):
        pass
    tables, shards, problems, origins = [], [], list(problems), []
    for batch, _, folder in tasks:
        summary = orjson.loads((folder / "summary.json").read_bytes())
        problems += [Problem(*problem) for problem in summary["problems"]]
        for source, pages in zip(batch, summary["sizes"], strict=True):
            origins.append(Origin(str(source.name), source.format, pages, next(stamps)))
        for number, (pages, digest) in enumerate(summary["shards"]):
            shards.append(Shard(folder / f"text-{number}.arrow", pages, digest))
            tables.append(parquet.read_table(folder / f"pages-{number}.parquet").cast(PAGES))
    if not shards:
        raise TopoiError(no_pages(problems))
    table = pa.concat_tables(tables)
    if compute.count_distinct(table["id"]).as_py() < len(table):
        ids = Ids()
        table = table.set_column(0, "id", pa.array(map(ids.unique, table["id"].to_pylist()), pa.string()))
        problems += ids.problems()
    return Corpus(table, shards, problems, origins)


def no_pages(problems: Sequence[Problem]) -> str:
    if first := max(problems, key=lambda problem: problem.fatal, default=None):
        return f"No page could be read. {first.source}: {first.cause}"
    return "The sources hold no file with text; name a folder or file that does."


def corpus_keys(corpus: Corpus, sources: Sequence[Source]) -> Known:
    pages = corpus.pages
    names = compute.unique(pages["volume"]).to_pylist()
    for name in ("identifier", "file"):
        names += compute.unique(compute.list_flatten(metadata_column(pages, name))).to_pylist()
    in_files = compute.is_in(pages["volume"], pa.array([source.id for source in sources]))
    return known_keys(sources, names, pages["id"].filter(compute.invert(in_files)).to_pylist())


def describe(corpus: Corpus, sources: Sequence[Source], path: Path, project: Project) -> Corpus:
    with reading(project.settings.language, project.settings.encoding):
        catalogue = Catalogue(path, project.settings.columns, sources, corpus_keys(corpus, sources))
    tables = []
    for batch in corpus.pages.to_batches(10_000):
        rows = (row | {"metadata": dict(row["metadata"])} for row in batch.to_pylist())
        tables.append(pa.Table.from_pylist([catalogue.describe(row) for row in rows], PAGES))
    return replace(corpus, pages=pa.concat_tables(tables), problems=corpus.problems + catalogue.problems())


def stream(project: Project, runner: Runner, guess_catalogue: bool) -> Iterator[Record | Problem]:
    """The same pages as `read_corpus`, one at a time, with their text."""
    with reading(project.settings.language, project.settings.encoding):
        yield from _stream(project, runner, guess_catalogue)


def _stream(project: Project, runner: Runner, guess_catalogue: bool) -> Iterator[Record | Problem]:
    options, ids = _options(project), Ids()
    sources, problems = plan(project, runner)
    yield from problems
    path = project.path(project.settings.metadata) if project.settings.metadata else None
    if guess_catalogue and not path and len(sources) > 1:
        found = find_catalogue(sources, options.columns, known_keys(sources))
        path = found.path if found else None
        sources = [source for source in sources if source is not found]
    catalogue = Catalogue(path, options.columns, sources, known_keys(sources)) if path else None
    for source in sources:
        for item in records(source, options):
            if not isinstance(item, Problem):
                item["id"] = ids.unique(item["id"])
                item = catalogue.describe(item) if catalogue else item
            yield item
    yield from ids.problems()
    yield from catalogue.problems() if catalogue else ()


def metadata_names(pages: pa.Table) -> list[str]:
    names = (name for chunk in pages["metadata"].chunks for name in compute.unique(chunk.keys).to_pylist())
    return list(dict.fromkeys(names))


def metadata_column(pages: pa.Table, name: str) -> pa.ChunkedArray:
    """Each page's list of values; null where it has none."""
    return compute.map_lookup(pages["metadata"], pa.scalar(name), "first")


def _check_facets(facets: Sequence[str], pages: pa.Table) -> None:
    names = [*metadata_names(pages), "volume", "title", "chapter", "year"]
    for facet in facets:
        if field_name(facet) not in names:
            raise TopoiError(
                f"No page has the facet `{facet}`; set `facets` to some of {listing(names, 40)}."
            )


def _runs(items: Iterable[Item], measure: Callable[[Item], tuple[str, int]]) -> Iterator[list[Item]]:
    """Runs of about `SHARD_BYTES`. An item's own hash says whether one ends, so a new item moves few ends."""
    run, total, half = [], 0, SHARD_BYTES // 2
    for item in items:
        name, size = measure(item)
        run.append(item)
        total += size
        if total >= 2 * SHARD_BYTES or (total >= half and zlib.crc32(name.encode()) % half < size):
            yield run
            run, total = [], 0
    if run:
        yield run


def _weight(source: Source) -> int:
    paths = [file.path for file in source.files] + list(
        source.linked if source.format in ("mets", "didl") else ()
    )
    size = sum(
        found[1] * (5 if path.suffix in COMPRESSIONS else 1) for path in paths if (found := stamp(path))
    )
    return size // _BYTES_A_CHARACTER.get(source.format, 1) + 200


def _paths(source: Source) -> list[Path]:
    return [*(file.path for file in (*source.files, source.manifest) if file), *source.linked]


def _identity(source: Source) -> object:
    files = [*source.files, *([source.manifest] if source.manifest else [])]
    described = [(str(file.name), file.format, file.named, stamp(file.path)) for file in files]
    return source.id, source.format, str(source.date), described, [stamp(path) for path in source.linked]


def _read_batch(task: tuple[list[Source], Options, Path]) -> None:
    sources, options, folder = task
    problems, shards, sizes = [], [], [0] * len(sources)

    def pages() -> Iterator[Record]:
        for position, source in enumerate(sources):
            for item in records(source, options):
                if isinstance(item, Problem):
                    problems.append(astuple(item))
                else:
                    sizes[position] += 1
                    yield item

    with reading(options.language, options.encoding), replacing(folder) as draft:
        draft.mkdir()
        for number, run in enumerate(_runs(pages(), lambda page: (page["id"], len(page["text"]) + 20))):
            texts = pa.Table.from_pylist(run, TEXTS)
            _, offsets, data = texts["text"].combine_chunks().buffers()
            shards.append(
                (len(run), fingerprint(offsets[: 4 * len(run) + 4].to_pybytes(), data.to_pybytes()))
            )
            save_table(draft / f"text-{number}.arrow", texts)
            parquet.write_table(pa.Table.from_pylist(run, PAGES), draft / f"pages-{number}.parquet")
        (draft / "summary.json").write_bytes(
            orjson.dumps({"shards": shards, "problems": problems, "sizes": sizes})
        )
