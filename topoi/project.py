"""A project: a folder with a `corpus.toml`, its builds and its workspace."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

from topoi.settings import Settings, load_settings


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path) -> "Project":
        folder = folder.parent if folder.name == "corpus.toml" else folder
        return cls(folder.resolve(), load_settings(folder / "corpus.toml"))

    def path(self, setting: str) -> Path:
        """A path as written in `corpus.toml`: relative to that file, or absolute."""
        return self.folder / Path(setting).expanduser()

    def matches(self, setting: str) -> list[Path]:
        """What one of `sources` stands for: the path if it exists, or else all that fit it as a pattern."""
        if (path := self.path(setting)).exists():
            return [path]
        found = glob.glob(str(Path(setting).expanduser()), root_dir=self.folder, recursive=True)  # noqa: PTH207
        return [self.folder / match for match in sorted(found)]

    @property
    def state(self) -> Path:
        """Where Topoi writes; set apart when the project's folder is read-only."""
        return Path(os.environ.get("TOPOI_STATE_DIR") or self.folder)

    @property
    def has_state_apart(self) -> bool:
        return self.state.resolve() != self.folder

    @property
    def builds(self) -> Path:
        return self.state / "builds"

    @property
    def cache(self) -> Path:
        """Results of finished stages. Deleting it costs time and nothing else."""
        return self.state / ".topoi" / "cache"

    @property
    def solr(self) -> Path:
        return self.state / ".topoi" / "solr"

    @property
    def workspace(self) -> Path:
        return self.state / "workspace.sqlite"
