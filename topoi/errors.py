"""Faults that a user can act on."""


class TopoiError(Exception):
    """One sentence that names the cause and the remedy. Shown as it is, never with a traceback."""


class NotFound(TopoiError):
    """The page, topic or build that was asked for does not exist."""


class Unavailable(TopoiError):
    """Solr or the build cannot be reached just now; the same request may work later."""
