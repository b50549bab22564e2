"""The locked wheels of another platform."""

import shutil
import subprocess
import sys
from pathlib import Path

from bundle.places import WHEEL, WHEEL_LOCK

# pip does not work out the older manylinux tags from the newest.
TAGS = {
    "windows": ["win_amd64"],
    "linux": [*(f"manylinux_2_{glibc}_x86_64" for glibc in range(28, 16, -1)), "manylinux2014_x86_64"],
    "macos": ["macosx_14_0_arm64"],
}


def collect_wheels(platform: str, python: str, folder: Path) -> None:
    """Ours comes along, so that pip fails if the lock no longer meets what it requires."""
    _pip("download", platform, python, "--requirement", WHEEL_LOCK, "--dest", folder)
    _pip("download", platform, python, "--no-index", "--find-links", folder, "--dest", folder, WHEEL)


def install_wheels(platform: str, python: str, wheels: Path, site_packages: Path) -> None:
    options = ["--no-index", "--no-deps", "--no-compile", "--root-user-action=ignore"]
    _pip("install", platform, python, *options, "--target", site_packages, *sorted(wheels.glob("*.whl")))
    # The scripts are for this machine, and the libraries' tests have paths too long for Windows Explorer.
    for folder in [site_packages / "bin", *site_packages.glob("*/**/tests")]:
        shutil.rmtree(folder, ignore_errors=True)
    # Each names a folder of this machine.
    for note in site_packages.glob("*.dist-info/direct_url.json"):
        note.unlink()


def _pip(command: str, platform: str, python: str, *words: str | Path) -> None:
    target = [f"--python-version={python}", "--only-binary=:all:", *(f"--platform={tag}" for tag in TAGS[platform])]
    subprocess.run([sys.executable, "-m", "pip", command, "--quiet", *target, *words], check=True)
