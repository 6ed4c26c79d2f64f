"""Write the bundle: the results of all stages in one folder."""

import os
import secrets
import shutil
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi.bundle import Bundle, LeftOut, Manifest, TextPart, text_path
from topoi.corpus import field_names
from topoi.files import fingerprint, replacing
from topoi.model import Model
from topoi.names import FoundNames
from topoi.settings import Settings
from topoi.tables import save_table
from topoi_pipeline.prepare import Prepared
from topoi_pipeline.publish.serials import number_pages, numbered_parts
from topoi_pipeline.runner import Runner


def assemble(
    prepared: Prepared,
    settings: Settings,
    words: Path,
    names: FoundNames | None,
    models: dict[str, Path],
    earlier: Bundle | None,
) -> Bundle:
    """The files in `words` are moved into it."""
    builds, corpus, pages = prepared.project.builds, prepared.corpus, prepared.pages
    now = datetime.now(UTC).replace(microsecond=0)
    described = [
        pages[name].to_pylist() for name in ("id", "volume", "page", "title", "date", "chapter", "work")
    ]
    manifest = Manifest(
        id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        created=now,
        version=version("topoi"),
        fingerprint=fingerprint(
            [shard.digest for shard in corpus.shards],
            described,
            pages["metadata"].to_pylist(),
            {name: folder.name for name, folder in models.items()},
            *([names.table.to_pydict(), names.counts.indices, names.counts.data] if names else []),
        ),
        settings=settings,
        pages=len(pages),
        words=pc.sum(pages["length"]).as_py(),
        fields=field_names(pages),
        text=[TextPart(pages=shard.pages, digest=shard.digest) for shard in corpus.shards],
        left_out=[LeftOut(source=p.source, cause=p.cause) for p in corpus.problems if p.fatal],
    )
    with replacing(builds / manifest.id) as draft:
        (draft / "text").mkdir(parents=True)
        serials = number_pages(manifest.text, list(numbered_parts(earlier)) if earlier else [])
        save_table(draft / "pages.arrow", pages.append_column("serial", pa.array(serials)))
        for path in list(words.iterdir()):
            path.rename(draft / path.name)
        for number, shard in enumerate(corpus.shards):
            _share(shard.path, text_path(draft, number))
        for name, folder in models.items():
            shutil.copytree(folder, draft / "models" / name, copy_function=_share)
            _share(_places(Model.load(folder), prepared.runner), draft / "models" / name / "places.npy")
        if names:
            names.save(draft / "names")
        (draft / "manifest.json").write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    return Bundle(builds / manifest.id)


def _places(model: Model, runner: Runner) -> Path:
    """Cached, since a model's topics outlast changes of its pages."""
    words = model.topic_words
    path = runner.cached("places", f"{fingerprint(words.data, words.indices, words.indptr)}.npy")
    if not path.exists():
        # Only now, since scikit-learn takes a second to load.
        from topoi_pipeline.models.places import places

        with replacing(path) as draft:
            np.save(draft, places(model))
    return path


def _share(source: str | Path, target: str | Path) -> None:
    """Cached files never change, so builds can share them where the disk has hard links."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
