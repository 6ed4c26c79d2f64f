import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import topoi
import topoi_pipeline

USER = """
from topoi.doubling import double
import topoi_pipeline.annotate.reprints, topoi_pipeline.models.kernels
print(double(21), double.stats.cache_hits.total())
"""
DOUBLING = "from topoi.compiled import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_installation_compiles_once_or_at_least_runs(tmp_path, has_cache):
    """A file in a folder's place stops even root."""
    site = tmp_path / "site"
    for package in (topoi, topoi_pipeline):
        source = Path(package.__file__).parent
        shutil.copytree(source, site / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    (site / "topoi/doubling.py").write_text(DOUBLING)
    for init in list(site.rglob("__init__.py")):
        init.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    (temporary := tmp_path / "tmp").mkdir()
    env = os.environ | {
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home),
        "TMPDIR": str(temporary),
        "NUMBA_CACHE_DIR": "",
        "TOPOI_CACHE_DIR": str(tmp_path / "cache") if has_cache else "",
    }
    command = [sys.executable, "-c", USER]
    printed = [subprocess.check_output(command, cwd=site, env=env) for _ in range(1 + has_cache)]
    assert printed == [b"42 0\n", b"42 1\n"][: 1 + has_cache] and not list(temporary.iterdir())
