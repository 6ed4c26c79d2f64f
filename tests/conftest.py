import gc

import pytest

from tests import schoolbooks
from tests.running import serving, topoi
from topoi.project import Project
from topoi.solr.client import Solr
from topoi.solr.runtime import ready, running_solr
from topoi_app.research.corpus.build import Builds

pytest_plugins = ["tests.library"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The files that take a moment each go last, so that the workers end together."""
    quick = tuple(f"tests/pipeline/{stage}/" for stage in ("annotate", "models", "readers", "vocabularies"))
    items.sort(key=lambda item: item.nodeid.startswith(quick))


def pytest_collection_finish():
    # Or every full collection of garbage would walk through all the libraries.
    gc.freeze()


@pytest.fixture(scope="session")
def solr_env(tmp_path_factory):
    """The environment for projects that share one real Solr, which saves starting one for each."""
    home = tmp_path_factory.mktemp("solr")
    with running_solr(home, 0) as address:
        solr = ready(address)
        yield {
            "TOPOI_SOLR_URL": solr.url.replace("//", f"//{':'.join(solr.auth)}@") if solr.auth else solr.url
        }


@pytest.fixture(scope="session")
def rows():
    return schoolbooks.pages()


@pytest.fixture(scope="session")
def built(tmp_path_factory, solr_env):
    """The folder of the schoolbooks project. Tests that rebuild work on a copy."""
    folder = schoolbooks.write_project(tmp_path_factory.mktemp("schoolbooks"))
    topoi("build", folder, env=solr_env)
    return folder


@pytest.fixture(scope="session")
def portal(built, solr_env):
    with serving(built, env=solr_env) as portal:
        yield portal


@pytest.fixture(scope="session")
def build(built, solr_env):
    """The same, opened in this process."""
    return Builds(Project.open(built), lambda: Solr.at(solr_env["TOPOI_SOLR_URL"])).current()
