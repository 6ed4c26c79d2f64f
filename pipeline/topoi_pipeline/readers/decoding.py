"""From a file, compressed or not, to clean text."""

import bz2
import codecs
import gzip
import io
import lzma
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, AnyStr

import chardet
import numpy as np

from topoi.errors import TopoiError
from topoi_pipeline.readers import limits

COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_BLOCK = limits.MB
_HEAD = 1 << 15

# Of the corpus that is being read.
language: ContextVar[str] = ContextVar("language", default="und")
_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


@contextmanager
def reading(corpus_language: str, encoding: str | None) -> Iterator[None]:
    """Meanwhile, files are read as those of a corpus with these settings."""
    tokens = language.set(corpus_language), _encoding.set(encoding)
    try:
        yield
    finally:
        language.reset(tokens[0])
        _encoding.reset(tokens[1])


def open_bytes(path: Path) -> Any:
    return COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb")


def byte_blocks(path: Path) -> Iterator[bytes]:
    """The unpacked content, in pieces that end between characters."""
    try:
        room = limits.unpacked_bytes(path.stat().st_size)
        with open_bytes(path) as stream:
            while block := stream.read(_BLOCK):
                tail = bytearray(block[-1:])
                while tail[-1] >= 0x80 and len(tail) < _BLOCK and (more := stream.read(4)):
                    tail += more
                if (room := room - len(block)) < 0:
                    raise TopoiError(
                        f"{path.name} unpacks to over {limits.PACKING_RATIO} times its size; "
                        "unpack it yourself if that is right."
                    )
                yield block + tail[1:]
    except FileNotFoundError:
        raise TopoiError(f"{path} does not exist; correct the path.") from None
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
        raise TopoiError(f"{path.name} cannot be unpacked ({error}); get a whole copy of it.") from None
    except OSError as error:
        raise TopoiError(f"{path.name} cannot be read ({error.strerror or error}); check the file.") from None


def whole(blocks: Iterator[AnyStr], path: Path) -> list[AnyStr]:
    """All the blocks of a file that has to be in memory at once."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if max(size, path.stat().st_size) > limits.DOCUMENT_BYTES:
            raise TopoiError(f"{path.name} is larger than {limits.DOCUMENT_BYTES // limits.MB} MB; split it.")
    return held


def head(path: Path) -> bytes:
    """Enough of a file's beginning to tell its format by ASCII marks, whatever its encoding."""
    try:
        with open_bytes(path) as stream:
            return stream.read(_HEAD).replace(b"\0", b"")
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        # Its reader will say why.
        return b""


def detected(content: bytes) -> str:
    return chardet.detect(content, max_bytes=len(content), prefer_superset=False)["encoding"] or "utf-8"


def decode(content: bytes) -> str:
    """A document from within a container such as EPUB, which the setting `encoding` is not meant for."""
    return content.decode(detected(content), "replace").replace("\ufeff", "")


def _with_encodings(blocks: Iterable[bytes]) -> Iterator[tuple[bytes, str]]:
    """The encoding that is set, or else that chardet finds declared or likely."""
    encoding = _encoding.get() or "ascii"
    for block in blocks:
        # A long file's first umlaut may come late, and ASCII says nothing of what follows.
        if not _encoding.get() and encoding == "ascii":
            encoding = detected(block)
        yield block, encoding


def text_blocks(path: Path) -> Iterator[str]:
    """The text in pieces."""
    return _decoded(_with_encodings(byte_blocks(path)), path)


def _decoded(blocks: Iterable[tuple[bytes, str]], path: Path) -> Iterator[str]:
    encoding, decoder = "", None
    try:
        for block, found in blocks:
            if not decoder or found != encoding:
                encoding, decoder = found, codecs.getincrementaldecoder(found)()
            yield _bare(decoder.decode(block))
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError:
        raise TopoiError(
            f"{path.name} is not sound {encoding}; set `encoding` in corpus.toml, or save it again as UTF-8."
        ) from None


def read_utf8(path: Path) -> bytes:
    """The whole text in UTF-8. What is so already is not decoded, and so may be unsound further on."""
    blocks = list(_with_encodings(whole(byte_blocks(path), path)))
    if blocks and codecs.lookup(blocks[-1][1]).name.startswith("utf-8"):
        return b"".join(block for block, _ in blocks).replace(b"\0", b"").replace(codecs.BOM_UTF8, b"")
    return "".join(_decoded(blocks, path)).encode()


def line_blocks(path: Path) -> Iterator[str]:
    """The text in pieces of whole lines, with Unix line ends."""
    held: list[str] = []
    for block in text_blocks(path):
        # A carriage return at the very end may be half of a line end.
        end = max(block.rfind("\n"), block.rfind("\r", 0, -1)) + 1
        if end:
            yield _unix("".join([*held, block[:end]]))
            held.clear()
        held.append(block[end:])
        if sum(map(len, held)) > limits.FIELD_CHARACTERS:
            raise TopoiError(
                f"{path.name} has a line of over {limits.FIELD_CHARACTERS:,} characters; split it."
            )
    if rest := "".join(held):
        yield _unix(rest + "\n" * (rest[-1] != "\r"))


def lines(path: Path) -> Iterator[str]:
    """Each line, without its end."""
    for block in line_blocks(path):
        yield from block.split("\n")[:-1]


def _unix(text: str) -> str:
    return (
        io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True) if "\r" in text else text
    )


def _bare(text: str) -> str:
    # Looking for a character is far quicker than replacing none.
    return text.replace("\0", "").replace("\ufeff", "") if "\0" in text or "\ufeff" in text else text


def clean(text: str) -> str:
    """Unix line ends, composed letters, no NUL and no byte order mark."""
    return unicodedata.normalize("NFC", _unix(_bare(text)))


def squeeze(text: str) -> str:
    """Clean text on one line."""
    return " ".join(clean(text).split())


def looked_up(text: str, table: np.ndarray) -> np.ndarray:
    """For each character the entry at its code, or the table's last."""
    return table.take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")


def read_text(path: Path) -> str:
    """The whole file as clean text."""
    return clean("".join(whole(text_blocks(path), path)))
