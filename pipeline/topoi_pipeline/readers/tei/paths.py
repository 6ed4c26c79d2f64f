"""What the `[tei]` table names by XPath."""

import re
from dataclasses import replace

import pyarrow as pa
from lxml import etree
from pyarrow import compute

from topoi.corpus import Volume, field_name, field_names
from topoi.errors import TopoiError
from topoi.tei_settings import TeiSettings, compiled
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.markup import Element, local
from topoi_pipeline.readers.names import web_address
from topoi_pipeline.readers.tei.dating import date_of
from topoi_pipeline.readers.tei.header import distinct
from topoi_pipeline.readers.tei.prose import prose
from topoi_pipeline.readers.tei.register import NAMES, Referents, pointers
from topoi_pipeline.shards import Problem

_SETTING = "the setting `tei.fields.date`"


def drop_namespaces(root: Element) -> None:
    """So that one path serves files with TEI's namespace and without it."""
    for element in root.iter("{http://www.tei-c.org/ns/1.0}*"):
        element.tag = local(element)


def _found(element: Element, setting: str, path: str, anywhere: bool) -> list[object]:
    try:
        found = compiled(path, anywhere)(element)
    except etree.XPathError as error:
        raise TopoiError(f"The setting `tei.{setting}` cannot be applied ({error}); correct it.") from None
    return list(found) if isinstance(found, list) else [found]


def elements(tei: Element, setting: str, paths: list[str]) -> list[Element]:
    found = [one for path in paths for one in _found(tei, setting, path, anywhere=True)]
    if len(chosen := [one for one in found if etree.iselement(one)]) < len(found):
        raise TopoiError(f"The setting `tei.{setting}` selects text or attributes; let it select elements.")
    return chosen


def _texts(value: object, register: Referents) -> list[str]:
    if etree.iselement(value):
        return [
            register.called(value) if local(value) in (*NAMES, "author", "person", "place") else prose(value)
        ]
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if isinstance(value, float):
        return [f"{value:.15g}"] if value == value else []
    text = squeeze(str(value))
    return [register.label(key) or key for key in pointers(text)] if text.startswith("#") else [text]


def with_fields(settings: TeiSettings, register: Referents, element: Element, volume: Volume) -> Volume:
    """`element` is a unit, or a document that has none."""
    for column, path in settings.fields.items():
        name, found = field_name(column), _found(element, f"fields.{column}", path, anywhere=False)
        if name == "date":
            dates = (
                date_of(one) if etree.iselement(one) else parse_date("".join(_texts(one, register)))
                for one in found
            )
            if date := next(filter(None, dates), None):
                volume = replace(volume, date=date, dated_by=_SETTING)
        elif not (values := distinct(text for one in found for text in _texts(one, register))):
            continue
        elif name == "title":
            volume = replace(volume, title=values[0])
        elif name == "author":
            volume = replace(volume, authors=tuple(values))
        elif name == "url":
            volume = replace(volume, url=web_address(values[0]) or volume.url)
        else:
            volume = replace(volume, metadata=volume.metadata | {name: values})
    return volume


def idle_paths(settings: TeiSettings, pages: pa.Table) -> list[Problem]:
    """A misspelt XPath is no error: it selects nothing."""
    idle = []
    if settings.unit and not re.search(r"\b(?:pb|milestone)\b", settings.unit):
        idle += ["unit"] * (not compute.any(pages["article"]).as_py())
    if settings.skip and not compute.sum(compute.map_lookup(pages["left_out"], "skipped", "first")).as_py():
        idle.append("skip")
    if settings.fields:
        found = [
            *field_names(pages),
            "title",
            "url",
            *["date"] * (_SETTING in pages["dated_by"].unique().to_pylist()),
        ]
        idle += [f"fields.{name}" for name in settings.fields if field_name(name) not in found]
    return [
        Problem("corpus.toml", f"`tei.{name}` finds nothing in any file; check it.", False) for name in idle
    ]
