"""The process that runs a project's own Solr for as long as anyone holds a lease on it.

A lease is a shared lock on a file, so it ends with its holder. The keeper waits for the exclusive
lock on that file, stops Solr and exits.
"""

import base64
import ctypes
import hashlib
import json
import os
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

from topoi.files import replacing
from topoi.locks import lock

LEASE, KEEPER, ADDRESS = "lease.lock", "keeper.lock", "address"
LOG, LAST_LOG = "solr.log", "solr-before.log"
_USER = "topoi"
_PR_SET_PDEATHSIG = 1

_LOGGING = """\
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d %p %c{1} %m%n
# Its warning of a cancelled search quotes the reader's question.
logger.searcher.name = org.apache.solr.search.SolrIndexSearcher
logger.searcher.level = error
rootLogger.level = warn
rootLogger.appenderRef.out.ref = out
"""


def keep(home: Path, prefix: Path, options: list[str]) -> None:
    """Standard input is the locked file `KEEPER`, and the output goes to `LOG`."""
    password = secrets.token_hex(24)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    _configure(home, port, password)
    with subprocess.Popen(
        _command(home, prefix, port, options),
        stdin=subprocess.DEVNULL,
        cwd=prefix / "libexec/apache-solr/server",
        # Java takes the encoding of paths from the locale, and Solr obeys stray variables such as ZK_HOST.
        env={"LC_ALL": "C.UTF-8", "PATH": os.defpath},
        preexec_fn=_die_with_parent,
    ) as java:
        held = []

        def stop_when_unleased() -> None:
            held.append(lock(home / LEASE))
            # Every served index is committed, so there is nothing to shut down gracefully.
            java.kill()

        signal.signal(signal.SIGTERM, lambda *_: java.kill())
        threading.Thread(target=stop_when_unleased, daemon=True).start()
        try:
            with replacing(home / ADDRESS) as draft:
                draft.write_text(f"http://{_USER}:{password}@127.0.0.1:{port}/solr")
            java.wait()
        finally:
            java.kill()
            (home / ADDRESS).unlink(missing_ok=True)
    # Before the lease is free again, so that whoever waits for it can start a keeper at once.
    os.close(0)


def security_json(password: str) -> str:
    salt = secrets.token_bytes(32)
    digest = hashlib.sha256(hashlib.sha256(salt + password.encode()).digest()).digest()
    credentials = {_USER: " ".join(base64.b64encode(part).decode() for part in (digest, salt))}
    authentication = {"class": "solr.BasicAuthPlugin", "blockUnknown": True, "credentials": credentials}
    return json.dumps({"authentication": authentication})


def _configure(home: Path, port: int, password: str) -> None:
    (home / "security.json").write_text(security_json(password))
    # Solr cancels a search only if it has a list of the addresses that it may call; this has just its own.
    allowed = f'<str name="allowUrls">127.0.0.1:{port}</str>'
    (home / "solr.xml").write_text(f'<solr>{allowed}<metrics enabled="false"/></solr>')
    (home / "log4j2.properties").write_text(_LOGGING)
    # Java is always killed, so it never clears up.
    shutil.rmtree(home / "tmp", ignore_errors=True)
    (home / "tmp").mkdir(exist_ok=True)


def _command(home: Path, prefix: Path, port: int, options: list[str]) -> list[str]:
    # Jetty directly: the `solr` script would open a second port and leave Java a grandchild.
    properties = {
        "solr.jetty.host": "127.0.0.1",
        "jetty.port": port,
        "solr.solr.home": home,
        "solr.install.dir": prefix / "libexec/apache-solr",
        "solr.log.dir": home,
        "java.io.tmpdir": home / "tmp",
        "log4j.configurationFile": (home / "log4j2.properties").as_uri(),
        "disableAdminUI": "true",
        "user.timezone": "UTC",
    }
    memory = ["-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"]
    settings = [f"-D{name}={value}" for name, value in properties.items()]
    own = shlex.split(os.environ.get("TOPOI_JAVA_OPTIONS", ""))
    return [
        str(prefix / "bin/java"),
        *options,
        *memory,
        *settings,
        *own,
        "-jar",
        "start.jar",
        "--module=http",
    ]


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


if __name__ == "__main__":
    os.umask(0o077)
    try:
        keep(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
    except OSError as error:
        sys.exit(str(error))
