"""Read each real delivery, and compare its date, title, articles and words with what its files say.

    python -m bench.newspapers DATA

The files are searched with regular expressions here, and none of Topoi's readers is asked what to expect.
Letters and figures are counted instead of words, since joining a divided word leaves their number alone.
A PDF's letters are PDFium's, as the reader's are, so there it checks only what the reader does with them.
"""

import html
import re
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.readers.read import stream
from topoi_pipeline.runner import Runner

# Each delivery, with the page files that hold its text where it has several readings of them.
DELIVERIES = {
    "newspapers/british-library": "*_000?.xml",
    "newspapers/luxembourg": "*/text/*.xml",
    "mets-alto/goobi-kleiuniv": "*_alto/*.xml",
    "mets-alto/slub-kitodo": "FULLTEXT/*.xml",
    "mets-alto/ulb-148811035": "FULLTEXT/*.xml",
    "page/dinglehopper": "*/OCR-D-GT-PAGE/*.xml",
    "page/ocrd-kant": "OCR-D-GT-ALTO/*.xml",
    "page/reichsanzeiger": "*.xml",
    "alto/dbmdz": "*.xml",
    "alto/dinglehopper": "*.xml",
    "alto/sbb": "*/*.xml",
    "hocr/dbmdz": "*",
    "pdf/impresso": "*.pdf",
}
# ALTO's whole words differ from their halves where they correct them or offer several readings.
TOLERANCE = 0.005


def letters(text: str) -> int:
    return sum(map(str.isalnum, unicodedata.normalize("NFC", text)))


def strings(xml: str) -> list[tuple[int, str]]:
    """Each word of an ALTO file with its place. Of a divided word's readings, the first."""
    found, before = [], None
    for tag in re.finditer(r"<(?:\w+:)?(?:String|TextLine) [^>]*>", xml):
        kind = re.search(r'SUBS_TYPE="(Hyp\w+)', tag[0])
        content = re.search(r"""[ :]CONTENT=(["'])(.*?)\1""", tag[0])
        if content and not (kind and kind[1] == before):
            found.append((tag.start(), html.unescape(content[2])))
        before = kind and kind[1]
    return found


def printed(path: Path) -> str:
    if path.suffix == ".pdf":
        return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    text = path.read_text("utf-8", "replace")
    if "<PcGts" in text or ":PcGts" in text:
        bare = re.sub(r"(?s)<(\w+:)?Word .*?</\1?Word>|<(\w+:)?Glyph .*?Glyph>", "", text)
        readings = (
            re.findall(r"(?s)Unicode>([^<]*)</", line)
            for line in re.findall(r"(?s)TextLine .*?TextLine>", bare)
        )
        return html.unescape(" ".join(own[0] for own in readings if own))
    if "ocr_page" in text:
        return html.unescape(re.sub(r"<[^<>]*>", " ", text[text.index("<body") :]))
    return " ".join(word for _, word in strings(text))


def area_letters(xml: str, words: list[tuple[int, str]], begin: str, end: str) -> int:
    first, last = (re.search(rf'<(\w+) ID="{name}"[^>]*>', xml) for name in (begin, end or begin))
    assert first and last
    stop = last.end() if last[0].endswith("/>") else xml.index(f"</{last[1]}>", last.end())
    return sum(letters(word) for at, word in words if first.start() <= at < stop)


