"""Rich Text Format, through striprtf."""

import re

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import press
from topoi_pipeline.readers.decoding import byte_blocks, clean, detected, squeeze, whole
from topoi_pipeline.readers.hyphens import join_hyphens
from topoi_pipeline.readers.source import Leaf, Options, Reading, Source, chunked

_CHARACTER_SETS = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}
_FOOTNOTE = re.compile(r"\{\s*(?:\\\*)?\\footnote(?![a-z]) ?")
_BRACE = re.compile(r"\\.|[{}]", re.S)
# Characters that no text has stand around a footnote.
_NOTE = re.compile("\ufdd0(.*?)\ufdd1", re.S)


def _group_end(rtf: str, start: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(rtf, start):
        if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
            return brace.start()
    raise TopoiError("The RTF file ends too early; get a whole copy of it.")


def _prepared(rtf: str) -> str:
    """The library would drop footnotes, and take links' addresses and deleted words for text."""
    pieces, done = [], 0
    while note := _FOOTNOTE.search(rtf, done):
        end = _group_end(rtf, note.start())
        pieces += [rtf[done : note.start()], r"{{\uc0\u64976 }", rtf[note.end() : end], r"{\uc0\u64977 }"]
        done = end
    rtf = re.sub(r'HYPERLINK(?=\s+["\\])', "", "".join([*pieces, rtf[done:]]))
    rtf = re.sub(r"(?<!\\)\\deleted(?![a-z0])\d* ?", r"\\*", rtf)
    rtf = re.sub(r"(?<!\\)\\(?:nest)?cell(?![a-z])", r"\\tab", rtf)
    # A byte beyond ASCII is in the font's code page, as an escaped one is; but scripts write UTF-8 there.
    if detected(content := rtf.encode("latin-1")) == "utf-8":
        return content.decode(errors="replace")
    return re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", rtf)


def _plain(rtf: str, encoding: str) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(rtf, encoding, errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise TopoiError(f"The RTF file cannot be read ({error}); save it again as .docx.") from None
    # RTF writes a character beyond 16 bits as two.
    return clean(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _paragraphs(text: str) -> list[str]:
    """Footnotes follow their paragraph."""
    lines = _NOTE.sub(lambda note: note[0].replace("\n", " "), text).split("\n")
    return [part.strip() for line in lines for part in (_NOTE.sub("", line), *_NOTE.findall(line))]


def read(source: Source, options: Options) -> Reading:
    from striprtf.striprtf import remove_pict_groups

    content = b"".join(whole(byte_blocks(source.path), source.path)).decode("latin-1")
    if (start := content.find("{\\rtf", 0, 100)) < 0:
        raise TopoiError("This is no RTF file; give it its true file extension.")
    rtf = _prepared(remove_pict_groups(content[start:]))
    _group_end(rtf, 0)
    named = re.search(r"\\(mac|pca?)(?![a-z])|\\ansicpg(\d+)", rtf[:100])
    encoding = _CHARACTER_SETS[named[1]] if named and named[1] else "cp1252"
    paragraphs = _paragraphs(_plain(rtf, encoding))
    title = re.search(r"\{\\title\b ?((?:\\.|[^{}\\])*)\}", rtf)
    title_text = title and squeeze(_plain(f"{{{named[0] if named else ''} {title[1]}}}", encoding))
    text = "\n\n".join(filter(None, paragraphs))
    return press.articles(source, text, options) or chunked(
        Volume(source.id, title_text or source.id), [Leaf(join_hyphens(text))], options
    )
