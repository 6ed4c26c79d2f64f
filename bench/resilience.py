"""The checks of operations that are too long for the test suite. Each fails with an AssertionError.

python -m bench.resilience kills DATA/twain-poe        kill -9 at ten random points of a build
python -m bench.resilience race DATA/twain-poe         two builds at once, under 20 readers
python -m bench.resilience disk DATA/twain-poe SMALL   SMALL: a folder on an empty disk of about 200 MB
python -m bench.resilience solr 10.0.0                 user-managed, then SolrCloud, with credentials
python -m bench.resilience compose                     the demo, by the commands of docker-compose.yml
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from tests import harness, solrs
from tests.harness import OWN_SOLR, Run, eventually, models_of, one_sentence, served, solr_processes
from tests.running import Portal, serving, topoi
from tests.stack import Stack
from topoi.solr.download import SOLR_VERSION
from topoi.solr.indexes import drop_index
from topoi.solr.keeper import security_json
from topoi.solr.naming import index_name

QUESTIONS = [
    ("search", {"concept": "words:1", "rows": 50}),
    ("search", {"concept": ["words:2", "words:3"], "rank": "paper", "cut": 0}),
]


def project(folder: Path, source: Path, language: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    model = 'vocabulary = "words"\ntopics = 50\niterations = 100'
    (folder / "corpus.toml").write_text(
        f'language = "{language}"\nsources = [{json.dumps(str(source.resolve()))}]\n[models.words]\n{model}\n'
    )
    topoi("build", folder, "--force", env=OWN_SOLR)
    return folder


def hits(portal: Portal) -> list:
    """The same for every build that has the same models."""
    assert portal.get("healthz").status_code == 200
    return [
        [(hit["id"], hit["score"]) for hit in reply["hits"]] for reply in harness.answers(portal, QUESTIONS)
    ]


def nothing_left(run: Run, folder: Path) -> None:
    eventually(lambda: not run.family() and not solr_processes(folder), 20)


def kills(folder: Path, points: int, seed: int) -> None:
    """One point in each equal part of a whole build's time, with the project's own Solr."""
    models, rng = models_of(folder), random.Random(seed)
    shutil.rmtree(folder / ".topoi/cache")
    started = time.monotonic()
    topoi("build", folder, "--force", env=OWN_SOLR)
    seconds = time.monotonic() - started
    with serving(folder, env=OWN_SOLR) as portal:
        expected = hits(portal)
    for point in range(points):
        shutil.rmtree(folder / ".topoi/cache")
        known, moment = harness.build_folders(folder), (point + rng.random()) / points * seconds
        with Run("build", folder, "--force", env=OWN_SOLR) as run:
            time.sleep(moment)
            alive = run.poll() is None
            run.kill()
            nothing_left(run, folder)
        reached = sorted(path.name for path in (folder / ".topoi/cache").glob("*"))
        reached += ["bundle"] if harness.build_folders(folder) - known else []
        with serving(folder, env=OWN_SOLR) as portal:
            assert hits(portal) == expected
            topoi("build", folder, "--force", env=OWN_SOLR)
            assert hits(portal) == expected
        assert models_of(folder) == models and not harness.remains(folder)
        assert len(harness.build_folders(folder)) == len(list(folder.glob(".topoi/solr/topoi-*"))) == 2
        what = f"killed after {', '.join(reached) or 'starting'}" if alive else "had finished"
        print(f"{moment:5.1f} of {seconds:.1f} s: {what}; whole, nothing left, same models", flush=True)


def race(folder: Path) -> None:
    models = models_of(folder)
    with serving(folder, env=OWN_SOLR) as portal, harness.readers(portal.url, 20, rows=1) as replies:
        for _round in range(3):
            with (
                Run("build", folder, "--force", env=OWN_SOLR) as one,
                Run("build", folder, "--force", env=OWN_SOLR) as other,
            ):
                winner, loser = sorted((one.finish(), other.finish()), key=lambda done: done.returncode)
            assert winner.returncode == 0 and "Another build" in one_sentence(loser)
            assert models_of(folder) == models
    nothing_left(one, folder)
    assert {status for status, _ in replies} == {200}
    print(f"{len(replies):,} replies from {len({body['build'] for _, body in replies})} builds; none failed")


def disk(folder: Path) -> None:
    """Leave ever more room, so that the disk runs full in one stage after another."""
    models, filler = models_of(folder), folder / "filler"
    with serving(folder, env=OWN_SOLR) as portal:
        expected, build = hits(portal), served(folder)
        need, rooms = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()), 8
        for step in range(2 * rooms):
            shutil.rmtree(folder / ".topoi/cache", ignore_errors=True)
            filler.unlink(missing_ok=True)
            room = need * step // rooms
            with filler.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(folder).free - room)
            with Run("build", folder, "--force", env=OWN_SOLR) as run:
                done = run.finish()
                eventually(lambda run=run: not run.family(), 20)
            assert hits(portal) == expected and not harness.remains(folder)
            if done.returncode == 0:
                print(f"{room / 1e6:5.1f} MB: built")
                break
            print(f"{room / 1e6:5.1f} MB: {one_sentence(done)}", flush=True)
            assert served(folder) == build
        filler.unlink()
        topoi("build", folder, "--force", env=OWN_SOLR)
        assert hits(portal) == expected and models_of(folder) == models
    nothing_left(run, folder)


def exercise(folder: Path, env: dict[str, str]) -> list:
    """Build, prune, reindex, roll back and repair; return the answers, less the build's id."""
    harness.tiny_project(folder)
    builds = [harness.build_here(folder, env) for _ in range(3)]
    solr = harness.solr_of(env)
    for command in ("reindex", "rollback", "status"):
        topoi(command, folder, env=env)
    assert [len(harness.indexes_for(solr, build)) for build in builds] == [0, 1, 1]
    drop_index(solr, index_name(folder / "builds" / builds[1]))
    with serving(folder, env=env) as portal:
        return json.loads(json.dumps(harness.answers(portal)).replace(builds[1], ""))


