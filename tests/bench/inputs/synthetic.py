"""Profiles of the made-up service in service/, which is in C for its speed. `size` is in samples."""

import subprocess
from pathlib import Path

from .common import build_tool


def write(kind: str, path: Path, size: int, seed: int = 1) -> list[str]:
    sources = sorted(Path(__file__).with_name("service").iterdir())
    tool = build_tool(path.with_name("make-input"), sources)
    with path.open("wb") as file:
        subprocess.run([str(tool), kind, str(size), str(seed)], stdout=file, check=True)
    return [str(path)]


def write_pprof(path: Path, size: int, seed: int = 1) -> list[str]:
    plain = path.with_suffix(".plain")
    write("pprof", plain, size, seed)
    with path.open("wb") as file:
        subprocess.run(["gzip", "-nc", str(plain)], stdout=file, check=True)
    plain.unlink()
    return [str(path)]
