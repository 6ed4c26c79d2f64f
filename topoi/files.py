"""Writing files so that a crash leaves either the old content or the new."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to create (a file or a folder); it takes the name `target` when the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{secrets.token_hex(4)}-{target.name}")
    try:
        yield draft
        for path in [*draft.rglob("*"), draft]:
            _flush(path)
        draft.replace(target)
        _flush(target.parent)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def fingerprint(*parts: object) -> str:
    """A short stable hash of bytes, arrays and anything that JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        if hasattr(part, "tobytes"):
            part = part.tobytes()
        if not isinstance(part, bytes):
            part = orjson.dumps(part, default=str, option=orjson.OPT_SORT_KEYS)
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:16]
