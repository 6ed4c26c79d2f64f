"""Solr and Java, fetched once from conda-forge into the user's cache."""

import asyncio
import shutil
import sys
from pathlib import Path

from topoi.errors import TopoiError
from topoi.locks import lock
from topoi.paths import downloads

SOLR_VERSION = "9.10.1"
JAVA_VERSION = "21"


def solr_prefix(version: str = SOLR_VERSION) -> Path:
    """The folder that holds Solr and its Java."""
    prefix = downloads() / f"solr-{version}"
    complete = prefix / "complete"
    if complete.exists():
        return prefix
    with lock(Path(f"{prefix}.lock")):
        if not complete.exists():
            print(f"Fetching Solr {version} and Java into {prefix} (620 MB, once).", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                asyncio.run(_install([f"apache-solr=={version}", f"openjdk={JAVA_VERSION}"], prefix))
            except Exception as error:  # rattler's errors share no base class
                raise TopoiError(
                    f"Solr could not be fetched from conda-forge ({' '.join(str(error).split())}); "
                    "check the network, or set TOPOI_SOLR_URL to the address of an existing Solr."
                ) from error
            complete.touch()
    return prefix


async def _install(specs: list[str], prefix: Path) -> None:
    import rattler

    packages = downloads() / "packages"
    gateway = rattler.Gateway(cache_dir=packages / "index")
    platform = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=platform)
    await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())
