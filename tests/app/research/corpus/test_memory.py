import psutil

from tests import schoolbooks
from tests.running import serving, topoi

VIEWS = [
    "search?concept=Krieg",
    "concepts?concept=Rom",
    "timeline?concept=Seide",
    "compare?q=Krieg&split=school",
    "topics",
    "distinguish?a=school:Knaben",
    "topics/nouns:1",
    "topics/map",
    "models",
    "intrusion",
    "labels",
    "corpus",
    "words/Krieg",
]


def test_a_running_portal_lets_go_of_a_build_that_it_no_longer_serves(tmp_path, solr_env):
    folder = schoolbooks.write_project(tmp_path, schoolbooks.pages(volumes=12))
    topoi("build", folder, env=solr_env)
    with serving(folder, env=solr_env) as portal:

        def is_mapped(build):
            assert all(portal.get(view).ok for view in VIEWS)
            return any(build in each.path for each in psutil.Process(portal.process.pid).memory_maps())

        first = portal.api("corpus")["build"]
        assert is_mapped(first)
        topoi("build", folder, "--force", env=solr_env)
        assert not is_mapped(first)
