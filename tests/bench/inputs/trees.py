"""Seeded profiles in the tree-shaped text formats and in JSON."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from .common import save

FUNCTIONS = 5000
DEEPEST = 24
CALLEES = 6


class Row(NamedTuple):
    depth: int
    function: int
    own: int
    total: int


def callee(rng: random.Random, caller: int) -> int:
    """Each function calls a few others, as in a real program."""
    return (caller * 31 + int(rng.random() * CALLEES) * 977 + 1) % FUNCTIONS


def call_tree(size: int) -> list[Row]:
    """A tree of `size` rows under one root, parents first."""
    rng = random.Random(size)
    shape, path = [(0, 0)], [0]
    while len(shape) < size:
        if len(path) >= DEEPEST or rng.random() < 0.2:
            del path[max(1, len(path) - 1 - int(rng.expovariate(0.25))):]
        path.append(callee(rng, path[-1]))
        shape.append((len(path) - 1, path[-1]))
    rows, below = [], [0] * (DEEPEST + 1)
    for depth, function in reversed(shape):
        own = 0 if below[depth + 1] else min(int(rng.paretovariate(1.1)), 10_000)
        total, below[depth + 1] = own + below[depth + 1], 0
        below[depth] += total
        rows.append(Row(depth, function, own, total))
    return rows[::-1]


def stacks(rows: list[Row]) -> Iterator[list[int]]:
    path: list[int] = []
    for row in rows:
        path[row.depth:] = [row.function]
        yield path.copy()


def pick(rows: list[Row], count: int) -> list[int]:
    """The rows that `count` samples fall on."""
    weights = list(accumulate(row.own for row in rows))
    return random.Random(count).choices(range(len(rows)), cum_weights=weights, k=count)


def write_macos_sample(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    frames = [f"app::step_{n}(int)  (in lib{n % 9}.dylib) + {n % 400}  [{0x10A000000 + n * 64:#x}]"
              for n in range(FUNCTIONS)]
    marks = "+ ! : | " * DEEPEST
    head = ("Analysis of sampling app (pid 7) every 1 millisecond\nProcess:         app [7]\n\n"
            f"Call graph:\n    {rows[0].total} Thread_71\n")
    lines = (f"    {marks[: 2 * row.depth + 2]}{row.total} {frames[row.function]}\n" for row in rows)
    return save(path, head, lines, "\nTotal number in stack (recursive counted multiple, when >=5):\n")


def write_spindump(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    frames = [f"app::step_{n}(int) + {n % 400} (lib{n % 9}.dylib + {n * 64}) [{0x10A000000 + n * 64:#x}]"
              for n in range(FUNCTIONS)]
    total = rows[0].total
    head = (f"Steps:            {total} (10ms sampling interval)\n\nProcess:          app [7]\n\n"
            f"  Thread 0x47    {total} samples (1-{total})    priority 31 (base 31)\n")
    lines = (f"  {'  ' * row.depth}{row.total}  {frames[row.function]}\n" for row in rows)
    return save(path, head, lines, "\n  Binary Images:\n")


def write_statprof(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    frames = [f"step-{n} at app/part-{n % 90}.scm:{n // 9 + 1}:0" for n in range(FUNCTIONS)]
    total = rows[0].total
    lines = (f"{'  ' * row.depth}{100 * row.total / total:.1f}% {frames[row.function]}\n" for row in rows)
    tail = f"---\nSample count: {total}\nTotal time: {total / 100} seconds (0.5 seconds in GC)\n"
    return save(path, "", lines, tail)


def write_ghc(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    places = [f"{f'App.M{n % 90}':8} {f'M{n % 90}.hs:{n // 9 + 1}:1-40':16}" for n in range(FUNCTIONS)]
    total = rows[0].total

    def line(number: int, row: Row) -> str:
        own, inherited = f"{100 * row.own / total:5.1f}", f"{100 * row.total / total:5.1f}"
        name = f"{' ' * row.depth}step{row.function}"
        return (f"{name:32} {places[row.function]} {number} {row.total:4} {own} {own} "
                f"{inherited} {inherited} {row.own:3} {row.own * 64:5}\n")

    head = ("\tMon Jan  4 12:00 2027 Time and Allocation Profiling Report  (Final)\n\n"
            f"\ttotal time  = {total / 1000:.2f} secs   ({total} ticks @ 1000 us, 1 processor)\n"
            f"\ttotal alloc = {total * 64:,} bytes  (excludes profiling overheads)\n\n"
            "COST CENTRE  MODULE  SRC  no.  entries  %time %alloc   %time %alloc  ticks  bytes\n\n")
    return save(path, head, (line(number, row) for number, row in enumerate(rows)), "")


def save_json(path: Path, document: object) -> list[str]:
    return save(path, json.dumps(document, separators=(",", ":")), [], "")


def write_v8(path: Path, size: int) -> list[str]:
    rows = call_tree(size // 4)
    samples = pick(rows, size)
    frames = [{"functionName": f"step{n}" if n else "(root)", "scriptId": str(n % 90),
               "url": f"file:///srv/app/part{n % 90}.js", "lineNumber": n // 9, "columnNumber": 14}
              for n in range(FUNCTIONS)]
    children: list[list[int]] = [[] for _ in rows]
    for number, parent in enumerate(parents(rows)):
        if parent is not None:
            children[parent].append(number + 1)
    nodes = [{"id": number + 1, "callFrame": frames[row.function], "hitCount": row.own}
             for number, row in enumerate(rows)]
    for node, row, callees in zip(nodes, rows, children):
        if row.own:
            node["positionTicks"] = [{"line": row.function // 9 + 2, "ticks": row.own}]
        else:
            node["children"] = callees
    deltas = random.Random(size).choices(range(1000, 1300), k=size)
    return save_json(path, {"nodes": nodes, "startTime": 0, "endTime": sum(deltas) + 1000,
                            "samples": [number + 1 for number in samples], "timeDeltas": deltas})


def write_speedscope(path: Path, size: int) -> list[str]:
    rows = call_tree(size // 4)
    paths = list(stacks(rows))
    profile = {"type": "sampled", "name": "MainThread", "unit": "seconds", "startValue": 0,
               "endValue": size / 100, "samples": [paths[number] for number in pick(rows, size)],
               "weights": [0.01] * size}
    frames = [{"name": f"step_{n}", "file": f"/srv/app/part{n % 90}.py", "line": n // 9 + 1, "col": None}
              for n in range(FUNCTIONS)]
    return save_json(path, {"$schema": "https://www.speedscope.app/file-format-schema.json",
                            "profiles": [profile], "shared": {"frames": frames}})


def starts(rows: list[Row]) -> Iterator[int]:
    """Where each row begins, if its callees lie side by side from its own beginning."""
    free = [0]
    for row in rows:
        start = free[row.depth]
        free[row.depth:] = [start + row.total, start]
        yield start


def parents(rows: list[Row]) -> list[int | None]:
    found: list[int | None] = []
    open_rows: list[int] = []
    for number, row in enumerate(rows):
        open_rows[row.depth:] = [number]
        found.append(open_rows[-2] if row.depth else None)
    return found


def write_massif(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    children = Counter(parents(rows))
    lines = (f"{' ' * row.depth}n{children[number]}: {row.total * 64} {0x400000 + row.function * 64:#X}: "
             f"step_{row.function} (part{row.function % 90}.c:{row.function // 9 + 1})\n".replace("0X", "0x")
             for number, row in enumerate(rows))
    return save(path, "desc: (none)\ncmd: ./service\ntime_unit: i\nsnapshot=0\nheap_tree=peak\n", lines, "")


def write_svg(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    whole = rows[0].total
    boxes = (f"<g><title>{f'step_{row.function}' if row.depth else 'all'} ({row.total:,} samples, "
             f'{row.total / whole:.2%})</title><rect x="{start / whole:.4%}" y="{36 + row.depth * 16}" '
             f'width="{row.total / whole:.4%}" height="15" fill="rgb(227,0,7)" fg:x="{start}" '
             f'fg:w="{row.total}"/><text x="{start / whole:.4%}" y="{46 + row.depth * 16}.50"></text></g>'
             for row, start in zip(rows, starts(rows)))
    return save(path, '<svg version="1.1" xmlns:fg="http://github.com/jonhoo/inferno">', boxes, "</svg>\n")


def write_trace_events(path: Path, size: int) -> list[str]:
    rows = call_tree(size)
    events = [{"pid": 2000, "tid": 2000, "ph": "X", "cat": "compile", "ts": start * 10, "dur": row.total * 10,
               "name": f"Step{row.function}", "args": {"detail": f"/srv/app/part{row.function % 90}.h"}}
              for row, start in zip(rows, starts(rows))]
    return save_json(path, {"traceEvents": events})


def write_firefox(path: Path, size: int) -> list[str]:
    rows = call_tree(size // 4)
    numbers = list(range(FUNCTIONS))
    thread = {
        "name": "service", "pid": "2000", "tid": "2000", "stringArray": [f"step_{n}" for n in numbers],
        "funcTable": {"name": numbers}, "frameTable": {"func": numbers},
        "stackTable": {"frame": [row.function for row in rows], "prefix": parents(rows)},
        "samples": {"stack": pick(rows, size), "time": [n * 1.000125 for n in range(size)],
                    "threadCPUDelta": random.Random(size).choices(range(900, 1000), k=size)},
    }
    meta = {"preprocessedProfileVersion": 49, "sampleUnits": {"threadCPUDelta": "us"}}
    return save_json(path, {"meta": meta, "libs": [], "threads": [thread]})


def write_stackprof_json(path: Path, size: int) -> list[str]:
    first_id = 139_960_567_853_800
    rows = call_tree(size // 4)
    paths = [[len(stack), *(first_id + 40 * n for n in stack), 1] for stack in stacks(rows)]
    frames = {first_id + 40 * n: {"name": f"Part#step_{n}", "file": f"/srv/app/part{n % 90}.rb", "line": n}
              for n in range(FUNCTIONS)}
    return save_json(path, {"version": 1.2, "mode": "wall", "samples": size, "gc_samples": 0,
                            "frames": frames, "raw": [n for row in pick(rows, size) for n in paths[row]],
                            "raw_timestamp_deltas": [1000] * size})
