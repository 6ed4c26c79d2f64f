"""Joining words that a printer divided at the end of a line."""

import re

SOFT = "\u00ad"
MARKS = f"-‐‑⸗¬={SOFT}"
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
# Begins with a literal, which the regex engine finds much faster than a class of marks.
_LINE_END = re.compile(rf"\n(?<=[{MARKS} \t]\n)\s*")
_HEAD = re.compile(r"[\w\u0300-\u036f]{1,60}\Z")
_TAIL = re.compile(rf"{_LETTER}+|\d")
_PLAIN = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=([a-zäöüſ][^\W\d_]*+)(?![\u0300-\u036f]))")
_COMPOUND = re.compile(r"-(?<=\w-)(?=([^\W\d_]+))")

# "Ein- und Ausfuhr": before these words a hyphen stands for a part that is left out.
_CONJUNCTIONS = frozenset(
    "und vnd unnd vnnd oder u od bzw bezw resp sowie bis als wie noch and or".split()  # noqa: SIM905
)
# These end many words of other languages, so they count only near the commonest words of their own.
_DUTCH = re.compile(r"\b(?:het|een|zijn|niet|voor|wordt|werd|van de[nr]?|naar|ook)\b")
_NORDIC = re.compile(r"\b(?:och|og|att|på|paa|ikke|inte|af|av|som|til)\b")
_LOCAL_CONJUNCTIONS = {"en": _DUTCH, "of": _DUTCH, "och": _NORDIC, "og": _NORDIC, "eller": _NORDIC}
_CONTEXT = 200
# Words whose last syllable only looks like one.
_WHOLE = re.compile(
    r"(?:.*kür|im)bis|(?:so|irgend)wie|dennoch|ge[sſ]und|(?:da|nie|je|ehe|vor|noch|oft)mals"
    r"|.*(?:[aeou]i|ee)en|alsof|.*(?:al|ol)og"
    r"|(?:thous|husb|err|brig|vi|isl|comm|dem)and"
    r"|(?:.*(?:hon|col|lab|fav|vap|hum|rum|vig|rig|val|flav|emper|err|mirr|auth|sail|tail|govern|warri"
    r"|eri|seni|juni|pri|ess|at|it|ct|vis|neighb|harb|endeav|behavi|man|ten|arm|liqu|conquer|jur|may))or"
)


def mend(
    head: str, mark: str, tail: str, compounds: frozenset[str] | set[str] = frozenset(), context: str = ""
) -> str:
    """What stands between the halves on one line: nothing, a hyphen, or a hyphen and a space."""
    hyphen = "-" if mark in ("¬", SOFT) else mark
    is_local = tail in _LOCAL_CONJUNCTIONS and _LOCAL_CONJUNCTIONS[tail].search(context)
    if (is_local or tail in _CONJUNCTIONS) and not _WHOLE.fullmatch((head + tail).lower()):
        return hyphen + " "
    if head[-1].isdigit() or tail.isdigit() or f"{head}-{tail}".lower() in compounds:
        return hyphen
    if tail[0].isupper() and not (head.isupper() and tail.isupper() and len(head) > 1):
        return hyphen
    return ""


def _division(line: str) -> tuple[str, str, int] | None:
    """The half word that ends a line, its mark, and the number of characters after the half word."""
    line_end = line[-80:]
    marked = line_end.rstrip(" \t")
    if not marked or marked[-1] not in MARKS or marked.endswith("--"):
        return None
    bare = marked.rstrip(MARKS)
    # OCR often sets a space before the signs that can only be hyphens.
    bare = bare.rstrip(" ") if marked[-1] in ("¬", "⸗", SOFT) else bare
    head = _HEAD.search(bare, bare.rfind(" ") + 1)
    if not head or (marked[-1] == "=" and (len(head[0]) < 2 or not head[0].isalpha())):
        return None
    return head[0], marked[len(bare) :].strip()[0], len(line_end) - len(bare)


def _compounds(text: str) -> set[str]:
    """The words that this text writes with a hyphen in the middle of a line."""
    found = set()
    for match in _COMPOUND.finditer(text):
        if head := _HEAD.search(text[max(0, match.start() - 40) : match.start()].rpartition(" ")[2]):
            found.add(f"{head[0]}-{match[1]}".lower())
    return found


def _plain_ones_joined(text: str) -> str:
    """Nine in ten divisions need no look at their first half: a small letter follows, and no telling word."""
    parts = _PLAIN.split(text)
    if tails := parts[1::2]:
        telling = _CONJUNCTIONS.union(_LOCAL_CONJUNCTIONS, map(str.lower, _COMPOUND.findall(text)))
        parts[1::2] = ["-\n" if tail.lower() in telling else "" for tail in tails]
    return "".join(parts)


def join_hyphens(text: str) -> str:
    """Join "Kolo-" and "nien", but keep the hyphen of "Elsaß-Lothringen" and "Ein- und Ausfuhr"."""
    if "\n" in text:
        text, compounds = _plain_ones_joined(text), None
        pieces, done = [], 0
        for gap in _LINE_END.finditer(text):
            start, end = gap.span()
            division = _division(text[max(done, start - 80) : start])
            if not division or not (tail := _TAIL.match(text, end)):
                continue
            head, mark, after = division
            compounds = _compounds(text) if compounds is None else compounds
            context = text[max(0, start - _CONTEXT) : start] + " " + text[tail.end() : end + _CONTEXT]
            between = mend(head, mark, tail[0], compounds, context)
            if between and gap[0].count("\n") > 1:
                continue
            pieces += [text[done : start - after], between]
            done = end
        text = "".join([*pieces, text[done:]])
    # Within a line a soft hyphen is invisible; at its end it was printed.
    return re.sub(rf"{SOFT}(?=[ \t]*(?:\n|\Z))", "-", text).replace(SOFT, "") if SOFT in text else text


def join_pages(first: str, second: str) -> tuple[str, str]:
    """Move the rest of a word that is divided between two pages to the first of them."""
    if (division := _division(first)) and (tail := _TAIL.match(second)):
        head, mark, after = division
        if tail[0].islower() and not mend(head, mark, tail[0], context=first[-_CONTEXT:]):
            rest, *others = second.split(None, 1)
            return first[:-after] + rest, "".join(others)
    return first, second


def flow(paragraphs: list[list[str]]) -> str:
    """Running text from the lines of printed paragraphs."""
    text = join_hyphens("\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs))))
    return "\n\n".join(paragraph.replace("\n", " ") for paragraph in text.split("\n\n"))
