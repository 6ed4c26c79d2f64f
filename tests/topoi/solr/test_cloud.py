import shutil

import pytest

from tests import schoolbooks
from tests.cancelling import cancelled_search
from tests.harness import (
    QUESTIONS,
    answers,
    build_here,
    bundle_of,
    indexes_for,
    served,
    solr_of,
    tiny_project,
    write_pages,
)
from tests.running import serving, topoi
from tests.solrs import Cloud
from tests.teaching import taught
from topoi.errors import TopoiError
from topoi.solr.indexes import last_marked, mark
from topoi.solr.naming import index_name

# Solr's router gives these characters a meaning.
ODD_VOLUMES = ["Hurra!", "a/99!b!c", "1/2, 3\\4", "ü" * 3000]


def lesson(portal):
    """What two rounds teach, and the pages that then match."""
    truth = dict.fromkeys(portal.ids(), False) | dict.fromkeys(portal.ids(q="Papst OR Bischof"), True)
    reply = taught(portal, truth, 2)
    assert reply["lesson"]["words"]
    return reply["lesson"]["words"], reply["pages"], portal.ids(concept=reply["concept"])


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    with Cloud(tmp_path_factory.mktemp("cloud")) as cloud:
        cloud.start()
        yield cloud


@pytest.fixture(scope="module")
def site(tmp_path_factory, cloud, solr_env):
    """Built on the cloud; with the answers that one node gives from the same bundle."""
    folder = tiny_project(tmp_path_factory.mktemp("cloud") / "project", volumes=40)
    rows = schoolbooks.pages(seed=3, volumes=len(ODD_VOLUMES))[:-5]
    odd = [
        row | {"id": f"{row['id']}, {{!x}}\\", "volume": ODD_VOLUMES[int(row["volume"][1:])]} for row in rows
    ]
    write_pages(folder, "odd", odd)
    build_here(folder, cloud.env)
    with serving(shutil.copytree(folder, folder.with_name("copy")), env=solr_env) as single:
        expected = answers(single), (single.ids(q="der"), lesson(single))
    with serving(folder, env=cloud.env) as portal:
        yield folder, portal, expected


def shards(cloud, build):
    solr = solr_of(cloud.env)
    (name,) = indexes_for(solr, build)
    state = solr.admin("collections", action="CLUSTERSTATUS", collection=name)
    return state["cluster"]["collections"][name]["shards"]


def test_each_node_has_a_shard_and_no_volume_is_split(site, cloud):
    build = served(site[0])
    found = shards(cloud, build)
    assert (
        len({replica["node_name"] for each in found.values() for replica in each["replicas"].values()}) == 2
    )
    first, second = (
        {page["volume"] for page in reply["response"]["docs"]}
        for shard in found
        for reply in [
            solr_of(cloud.env).select(
                index_name(site[0] / "builds" / build), {"q": "*:*", "rows": 999, "shards": shard}
            )
        ]
    )
    assert first and second and not first & second


def test_rankings_facets_and_charts_equal_those_of_one_node(site):
    _, portal, (expected, ids) = site
    assert all(reply["total"] for reply in expected if "total" in reply)
    assert answers(portal) == expected
    assert (portal.ids(q="der"), lesson(portal)) == ids


def test_a_collection_can_be_marked_as_in_use(site, cloud):
    folder, portal, (expected, _) = site
    solr, name = solr_of(cloud.env), index_name(folder / "builds" / served(folder))
    written = last_marked(solr, name)
    mark(solr, name)
    assert 0 < written < last_marked(solr, name) and answers(portal) == expected


def test_a_search_can_be_cancelled_on_every_shard(site, cloud):
    bundle = bundle_of(site[0])
    cancelled_search(solr_of(cloud.env), index_name(bundle.folder), bundle.manifest.pages)


def test_one_collection_a_build_with_the_chosen_shards_and_old_ones_are_pruned(cloud, tmp_path):
    tiny_project(tmp_path)
    with pytest.raises(TopoiError, match="TOPOI_SOLR_SHARDS cannot be"):
        build_here(tmp_path, cloud.env | {"TOPOI_SOLR_SHARDS": "many"})
    one = cloud.env | {"TOPOI_SOLR_SHARDS": "1"}
    builds = [build_here(tmp_path, one) for _ in range(3)]
    solr = solr_of(cloud.env)
    assert [len(indexes_for(solr, build)) for build in builds] == [0, 1, 1]
    assert (
        index_name(tmp_path / "builds" / builds[0])
        not in solr.admin("collections", action="LISTALIASES")["aliases"]
    )
    assert len(shards(cloud, builds[2])) == 1
    topoi("reindex", tmp_path, env=cloud.env)
    assert len(shards(cloud, builds[2])) == 2


def test_with_a_shard_down_the_portal_says_so(site, cloud):
    folder, portal, (expected, _) = site
    cloud.kill_second()
    for (path, params), whole in zip([*QUESTIONS[:-2], ("../healthz", {})], expected, strict=False):
        reply = portal.get(f"api/{path}", params=params)
        # Where the bundle is enough, the answer is whole.
        if ("concept" in params and "rank" not in params) or path.startswith("pages/"):
            assert answers(portal, [(path, params)]) == [whole]
        else:
            assert reply.status_code == 503 and "counts would be incomplete" in reply.json()["detail"]
    assert "not answering" in topoi("status", folder, check=False, env=cloud.env).stdout
