"""What people have called topics, carried from build to build."""

from collections.abc import Mapping

from app.research.build import Build, Label
from app.workspace.database import Workspace


class Labels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, build: Build) -> Mapping[str, Label]:
        return {}
