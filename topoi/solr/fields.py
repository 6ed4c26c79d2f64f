"""The names of the fields that depend on a project's settings. The fixed ones are in `schema.xml`."""

import numpy as np

from topoi.files import fingerprint

# Lucene refuses far longer terms, and nobody filters by a value of this length.
LONGEST_VALUE = 1000
# The `mixtures` field holds n times this, as a whole number.
WEIGHT_SCALE = 10_000
# The pages of a `block`, each with its `bit`. Solr sums in doubles, which are exact to 53 bits.
BLOCK = 48


def scaled(held: np.ndarray) -> np.ndarray:
    """n, as `mixtures` holds it."""
    return np.maximum(1, np.rint(held.astype(float) * WEIGHT_SCALE))


def draws(rows: np.ndarray) -> np.ndarray:
    """A fixed shuffle (Knuth's multiplicative hash), for samples that are the same on any machine."""
    return rows.astype(np.int64) * 2654435761 % 2**32


def size_field(model: str) -> str:
    """N: a page's words in one model."""
    return f"size_{model.replace('_', '_u').replace('-', '_h')}"


def facet_field(name: str) -> str:
    """A column's name is the user's text, so it never reaches Solr."""
    return f"facet_{fingerprint(name)}"
