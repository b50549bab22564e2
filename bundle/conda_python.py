"""Python and the Visual C++ runtime for Windows, from conda-forge. `python -m bundle.conda_python` locks them anew."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from bundle.places import PYTHON_LOCK, ROOT

# 3.12 crashes under Wine 8, so a bundle with it could not be checked.
PYTHON = "3.11"
_INSTALLERS = {"pip", "setuptools", "wheel", "packaging"}
_FOR_DEVELOPERS = shutil.ignore_patterns("info", "include", "libs", "*.lib", "*.pdb", "__pycache__")


def unpack_python(folder: Path, licences: Path) -> None:
    locked = json.loads(PYTHON_LOCK.read_text(encoding="utf-8"))
    packages = {_spec(package): package for package in _fetch("--no-deps", *locked)}
    if {spec: package["sha256"] for spec, package in packages.items()} != locked:
        raise SystemExit(f"The packages that micromamba fetched are not those of {PYTHON_LOCK}.")
    for package in packages.values():
        # From the package as published: an installed copy has this machine's paths written into it.
        source = Path(package["extracted_package_dir"])
        shutil.copytree(source, folder, ignore=_FOR_DEVELOPERS, dirs_exist_ok=True)
        kept = licences / f"{package['name']}-{package['version']}"
        kept.mkdir(parents=True)
        (kept / "LICENSE-NAME.txt").write_text(package["license"] + "\n", encoding="utf-8")
        if (source / "info" / "licenses").is_dir():
            shutil.copytree(source / "info" / "licenses", kept, dirs_exist_ok=True)


def lock() -> None:
    locked = {_spec(one): one["sha256"] for one in _fetch(f"python={PYTHON}")}
    PYTHON_LOCK.write_text(json.dumps(locked, indent=1, sort_keys=True) + "\n", encoding="utf-8")


def _spec(package: dict[str, Any]) -> str:
    return "{name}=={version}={build}".format(**package)


def _fetch(*words: str) -> list[dict[str, Any]]:
    if not shutil.which("micromamba"):
        raise SystemExit("The Windows bundle takes its Python from conda-forge. Install micromamba first.")
    with tempfile.TemporaryDirectory() as temporary:
        prefix = Path(temporary, "python")
        places = [f"--prefix={prefix}", f"--root-prefix={ROOT / 'build' / 'conda'}"]
        source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
        subprocess.run(
            ["micromamba", "create", "--yes", "--quiet", "--no-pyc", *places, *source, *words],
            env=os.environ | {"CONDA_OVERRIDE_WIN": "10"},
            check=True,
        )
        packages = [json.loads(record.read_bytes()) for record in sorted(prefix.glob("conda-meta/*.json"))]
    return [package for package in packages if package["name"] not in _INSTALLERS]


if __name__ == "__main__":
    lock()
