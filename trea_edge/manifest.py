"""Where the trained models are. Light to import, for `--version`."""

from importlib.resources import files
from pathlib import Path

ARTIFACTS = Path(str(files("trea_edge.artifacts")))
MANIFEST = "manifest.json"
