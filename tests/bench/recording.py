"""The table of recording: what watching a process costs it, and what it costs the watcher."""

import os
import select
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench import Bench, tell
from inputs.common import build_tool
from tables import Check, memory, print_table, verdicts
from terminal import Terminal, launch

RATE = "499"
ROUNDS = 5
SETTLING_SECONDS = 1.5
MOST_SLOWING, MOST_SHARE = 0.02, 0.05
KINDS = ["shallow", "deep", "waiting", "switching"]
OURS = "`ncprof --pid`"

Watcher = Callable[[str], list[str]]


class Cost(NamedTuple):
    seconds: float  # that the work took
    share: float  # of a core, for the watcher
    megabytes: float


def watchers(bench: Bench) -> dict[str, Watcher]:
    found: dict[str, Watcher] = {"none": lambda pid: ["cat"], OURS: lambda pid: [bench.ncprof, "--pid", pid]}
    if bench.with_peers and shutil.which("perf"):
        sampling = ["-F", RATE, "--call-graph", "dwarf", "-p"]
        found["`perf record`"] = lambda pid: ["perf", "record", *sampling, pid]
        found["`perf top`"] = lambda pid: ["perf", "top", "--stdio", "-d", "1", *sampling, pid]
    return found


def processor_seconds(terminal: Terminal) -> float:
    tasks = (terminal.process / "task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def listen_until(terminal: Terminal, is_done: Callable[[], bool]) -> None:
    while not is_done():
        terminal.receive(0.05)


def keep_to_one_core() -> None:
    """Waking an idle core takes longer than anything that is measured here, and varies more."""
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])


def measure(program: Path, kind: str, watcher: Watcher) -> Cost:
    """The work is done twice, so that the watcher has read the program's symbols before it is timed."""
    with (subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                           preexec_fn=keep_to_one_core) as target,
          launch(watcher(str(target.pid)), awaits_paint=False) as (terminal, _)):
        assert target.stdin and target.stdout
        orders, answers = target.stdin.fileno(), target.stdout.fileno()
        settled = time.monotonic() + SETTLING_SECONDS
        os.write(orders, f"{kind}\n".encode())
        listen_until(terminal, lambda: time.monotonic() > settled)
        os.read(answers, 64)
        before, start = processor_seconds(terminal), time.monotonic()
        os.write(orders, f"{kind}\n".encode())
        listen_until(terminal, lambda: bool(select.select([answers], [], [], 0)[0]))
        share = (processor_seconds(terminal) - before) / (time.monotonic() - start)
        return Cost(float(os.read(answers, 64)), share, terminal.peak_megabytes())


def rows_of(bench: Bench, program: Path, kind: str) -> list[list[str]]:
    commands = watchers(bench)
    rounds = [{name: measure(program, kind, watcher) for name, watcher in commands.items()}
              for _ in range(ROUNDS)]
    rows = []
    for name in list(commands)[1:]:
        slowing = median([costs[name].seconds / costs["none"].seconds for costs in rounds]) - 1
        share = median([costs[name].share for costs in rounds])
        checks = [Check(f"{MOST_SLOWING:.0%}", slowing < MOST_SLOWING),
                  Check(f"{MOST_SHARE:.0%}", share < MOST_SHARE)]
        rows.append([kind, name, f"{slowing:.1%}", f"{share:.1%}", memory(rounds[-1][name].megabytes),
                     verdicts(checks, True) if name == OURS else ""])
    return rows


def recording(bench: Bench) -> None:
    kinds = [kind for kind in KINDS if bench.starts(f"record/{kind}")]
    trial = subprocess.run([bench.ncprof, "--report=flat", "--run", "true"], capture_output=True, text=True)
    if kinds and trial.returncode:
        tell(f"skipped, since {trial.stderr.strip()}")
        return
    program = build_tool(bench.folder / "steady", [Path(__file__).with_name("inputs") / "steady.c"])
    rows = []
    for kind in kinds:
        with bench.attempt(f"record/{kind}"):
            rows += rows_of(bench, program, kind)
    print_table("Recording", f"One core's worth of work, watched at {RATE} Hz with copies of the stack: the "
                f"median of {ROUNDS} turns. `deep` has 60 kB of stack, and two threads switch 1,000 times in "
                "`waiting` and 40,000 times in `switching`, which take about a second.",
                ["work", "watcher", "slower by", "of a core", "memory", "target"], rows)
