"""Zip and tar archives, unpacked into the cache so that every reader sees ordinary files."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from topoi.archives import DAMAGE, member_path, zip_name
from topoi.errors import TopoiError
from topoi.files import replacing
from topoi_pipeline.readers import limits

ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|tbz|txz|tar\.(?:gz|bz2|xz))$", re.I)
_MEDIA = re.compile(r"/media/|\.(?:jpe?g|png|gif|tiff?)$", re.I)


def check_document(path: Path) -> None:
    """Refuse an Office file or an EPUB that would unpack to too much."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist() if not _MEDIA.search(member.filename))
    if size > min(limits.DOCUMENT_BYTES, limits.unpacked_bytes(path.stat().st_size)):
        raise TopoiError(f"The file unpacks to {size // limits.MB:,} MB, which is past the limit; split it.")


def _unzip(path: Path, target: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, len(archive.infolist()), sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise TopoiError("The archive has a password; unpack it yourself.")
            member.filename = _inside(zip_name(member), target, plain=member.external_attr >> 28 != 0xA)
            archive.extract(member, target)


def _untar(path: Path, target: Path) -> None:
    with tarfile.open(path) as archive:
        total = 0
        for count, member in enumerate(archive, 1):
            _check_size(path, count, total := total + member.size)
            member.name = _inside(member.name, target, plain=member.isfile() or member.isdir())
            archive.extract(member, target, filter="data")


def _inside(name: str, target: Path, *, plain: bool) -> str:
    """The libraries would move a stray file inside, and let a second of one name replace the first."""
    relative = member_path(name)
    if relative.is_absolute() or ".." in relative.parts or not plain:
        raise TopoiError(f"{name} is a link or leads out of the archive; pack it again without.")
    if (target / relative).is_file():
        raise FileExistsError(f"it has {name} twice")
    return name.replace("\\", "/")


def _check_size(path: Path, members: int, size: int) -> None:
    if members > limits.ARCHIVE_MEMBERS or size > limits.unpacked_bytes(path.stat().st_size):
        raise TopoiError(
            f"The archive holds over {limits.ARCHIVE_MEMBERS:,} files or unpacks to over "
            f"{limits.PACKING_RATIO} times its size; unpack it yourself if that is right."
        )


def unpack(path: Path, target: Path, beside: Mapping[str, Path]) -> None:
    """`beside` has further files to be put among the archive's own, by their names there."""
    try:
        with replacing(target) as draft:
            draft.mkdir()
            (_unzip if path.suffix.lower() == ".zip" else _untar)(path, draft)
            for name, file in beside.items():
                shutil.copyfile(file, draft / name)
    except (*DAMAGE, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise TopoiError(f"The archive cannot be unpacked ({cause}); unpack it yourself.") from None
