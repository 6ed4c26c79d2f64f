import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

from tests import schoolbooks
from tests.running import serving, topoi

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_init_build_and_serve_away_from_the_checkout(tmp_path, solr_env):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        installed = {name.partition("/")[0] for name in wheel.namelist() if ".dist-info" not in name}
        assert installed == {"topoi", "topoi_app", "topoi_pipeline"}
        wheel.extractall(tmp_path / "site")
    env = solr_env | {"PYTHONPATH": str(tmp_path / "site")}
    # Shows that the wheel's files are the ones in use.
    (tmp_path / "site/topoi/assets/static/icon.svg").write_text("from the wheel")

    source = schoolbooks.write_project(tmp_path / "source", schoolbooks.pages(volumes=10)) / "pages.jsonl"
    topoi("init", tmp_path / "project", "--from", source, env=env)
    assert "train nouns" in topoi("build", tmp_path / "project", env=env).stdout
    with serving(tmp_path / "project", env=env) as portal:
        assert portal.get("static/icon.svg").text == "from the wheel"
        assert "Krieg" in portal.get("search?concept=Krieg").text
        assert "Stichwörter" in portal.get("?lang=de").text


def test_help_and_serving_load_no_heavy_library():
    def loaded(module):
        code = f"import sys, {module}; print(*sys.modules)"
        return set(
            subprocess.run(
                [sys.executable, "-c", code], capture_output=True, text=True, check=True
            ).stdout.split()
        )

    assert not loaded("topoi_app.cli") & {"numpy", "pydantic", "fastapi"}
    assert not loaded("topoi_app.server") & {"spacy", "gensim", "sklearn"}


def test_no_two_classes_have_one_name():
    sources = (path for folder in ("topoi", "app", "pipeline") for path in (ROOT / folder).rglob("*.py"))
    names = Counter(
        name for path in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text("utf-8"))
    )
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
