"""Compare what Topoi reads from real TEI deliveries with what is derived from them in another way.

    python bench/editions.py DATA

DATA holds `formats/`. Each delivery has its own few rules here, written from its files: where its date and
title stand, and which elements are its editors'. They are regular expressions on the raw text, and share no
code with the reader. Letters must agree exactly; words may differ where the two divide them differently.
"""

import html
import re
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.readers.plan import plan
from topoi_pipeline.readers.records import records
from topoi_pipeline.readers.source import Options
from topoi_pipeline.runner import Runner

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
BREAKS = (
    "p|l|lb|div\\d?|head|item|label|cell|row|addrLine|space|speaker|stage|role|roleDesc|castItem|note|seg"
    "|titlePart|dateline|salute|signed|closer|opener|byline|docImprint|pb"
)


class Rules(NamedTuple):
    files: str
    # The first that is found counts.
    dates: list[str]
    title: str
    left_out: list[str]
    names: str = r"<(?:persName|placeName)\b"


def element(name: str, attributes: str = "") -> str:
    return rf"<{name}\b(?=[^>]*{attributes})[^>]*(?<!/)>.*?</{name}>"


IMPRINT = [r'<date type="firstPublication">(\d{4})', r'<sourceDesc>.*?<date type="publication">(\d{4})']
MAIN = r'<titleStmt>\s*<title type="main">(.*?)</title>'
MISPRINT = r"(?<=<choice>)\s*<sic>.*?</sic>"
DELIVERIES = {
    "letters": Rules(
        "editions/letters/*.xml",
        [r'<correspAction type="sent">(?:(?!</correspAction>).)*<date ((?:when|notBefore)=[^>]*)'],
        r'<title level="a">(.*?)</title>',
        [element("back"), element("note"), element("del")],
        r'<rs\b[^>]*type="(?:person|place|org)"|<geogName',
    ),
    "play": Rules("editions/play/*.xml", [r'<event type="written" when="(\d+)'], r"<title>(.*?)</title>", []),
    "trials": Rules("editions/trials/*.xml", [r'type="date" value="(\d+)'], "", [element("note")]),
    "DiBiLit": Rules("tei/dtabf-dibilit/*.xml", IMPRINT, MAIN, []),
    "DTA": Rules("tei/dtabf-rose-ural/*.xml", IMPRINT, MAIN, [element("fw"), MISPRINT]),
    "ELTeC": Rules("tei/eltec/*.xml", [r'"printSource">.*?<date>(\d+)'], r"<title>(.*?)</title>", []),
    "Dingler": Rules(
        "tei/dingler/*.xml", IMPRINT, MAIN, [element("note", "digital_edition"), element("figDesc"), MISPRINT]
    ),
}


def plain(markup: str) -> str:
    markup = re.sub(r'<c rendition="#gemination-(.)"/>', r"\1\1", markup)
    markup = re.sub(r"[-¬]\s*<lb/>\s*(?=[a-zäöüſ])(?!und\b|oder\b)", "", markup)
    markup = re.sub(rf"</?(?:tei:)?(?:{BREAKS})\b[^>]*>", " ", markup)
    return unicodedata.normalize("NFC", html.unescape(re.sub(r"<[^>]*>", "", markup)))


def date_in(raw: str, patterns: list[str]) -> str:
    """A day, or as much as the two ends of a range have in common."""
    found = next(match[1] for pattern in patterns if (match := re.search(pattern, raw, re.S)))
    days = re.findall(r"(\d{4})-?(\d\d)-?(\d\d)", found) or [(found,)]
    if days[0][0] != days[-1][0]:
        return f"{days[0][0]}–{days[-1][0]}"
    return "-".join(days[0][: next((at for at in (1, 2) if days[0][at:][:1] != days[-1][at:][:1]), 3)])


def compare(path: Path, rules: Rules, scratch: Path) -> Counter:
    raw = re.sub(r"<!--.*?-->", "", path.read_text(encoding="utf-8"), flags=re.S)
    markup = raw[re.search(r"<text\b", raw).start() :]
    for pattern in rules.left_out:
        markup = re.sub(pattern, "", markup, flags=re.S)
    expected = WORD.findall(plain(markup))
    title = " ".join(plain(re.search(rules.title, raw, re.S)[1]).split()) if rules.title else path.stem
    project = Project(scratch, Settings(language="de", sources=[str(path)]))
    (source,) = plan(project, Runner(scratch / "cache"))[0]
    seconds = []
    for _ in range(5):
        start = time.process_time()
        pages = list(records(source, Options()))
        seconds.append(time.process_time() - start)
    words = [word for page in pages for word in WORD.findall(page["text"])]
    letters, read = Counter("".join(expected)), Counter("".join(words))
    return Counter(
        {
            "files": 1,
            "dates": {page["date"] for page in pages} == {date_in(raw, rules.dates)},
            # Subtitles follow the main title.
            "titles": all(re.fullmatch(rf"{re.escape(title)}(\. .*)?", page["title"]) for page in pages),
            "pages": len(pages),
            "words": len(words),
            "derived": len(expected),
            "letters off": (letters - read).total() + (read - letters).total(),
            "left out": sum(sum((page["left_out"] or {}).values()) for page in pages),
            "names": sum(len(page["tagged"] or ()) for page in pages),
            "tags": len(re.findall(rules.names, markup)),
            "ms": 1000 * min(seconds),
        }
    )


def main(data: Path, scratch: Path) -> bool:
    is_right = True
    for number, (name, rules) in enumerate(DELIVERIES.items()):
        sums: Counter = Counter()
        for path in sorted((data / "formats").glob(rules.files)):
            sums.update(compare(path, rules, scratch))
        if not number:
            print(" " * 8 + "".join(f"{column:>12}" for column in sums))
        print(f"{name:<8}" + "".join(f"{value:>12,.0f}" for value in sums.values()))
        is_right &= sums["files"] == sums["dates"] == sums["titles"] and not sums["letters off"]
        is_right &= abs(sums["words"] - sums["derived"]) <= 0.005 * sums["derived"]
    return is_right


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(sys.argv[1]).resolve(), Path(temporary)) else "Some delivery is misread.")
