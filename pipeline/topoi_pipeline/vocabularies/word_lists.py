"""Lists of words and names, as people save them."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from topoi import words
from topoi.errors import TopoiError
from topoi_pipeline.readers.decoding import read_text

_COMMENT = re.compile(r"^\s*(?:;|//|%|\|).*|(?:^|\s)(?:#|\|\s).*")
_NUMBER = r"[-+−]?\d*[.,]?\d+(?:[eE][-+]?\d+)?"
_SENTIWS = re.compile(rf"([^|]+)\|([A-Za-z]+)[\s;,]+({_NUMBER})(.*)")
_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_HEADING = re.compile(
    r"(stopp? ?)?(words?|wort|wörter|worte)( ?liste?)?|terms?|begriffe?|lemmas?|lemmata|tokens?|names?|namen"
    r"|forms?|entity|entities|entry|eintrag|ausdruck|stichwort|keywords?|mots?"
)
KIND_LABELS = {
    label: kind
    for kind, labels in {
        "person": "person persons per pers personen",
        "place": "place places loc location gpe ort orte land country city stadt",
        "organisation": "organisation organization org institution",
        "other": "other misc sonstige",
    }.items()
    for label in labels.split()
}
_LABEL = re.compile(r"(pos|neg)(itive?|ative?)?|neutral|nn[ps]?|jj|rb|vb|vvinf|adj[adx]?|adv|noun|verb|nomen")
_SPACED_SCORES = re.compile(rf"(?<=[^\W\d]) +(?={_NUMBER}(?: +{_NUMBER})*$)")


@dataclass(frozen=True)
class ListedWord:
    text: str
    # The entry that this one is an inflection of.
    lemma: str | None = None
    # Whether it is a noun, where the list says so.
    noun: bool | None = None
    kind: str | None = None
    # 1 if it approves, -1 if it disapproves, where the list says so.
    tone: int = 0


def tone_of(cell: str) -> int:
    """From a signed score or a label."""
    if re.fullmatch(_NUMBER, cell):
        score = float(cell.replace("−", "-").replace(",", "."))
        return (score > 0) - (score < 0)
    return {"pos": 1, "neg": -1}.get(cell[:3].lower(), 0) if _LABEL.fullmatch(cell.casefold()) else 0


def read_word_list(path: Path, setting: str) -> list[ListedWord]:
    if not path.is_file():
        raise TopoiError(f"The setting `{setting}` names {path}, which is not a file; correct the path.")
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".docx", ".doc", ".pdf", ".rtf"}:
        raise TopoiError(f"{path} (setting `{setting}`) is not plain text; save it as text or CSV.")
    text = words.plain(read_text(path))
    lines = [_BULLET.sub("", _COMMENT.sub("", line)).rstrip() for line in text.splitlines()]
    lines = [line for line in lines if words.WORD.search(line)]
    sentiws = [match for line in lines if (match := _SENTIWS.fullmatch(line.replace('"', "")))]
    if 2 * len(sentiws) > len(lines):
        entries = [entry for match in sentiws for entry in _inflected(*match.groups())]
    else:
        entries = _table(_cells(lines))
    if not entries:
        raise TopoiError(f"{path} (setting `{setting}`) holds no words; write one a line.")
    return entries


def _inflected(lemma: str, part_of_speech: str, score: str, inflections: str) -> list[ListedWord]:
    noun = part_of_speech.upper() == "NN"
    spellings = [lemma, *re.split(r"[,;\t]", inflections)]
    return [
        ListedWord(text.strip(), lemma.strip(), noun, tone=tone_of(score))
        for text in spellings
        if _is_word(text)
    ]


def _cells(lines: list[str]) -> list[list[str]]:
    if 2 * sum(bool(_SPACED_SCORES.search(line)) for line in lines) > len(lines):
        lines = [_SPACED_SCORES.sub("\t", line) for line in lines]
    for separator in "\t;,|":
        if any(separator in line for line in lines):
            # One line at a time, so that a stray quotation mark cannot swallow the next.
            return [_split(line, separator) for line in lines]
    rows = [line.split() for line in lines]
    labelled = sum(len(row) > 1 and _is_label(row[-1]) for row in rows)
    if 2 * labelled >= len(rows):
        return [[" ".join(row[:-1]), row[-1]] if len(row) > 1 else row for row in rows]
    if sum(map(len, rows)) > 6 * len(rows) or (len(rows) == 1 and lines[0].islower()):
        return [[word] for row in rows for word in row]
    return [[line.strip()] for line in lines]


def _split(line: str, separator: str) -> list[str]:
    if '"' not in line or len(line) > csv.field_size_limit():
        return [cell.strip(' "') for cell in line.split(separator)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _is_word(cell: str) -> bool:
    return any(character.isalpha() for character in cell) and not re.fullmatch(_NUMBER, cell)


def _is_label(cell: str) -> bool:
    return not _is_word(cell) or cell.casefold() in KIND_LABELS or bool(_LABEL.fullmatch(cell.casefold()))


def _table(rows: list[list[str]]) -> list[ListedWord]:
    columns, rows = _word_columns(rows)
    entries = []
    for row in rows:
        others = [cell.casefold() for column, cell in enumerate(row) if column not in columns]
        kind = next((KIND_LABELS[cell] for cell in others if cell in KIND_LABELS), None)
        # A label says more than a number, which may be a rank or a strength.
        tone = next(filter(None, map(tone_of, sorted(others, key=lambda cell: not cell.isalpha()))), 0)
        cells = (cell for column, cell in enumerate(row) if column in columns)
        entries += [ListedWord(cell, kind=kind, tone=tone) for cell in cells if _is_word(cell)]
    return entries


def _word_columns(rows: list[list[str]]) -> tuple[set[int], list[list[str]]]:
    """The columns that hold words rather than scores or labels, and the rows below any header."""
    for number, row in enumerate(rows[:-1][:3]):
        named = [column for column, cell in enumerate(row) if _HEADING.fullmatch(cell.casefold())]
        # Only a title, which is narrower or a phrase, can stand above a header.
        titles = all(sum(map(bool, above)) < len(row) or " " in above[0] for above in rows[:number])
        if named and titles:
            return {named[0]}, rows[number + 1 :]
    columns: dict[int, list[str]] = {}
    for row in rows[len(rows) > 1 :]:
        for column, cell in enumerate(row):
            if cell:
                columns.setdefault(column, []).append(cell.casefold())
    labels = {
        column
        for column, cells in columns.items()
        if len(columns) > 1
        and 2 * len(cells) >= len(rows)
        and (all(map(_is_label, cells)) or (column > 0 and 2 * len(set(cells)) <= len(cells)))
    }
    strict = [column for column in labels if all(map(_is_label, columns[column]))]
    has_header = any(
        not _is_label(cell) for column, cell in enumerate(rows[0] if rows else []) if column in strict
    )
    return set(range(max(map(len, rows), default=0))) - labels, rows[has_header:]
