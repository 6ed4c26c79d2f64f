"""Bring a project's builds to the present format, from their own text and without training."""

import logging
import shutil
from pathlib import Path

from topoi.bundle import FORMAT, read_manifest, text_path
from topoi.errors import Unavailable
from topoi.files import replacing
from topoi.locks import lock
from topoi.project import Project

log = logging.getLogger(__name__)


def migrate(project: Project) -> None:
    for path in sorted(project.builds.glob("[0-9]*")):
        if _is_old(path):
            with lock(project.builds / "migration.lock"):
                # Another command may have been quicker.
                if _is_old(path):
                    log.warning("Bringing build %s to format %s, once.", path.name, FORMAT)
                    _count_by_lemma(path, project)


def _is_old(folder: Path) -> bool:
    try:
        return read_manifest(folder).format < FORMAT
    except Unavailable:
        # Whoever opens it says what is wrong.
        return False


def _count_by_lemma(folder: Path, project: Project) -> None:
    """Until its manifest is replaced, the build is one of format 1 with some files that nothing reads."""
    import pyarrow as pa
    from rich.console import Console

    from topoi.tables import load_table, save_table
    from topoi_pipeline.annotate.tokens import annotate
    from topoi_pipeline.publish.serials import number_pages
    from topoi_pipeline.runner import running
    from topoi_pipeline.shards import bundle_shards
    from topoi_pipeline.vocabularies.forms import Forms
    from topoi_pipeline.vocabularies.lemmas import Lemmas
    from topoi_pipeline.vocabularies.tones import own_lexicon
    from topoi_pipeline.vocabularies.word_table import Words

    manifest = read_manifest(folder)
    pages = load_table(folder / "pages.arrow")
    with running(project.cache, Console(stderr=True)) as runner:
        tokens = annotate(shards := bundle_shards(folder, manifest), runner)
    for number, shard in enumerate(shards):
        with replacing(text_path(folder, number)) as draft:
            save_table(draft, pa.table({"text": shard.texts()}))
    forms = Forms(tokens, manifest.settings.language)
    for name in ("lemma_forms", "page_lemmas", "by_lemma", "by_opening", "running"):
        shutil.rmtree(folder / name, ignore_errors=True)
    Words(forms, Lemmas(forms)).save(folder, pages, own_lexicon(project, manifest.settings))
    columns = dict(zip(pages.column_names, pages.columns, strict=True))
    with replacing(folder / "pages.arrow") as draft:
        save_table(
            draft, pa.table(columns | {"length": tokens.lengths, "serial": number_pages(manifest.text)})
        )
    migrated = manifest.model_copy(update={"format": FORMAT, "words": int(tokens.lengths.sum())})
    with replacing(folder / "manifest.json") as draft:
        draft.write_text(migrated.model_dump_json(indent=2), encoding="utf-8")
    for path in [folder / "vocabulary.arrow", *(shard.path for shard in shards)]:
        path.unlink(missing_ok=True)
    shutil.rmtree(folder / "page_stems", ignore_errors=True)
