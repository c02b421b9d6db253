"""JupyterLab on a spare port of this machine, started as a user starts it."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
TOKEN = "test"


@contextmanager
def jupyterlab(*target: str) -> Iterator[str]:
    """Run make lab or make mark for a user with no settings, and return its address."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = f"--no-browser --ip=127.0.0.1 --port={port} --IdentityProvider.token={TOKEN}"
    quiet = "--ServerApp.log_level=ERROR"
    command = ["make", "-s", "--old-file=setup", *target, f"LAB_FLAGS={flags} {quiet}"]
    with (
        TemporaryDirectory() as settings,
        subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | {"JUPYTER_CONFIG_DIR": settings},
            start_new_session=True,
        ) as server,
    ):
        try:
            while not is_listening(port):
                assert server.poll() is None, f"make {target[0]} has ended"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGTERM)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
