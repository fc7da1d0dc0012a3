"""The tables of the browser: a tour of keys, timed through a terminal."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median

from bench import Bench
from catalogue import PERF_DATA, PPROF, SHAPES, SUMMARY_SHARE, Input
from tables import (MEMORY_GROWTH, TIME_GROWTH, Check, duration, growth, memory, number, print_table, times,
                    verdicts)
from terminal import COLUMNS, ROWS, Paint, Terminal, launch
from tour import CURSOR_MOVE, SUMMARY, TOUR, Action

FIRST_SCREEN = "first screen"
ROUNDS, SHAPE_ROUNDS = 5, 2
IDLE_SECONDS = 1.5
FIRST_PAINT_BYTES, MOVE_BYTES = 5000, 1400


@dataclass
class Record:
    """The tours of one input at one size."""

    paints: defaultdict[str, list[Paint]] = field(default_factory=lambda: defaultdict(list))
    first_megabytes: float = 0
    last_megabytes: float = 0

    def seconds(self, name: str) -> list[float]:
        return [paint.seconds for paint in self.paints[name]]

    def spread(self, name: str) -> str:
        seconds = self.seconds(name)
        return f"{number(median(seconds) * 1000)} / {number(high(seconds) * 1000)}" if seconds else "-"


def high(values: list[float]) -> float:
    """The 95th percentile, by nearest rank."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def perform(terminal: Terminal, action: Action) -> list[Paint]:
    """A key that changes nothing on the screen, such as a hop from the root, gives no figure."""
    if action.before:
        terminal.press(action.before)
    paints = [terminal.press(key) for key in action.keys]
    if action.after:
        terminal.press(action.after)
    return [paint for paint in paints if paint.length]


def command(bench: Bench, source: Input, size: str) -> list[str]:
    return [bench.ncprof, "--keymap=vi", *bench.arguments(source, size)]


def record_tours(bench: Bench, source: Input, size: str, tour: list[Action], rounds: int) -> Record:
    """Each round is a new process, so that no action finds its work already done."""
    record = Record()
    with bench.attempt(f"keys/{source.name}, {size}"):
        for _ in range(rounds):
            with launch(command(bench, source, size)) as (terminal, first_paint):
                record.paints[FIRST_SCREEN].append(first_paint)
                record.first_megabytes = terminal.peak_megabytes()
                for action in tour:
                    record.paints[action.name] += perform(terminal, action)
                record.last_megabytes = terminal.peak_megabytes()
    return record


def time_growth(records: dict[str, Record], name: str) -> str:
    return growth({size: median(record.seconds(name)) for size, record in records.items()
                   if record.paints[name]}, TIME_GROWTH)


def action_row(bench: Bench, records: dict[str, Record], name: str, floor: float,
               share: float | None) -> list[str]:
    row = [name, *(record.spread(name) for record in records.values()), time_growth(records, name)]
    if seconds := records[bench.sizes[-1]].seconds(name):
        # A load is judged as in the table of readers, and a key by its slow presses.
        ratio = (min(seconds) if name == FIRST_SCREEN else high(seconds)) / floor
        checks = [Check(times(share), ratio <= share)] if share else []
        row += [times(ratio), verdicts(checks, bench.judges)]
    return row


def memory_row(name: str, by_size: dict[str, float]) -> list[str]:
    measured = {size: megabytes for size, megabytes in by_size.items() if megabytes}
    return [name, *(memory(megabytes) if megabytes else "-" for megabytes in by_size.values()),
            growth(measured, MEMORY_GROWTH)]


def memory_rows(bench: Bench, records: dict[str, Record]) -> list[list[str]]:
    first = {size: record.first_megabytes for size, record in records.items()}
    last = {size: record.last_megabytes for size, record in records.items()}
    limit = PPROF.target.megabytes
    checks = [Check(memory(limit), first[bench.sizes[-1]] <= limit)] if limit else []
    return [[*memory_row("memory at the first screen", first), "", verdicts(checks, bench.judges)],
            memory_row("peak memory after all these", last)]


