"""One run of the benchmark: what was asked for, its store of inputs, and what went wrong."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from catalogue import YAJL, Input
from inputs.common import build_tool
from timing import Stopwatch


@dataclass
class Bench:
    ncprof: str
    folder: Path
    sizes: list[str]
    only: re.Pattern[str]
    with_peers: bool
    failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.stopwatch = Stopwatch(self.folder)

    @property
    def judges(self) -> bool:
        """On smaller inputs, starting a process weighs too much for the targets to mean anything."""
        return "huge" in self.sizes

    def starts(self, name: str) -> bool:
        wanted = bool(self.only.search(name))
        if wanted:
            tell(name)
        return wanted

    def can_make(self, source: Input) -> bool:
        """Makes the input at each size. A system may lack a tool, or forbid recording."""
        try:
            for size in self.sizes:
                self.arguments(source, size)
        except (OSError, subprocess.CalledProcessError) as error:
            tell(f"skipped, since {source.name} cannot be made here: {error}")
            return False
        return True

    def arguments(self, source: Input, size: str) -> list[str]:
        """What ncprof needs to open the input, the profile last. It is made on first use."""
        path = self.folder / f"{source.name}-{source.count(size)}"
        # Written last, so that an interrupted input is made again.
        receipt = path.with_suffix(".arguments")
        if not (receipt.exists() and path.exists()):
            tell(f"making {path}")
            receipt.write_text(json.dumps(source.write(path, source.count(size))))
        return list(json.loads(receipt.read_text()))

    def floor(self, source: Input) -> list[str]:
        if source.floor != YAJL:
            return list(source.floor)
        return [str(build_tool(self.folder / YAJL[0], [Path(__file__).with_name("yajl_alone.c")], "-lyajl"))]

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """One failure should not cost the figures of a whole run."""
        try:
            yield
        except (ChildProcessError, TimeoutError) as error:
            self.failures.append(f"{name}: {error}")


def tell(news: str) -> None:
    print(f"bench: {news}", file=sys.stderr)
