"""Register the kernel `lsalab`, bound to this checkout, in the running environment."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(sys.prefix)
LAUNCHER = ROOT / "tools/kernel/launch.py"

SPEC = {
    # -E and -s keep the user's own Python packages out of the launcher.
    "argv": [str(PREFIX / "bin/python"), "-E", "-s", str(LAUNCHER), "{connection_file}"],
    "display_name": "Go (lsalab)",
    "language": "go",
    "interrupt_mode": "message",
    "env": {
        "CGO_ENABLED": "0",
        # Every cell is linked anew, and faster with no debugger's tables. Panics keep their lines.
        "GOFLAGS": "-buildvcs=false -ldflags=-s",
        # Help would link to pkg.go.dev, where lsalab is not. GOPRIVATE alone would undo GOPROXY.
        "GOPRIVATE": "github.com/lsalab/lsalab",
        "GONOPROXY": "none",
        "GOPROXY": "off",  # cells build against the versions in the checkout's go.mod
        "GOROOT": str(PREFIX / "go"),
        "GOSUMDB": "off",
        "GOTOOLCHAIN": "local",
        "GOWORK": "",
        "PATH": f"{PREFIX / 'bin'}:${{PATH}}",
    },
}

if __name__ == "__main__":
    folder = PREFIX / "share/jupyter/kernels/lsalab"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.json").write_text(json.dumps(SPEC, indent=2) + "\n")