def articles(mets: str, pages: list[Path]) -> list[int]:
    """The letters of each article and advertisement of docWorks, in either of its profiles."""
    files = [path.read_text("utf-8") for path in pages]
    words = list(map(strings, files))
    counts = []
    for start in re.finditer(r'<(?:mets:)?div [^>]*TYPE="(?:ARTICLE|ADVERTISEMENT)"[^>]*>', mets):
        if start[0].endswith("/>"):
            name = re.search(r' ID="(\w+)', start[0])[1]
            linked = re.search(rf'(?s)href="#{name}"(.*?)</mets:smLinkGrp', mets)[1]
            parts = (
                re.search(rf'(?s)ID="{one}".*?</mets:div>', mets)[0] for one in re.findall(r'"#(\w+)', linked)
            )
            body = "".join(parts)
        else:
            depth, tags = 1, re.compile(r"<(/?)div\b").finditer(mets, start.end())
            while depth:
                depth += -1 if (tag := next(tags))[1] else 1
            body = mets[start.end() : tag.start()]
        count = 0
        for area in re.findall(r"<(?:mets:)?area [^>]*IDREF[^>]*>", body):
            named = dict(re.findall(r'(\w+)="([^"]*)"', area))
            page = int(re.search(r"\d+", named["FILEID"])[0]) - 1
            count += area_letters(files[page], words[page], named["BEGIN"], named.get("END", ""))
        counts.append(count)
    return list(filter(None, counts))


def described(folder: Path) -> tuple[str, str, str]:
    """The METS file, with the earliest date of issue and the title that it gives the print."""
    texts = (path.read_text("utf-8", "replace") for path in sorted(folder.rglob("*.xml")))
    mets = next((text for text in texts if re.search(r"<(mets:)?mets\b", text)), "")
    dates = re.findall(r"dateIssued[^>/]*(?:/[^>]+)?>\[?(\d{4}(?:-\d\d-\d\d)?)", mets)
    titles = re.findall(r"<mods:title>([^<]+)", mets)
    return mets, min(dates, default=""), html.unescape(" ".join(titles[0].split())) if titles else ""


def read(folder: Path, sheets: bool = False) -> list[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch), Settings(language="de", sources=[str(folder)], sheets=sheets))
        return [item for item in stream(project, Runner(project.cache), False) if isinstance(item, dict)]


def check(folder: Path, pattern: str) -> bool:
    files, pages = sorted(folder.glob(pattern)), read(folder)
    mets, date, title = described(folder)
    expected = sum(letters(printed(path)) for path in files)
    counted = sum(letters(page["text"]) for page in pages)
    aside = sum(letters(each["text"]) for page in pages for each in page["asides"] or ())
    words = sum(len(page["text"].split()) for page in pages)
    faults = ["letters"] * (abs(counted + aside - expected) > TOLERANCE * expected)
    faults += ["date"] * bool(date and {page["date"] for page in pages} != {date})
    faults += ["title"] * any(title.rstrip(".") not in page["title"] for page in pages)
    dates = ", ".join(sorted({page["date"] or "-" for page in pages}))
    print(
        f"{folder.parent.name + '/' + folder.name:<28}{len(pages):>6}{words:>8,}{expected:>9,}{counted:>9,}"
        f"{aside:>7,}{counted + aside - expected:>+6}  {dates[:24]:<25}{title[:30]}"
    )
    if own := mets and articles(mets, files):
        kinds = Counter(page["metadata"]["kind"][0] for page in pages)
        lengths = Counter(letters(page["text"]) for page in pages if page["article"])
        alike = (Counter(own) & lengths).total()
        whole = sum(letters(page["text"]) for page in read(folder, sheets=True))
        print(
            f"    {dict(kinds)}\n    METS marks {len(own)} items; {alike} pages have exactly their letters."
            f" Whole sheets have {whole - counted:+} letters."
        )
        faults += ["articles"] * (kinds["article"] + kinds["advertisement"] < len(own))
    if faults:
        print(f"    WRONG: {', '.join(faults)}")
    return not faults


if __name__ == "__main__":
    print(
        f"{'delivery':<28}{'pages':>6}{'words':>8}{'in files':>9}{'counted':>9}{'aside':>7}{'off':>6}  date"
    )
    formats = Path(sys.argv[1]).resolve() / "formats"
    sys.exit(not all([check(formats / name, pattern) for name, pattern in DELIVERIES.items()]))  # noqa: C419
