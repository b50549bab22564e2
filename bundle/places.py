"""Where the bundles' parts come from, and where the zips go."""

from pathlib import Path

from trea_edge import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WHEEL_LOCK = HERE / "locks" / "wheels.txt"
PYTHON_LOCK = HERE / "locks" / "windows-python.json"
WHEEL = ROOT / "dist" / f"trea_edge-{__version__}-py3-none-any.whl"
TOP_FOLDER = "trea-edge"
# Named by release, so that a new zip unpacked over an old one cannot mix their libraries.
PROGRAM_FOLDER = f"program-{__version__}"


def zip_for(platform: str) -> Path:
    return ROOT / "dist" / f"trea-edge-{__version__}-{platform}.zip"
