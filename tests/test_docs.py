"""The manual keeps up with the product."""

import re
from pathlib import Path

import pytest
import typer

from topoi.model_settings import ModelSettings
from topoi.settings import Settings
from topoi_app.cli import cli
from topoi_app.research.question.query import Query

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_every_command_and_option_is_documented():
    def missing(command, name):
        yield from [name] * (name not in MANUAL)
        options = (option for each in command.params for option in each.secondary_opts or each.opts)
        yield from (
            f"{name} {option}" for option in options if option.startswith("--") and option not in MANUAL
        )
        for inner, each in getattr(command, "commands", {}).items():
            yield from missing(each, f"{name} {inner}")

    assert list(missing(typer.main.get_command(cli), "topoi")) == []


def test_every_setting_parameter_and_variable_is_documented():
    names = [
        field.alias or name
        for model in (Settings, ModelSettings, Query)
        for name, field in model.model_fields.items()
    ]
    sources = (
        path.read_text(encoding="utf-8")
        for folder in ("topoi", "pipeline", "app")
        for path in (ROOT / folder).rglob("*.py")
    )
    names += {variable for source in sources for variable in re.findall(r"\bTOPOI_[A-Z_]+", source)}
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_every_route_of_the_api_is_documented(portal):
    def shape(text):
        return re.sub(r"\{[^}]*\}", "{}", text)

    paths = portal.get("openapi.json").json()["paths"]
    assert len(paths) > 10
    assert [path for path in paths if not re.search(rf"{re.escape(shape(path))}[`?]", shape(MANUAL))] == []
    assert all(path in portal.get("docs").text for path in paths)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
