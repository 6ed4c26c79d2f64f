"""What `topoi init` writes into a new `corpus.toml`."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass, replace

import tomlkit
from loky import cpu_count
from pyarrow import compute
from tomlkit.items import Table

from topoi.errors import TopoiError
from topoi.model_settings import DEFAULT_MODELS, ModelSettings
from topoi.project import Project
from topoi.settings import Settings
from topoi.words import WORD, plain
from topoi_pipeline.check import Survey, report
from topoi_pipeline.models.sizing import topic_count
from topoi_pipeline.readers.catalogue import find_catalogue
from topoi_pipeline.readers.discovery import path_setting
from topoi_pipeline.readers.plan import plan
from topoi_pipeline.readers.read import corpus_keys, describe, read_sources
from topoi_pipeline.readers.source import Source
from topoi_pipeline.readers.tei.proposal import TeiProposal, propose_tei
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Corpus, Problem
from topoi_pipeline.vocabularies.lexicon import has_default
from topoi_pipeline.vocabularies.taggers import has_tagger

_LANGUAGES = ("en", "de", "fr", "it", "es", "nl", "la", "pt", "sv", "da", "pl", "cs", "ru")
_SAMPLE_PAGES = 60
_SAMPLE_WORDS = 300
_MOST_FACETS = 6
_MOST_VALUES = 300
_NO_FACETS = {"work", "identifier", "file", "description", "printed", "printed in", "first published"}
# These are worth a facet however many there are.
_PEOPLE = {"author", "sender", "recipient", "speaker"}


@dataclass(frozen=True)
class Proposal:
    settings: Settings
    report: Survey
    problems: list[Problem]
    tei: TeiProposal | None


def propose(project: Project, runner: Runner, detect: bool) -> Proposal:
    """Fill in the catalogue, facets and models of a draft project, and its language if `detect`."""
    sources, problems = plan(project, runner)
    if tei := propose_tei(sources):
        project = replace(project, settings=project.settings.model_copy(update={"tei": tei.settings}))
    settings = project.settings
    corpus = read_sources(sources, problems, project, runner)
    metadata = settings.metadata
    if not metadata and (found := find_catalogue(sources, settings.columns, corpus_keys(corpus, sources))):
        metadata = _catalogue_setting(found, project, runner)
        sources = [source for source in sources if source is not found]
        corpus = read_sources(sources, problems, project, runner)
    if metadata:
        corpus = describe(corpus, sources, project.path(metadata), project)
    found_report = report(corpus, runner)
    language = detect_language(corpus) if detect else settings.language
    pages = found_report.pages - found_report.blank_pages
    models = {
        name: model.model_copy(
            update={
                "topics": topic_count(model.vocabulary, found_report.words, pages),
                "blocks": min(cpu_count(), 256),
            }
        )
        for name, model in _default_models(language).items()
    }
    chosen = {
        "language": language,
        "metadata": metadata,
        "facets": _facets(found_report, compute.sum(corpus.pages["article"]).as_py() or 0),
        "models": models,
    }
    return Proposal(settings.model_copy(update=chosen), found_report, corpus.problems, tei)


def _default_models(language: str) -> dict[str, ModelSettings]:
    """Those that the language allows; all words stand in for nouns where no tagger can tell them."""
    models = {} if has_tagger(language) else {"words": ModelSettings(vocabulary="words")}
    possible = {"nouns": has_tagger(language), "entities": True, "sentiment": has_default(language)}
    return models | {name: model for name, model in DEFAULT_MODELS.items() if possible[name]}


def _catalogue_setting(catalogue: Source, project: Project, runner: Runner) -> str:
    if not catalogue.path.is_relative_to(runner.cache.resolve()):
        return path_setting(catalogue.path, project.folder)
    # It came out of an archive, and the cache may be deleted. The copy is also the one to correct.
    copy = project.folder / catalogue.path.name
    if not copy.exists():
        shutil.copyfile(catalogue.path, copy)
    return copy.name


def detect_language(corpus: Corpus) -> str:
    """The language whose dictionary knows the most of the commonest words in a spread of pages."""
    from simplemma import is_known

    counts: Counter[str] = Counter()
    shards = corpus.shards[:: max(1, len(corpus.shards) // 10)]
    for shard in shards:
        texts = shard.texts()
        for text in texts[:: max(1, len(texts) * len(shards) // _SAMPLE_PAGES)].to_pylist():
            counts.update(
                word.lower() for word in WORD.findall(plain(text[:5000])) if word.isalpha() and word[1:]
            )
    common = counts.most_common(_SAMPLE_WORDS)
    total = sum(count for _, count in common) or 1
    shares = {}
    for language in _LANGUAGES:
        shares[language] = (
            sum(count for word, count in common if is_known(word, language, low_memory=True)) / total
        )
        # A dictionary takes a while to load, and no second one knows this much.
        if shares[language] > 0.9:
            break
    best = max(shares, key=shares.__getitem__)
    if shares[best] < 0.4:
        raise TopoiError("The language of the text is not clear; name it, as in `--language de`.")
    return best


def _facets(found: Survey, articles: int) -> list[str]:
    """Names that many pages have, with a few short values that volumes or articles share."""
    fitting = [
        entry
        for entry in found.coverage
        if entry.name not in _NO_FACETS
        and entry.pages >= found.pages / 10
        and entry.values > 1
        and (
            entry.name in _PEOPLE
            or entry.values <= min(_MOST_VALUES, max(3, max(found.volumes, articles) * 2 // 3))
        )
        and all(len(value) <= 100 and "://" not in value for value, _ in entry.common)
        and (entry.values <= 12 or not all(re.fullmatch(r"[\d.,:/ -]+", value) for value, _ in entry.common))
    ]
    # Of president, president_id and president_full, keep the one that says the most.
    names = {entry.name for entry in fitting}
    best = {}
    for entry in sorted(fitting, key=lambda entry: sum(len(value) for value, _ in entry.common)):
        first = re.split(r"[-_ ]", entry.name)[0]
        best[first if first in names else entry.name] = entry.name
    ranked = sorted(
        (entry for entry in fitting if entry.name in best.values()),
        key=lambda entry: (entry.name != "kind", -entry.pages),
    )
    # A letter's author is its sender, and one facet says so.
    senders = [set(entry.common) for entry in ranked if entry.name == "sender"]
    ranked = [entry for entry in ranked if entry.name != "author" or set(entry.common) not in senders]
    return [entry.name for entry in ranked[:_MOST_FACETS]]


def _tei_table(proposal: TeiProposal) -> Table:
    table, settings = tomlkit.table(), proposal.settings

    def offer(name: str, value: object) -> None:
        table.add(tomlkit.comment(f"{name} = {tomlkit.item(value).as_string()}"))

    table.add(tomlkit.comment("By XPath. The unit is what counts as one page: a letter, a trial, a speech."))
    if settings.unit:
        table.add("unit", settings.unit)
    for path in [*proposal.units, "//pb"]:
        offer("unit", path)
    table.add(tomlkit.comment("What else not to count. These notes count now, as the source's own."))
    offer("skip", proposal.counted)
    table.add(tomlkit.comment("What to count after all. These are set apart now, as the editors'."))
    offer("keep", proposal.apart)
    table.add(tomlkit.comment("Further metadata, from each unit or else each document."))
    if settings.fields:
        table.add("fields", settings.fields)
    else:
        offer("fields.archive", "//msIdentifier/repository")
    return table


def settings_text(settings: Settings, tei: TeiProposal | None = None) -> str:
    """`corpus.toml`, with a comment on each setting."""
    document = tomlkit.document()
    for name, comment in (
        ("title", "Shown at the top of the portal."),
        ("language", "The language of the text, as an ISO 639-1 code."),
        ("sources", "Files, folders, archives or patterns: relative to this file, or absolute."),
        ("metadata", "A table whose rows describe the sources, joined by file name or id."),
        ("facets", "Metadata to filter and compare by; `topoi check` lists what there is."),
        ("chunk_words", "Text without pages is cut into chunks of about this many words."),
        ("access", "personal: you alone | public: anyone reads | accounts: those who sign in"),
    ):
        document.add(tomlkit.comment(comment))
        value = getattr(settings, name)
        if value is None:
            document.add(tomlkit.comment(f'{name} = "catalogue.xlsx"'))
        else:
            document.add(name, value)
        document.add(tomlkit.nl())
    document.add(tomlkit.comment("[columns] names the columns that Topoi does not recognise by itself."))
    if settings.columns:
        document.add("columns", settings.columns)
    else:
        document.add(tomlkit.comment("[columns]")).add(tomlkit.comment('date = "Gedruckt"'))
    if tei:
        document.add("tei", _tei_table(tei))
    models = tomlkit.table(is_super_table=True)
    for name, model in settings.models.items():
        table = tomlkit.table()
        for setting, comment in (
            ("vocabulary", "nouns | entities | lexicon | words"),
            ("topics", "chosen from the size of the corpus"),
            ("iterations", "sweeps of the sampler"),
            ("seed", "the same seed and blocks give the same model"),
            ("blocks", "the most cores that training uses"),
        ):
            table.add(setting, tomlkit.item(getattr(model, setting)).comment(comment))
        models.add(name, table)
    return tomlkit.dumps(document.add("models", models))
