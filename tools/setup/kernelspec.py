"""Register GoNB as the kernel `lsalab`, bound to this checkout, in the running environment."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(sys.prefix)

SPEC = {
    "argv": [
        str(PREFIX / "bin/gonb"),
        "--kernel",
        "{connection_file}",
        # With GOPROXY=off, cells build against the checkout and the versions in its go.mod.
        f"-go_work={ROOT}",
        # Puts the compiler's message in a failed cell's error.
        "-raw_error",
        # Drop these three to debug the kernel.
        "-logtostderr=false",
        "-stderrthreshold=FATAL",
        "-log_file=/dev/null",
    ],
    "display_name": "Go (lsalab)",
    "language": "go",
    "interrupt_mode": "message",
    "env": {
        "CGO_ENABLED": "0",
        "GOFLAGS": "-buildvcs=false",
        "GOPROXY": "off",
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
