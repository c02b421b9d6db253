"""The former path of tools/course, from which a saved course's nbgrader_config.py imports."""

import importlib
import sys
from pathlib import Path

# An import yields whatever it leaves in sys.modules: here, the real package.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
del sys.modules[__name__]
importlib.import_module(__name__)
