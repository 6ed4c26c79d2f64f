from functools import partial

import pytest
from fastapi.testclient import TestClient

from tests.sharing import PASSWORD, shared_copy
from topoi.builds import current_build
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.routes.portal import create_portal
from topoi_app.workspace.accounts import Accounts
from topoi_pipeline.publish.repair import ensure_index


@pytest.fixture(scope="module")
def people(built, solr_env, tmp_path_factory):
    """Two accounts of a public portal, and a passer-by."""
    project = Project.open(shared_copy(built, tmp_path_factory.mktemp("people"), "public"))
    solr = partial(Solr.at, solr_env["TOPOI_SOLR_URL"])
    ensure_index(project, current_build(project), solr)
    app = create_portal(project, solr)
    clients = [TestClient(app) for _ in range(3)]
    for name, client in zip(("first", "second"), clients, strict=False):
        Accounts(app.state.workspace).add(name, PASSWORD)
        client.post("sign-in", data={"name": name, "password": PASSWORD})
    return clients
