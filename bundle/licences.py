"""Each wheel's licence, where a ministry's lawyer can find it."""

import email
import re
import zipfile
from pathlib import Path, PurePosixPath

_LEGAL = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyi")


def copy_licences(wheel: Path, licences: Path) -> None:
    folder = licences / "-".join(wheel.name.split("-")[:2])
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if name.endswith(".dist-info/METADATA"):
                # Some wheels carry no licence file, and only name their licence here.
                about = email.message_from_string(archive.read(name).decode())
                names = about.get_all("License-Expression") or about.get_all("License") or []
                names += [line for line in about.get_all("Classifier", []) if line.startswith("License ::")]
                (folder / "LICENSE-NAME.txt").write_text("\n".join(names) + "\n", encoding="utf-8")
            elif _LEGAL.search(PurePosixPath(name).name) and not name.endswith(("/", *_CODE)):
                # Flat, and without the folders that say nothing, to keep paths short on Windows.
                parts = [part for part in name.split("/")[1:] if part != "licenses"] or [name]
                (folder / "-".join(parts)).write_bytes(archive.read(name))
