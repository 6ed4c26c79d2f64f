"""Small TEI documents."""

from pathlib import Path

CASES = Path(__file__).parent.parent / "cases"
BOOK = '<bibl><pubPlace>Berlin</pubPlace><date when="1837"/></bibl>'
SENT = """<correspDesc><correspAction type="sent"><persName>Tom</persName><date when="1871-03-04"/>
</correspAction></correspDesc>"""


def header(source=BOOK, profile="", title="<title>Reise</title>"):
    return (
        f"<teiHeader><fileDesc><titleStmt>{title}</titleStmt><publicationStmt><date>2015</date></publicationStmt>"
        f"<sourceDesc>{source}</sourceDesc></fileDesc><profileDesc>{profile}</profileDesc></teiHeader>"
    )


def document(body, back="", **described):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude">'
        f"{header(**described)}<text><body>{body}</body><back>{back}</back></text></TEI>"
    )


def tei(body, back="", **described):
    return {"a.xml": document(body, back, **described)}


def case(name):
    return {Path(name).name: (CASES / name).read_bytes()}


def columns(pages, *names):
    return [tuple(page.get(name, page["metadata"].get(name)) for name in names) for page in pages]


def asides(page):
    return [(aside["kind"], aside["text"]) for aside in page["asides"] or ()]


def names(page):
    return [
        (page["text"][name["start"] : name["end"]], name["kind"], name["key"], name["name"])
        for name in page["tagged"] or ()
    ]
