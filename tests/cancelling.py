"""Cancelling a search in a real Solr."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from topoi.errands import Errand, errand
from topoi.errors import Unavailable


def cancelled_search(solr, index, pages):
    """Recall a slow search until Solr has cut one short; the same one must then count every page."""
    for attempt in range(20):
        slow = f"strdist('{'ab' * 1500}{attempt}',concat(id,'{'ba' * 150}'),edit)"
        params = {"q": f"{{!func}}{slow}", "rows": 1, "fl": "score", "json.facet": '{"n": "max(serial)"}'}
        (context := copy_context()).run(errand.set, current := Errand())
        with ThreadPoolExecutor(1) as pool:
            searching = pool.submit(context.run, solr.select, index, params)
            while not searching.done():
                assert (current.recall or (lambda: True))()
        # A partial reply, and no failure.
        if isinstance(error := searching.exception(), Unavailable) and not error.__cause__:
            reply = solr.select(index, params)
            assert reply["response"]["numFound"] == reply["facets"]["count"] == pages
            return
        searching.result()
    raise AssertionError("Solr cancelled no search")
