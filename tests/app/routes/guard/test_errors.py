"""Every error that a reader can meet is in her language."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import html

from topoi_app.research.question.query import Query

ERRORS = {"TopoiError", "NotFound", "Unavailable", "Refused", "HTTPException", "refuse"}
TRANSLATING = {"_", "gettext", "ngettext"}
# What the portal imports, and only commands call. These speak English.
FOR_COMMANDS = {
    "topoi.builds": {"sole_builder"},
    "topoi.settings": {"load_settings"},
    "topoi.solr.client": {"at", "refusal", "_send", "_json"},
    "topoi.solr.configset": {"configset_fault"},
    "topoi.solr.download": {"solr_prefix"},
    "topoi.solr.indexes": {"_count", "new_index", "holder"},
    "topoi.solr.runtime": {"failure"},
    "topoi.table_sieve": {"keywords"},
    "topoi_app.routes.guard.proxy": {"clean_root_path"},
    "topoi_app.workspace.accounts": {"_hashed", "existing", "vacant", "add", "adopt"},
    "topoi_app.workspace.database": {"_migrate"},
}
LIST_MODULES = """import sys, topoi.solr.runtime, topoi_app.routes.portal
for name, module in sys.modules.items():
    if name.startswith("topoi"): print(name, module.__file__)"""
GERMAN = {"Accept-Language": "de"}
ENGLISH = re.compile(r"\b(the|is|be|should|must|not|of|or|input|field|required|error|allowed)\b", re.I)


def called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else None


def untranslated(source, exempt=()):
    """The words that go into an error as they stand, also by way of a variable or a function."""
    module = ast.parse(source)

    def definitions(nodes):
        for node in nodes:
            if isinstance(node, ast.Assign):
                yield ast.unparse(node.targets[0]), node.value
            elif isinstance(node, ast.FunctionDef):
                yield from ((node.name, each) for each in ast.walk(node) if isinstance(each, ast.Return))

    def prose(node, known):
        if isinstance(node, ast.Constant) and re.search(r"[A-Za-z]{2} [a-z]{2}", str(node.value)):
            yield node.value
        elif isinstance(node, ast.Name):
            others = [(name, value) for name, value in known if name != node.id]
            yield from (text for name, value in known if name == node.id for text in prose(value, others))
        elif called(node) not in TRANSLATING:
            yield from (text for child in ast.iter_child_nodes(node) for text in prose(child, known))

    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and function.name not in exempt:
            known = list(definitions([*module.body, *ast.walk(function)]))
            for node in ast.walk(function):
                if called(node) in ERRORS:
                    yield from (f"{function.name}: {text}" for text in prose(node, known))


def test_the_search_for_english_errors_finds_them():
    source = """
DOWN = "It is down."
def cause(): return "It is gone."
def plain(name): raise NotFound(f"There is no {name}.")
def constant(): raise Unavailable(DOWN)
def computed(): raise Unavailable(cause())
def translated(): raise NotFound(_("There is none."))
"""
    assert [each.partition(":")[0] for each in untranslated(source)] == ["plain", "constant", "computed"]


def test_the_portal_raises_no_error_in_english_alone():
    listed = subprocess.check_output([sys.executable, "-c", LIST_MODULES], text=True)
    modules = dict(line.split(" ", 1) for line in listed.splitlines())
    found = [
        f"{name}.{fault}"
        for name, path in modules.items()
        for fault in untranslated(Path(path).read_text(encoding="utf-8"), FOR_COMMANDS.get(name, ()))
    ]
    assert not found, "\n".join(found)


def german(reply):
    (message,) = html.fromstring(reply.text).xpath("//*[@role='alert']")
    return not ENGLISH.search(re.sub("„.*?“", "", message.text_content()))


@pytest.mark.parametrize("name", [field.alias or name for name, field in Query.model_fields.items()])
def test_any_wrong_parameter_is_refused_in_german(portal, name):
    wrong = [["nie"], ["-10000"], ["1000000"], ["1.5"], ["x" * 30_000], list(map(str, range(500)))]
    replies = [portal.get("models", params={name: each}, headers=GERMAN) for each in wrong]
    assert (refused := [reply for reply in replies if not reply.ok]) and all(map(german, refused))


@pytest.mark.parametrize(
    ("method", "address", "sent"),
    [
        ("POST", "corpus", {}),
        ("GET", "export/search.doc", {}),
        ("GET", "search?concept=nouns:1&build=20000101-000000-abcd", {}),
        ("POST", "workspace/saved?concept=Rom", {"data": {"part": "concept0"}}),
        ("POST", "workspace/saved?concept=Rom", {"data": {"part": "concept0", "name": " "}}),
        ("POST", "findings?q=Rom", {"data": {"svg": "x" * 1_500_000}}),
    ],
)
def test_other_refusals_are_german(portal, method, address, sent):
    reply = portal.request(method, address, headers=GERMAN, **sent)
    assert not reply.ok and german(reply), reply.text