def print_summary_share(bench: Bench, record: Record) -> None:
    share = median(record.seconds(SUMMARY)) / median(record.seconds(FIRST_SCREEN))
    check = verdicts([Check(f"{SUMMARY_SHARE:.0%}", share <= SUMMARY_SHARE)], bench.judges)
    print(f"\nOpening the summary takes {share:.1%} of the time to the first screen (target {check}).")


def idle_bytes(bench: Bench) -> int:
    with launch(command(bench, PPROF, bench.sizes[0])) as (terminal, _):
        end, length = time.monotonic() + IDLE_SECONDS, 0
        while (left := end - time.monotonic()) > 0:
            length += terminal.receive(left)
        return length


def print_bytes(bench: Bench, record: Record) -> None:
    def lengths(name: str) -> list[float]:
        return [paint.length for paint in record.paints[name]]

    figures = [("first paint, with any progress line", max(lengths(FIRST_SCREEN)), FIRST_PAINT_BYTES),
               (f"{CURSOR_MOVE}, 95th percentile", high(lengths(CURSOR_MOVE)), MOVE_BYTES),
               (f"idle for {IDLE_SECONDS} s", idle_bytes(bench), 0)]
    rows = [[name, f"{sent:,}", str(Check(f"{limit:,}", sent <= limit))] for name, sent, limit in figures]
    print_table("Bytes sent", "On the pprof input.", ["paint", "bytes", "target"], rows)


def actions(bench: Bench) -> None:
    if not bench.starts("keys/pprof"):
        return
    records = {size: record_tours(bench, PPROF, size, TOUR, ROUNDS) for size in bench.sizes}
    floor = bench.stopwatch.best([*PPROF.floor, *bench.arguments(PPROF, bench.sizes[-1])])[0].seconds
    shares = {FIRST_SCREEN: PPROF.target.times_floor}
    shares |= {action.name: 1 / action.divisor if action.divisor else None for action in TOUR}
    rows = [action_row(bench, records, name, floor, share) for name, share in shares.items()]
    print_table("Keys",
                f"On the pprof input at {COLUMNS}×{ROWS}, from the key to the last byte of the paint: "
                f"the median / 95th percentile, in ms, over {ROUNDS} fresh runs. The 95th percentile, or the "
                f"best first screen, is held against the floor, `gzip -t`, which took {duration(floor)}.",
                ["action", *bench.sizes, "growth", "to floor", "target"], rows + memory_rows(bench, records))
    last = records[bench.sizes[-1]]
    if last.paints[SUMMARY]:
        print_summary_share(bench, last)
    if last.paints[CURSOR_MOVE]:
        print_bytes(bench, last)


def shape_column(bench: Bench, source: Input, tour: list[Action]) -> list[str]:
    records = {size: record_tours(bench, source, size, tour, SHAPE_ROUNDS) for size in bench.sizes[-2:]}
    last = records[bench.sizes[-1]]
    cells = [f"{last.spread(name)} ({time_growth(records, name)})".removesuffix(" (-)")
             for name in [FIRST_SCREEN, *(action.name for action in tour)]]
    return [*cells, memory(last.last_megabytes) if last.last_megabytes else "**failed**"]


def shapes(bench: Bench) -> None:
    tour = [action for action in TOUR if action.is_main]
    columns = {source.name: shape_column(bench, source, tour) for source in [*SHAPES, PERF_DATA]
               if bench.starts(f"keys/{source.name}") and bench.can_make(source)}
    names = [FIRST_SCREEN, *(action.name for action in tour), "peak memory after all these"]
    print_table("Keys on odd shapes", "The median / 95th percentile in ms, and the growth. At the huge size, "
                "`deep` has stacks 10,000 deep, `functions` has a million functions, `callers` has one "
                "function with 100,000 callers, `long-names` and `mangled` have 10,000 C++ names of 4 kB, "
                "and `perf-data` is a real recording.",
                ["action", *columns], [list(row) for row in zip(names, *columns.values()) if columns])
