"""Invented newspapers, as METS and ALTO, whose every word is known."""

from dataclasses import dataclass, field
from textwrap import wrap

ALTO = '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout><Page ID="P">{}</Page></Layout></alto>'


def block(name, *lines, **attributes):
    """A line is its words, or its markup. Word 2 of line 0 of block b has the id b.0.2."""

    def strings(number, line):
        words = enumerate(line.split())
        return "<SP/>".join(f'<String ID="{name}.{number}.{at}" CONTENT="{word}"/>' for at, word in words)

    body = "".join(
        f'<TextLine ID="{name}.{number}">{line if "<" in line else strings(number, line)}</TextLine>'
        for number, line in enumerate(lines)
    )
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<TextBlock ID="{name}"{more}>{body}</TextBlock>'


def sheet(*blocks, margins=""):
    return ALTO.format(f"{margins}<PrintSpace>{''.join(blocks)}</PrintSpace>")


def area(page, begin, end=None):
    last = f' END="{end}"' if end else ""
    return f'<fptr><area FILEID="t{page}" BETYPE="IDREF" BEGIN="{begin}"{last}/></fptr>'


def division(kind, *inner, **attributes):
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<div TYPE="{kind}"{more}>{"".join(inner)}</div>'


def mets(pages, logical="", date="1850-03-02", parts=None, more="", records=""):
    """Of the files 1.xml, 2.xml and so on. `parts` has what each page's division holds."""
    numbers = range(1, pages + 1)
    files = "".join(
        f'<file ID="t{n}" MIMETYPE="text/xml"><FLocat x:href="{n}.xml"/></file>'
        f'<file ID="i{n}" MIMETYPE="image/jpeg"><FLocat x:href="https://example.org/{n}.jpg"/></file>'
        for n in numbers
    )
    physical = "".join(
        f'<div TYPE="page" ID="p{n}" ORDER="{n}"><fptr FILEID="t{n}"/><fptr FILEID="i{n}"/>'
        f"{(parts or {}).get(n, '')}</div>"
        for n in numbers
    )
    return f"""<mets xmlns="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/1999/xlink">
<dmdSec ID="d"><mods><titleInfo><title>The Kelby Post</title></titleInfo>
<originInfo><dateIssued>{date}</dateIssued></originInfo></mods></dmdSec>{records}
<fileSec><fileGrp>{files}</fileGrp></fileSec><structMap TYPE="PHYSICAL"><div>{physical}</div></structMap>
<structMap TYPE="LOGICAL"><div TYPE="ISSUE" DMDID="d">{logical}</div></structMap>{more}</mets>"""


def invented_words(rng, count):
    return [
        "".join(rng.choices("bdgklmnprst", k=1) + rng.choices("aeoubdgkmnprst", k=5)) for _ in range(count)
    ]


@dataclass
class Issue:
    files: dict = field(default_factory=dict)
    # The words of each item, by its heading.
    items: dict = field(default_factory=dict)
    # The words that no item has.
    loose: list = field(default_factory=list)


def issue(rng, date="1850-03-02", pages=4, items=12, words=None):
    """Items of one to three blocks, which lie anywhere, on sheets with a running head."""
    made, blocks, logical = Issue(), {n: [] for n in range(1, pages + 1)}, []
    for number in range(items + 2):
        heading, areas, text = f"Item {number}", [], []
        for part in range(rng.randint(1, 3)):
            count = rng.randint(30, 90)
            own = rng.choices(words, k=count) if words else invented_words(rng, count)
            page, name, lines = 1 + (number + part) % pages, f"b{number}-{part}", wrap(" ".join(own), 40)
            blocks[page].append(block(name, *lines))
            last = f"{name}.{len(lines) - 1}"
            ends = [(name,), (f"{name}.0", last), (f"{name}.0.0", f"{last}.{len(lines[-1].split()) - 1}")]
            areas.append(area(page, *rng.choice(ends)))
            text += own
        if number < items:
            made.items[heading] = text
            kind = "ADVERTISEMENT" if number % 4 == 3 else "ARTICLE"
            logical.append(division(kind, *(division("TEXT", one) for one in areas), LABEL=heading))
        else:
            made.loose += text
    for page, own in blocks.items():
        rng.shuffle(own)
        made.files[f"{page}.xml"] = sheet(block("head", f"THE KELBY POST {page}"), *own)
    made.files["mets.xml"] = mets(pages, "".join(logical), date)
    return made
