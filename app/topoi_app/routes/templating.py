"""Jinja, set up to cost a request little."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.runtime import Context
from markupsafe import Markup

from topoi import i18n
from topoi.files import fingerprint
from topoi.paths import asset, downloads


class _DirectCalls(Context):
    def call(
        self,
        function: Callable,
        /,
        *given: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **named: Any,
    ) -> Any:
        """Jinja would ask each of a page's thousands of calls whether it wants the context. None does."""
        return function(*given, **named)


class _Compiled(jinja2.BytecodeCache):
    """On the disk, where that is possible, so that no process's first reader waits for the compiler."""

    def __init__(self) -> None:
        # Jinja itself notices only changes of a template and of Python.
        self._pattern = f"{fingerprint(jinja2.__version__, Path(__file__).read_bytes())}-%s"

    def _files(self) -> jinja2.BytecodeCache:
        (folder := downloads() / "templates").mkdir(exist_ok=True)
        return jinja2.FileSystemBytecodeCache(str(folder), self._pattern)

    def load_bytecode(self, bucket: Bucket) -> None:
        # After a power cut, a file may hold anything.
        with suppress(Exception):
            self._files().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._files().dump_bytecode(bucket)


def _filled(text: str, values: dict[str, object]) -> Markup:
    return Markup(text) % values if "%" in text else Markup(text)


def _gettext(message: str, /, **values: object) -> Markup:
    return _filled(i18n.gettext(message), values)


def _ngettext(one: str, many: str, number: int, /, **values: object) -> Markup:
    return _filled(i18n.ngettext(one, many, number), {"num": number} | values)


def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(asset("templates")),
        autoescape=True,
        auto_reload=False,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        bytecode_cache=_Compiled(),
    )
    made.context_class = _DirectCalls
    # Those of Jinja's extension copy the whole context at every call within a loop.
    made.globals |= {"_": _gettext, "ngettext": _ngettext}
    return made
