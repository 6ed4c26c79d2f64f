"""Where Topoi finds its own files."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs


def asset(name: str) -> Path:
    """`templates`, `static` or `solr_conf`: from the checkout if there is one, else from the wheel."""
    package = Path(__file__).parent
    return package / "assets" / name if (package / "assets").is_dir() else package.parent / name


def downloads() -> Path:
    """The folder, shared by all of a user's projects, for Solr, Java and spaCy's models."""
    folder = Path(os.environ.get("TOPOI_CACHE_DIR") or platformdirs.user_cache_dir("topoi"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def opened_projects() -> Path:
    """Where `topoi open` keeps its projects. No cache, since they hold saved work."""
    return platformdirs.user_data_path("topoi") / "projects"


def package_file(package: str, *parts: str) -> Path:
    """A file that an installed package ships, found without importing the package."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent.joinpath(*parts)


def plotly_script() -> Path:
    return package_file("plotly", "package_data", "plotly.min.js")
