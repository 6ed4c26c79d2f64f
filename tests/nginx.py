"""A real nginx from conda-forge, on loopback, with the configuration that docs/access.md gives."""

import getpass
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from tests.running import eventually
from tests.solrs import free_port, group
from topoi.downloads import installed

_AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary}
    {server}
}}
"""


def documented_server():
    text = (Path(__file__).parents[1] / "docs/access.md").read_text(encoding="utf-8")
    return re.search(r"```nginx\n(.*?)```", text, re.S)[1]


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def nginx(folder, portal):
    """Yield the portal's address behind it. Its certificate is `folder / "topoi.crt"`."""
    # In a thread, since an open browser holds this one's event loop.
    with ThreadPoolExecutor() as thread:
        prefix, port = thread.submit(installed, "nginx", ["nginx", "openssl"], "nginx").result(), free_port()
    made = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout topoi.key -out topoi.crt"
    named = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([prefix / "bin/openssl", *made.split(), *named.split()], cwd=folder, check=True)
    server = documented_server()
    places = {"listen 443": f"listen 127.0.0.1:{port}", "127.0.0.1:8000": urlsplit(portal).netloc}
    for documented, here in (places | {"/etc/ssl/topoi/": f"{folder}/"}).items():
        assert documented in server
        server = server.replace(documented, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(_AROUND.format(temporary=temporary, server=server))
    program = next(prefix.glob("*bin/nginx"))
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", f"user {getpass.getuser()};"]
    subprocess.run([*command, "-t"], check=True)
    with group(command, {}, folder / "nginx.log"):
        eventually(lambda: _listens(port))
        yield f"https://127.0.0.1:{port}{urlsplit(portal).path}"
