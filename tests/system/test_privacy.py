"""With its defaults, the product asks nothing of the outside and stores no tracking id.

It runs where only loopback exists, so nothing gets out even when this fails. strace sees the
attempts, those of native libraries and child processes too.
"""

import os
import re
import subprocess
import sys
from ipaddress import ip_address

import pytest

from tests.encoders import write_encoder
from tests.livesite import ROOT
from tests.services import find_program

# Hiding /run hides the sockets through which a service outside would look names up for us.
ISOLATE = 'mount -t tmpfs none /run && "$0" link set lo up && exec "$@"'
CALLS = "connect,sendto,sendmsg,sendmmsg,openat"
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\), [^"]*"([^"]+)"')
CREATED = re.compile(r'openat\(AT_FDCWD, "(/[^"]+)", [A-Z_|]*O_CREAT')
DNS_PORT = 53
#: ONNX names a temporary file by the time, for which the system's UUID library keeps a clock.
#: Its folder depends on where that library was built for.
UUID_CLOCK = "/libuuid/clock.txt"


@pytest.fixture
def loopback_only():
    """The start of a command that runs in a network namespace of its own."""
    if sys.platform != "linux":
        pytest.skip("only Linux has network namespaces")
    unshare = [find_program("unshare"), "--map-root-user", "--net", "--mount"]
    command = [*unshare, "sh", "-c", ISOLATE, find_program("ip", folders=["/usr/sbin", "/sbin"])]
    watched = [*command, find_program("strace"), "-f", "--seccomp-bpf", "-e", f"trace={CALLS}"]
    trial = subprocess.run([*watched, "-o", os.devnull, "true"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"this system forbids network namespaces or tracing: {trial.stderr.strip()}")
    return watched


def test_the_default_loop_stays_on_this_machine(loopback_only, tmp_path):
    home, temporary, work = (tmp_path / name for name in ("home", "tmp", "work"))
    for folder in (home, temporary, work):
        folder.mkdir()
    encoder, log = write_encoder(tmp_path / "encoder", "头痛三天"), tmp_path / "calls.log"
    # Nothing is inherited: libraries keep quiet when they find CI or the like, unlike for users.
    environment = {"HOME": home, "TMPDIR": temporary, "PYTHONPATH": ROOT, "PATH": os.defpath}
    loop = [sys.executable, "-m", "tests.system.default_loop", work, encoder]
    subprocess.run([*loopback_only, "-o", log, *loop], env=environment, cwd=work, check=True)

    calls = log.read_text(encoding="ascii")
    reached = {(ip_address(host), int(port)) for port, host in ADDRESS.findall(calls)}
    assert reached, "the trace lacks even the requests to the site"
    outside = [(host, port) for host, port in reached if not host.is_loopback or port == DNS_PORT]
    created = {path for path in CREATED.findall(calls) if "/__pycache__/" not in path}
    assert str(work / "data/zhupi.sqlite3") in created
    allowed = (f"{work}/", f"{temporary}/", "/dev/")
    strays = [
        path for path in created if not (path.startswith(allowed) or path.endswith(UUID_CLOCK))
    ]
    left = [path for folder in (home, temporary) for path in folder.rglob("*") if path.is_file()]
    assert (outside, strays, left) == ([], [], [])
