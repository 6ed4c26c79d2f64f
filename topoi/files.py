"""Writing files so that a crash leaves either the old content or the new, and no litter for long."""

import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from topoi.locks import lock, try_lock

_DRAFT = ".draft-topoi-"
Stamp = tuple[bytes, int, int, int]


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to create (a file or a folder); it takes the name `target` when the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with _draft(target.parent, target.name) as draft:
        yield draft
        for path in [*draft.rglob("*"), draft]:
            _flush(path)
        draft.replace(target)
        _flush(target.parent)


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """A private folder for the length of the block."""
    with _draft(within or Path(tempfile.gettempdir()), "scratch") as folder:
        folder.mkdir(mode=0o700)
        yield folder


def clear_drafts(folder: Path | None = None) -> None:
    """Delete what killed commands have left in a folder; by default, in the one for temporary files."""
    with suppress(OSError):
        for claim in (folder or Path(tempfile.gettempdir())).glob(f"{_DRAFT}{'?' * 12}"):
            with suppress(OSError):
                if claim.lstat().st_uid == os.getuid() and (unheld := try_lock(claim)):
                    with unheld:
                        for path in [*claim.parent.glob(f"{claim.name}-*"), claim]:
                            _remove(path)


@contextmanager
def _draft(folder: Path, name: str) -> Iterator[Path]:
    """A free name, with a locked file beside it that tells whether its maker still lives."""
    clear_drafts(folder)
    while True:
        claim = folder / f"{_DRAFT}{secrets.token_hex(6)}"
        with lock(claim):
            # Another command may have cleared it in the instant before it was locked.
            if not claim.exists():
                continue
            draft = claim.with_name(f"{claim.name}-{name}")
            try:
                yield draft
            finally:
                _remove(draft)
                _remove(claim)
            return


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return os.fsencode(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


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