def lose_a_node(folder: Path, cloud: solrs.Cloud) -> None:
    """Once for a while, and once for good."""
    with serving(folder, env=cloud.env) as portal:
        expected = harness.answers(portal)
        for remedy in (cloud.start_second, lambda: topoi("reindex", folder, env=cloud.env)):
            cloud.kill_second()
            eventually(lambda: solrs.live_nodes(cloud.env) == 1)
            reply = portal.get("api/search")
            assert reply.status_code == 503 and "incomplete" in reply.text, reply.text
            remedy()
            eventually(lambda: portal.get("healthz").ok)
            assert harness.answers(portal) == expected


def solr(scratch: Path, version: str) -> None:
    expected = None
    for each in dict.fromkeys([SOLR_VERSION, version]):
        home, port = scratch / each, solrs.free_port()
        env = {"TOPOI_SOLR_URL": f"http://topoi@127.0.0.1:{port}/solr", "TOPOI_SOLR_PASSWORD": "sesame"}
        topoi("solr-config", home / "configsets")
        (home / "security.json").write_text(security_json("sesame"))
        with solrs.node(home, port, "--user-managed", version=each):
            running = eventually(lambda env=env: solrs.answering(env))["lucene"]["solr-spec-version"]
            found = exercise(scratch / f"project-{each}", env)
        assert found == (expected := expected or found)
        print(f"Solr {running}, user-managed, with a password: works", flush=True)
    with solrs.Cloud(scratch / "cloud", version) as cloud:
        cloud.start()
        upload = ["zk", "cp", f"file:{home / 'security.json'}", "zk:/security.json", "-z", cloud.zookeeper]
        script = solrs.install_dir(version) / "bin/solr"
        subprocess.run(
            [script, *upload], env=os.environ | solrs.java_env(version), check=True, capture_output=True
        )
        with Portal(cloud.env["TOPOI_SOLR_URL"], None) as anyone:
            eventually(lambda: anyone.get("solr/admin/info/system").status_code == 401)
        url = cloud.env["TOPOI_SOLR_URL"].replace("//", "//topoi:sesame@")
        cloud.env = {"TOPOI_SOLR_URL": url}
        assert exercise(scratch / "project-cloud", cloud.env) == expected
        lose_a_node(scratch / "project-cloud", cloud)
    print(f"Solr {running}, two cloud nodes, with a password: the same answers as {SOLR_VERSION} on one node")


def compose(scratch: Path) -> None:
    stack = Stack(scratch, {"TOPOI_SOLR_PASSWORD": "sesame"})
    stack.write_demo()
    with stack.solr():
        eventually(lambda: stack.healthy("solr"))
        done = stack.run("pipeline", "build")
        assert done.returncode == 0, done.stderr
        with stack.portal(), Portal(f"http://127.0.0.1:{stack.port}/", None) as portal:
            eventually(lambda: stack.healthy("portal"))
            print(done.stdout, f"{portal.total(concept='railroad,railway')} pages on railways")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=["kills", "race", "disk", "solr", "compose"])
    parser.add_argument("what", nargs="?", help="the sources, or Solr's version")
    parser.add_argument("small", nargs="?", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--points", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.small) as name:
        scratch = Path(name)
        if given.check == "compose":
            compose(scratch)
        elif given.check == "solr":
            solr(scratch, given.what or SOLR_VERSION)
        else:
            folder = project(scratch, Path(given.what), given.language)
            if given.check == "kills":
                kills(folder, given.points, given.seed)
            else:
                {"race": race, "disk": disk}[given.check](folder)


if __name__ == "__main__":
    main()
