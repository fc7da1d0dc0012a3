"""The wall time and peak memory of a command, within limits."""

import os
import resource
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from inputs.common import build_tool

TIME_LIMIT = 60
MEMORY_LIMIT = 8 * 10**9
FEWEST_RUNS = 3
MOST_RUNS = 10
ENOUGH_SECONDS = 0.4


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def limit_memory() -> None:
    # Not the address space, since Go reserves far more than it uses.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))


class Stopwatch:
    def __init__(self, folder: Path) -> None:
        self.program = build_tool(folder / "stopwatch", [Path(__file__).with_name("stopwatch.c")])

    def once(self, command: list[str]) -> Usage:
        """Raises TimeoutError or ChildProcessError."""
        with subprocess.Popen([str(self.program), *command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, errors="replace", start_new_session=True,
                              preexec_fn=limit_memory) as process:
            try:
                figures, complaint = process.communicate(timeout=TIME_LIMIT)
            except subprocess.TimeoutExpired:
                raise TimeoutError(f"over {TIME_LIMIT} s") from None
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            raise ChildProcessError(f"status {process.returncode}: {complaint.strip()[-200:]}")
        seconds, kilobytes = map(float, figures.split())
        return Usage(seconds, kilobytes * 1024 / 1e6)

    def best(self, *commands: list[str]) -> list[Usage]:
        """The fastest run of each. They take turns, so that a busy moment does not skew their ratio."""
        rounds: list[list[Usage]] = []
        spent = 0.0
        while len(rounds) < FEWEST_RUNS or (len(rounds) < MOST_RUNS and spent < ENOUGH_SECONDS):
            rounds.append([self.once(command) for command in commands])
            spent += sum(usage.seconds for usage in rounds[-1])
        return [min(runs) for runs in zip(*rounds)]
