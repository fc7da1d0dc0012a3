"""What the generators share: words for names, saving text, and building C programs."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
AREAS = ["cache", "codec", "http", "index", "planner", "queue", "raft", "store"]
KINDS = ["Batch", "Conn", "Cursor", "Header", "Route", "Segment", "Shard", "Table"]
VERBS = ["decode", "flush", "lookup", "merge", "parse", "scan", "visit", "write"]


def function_name(number: int) -> str:
    return f"{AREAS[number % len(AREAS)]}_{VERBS[number // len(AREAS) % len(VERBS)]}{number}"


def save(path: Path, head: str, lines: Iterable[str], tail: str) -> list[str]:
    with path.open("w", encoding="utf-8") as file:
        file.write(head)
        file.writelines(lines)
        file.write(tail)
    return [str(path)]


def program_beside(profile: Path) -> Path:
    return profile.with_name(profile.name + ".program").resolve()


def build_tool(program: Path, sources: list[Path], *libraries: str) -> Path:
    """Compiles the .c files among the sources, unless the program is newer than all of them."""
    if not program.exists() or any(source.stat().st_mtime > program.stat().st_mtime for source in sources):
        files = [source for source in sources if source.suffix == ".c"]
        subprocess.run(["cc", "-O2", "-I", ROOT, "-o", program, *files, *libraries, "-lm"], check=True)
    return program
