"""Time each reader, watch its memory, and account for each word of the ALTO, PAGE and hOCR sources.

    python bench/readers.py DATA

DATA holds `formats/` (library files), `twain-poe/` (Project Gutenberg) and `dingler/` (JSON Lines).
Rates are megabytes of unpacked input a CPU second, on one core.
"""

import csv
import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
import zipfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import orjson
import pyarrow as pa
import xlsxwriter
from pyarrow import parquet

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.readers.decoding import byte_blocks, lines
from topoi_pipeline.readers.markup import sniff
from topoi_pipeline.readers.page_files import SHEETS
from topoi_pipeline.readers.plan import plan
from topoi_pipeline.readers.printed import leaf_of
from topoi_pipeline.readers.records import records
from topoi_pipeline.readers.source import Options
from topoi_pipeline.runner import Runner

TOKEN = re.compile(r"[\w\u0300-\u036f\ue000-\uf8ff]+")


def sources_of(scratch: Path, *paths: Path) -> list:
    project = Project(scratch, Settings(language="de", sources=list(map(str, paths))))
    return plan(project, Runner(scratch / "cache"))[0]


def write_samples(dingler: Path, folder: Path) -> None:
    """The same 5,000 pages in the formats of which there is no large real file."""
    rows = [orjson.loads(line) for line in islice(lines(dingler), 5000)]
    folder.mkdir()
    (folder / "a.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    (folder / "b.json").write_bytes(orjson.dumps(rows))
    with (folder / "c.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    parquet.write_table(pa.Table.from_pylist(rows), folder / "d.parquet", compression="none")
    with xlsxwriter.Workbook(folder / "e.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
            sheet.write_row(number, 0, list(cells))
    paragraphs = "".join(f"<p><r><t>{html.escape(row['text'])}</t></r></p>" for row in rows)
    with zipfile.ZipFile(folder / "f.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="urn:w"><body>{paragraphs}</body></document>')


def size(path: Path) -> int:
    if path.suffix in (".xlsx", ".docx"):
        with zipfile.ZipFile(path) as archive:
            return sum(member.file_size for member in archive.infolist())
    return sum(map(len, byte_blocks(path)))


def time_readers(data: Path, scratch: Path) -> None:
    dingler = min((data / "dingler").glob("*.xz"))
    write_samples(dingler, scratch / "samples")
    groups, options = defaultdict(list), Options()
    for source in sources_of(scratch, data / "formats", data / "twain-poe", scratch / "samples", dingler):
        if any(isinstance(item, dict) for item in records(source, options)):
            is_table = source.format in ("json", "csv", "spreadsheet", "parquet")
            name = "".join(source.path.suffixes) if is_table else source.format
            groups[source.files[0].format if name == "pages" else name].append(source)
    print(f"{'reader':<12}{'MB':>8}{'pages':>9}{'MB/s':>8}{'pages/s':>10}")
    for name, sources in groups.items():
        paths = [file.path for source in sources for file in source.files]
        # Of a page that METS offers in several file groups, only one is read.
        offered = {(source.id, path.parent): None for source in sources for path in source.linked}
        first = dict(reversed(offered.keys()))
        paths += [path for source in sources for path in source.linked if path.parent == first[source.id]]
        megabytes = sum(map(size, paths)) / 1e6
        seconds = []
        for _ in range(1 if megabytes > 50 else 3):
            start = time.process_time()
            pages = sum(isinstance(item, dict) for source in sources for item in records(source, options))
            seconds.append(time.process_time() - start)
        best = min(seconds)
        print(f"{name:<12}{megabytes:>8.1f}{pages:>9,}{megabytes / best:>8.1f}{pages / best:>10,.0f}")


def watch_memory(data: Path, scratch: Path) -> None:
    """`topoi read` on ever more copies of one METS volume, in a process that reports its own peak."""
    script = (
        "import atexit, re, sys; from topoi_app.cli import main\n"
        "atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1],"
        " file=sys.stderr)); main()"
    )
    volume, copies = min((data / "formats/mets-alto").iterdir()), scratch / "copies"
    for count in (10, 200):
        for number in range(count):
            if not (copies / str(number)).exists():
                shutil.copytree(volume, copies / str(number), copy_function=shutil.copyfile)
        megabytes = sum(path.stat().st_size for path in copies.rglob("*.xml")) / 1e6
        before = os.times()
        command = [sys.executable, "-c", script, "read", str(copies)]
        run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"{megabytes:.0f} MB of METS and ALTO: {seconds:.1f} CPU s, peak {int(run.stderr) / 1024:.0f} MB"
        )


def tokens(text: str) -> list[str]:
    return TOKEN.findall(unicodedata.normalize("NFC", re.sub(r"\xad(?=\S)", "", text)))


def printed_lines(path: Path, file_format: str) -> tuple[list[list[str]], list[tuple[list[str], list[str]]]]:
    """Each line's words, found without Topoi's readers, and the whole words that ALTO gives for halves."""
    if file_format == "hocr":
        body = path.read_text(encoding="utf-8").partition("<body")[2].partition(">")[2]
        pieces = re.split(r"""<[^<>]*class=["']ocrx?_(?:line|header|caption|textfloat)[^<>]*>""", body)
        spaced = (re.sub(r"<[^<>]*ocrx_word[^<>]*>", " ", piece) for piece in pieces)
        return [tokens(html.unescape(re.sub(r"<[^<>]*>", "", piece))) for piece in spaced], []
    root = ElementTree.parse(path).getroot()
    if file_format == "page":
        found = []
        for region in root.iterfind(".//{*}TextRegion"):
            texts = [
                line.findtext("{*}TextEquiv/{*}Unicode") or "" for line in region.iterfind("{*}TextLine")
            ]
            found += texts if any(texts) else (region.findtext("{*}TextEquiv/{*}Unicode") or "").split("\n")
        return list(map(tokens, found)), []
    strings = [
        [
            {name.rpartition("}")[2]: value for name, value in one.items()}
            for one in line.iterfind("{*}String")
        ]
        for line in root.iterfind(".//{*}TextLine")
    ]
    halves: list[list[dict[str, str]]] = []
    for one in (one for line in strings for one in line):
        kind = one.get("SUBS_TYPE")
        # A run of first halves and the second halves after it are one word, in one or more readings.
        if kind == "HypPart1" and (not halves or halves[-1][-1]["SUBS_TYPE"] == "HypPart2"):
            halves.append([one])
        elif kind in ("HypPart1", "HypPart2") and halves:
            halves[-1].append(one)
    wholes = [
        (tokens(" ".join(half["CONTENT"] for half in word)), tokens(word[0].get("SUBS_CONTENT", "")))
        for word in halves
    ]
    return [tokens(" ".join(one.get("CONTENT", "") for one in line)) for line in strings], wholes


def account(path: Path, file_format: str) -> tuple[int, int, Counter, Counter]:
    """A word is accounted for if it is read as it stands, or as a part of a divided word."""
    printed, joins = printed_lines(path, file_format)
    printed = list(filter(None, printed))
    expected = Counter(word for line in printed for word in line)
    leaves = list(map(leaf_of, SHEETS[file_format](path)))
    texts = [
        text for leaf in leaves for text in (leaf.text, leaf.notes, *(aside.text for aside in leaf.asides))
    ]
    read = Counter(word for text in texts for word in tokens(text))
    total, joined = expected.total(), 0
    for index, line in enumerate(printed):
        for count in (1, 2):
            parts = [line[-1], *(later[0] for later in printed[index + 1 : index + 1 + count])]
            joins.append((parts, tokens("".join(parts))))
    # Each join may be used once. The lenient round is for "neh-men" beside "vorzu-nehmen".
    for strict in (True, True, False, True):
        unused = []
        for parts, whole in joins:
            gone, new = Counter(parts) - Counter(whole), Counter(whole) - Counter(parts)
            missing = [expected[word] - read[word] >= count for word, count in gone.items()]
            surplus = all(read[word] - expected[word] >= count for word, count in new.items())
            if surplus and any(missing) and (all(missing) or not strict):
                expected.subtract(gone)
                expected.update(new)
                joined += gone.total()
            else:
                unused.append((parts, whole))
        joins = unused
    return total, joined, expected - read, read - expected


def account_for_words(data: Path) -> bool:
    sums: dict[str, Counter] = defaultdict(Counter)
    for path in sorted((data / "formats").rglob("*")):
        if path.suffix in (".xml", ".html", ".hocr") and (found := sniff(path)) in ("alto", "page", "hocr"):
            total, joined, lost, added = account(path, found)
            sums[found].update(files=1, words=total, halves=joined, lost=lost.total(), added=added.total())
            if lost or added:
                print(f"{path.relative_to(data)}: lost {list(lost)[:12]}, added {list(added)[:12]}")
    for name, counts in sums.items():
        print(f"{name:<6}" + ", ".join(f"{count:,} {what}" for what, count in counts.items()))
    return not any(counts["lost"] or counts["added"] for counts in sums.values())


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as temporary:
        time_readers(folder, Path(temporary))
        watch_memory(folder, Path(temporary))
    sys.exit(0 if account_for_words(folder) else "Some words are not accounted for.")
