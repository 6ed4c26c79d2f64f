"""Zip and tar archives, unpacked into the cache so that every reader sees ordinary files."""

import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from pipeline.readers import limits
from topoi.errors import TopoiError
from topoi.files import replacing

ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|tbz|txz|tar\.(?:gz|bz2|xz))$", re.I)
# zipfile raises RuntimeError for a password or a method that it lacks.
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    UnicodeDecodeError,
    RuntimeError,
)
# A name, its size, and what opens it; nothing opens a link or a device.
_Member = tuple[str, int, Callable[[], Any] | None]


def check_document(path: Path) -> None:
    """Refuse an Office file that would unpack to too much."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist() if "/media/" not in member.filename)
    if size > min(limits.DOCUMENT_BYTES, limits.unpacked_bytes(path.stat().st_size)):
        raise TopoiError(f"The file unpacks to {size // limits.MB:,} MB, which is past the limit; split it.")


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, len(archive.infolist()), sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise TopoiError("The archive has a password; unpack it yourself.")
            if not member.is_dir():
                link = member.external_attr >> 28 == 0xA
                yield _zip_name(member), member.file_size, None if link else partial(archive.open, member)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path) as archive:
        for member in archive:
            if not member.isdir():
                yield (
                    member.name,
                    member.size,
                    partial(archive.extractfile, member) if member.isfile() else None,
                )


def _check_size(path: Path, members: int, size: int) -> None:
    if members > limits.ARCHIVE_MEMBERS or size > limits.unpacked_bytes(path.stat().st_size):
        raise TopoiError(
            f"The archive holds over {limits.ARCHIVE_MEMBERS:,} files or unpacks to over "
            f"{limits.PACKING_RATIO} times its size; unpack it yourself if that is right."
        )


def unpack(path: Path, target: Path) -> None:
    members = _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
    total = 0
    try:
        with replacing(target) as draft:
            draft.mkdir()
            for count, (name, size, opener) in enumerate(members, 1):
                _check_size(path, count, total := total + size)
                relative = PurePosixPath(name.replace("\\", "/"))
                if relative.is_absolute() or ".." in relative.parts or opener is None:
                    raise TopoiError(f"{name} is a link or leads out of the archive; pack it again without.")
                (draft / relative).parent.mkdir(parents=True, exist_ok=True)
                with opener() as packed, (draft / relative).open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (*DAMAGE, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise TopoiError(f"The archive cannot be unpacked ({cause}); unpack it yourself.") from None
