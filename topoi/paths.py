"""Where Topoi finds its own files."""

import os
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
