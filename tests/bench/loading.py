"""The tables of readers and reports: whole runs of ncprof, with the output thrown away."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from bench import Bench, tell
from catalogue import OTHER_PPROF, PPROF, READERS, SHAPES, SUMMARY_SHARE, Input, Peer, Target
from tables import (MEMORY_GROWTH, TIME_GROWTH, Check, duration, growth, memory, print_table, times,
                    verdicts)
from timing import TIME_LIMIT, Usage

REPORTS = ["flat", "graph", "tree", "summary", "folded", "json", "pprof"]
# The most that each may take of what the flat report does.
REPORT_TIMES = {"summary": 1 + SUMMARY_SHARE, "tree": 2.5, "folded": 2.5, "merge": 2.3, "base": 2.3}
REPORT_MEMORIES = {"merge": 2.1, "base": 2.1}

# A peer that was stopped took at least this long.
STOPPED = Usage(TIME_LIMIT, 0)


class Series(NamedTuple):
    """A command at each size, and at the last size the command that it is compared with."""

    by_size: dict[str, Usage]
    last: Usage
    yardstick: Usage

    @property
    def ratio(self) -> float:
        return self.last.seconds / self.yardstick.seconds

    def cells(self) -> list[str]:
        seconds = {size: usage.seconds for size, usage in self.by_size.items()}
        megabytes = {size: usage.megabytes for size, usage in self.by_size.items()}
        return [*map(duration, seconds.values()), memory(self.last.megabytes),
                f"{growth(seconds, TIME_GROWTH)}, {growth(megabytes, MEMORY_GROWTH)}", times(self.ratio)]


def time_series(bench: Bench, arguments: dict[str, list[str]], yardstick: list[str]) -> Series:
    *smaller, largest = bench.sizes
    by_size = {size: bench.stopwatch.best([bench.ncprof, *arguments[size]])[0] for size in smaller}
    by_size[largest], compared = bench.stopwatch.best([bench.ncprof, *arguments[largest]], yardstick)
    return Series(by_size, by_size[largest], compared)


def time_peer(bench: Bench, peer: Peer, arguments: list[str]) -> tuple[Usage | None, str]:
    """The peer's usage, or else a word on why there is none."""
    if not bench.with_peers:
        return None, "not run"
    try:
        bench.stopwatch.once(peer.probe)
    except (ChildProcessError, TimeoutError):
        return None, "absent"
    try:
        files = [argument.removeprefix("--exe=") for argument in arguments]
        return bench.stopwatch.once([*peer.command, *files]), ""
    except TimeoutError:
        return STOPPED, ""
    except ChildProcessError as error:
        tell(f"{peer.name} ended with {error}")
        return None, "failed"


def describe_peer(peer: Usage, ours: Usage) -> str:
    ratio = times(peer.seconds / ours.seconds)
    if peer is STOPPED:
        return f"over {TIME_LIMIT} s (over {ratio})"
    return f"{duration(peer.seconds)} ({ratio}), {memory(peer.megabytes)}"


def reader_checks(target: Target, series: Series, peer: Usage | None) -> Iterator[Check]:
    ours = series.last
    if target.times_floor:
        yield Check(f"{target.times_floor}× floor", series.ratio <= target.times_floor)
    if target.megabytes:
        yield Check(memory(target.megabytes), ours.megabytes <= target.megabytes)
    if target.times_faster:
        is_met = ours.seconds * target.times_faster <= peer.seconds if peer else None
        yield Check(f"{target.times_faster}× faster", is_met)
    if target.times_smaller:
        is_met = ours.megabytes * target.times_smaller <= peer.megabytes if peer and peer.megabytes else None
        yield Check(f"{target.times_smaller}× smaller", is_met)


def reader_cells(bench: Bench, source: Input) -> list[str]:
    arguments = {size: ["--report=flat", *bench.arguments(source, size)] for size in bench.sizes}
    largest = bench.arguments(source, bench.sizes[-1])
    series = time_series(bench, arguments, [*bench.floor(source), largest[-1]])
    peer, about_peer = None, ""
    if source.peer:
        peer, excuse = time_peer(bench, source.peer, largest)
        about_peer = f"`{source.peer.name}` {describe_peer(peer, series.last) if peer else excuse}"
    return [memory(os.path.getsize(largest[-1]) / 1e6), *series.cells(), about_peer,
            verdicts(reader_checks(source.target, series, peer), bench.judges)]


def readers(bench: Bench) -> None:
    rows = []
    for source in READERS + SHAPES:
        name = f"read/{source.name}"
        if bench.starts(name) and bench.can_make(source):
            cells = ["**failed**"]
            with bench.attempt(name):
                cells = reader_cells(bench, source)
            rows.append([source.name, *cells])
    print_table("Readers", "To the flat report, the best of three runs or more. The floor is `gzip -t` for "
                "pprof, yajl alone for JSON, and `md5sum` for the rest. Growth is in time, then memory.",
                ["input", "file", *bench.sizes, "memory", "growth", "to floor", "peer", "target"], rows)


def report_arguments(bench: Bench, kind: str, size: str) -> list[str]:
    profile = bench.arguments(PPROF, size)
    if kind in REPORTS:
        return [f"--report={kind}", *profile]
    other = bench.arguments(OTHER_PPROF, size)[-1]
    return ["--report=flat", f"--base={other}" if kind == "base" else other, *profile]


def report_checks(kind: str, series: Series) -> Iterator[Check]:
    if limit := REPORT_TIMES.get(kind):
        yield Check(f"{times(limit)} flat", series.ratio <= limit)
    if limit := REPORT_MEMORIES.get(kind):
        yield Check(f"{times(limit)} its memory", series.last.megabytes <= limit * series.yardstick.megabytes)


def report_cells(bench: Bench, kind: str) -> list[str]:
    arguments = {size: report_arguments(bench, kind, size) for size in bench.sizes}
    series = time_series(bench, arguments, [bench.ncprof, *report_arguments(bench, "flat", bench.sizes[-1])])
    return [*series.cells(), verdicts(report_checks(kind, series), bench.judges)]


def reports(bench: Bench) -> None:
    rows = []
    for kind in [*REPORTS, "merge", "base"]:
        name = f"report/{kind}"
        if bench.starts(name):
            cells = ["**failed**"]
            with bench.attempt(name):
                cells = report_cells(bench, kind)
            rows.append([kind, *cells])
    print_table("Reports", "On the pprof input, the load included. `merge` and `base` are flat reports with "
                "a second profile of that size.",
                ["report", *bench.sizes, "memory", "growth", "to flat", "target"], rows)
