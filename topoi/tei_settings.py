"""The `[tei]` table of `corpus.toml`."""

import re
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

if TYPE_CHECKING:
    from lxml import etree

_TOKENS = re.compile(r"""'[^']*'|"[^"]*"|[\[\]()|]|[^'"\[\]()|]+""")
_STEP = re.compile(r"\s*(?:\*|[^\W\d][\w.:-]*+(?!\s*\())")
# Each page has these of its own.
_RESERVED = ("id", "volume", "page", "text", "year", "month", "day", "chapter", "image")


@cache
def compiled(path: str, anywhere: bool) -> "etree.XPath":
    """For a tree without TEI's namespace. With `anywhere`, `note` means `//note`."""
    from lxml import etree

    parts, depth, begins = [], 0, anywhere
    for token in _TOKENS.finditer(path):
        text = token[0] if token[0][0] in "'\"" else re.sub(r"\btei:(?!:)", "", token[0])
        parts.append(f"//{text.lstrip()}" if begins and _STEP.match(path, token.start()) else text)
        depth += (text in "[(") - (text in "])")
        begins = anywhere and not depth and text == "|"
    return etree.XPath("".join(parts), smart_strings=False)


def _checked(path: str, selects_elements: bool) -> str:
    from lxml import etree

    try:
        etree.XPath(path)
        found = compiled(path, selects_elements)(etree.Element("TEI"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"that is no XPath 1.0 ({error}); write one such as //div[@type='letter']") from None
    if selects_elements and not isinstance(found, list):
        raise ValueError("it must select elements, as //div[@type='letter'] does")
    return path


def _field(name: str) -> str:
    if name.lower().strip(" .+-") in ("", *_RESERVED):
        raise ValueError("a page has a field of this name already; choose another")
    return name


_Elements = Annotated[str, AfterValidator(partial(_checked, selects_elements=True))]
_Several = Annotated[
    list[_Elements], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]
_Values = Annotated[str, AfterValidator(partial(_checked, selects_elements=False))]


class TeiSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    unit: _Elements | None = None
    skip: _Several = []
    keep: _Several = []
    fields: dict[Annotated[str, AfterValidator(_field)], _Values] = {}

    @property
    def has_paths(self) -> bool:
        return bool(self.unit or self.skip or self.keep or self.fields)
