"""Counts of matching pages by metadata."""

from dataclasses import dataclass
from typing import Any

from app.research.groups import check_field
from app.research.selection import Selection
from topoi.solr.fields import facet_field

SHORT, LONG = 12, 500


@dataclass(frozen=True)
class FacetValue:
    # Empty for the pages that have no value.
    value: str
    count: int
    selected: bool


def facet_names(selection: Selection) -> list[str]:
    query, build = selection.query, selection.build
    filtered = [each.field for each in query.filters]
    names = [*build.facets]
    names += [name for name in filtered if name in build.bundle.manifest.fields]
    if query.facet and (wanted := check_field(selection, query.facet)) != "decade":
        names.append(wanted)
    if 1 < len(build.cells.volume_ids) < build.bundle.manifest.pages:
        names.append("volume")
    if "volume" in filtered or "chapter" in filtered or "chapter" in build.settings.facets:
        names.append("chapter")
    return list(dict.fromkeys(names))


def facet_requests(selection: Selection, tags: dict[str, list[str]]) -> dict[str, Any]:
    """Each facet ignores its own filter, so that she can tick a second value."""
    fields = selection.build.bundle.manifest.fields
    return {
        f"f{position}": {
            "type": "terms",
            "field": facet_field(name) if name in fields else name,
            "limit": LONG if name == selection.query.facet.lower() else SHORT + 1,
            "missing": name in fields,
            "refine": True,
            "overrequest": LONG,
        }
        | ({"domain": {"excludeTags": tags[name]}} if name in tags else {})
        for position, name in enumerate(facet_names(selection))
    }


def read_facets(selection: Selection, reply: dict[str, Any]) -> dict[str, list[FacetValue]]:
    facets = {}
    for position, name in enumerate(facet_names(selection)):
        facet = reply.get(f"f{position}", {})
        counts = {bucket["val"]: bucket["count"] for bucket in facet.get("buckets", [])}
        if missing := facet.get("missing", {}).get("count"):
            counts[""] = missing
        ticked = {
            each.value
            for each in selection.query.filters
            if each.field == name and not (each.excludes or each.layer)
        }
        facets[name] = [FacetValue(value, count, value in ticked) for value, count in counts.items()]
    return facets
