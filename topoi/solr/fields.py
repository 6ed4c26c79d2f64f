"""The names of the fields that depend on a project's settings. The fixed ones are in `schema.xml`."""

from topoi.files import fingerprint

# Lucene refuses far longer terms, and nobody filters by a value of this length.
LONGEST_VALUE = 1000
# The `mixtures` field holds n times this, as a whole number.
WEIGHT_SCALE = 10_000


def size_field(model: str) -> str:
    """N: a page's words in one model."""
    return f"size_{model.replace('_', '_u').replace('-', '_h')}"


def facet_field(name: str) -> str:
    """A column's name is the user's text, so it never reaches Solr."""
    return f"facet_{fingerprint(name)}"
