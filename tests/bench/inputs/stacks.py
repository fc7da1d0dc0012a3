"""Seeded profiles in the text formats that list whole stacks. `size` is the number of frames written."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .common import AREAS, KINDS, VERBS

CODE_START = 0x55E295151000
FUNCTION_BYTES = 0x200
CALLS = 4
MEMORY_MAP = "55e295150000-55e296150000 r-xp 00000000 00:00 0           /srv/bin/service\n"


@dataclass(frozen=True)
class Site:
    """A place in a function from which another is called."""

    area: str
    kind: str
    method: str
    address: int
    offset: int
    line: int

    @property
    def go_name(self) -> str:
        return f"example.com/acme/{self.area}.(*{self.kind}).{self.method}"

    @property
    def cxx_name(self) -> str:
        return f"acme::{self.area}::{self.kind}::{self.method}"

    def position(self, extension: str) -> str:
        return f"/src/acme/{self.area}/{self.kind.lower()}.{extension}:{self.line}"


def make_function(rng: random.Random, number: int) -> list[Site]:
    area, kind, method = rng.choice(AREAS), rng.choice(KINDS), f"{rng.choice(VERBS)}{number}"
    start, line = CODE_START + number * FUNCTION_BYTES, rng.randrange(10, 900)
    offsets = sorted(rng.sample(range(8, FUNCTION_BYTES), CALLS))
    return [Site(area, kind, method, start + at, at, line + at // 16) for at in offsets]


def stacks(size: int) -> Iterator[tuple[random.Random, list[Site]]]:
    """Walks a fixed call graph, in which a few calls take most of the walks. Stacks are leaf first."""
    rng = random.Random(size)
    count = max(20, int(size**0.5) * 4)
    functions = [make_function(rng, number) for number in range(count)]
    callees = [[rng.randrange(count) for _ in range(CALLS)] for _ in range(count)]
    while size > 0:
        function, stack = 0, []
        for call in rng.choices(range(CALLS), [70, 20, 7, 3], k=rng.randrange(5, 40)):
            stack.append(functions[function][call])
            function = callees[function][call]
        size -= len(stack)
        yield rng, stack[::-1]


def addresses(stack: list[Site]) -> str:
    return " ".join(hex(site.address + 1) for site in stack)


def write_go_text(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("--- mutex:\ncycles/second=2445394308\nsampling period=1\n")
        for rng, stack in stacks(size):
            out.write(f"{rng.randrange(1, 10**9)} {rng.randrange(1, 500)} @ {addresses(stack)}\n")
            out.writelines(f"#\t{s.address:#x}\t{s.go_name}+{s.offset:#x}\t{s.position('go')}\n"
                           for s in stack)
            out.write("\n")
    return [str(path)]


def write_go_dump(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        for number, (rng, stack) in enumerate(stacks(size), 1):
            state = rng.choice(["chan receive", "select", "IO wait, 3 minutes", "runnable"])
            out.write(f"goroutine {number} [{state}]:\n")
            receiver = 0xC000000000 + number * 64
            out.writelines(f"{s.go_name}({receiver:#x})\n\t{s.position('go')} +{s.offset:#x}\n"
                           for s in stack)
            out.write("created by main.serve in goroutine 1\n\t/src/acme/main.go:93 +0x316\n\n")
    return [str(path)]


def write_gperftools_heap(path: Path, size: int) -> list[str]:
    records = [(rng.randrange(1, 2000), rng.randrange(8, 4096), stack) for rng, stack in stacks(size)]

    def numbers(objects: int, space: int) -> str:
        return f"{objects:6}: {space:8} [{objects * 3:6}: {space * 3:8}] @"

    with path.open("w") as out:
        sums = numbers(sum(n for n, _, _ in records), sum(n * each for n, each, _ in records))
        out.write(f"heap profile: {sums} heapprofile\n")
        out.writelines(f"{numbers(n, n * each)} {addresses(stack)}\n" for n, each, stack in records)
        out.write("\nMAPPED_LIBRARIES:\n" + MEMORY_MAP)
    return [str(path)]


def write_contention(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("--- contentionz 1 ---\ncycles/second = 3201000000\nsampling period = 100\n")
        for rng, stack in stacks(size):
            out.write(f"{rng.randrange(1, 10**8):10} {rng.randrange(1, 50):8} @ {addresses(stack)}\n")
        out.write("--- Memory map: ---\n" + MEMORY_MAP)
    return [str(path)]


def write_dtrace(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("CPU     ID                    FUNCTION:NAME\n"
                  "  0  64091                        :tick-60s\n\n")
        for rng, stack in stacks(size):
            out.writelines(f"{'':14}service`{s.cxx_name}+{s.offset:#x}\n" for s in stack)
            out.write(f"{rng.randrange(1, 200):17}\n\n")
    return [str(path)]


def write_gdb(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        for number, (_, stack) in enumerate(stacks(size)):
            thread = number % 64 + 1
            out.write(f'\nThread {thread} (Thread 0x7f29ef8786c0 (LWP {2000 + thread}) "worker"):\n')
            out.writelines(
                f"#{depth:<2} {s.address:#018x} in {s.kind}::{s.method} (this={0x7F3000 + number * 64:#x})"
                f" at {s.position('cc').removeprefix('/src/acme/')}\n"
                for depth, s in enumerate(stack)
            )
    return [str(path)]


def write_eu_stack(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        for number, (_, stack) in enumerate(stacks(size)):
            if number % 64 == 0:
                out.write("PID 2000 - process\n")
            out.write(f"TID {2000 + number % 64}:\n")
            out.writelines(f"#{depth:<2} {s.address:#018x} {s.cxx_name}(int)\n"
                           for depth, s in enumerate(stack))
    return [str(path)]


def write_jstack(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode, sharing):\n\n")
        for number, (rng, stack) in enumerate(stacks(size)):
            out.write(f'"pool-1-thread-{number % 200}" #{number} prio=5 tid=0x00007f656c0178d0 nid=0x51c0\n')
            out.write(f"   java.lang.Thread.State: {rng.choice(['RUNNABLE', 'WAITING (parking)'])}\n")
            out.writelines(f"\tat com.acme.{s.area}.{s.kind}.{s.method}({s.kind}.java:{s.line})\n"
                           for s in stack)
            out.write("\n")
        out.write("JNI global refs: 6, weak refs: 0\n")
    return [str(path)]


def write_bpftrace(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("Attaching 1 probe...\n\n")
        for rng, stack in stacks(size):
            out.write("@[\n")
            out.writelines(f"    {s.cxx_name}(int)+{s.offset}\n" for s in stack)
            out.write(f", service]: {rng.randrange(1, 200)}\n")
    return [str(path)]


def write_bcc(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        for rng, stack in stacks(size):
            out.writelines(f"    {s.cxx_name}(int)\n" for s in stack)
            out.write(f"    -{'':16}service (2000)\n        {rng.randrange(1, 200)}\n\n")
    return [str(path)]


def write_jemalloc(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        out.write("heap_v2/524288\n")
        for rng, stack in stacks(size):
            objects = rng.randrange(1, 50)
            figures = f"{objects}: {objects * rng.randrange(8, 4096)} [0: 0]"
            out.write(f"@ {addresses(stack)}\n  t*: {figures}\n  t3: {figures}\n")
        out.write("\nMAPPED_LIBRARIES:\n" + MEMORY_MAP)
    return [str(path)]


def write_py_spy_dump(path: Path, size: int) -> list[str]:
    with path.open("w") as out:
        for number, (_, stack) in enumerate(stacks(size)):
            if number % 64 == 0:
                out.write("Process 2000: python3 app.py\nPython v3.11.2 (/usr/bin/python3.11)\n\n")
            out.write(f'Thread {2000 + number % 64} (idle): "Thread-{number % 64}"\n')
            out.writelines(f"    {s.method} ({s.position('py')})\n" for s in stack)
    return [str(path)]


def write_pprof_traces(path: Path, size: int) -> list[str]:
    rule = "-" * 11 + "+" + "-" * 55 + "\n"
    with path.open("w") as out:
        out.write("File: service\nType: cpu\n" + rule)
        for rng, stack in stacks(size):
            out.write(f"{rng.randrange(1, 99) * 10:8}ms   {stack[0].go_name}\n")
            out.writelines(f"{'':13}{s.go_name}\n" for s in stack[1:])
            out.write(rule)
    return [str(path)]


def write_perf_report(path: Path, size: int) -> list[str]:
    paths: dict[str, list[str]] = {}
    for _, stack in stacks(size):
        paths.setdefault(stack[0].cxx_name, []).append(";".join(s.cxx_name for s in stack))
    count = sum(map(len, paths.values()))
    with path.open("w") as out:
        out.write(f"# Samples: {count} of event 'cycles'\n# Event count (approx.): {count * 10**6}\n"
                  "# Overhead  Command  Shared Object  Symbol\n")
        for leaf, own in paths.items():
            out.write(f"{len(own) / count:10.2%}  service  service  [.] {leaf}\n")
            out.writelines(f"1 {frames}\n" for frames in own)
    return [str(path)]
