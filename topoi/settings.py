"""`corpus.toml`, validated."""

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from babel.core import Locale, get_global
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from topoi.errors import TopoiError
from topoi.model_settings import DEFAULT_MODELS, ModelSettings
from topoi.tei_settings import TeiSettings

# A model's name becomes part of topic ids, URLs and Solr's field names.
MODEL_NAME = r"[a-z][a-z0-9_-]{0,39}"


def language_code(given: str) -> str:
    """`de` for de, de-AT, ger, deu and German."""
    names, code = Locale("en").languages, given.strip().lower().replace("_", "-").partition("-")[0]
    # Babel would turn Norwegian's `no` into `nb`, and has no need to touch any other code of two letters.
    code = get_global("language_aliases").get(code, code) if len(code) > 2 else code
    code = next((short for short, name in names.items() if name.lower() == code), code)
    if code not in names:
        raise ValueError("write the language's ISO 639-1 code, such as de or en")
    return code


class Example(BaseModel):
    """A worked question on the home page."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    question: str
    link: Annotated[str, StringConstraints(pattern=r"^[a-z]+\?")]


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("write the name of an encoding, such as windows-1253 or koi8-r") from None
    return name


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str = "Corpus"
    description: str = ""
    language: Annotated[str, AfterValidator(language_code)]
    sources: list[str] = Field(min_length=1)
    metadata: str | None = None
    columns: dict[str, str] = {}
    facets: list[str] = []
    chunk_words: int = Field(300, ge=20, le=10_000)
    encoding: Annotated[str, AfterValidator(_codec)] | None = None
    names: list[str] = []
    work: str | None = None
    # Left out, it is what the sources say of most pages; a build's settings have it filled in.
    articles: bool | None = None
    # Whole sheets of a newspaper, even where its METS marks articles.
    sheets: bool = False
    tei: TeiSettings = TeiSettings()
    access: Literal["personal", "public", "accounts"] = "personal"
    examples: list[Example] = []
    models: dict[Annotated[str, StringConstraints(pattern=f"^{MODEL_NAME}$")], ModelSettings] = Field(
        DEFAULT_MODELS, min_length=1
    )


def load_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        raise TopoiError(f"{path} does not exist; create it with `topoi init`.") from None
    except UnicodeDecodeError:
        raise TopoiError(f"{path} is not UTF-8, which TOML requires; save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise TopoiError(
            f'{path} is not valid TOML: {error}; put text in straight "quotes", and write paths with /.'
        ) from None
    except ValidationError as error:
        raise TopoiError(f"{path}: {_explain(error)}") from None


def _explain(error: ValidationError) -> str:
    # A misspelt name also shows up as a missing one; the misspelling is the cause.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    name = ".".join(str(part) for part in fault["loc"] if part != "[key]")
    if fault["type"] == "missing":
        return f"the setting `{name}` is missing; add it."
    if fault["type"] == "extra_forbidden":
        tables: dict[object, type[BaseModel]] = {"models": ModelSettings, "tei": TeiSettings}
        known = tables.get(fault["loc"][0], Settings).model_fields
        close = difflib.get_close_matches(str(fault["loc"][-1]), known, 1)
        return f"there is no setting `{name}`; " + (f"did you mean `{close[0]}`?" if close else "remove it.")
    return f"the setting `{name}` cannot be {fault['input']!r}: {fault['msg'].removeprefix('Value error, ')}."
