"""The kernel `lsalab`: GoNB, behind a relay that mends how it stops. See tools/README.md."""

import json
import os
import signal
import sys
from pathlib import Path

from gonb import GoNB
from relay import Relay


def main(connection_file: Path) -> None:
    # Jupyter names itself in this variable unless the kernel is meant to outlive it.
    jupyter = os.getppid()
    tied = os.environ.get("JPY_PARENT_PID") == str(jupyter)
    connection = json.loads(connection_file.read_text())
    with GoNB(connection, connection_file.name) as gonb, Relay(connection, gonb) as relay:
        signal.signal(signal.SIGINT, lambda *_: relay.stop_cell())
        if os.environ.get("LSALAB_COMPLETION") == "off":
            gonb.end_gopls()
        while relay.is_open and (not tied or os.getppid() == jupyter):
            relay.step()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
