"""Solrs that an admin started with Solr's own script, on loopback."""

import os
import random
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from tests.harness import solr_of
from tests.running import eventually
from topoi.errors import Unavailable
from topoi.solr.download import SOLR_VERSION, solr_prefix


def free_port():
    """Solr also takes the ports 1000 below and above."""
    while True:
        port = random.SystemRandom().randrange(20_000, 30_000)
        with suppress(OSError), ExitStack() as probes:
            for offset in (-1000, 0, 1000):
                probes.enter_context(socket.create_server(("127.0.0.1", port + offset)))
            return port


def install_dir(version=SOLR_VERSION):
    return solr_prefix(version) / "libexec/apache-solr"


def java_env(version=SOLR_VERSION):
    java = (solr_prefix(version) / "bin/java").resolve()
    return {"JAVA_HOME": str(java.parents[1]), "JAVA_TOOL_OPTIONS": os.environ["TOPOI_JAVA_OPTIONS"]}


@contextmanager
def group(command, env, log, cwd=None):
    """Yield a function that kills the command and all that it started."""
    with (
        log.open("a") as out,
        subprocess.Popen(
            command, env=env, cwd=cwd, stdout=out, stderr=out, start_new_session=True
        ) as process,
    ):

        def kill():
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

        try:
            yield kill
        finally:
            kill()


def node(home, port, *options, version=SOLR_VERSION):
    home.mkdir(parents=True, exist_ok=True)
    places = {"SOLR_LOGS_DIR": str(home / "logs"), "SOLR_PID_DIR": str(home)}
    hosts = dict.fromkeys(["SOLR_HOST", "SOLR_HOST_ADVERTISE"], "127.0.0.1")
    command = [install_dir(version) / "bin/solr", "start", "-f", "--force", "--solr-home", home]
    env = os.environ | java_env(version) | places | hosts | {"ZK_CLIENT_TIMEOUT": "15000"}
    return group([*command, "-p", str(port), *options], env, home / "console.log")


def answering(env):
    with suppress(Unavailable):
        return solr_of(env).admin("info/system")
    return None


def live_nodes(env):
    with suppress(Unavailable):
        return len(solr_of(env).admin("collections", action="CLUSTERSTATUS")["cluster"]["live_nodes"])
    return 0


class Cloud(ExitStack):
    """Two nodes; the first also runs ZooKeeper."""

    def __init__(self, folder, version=SOLR_VERSION):
        super().__init__()
        self.folder, self.version, self.ports = folder, version, (free_port(), free_port())
        self.env = {"TOPOI_SOLR_URL": f"http://127.0.0.1:{self.ports[0]}/solr"}
        self.zookeeper = f"127.0.0.1:{self.ports[0] + 1000}"

    def start(self):
        mode = ["--cloud"] if self.version.startswith("9.") else []
        self.enter_context(node(self.folder / "first", self.ports[0], *mode, version=self.version))
        self.start_second()

    def start_second(self):
        self.kill_second = self.enter_context(
            node(self.folder / "second", self.ports[1], "-z", self.zookeeper, version=self.version)
        )
        eventually(lambda: live_nodes(self.env) == 2)
