"""A whole build, from sources to the published index."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from loky import cpu_count

from topoi.anchors import anchor_kept_builds, save_anchors, save_sketches
from topoi.builds import current_bundle, publish, sole_builder
from topoi.bundle import Bundle
from topoi.disk import explaining_full_disk
from topoi.errors import TopoiError
from topoi.facsimiles import save_origins
from topoi.files import scratch_folder
from topoi.model import Model
from topoi.model_settings import ModelSettings
from topoi.names import Correction
from topoi.outlines import save_outlines
from topoi.project import Project
from topoi.solr.indexes import check_solr
from topoi.solr.runtime import existing_solr, ready, running_solr
from topoi_pipeline.forecast import Forecast, costs, training_cost
from topoi_pipeline.inputs import Inputs, Record, pages_digest, served_record
from topoi_pipeline.models.alignment import first_astray
from topoi_pipeline.models.mallet import import_model
from topoi_pipeline.models.train import keep_model, train_model
from topoi_pipeline.prepare import Prepared, prepare
from topoi_pipeline.publish.assemble import assemble
from topoi_pipeline.publish.documents import documents
from topoi_pipeline.publish.index import index
from topoi_pipeline.publish.prune import prune_builds, prune_cache, prune_remains
from topoi_pipeline.runner import Runner
from topoi_pipeline.unchanged import look_after
from topoi_pipeline.vocabularies.tones import own_lexicon
from topoi_pipeline.vocabularies.word_table import Words


@dataclass
class Stage:
    name: str
    pages: int = 0
    tokens: int | None = None
    seconds: float = 0.0


@dataclass
class Report:
    forecast: Forecast
    stages: list[Stage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    build: str = ""
    # Whether it is the build that was served already.
    unchanged: bool = False

    @contextmanager
    def stage(self, name: str, pages: int = 0, tokens: int | None = None) -> Iterator[Stage]:
        self.stages.append(stage := Stage(name, pages, tokens))
        self.forecast.begin(name)
        started = time.perf_counter()
        yield stage
        stage.seconds = time.perf_counter() - started


def build(
    project: Project,
    runner: Runner,
    *,
    skip_unreadable: bool = False,
    keep_models: bool = False,
    corrections: Sequence[Correction] = (),
    force: bool = False,
) -> Report:
    report = Report(runner.forecast)
    with sole_builder(project), explaining_full_disk(project.state):
        inputs = Inputs(project, corrections)
        served = current_bundle(project) if keep_models else _readable(project)
        prune_remains(project)
        anchor_kept_builds(project)
        with report.stage("read") as stage:
            prepared = prepare(project, runner, skip_unreadable=skip_unreadable, corrections=corrections)
            stage.pages = len(prepared.corpus.pages)
        report.notes += [f"{problem.source}: {problem.cause}" for problem in prepared.corpus.problems]
        record = None if force else served_record(project)
        if (
            record
            and record.suits(skip_unreadable=skip_unreadable, keep_models=keep_models)
            and record.changes(project, inputs) <= {"sources"}
            and record.pages == pages_digest(prepared.corpus)
        ):
            # Files were touched, copied or added, and the same pages were read from them.
            look_after(project, record)
            Record.of(
                project, record.build, inputs, prepared.corpus, runner.unpacked, kept=record.kept_models
            ).save(project)
            for own in ("read", "archives"):
                prune_cache(project, runner, own)
            return replace(report, build=record.build, unchanged=True)
        new_pages = stage.pages - (served.manifest.pages if served and keep_models else 0)
        with (
            running_solr(project.solr, stage.pages, to_index=new_pages) as address,
            ThreadPoolExecutor() as beside,
        ):
            # An existing Solr is tried before the long stages; Topoi's own starts while they run.
            if existing_solr():
                check_solr(ready(address))
            bundle = _make_bundle(prepared, served, keep_models, report)
            try:
                with report.stage("index", stage.pages, bundle.manifest.words):
                    prune_builds(project, solr := ready(address), spare=bundle.id)
                    sketched = beside.submit(save_sketches, project, bundle)
                    index(bundle, solr, runner, served)
                    sketched.result()
                save_origins(project, bundle, runner.unpacked)
                save_anchors(project, bundle)
                save_outlines(project, bundle)
                publish(project, bundle.id)
            except Exception:
                with suppress(TopoiError, OSError):
                    prune_builds(project, address())
                raise
            report.build = bundle.id
            try:
                prune_builds(project, solr)
                prune_cache(project, runner)
            except (TopoiError, OSError) as error:
                report.notes.append(f"Old builds stay until the next build: {error}")
            Record.of(project, bundle.id, inputs, prepared.corpus, runner.unpacked, kept=keep_models).save(
                project
            )
    return report


def _readable(project: Project) -> Bundle | None:
    """The served build, if there is one and it is not what this build has to mend."""
    with suppress(TopoiError, OSError, ValueError, EOFError):
        documents(bundle := current_bundle(project), np.arange(1))
        return bundle
    return None


def _make_bundle(prepared: Prepared, served: Bundle | None, keep_models: bool, report: Report) -> Bundle:
    project, size, previous = prepared.project, len(prepared.corpus.pages), served if keep_models else None
    named = any(model.vocabulary == "entities" for model in project.settings.models.values())
    with scratch_folder(project.builds) as folder, ThreadPoolExecutor() as beside:
        with report.stage("annotate", size) as stage:
            stage.tokens = int(prepared.tokens.lengths.sum())
            report.forecast.costs = costs(
                project.settings, stage.tokens, size, cpu_count(), previous.models if previous else ()
            )
            report.forecast.at_most = any(prepared.runner.cache.glob("models/*"))
            prepared.begin(names=named)
            material = prepared.vocabularies.material
            words, lexicon = Words(material.forms, material.lemmas), own_lexicon(project, project.settings)
            # Mostly NumPy's work, so it goes on while Python chooses the vocabularies.
            saved = beside.submit(words.save, folder, prepared.pages, lexicon)
            del words
        models, settings = _make_models(prepared, previous, report)
        with report.stage("bundle", size):
            names = prepared.vocabularies.names() if named else None
            resolved = project.settings.model_copy(
                update={"models": settings, "articles": _articles(project, prepared.pages)}
            )
            saved.result()
            return assemble(prepared, resolved, folder, names, models, served)


def _make_models(
    prepared: Prepared, previous: Bundle | None, report: Report
) -> tuple[dict[str, Path], dict[str, ModelSettings]]:
    """Their folders, and their settings with the numbers of topics that they have."""
    folders, settings, given = {}, {}, prepared.project.settings
    for name, wanted in given.models.items():
        if folder := _make_model(name, prepared.sized(wanted), prepared, previous, report):
            folders[name] = folder
            source = previous.settings.models.get(name, wanted) if previous else wanted
            topics = Model.load(folder).topics
            settings[name] = source.model_copy(update={"topics": topics})
            if topics < (source.topics or 0) and not source.mallet_state:
                report.notes.append(
                    f"The model “{name}” has only {topics} topics: the others were empty or alike."
                )
    if not folders:
        raise TopoiError(f"No model finds any words in these pages; is the language “{given.language}”?")
    return folders, settings


def _articles(project: Project, pages: pa.Table) -> bool:
    if project.settings.articles is not None:
        return project.settings.articles
    written = pages["article"].filter(pc.greater(pages["length"], 0))
    return 2 * (pc.sum(written).as_py() or 0) > len(written)


def _make_model(
    name: str, settings: ModelSettings, prepared: Prepared, previous: Bundle | None, report: Report
) -> Path | None:
    ids, runner = prepared.corpus.pages["id"], prepared.runner
    if settings.mallet_state:
        with report.stage(f"import {name}", len(ids)):
            folder = import_model(name, prepared.project.path(settings.mallet_state), ids.to_pylist(), runner)
            if (row := first_astray(Model.load(folder).bags, prepared.corpus.shards)) is not None:
                raise TopoiError(
                    f"{settings.mallet_state} does not fit the corpus: the page {ids[row]} and others lack "
                    "their documents' words; train it again on the pages as `topoi read` prints them now."
                )
            return folder
    kept = previous if previous and name in previous.models else None
    with report.stage(f"count {name}", len(ids)) as stage:
        bags = prepared.vocabularies.bags(kept.settings.models[name] if kept else settings)
        stage.tokens = int(bags.counts.sum())
    if kept:
        if _differ(prepared.project.settings.models[name], kept.settings.models[name]):
            report.notes.append(
                f"The model “{name}” is kept; its changed settings need a build without --keep-models."
            )
        with report.stage(f"infer {name}", len(ids), stage.tokens):
            rows = pc.index_in(ids, kept.pages["id"].combine_chunks()).fill_null(-1).to_numpy()
            return keep_model(name, bags, kept.settings.models[name], kept.models[name], rows, runner)
    if len(bags.words) < 2:
        report.notes.append(
            f"The model “{name}” is left out: the corpus has too few words of its vocabulary."
        )
        return None
    training = prepared.training(settings)
    pages, tokens = int(training.sum()), int(bags.counts.sum(axis=1)[training].sum())
    report.forecast.costs[f"train {name}"] = training_cost(settings, tokens, pages, cpu_count())
    with report.stage(f"train {name}", pages, tokens):
        return train_model(name, bags, settings, training, runner)


def _differ(wanted: ModelSettings, trained: ModelSettings) -> bool:
    """A build's settings have the number of topics that training ended with."""
    return wanted.model_dump() | {"topics": wanted.topics or trained.topics} != trained.model_dump()
