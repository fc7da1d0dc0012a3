"""Every input, with its size, its floor, its usual viewer and its target."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inputs import arcs, raw, recorded, shapes, stacks, synthetic, trees

DIVISORS = {"small": 1000, "large": 10, "huge": 1}
SIZES = list(DIVISORS)
GZIP = ("gzip", "-t")
MD5SUM = ("md5sum",)
YAJL = ("yajl-alone",)
# The most that the summary may add to a load.
SUMMARY_SHARE = 0.1


class Peer(NamedTuple):
    name: str
    command: list[str]
    # Succeeds where the peer is installed. Go also builds its pprof then, which must not be timed.
    probe: list[str]


class Target(NamedTuple):
    """Limits on a load: against its floor, in memory, and against its peer in time and in memory."""

    times_floor: float | None = None
    megabytes: float | None = None
    times_faster: float | None = None
    times_smaller: float | None = None


class Input(NamedTuple):
    name: str
    write: Callable[[Path, int], list[str]]
    huge_count: int
    peer: Peer | None = None
    target: Target = Target(times_floor=4)
    floor: tuple[str, ...] = MD5SUM

    def count(self, size: str) -> int:
        return self.huge_count // DIVISORS[size]


GO_PPROF = Peer("go tool pprof -top", ["go", "tool", "pprof", "-top"], ["go", "tool", "-n", "pprof"])
PERF_REPORT = Peer("perf report --stdio", ["perf", "report", "--stdio", "-i"], ["perf", "--version"])
PERF_SCRIPT = Peer("perf script", ["perf", "script", "-i"], ["perf", "--version"])
GPROF = Peer("gprof", ["gprof", "-b"], ["gprof", "--version"])
ANNOTATE = Peer("callgrind_annotate", ["callgrind_annotate", "--auto=no"],
                ["sh", "-c", "command -v callgrind_annotate"])
PRINT_STATS = "import pstats, sys; pstats.Stats(sys.argv[1]).sort_stats('tottime').print_stats()"
PSTATS = Peer("pstats", [sys.executable, "-c", PRINT_STATS], [sys.executable, "-c", "import pstats"])
JFR_PRINT = Peer("jfr print", ["jfr", "print"], ["jfr", "version"])
HEAPTRACK_PRINT = Peer("heaptrack_print", ["heaptrack_print"], ["sh", "-c", "command -v heaptrack_print"])

MILLION = 1_000_000
PPROF = Input("pprof", synthetic.write_pprof, MILLION, GO_PPROF, Target(1.3, 170), GZIP)
OTHER_PPROF = PPROF._replace(name="pprof-other", write=partial(synthetic.write_pprof, seed=2))
PERF_DATA = Input("perf-data", raw.write_perf_data, 250_000, PERF_REPORT,
                  Target(times_faster=10, times_smaller=5))
TIMED = Input("threads", raw.write_threads, MILLION)
UNTIMED = TIMED._replace(name="threads-untimed", write=partial(raw.write_threads, has_times=False))

READERS = [
    PPROF,
    Input("folded", partial(synthetic.write, "folded"), MILLION, None, Target(0.8, 200)),
    Input("perf-script", partial(synthetic.write, "perf-script"), 100_000, None, Target(1.2, 200)),
    Input("gprof", partial(synthetic.write, "gprof"), MILLION, None, Target(4, 200)),
    PERF_DATA,
    Input("perf-dwarf", raw.write_dwarf, 50_000, PERF_SCRIPT, Target(1.2, 200)),
    Input("perf-compiler", raw.write_compiler, 2500, PERF_SCRIPT, Target(times_faster=50)),
    Input("gmon", arcs.write_gmon, 200_000, GPROF, Target(times_faster=12)),
    Input("callgrind", arcs.write_callgrind, MILLION, ANNOTATE, Target(times_faster=30)),
    Input("pstats", arcs.write_pstats, MILLION, PSTATS, Target(times_faster=12)),
    Input("gperftools-cpu", raw.write_gperftools_cpu, 100_000, GO_PPROF, Target(times_faster=10)),
    Input("gperftools-heap", stacks.write_gperftools_heap, 2 * MILLION, GO_PPROF, Target(times_faster=10)),
    Input("contention", stacks.write_contention, 2 * MILLION, GO_PPROF, Target(times_faster=10)),
    Input("go-text", stacks.write_go_text, MILLION, GO_PPROF, Target(times_faster=10)),
    Input("go-dump", stacks.write_go_dump, MILLION),
    Input("dtrace", stacks.write_dtrace, MILLION),
    Input("gdb", stacks.write_gdb, MILLION),
    Input("eu-stack", stacks.write_eu_stack, MILLION),
    Input("jstack", stacks.write_jstack, MILLION),
    Input("macos-sample", trees.write_macos_sample, 500_000),
    Input("spindump", trees.write_spindump, 500_000),
    Input("statprof", trees.write_statprof, 500_000),
    Input("ghc", trees.write_ghc, 500_000),
    Input("bpftrace", stacks.write_bpftrace, MILLION),
    Input("bcc", stacks.write_bcc, MILLION),
    Input("jemalloc", stacks.write_jemalloc, 2 * MILLION),
    Input("py-spy-dump", stacks.write_py_spy_dump, MILLION),
    Input("pprof-text", stacks.write_pprof_traces, MILLION),
    Input("perf-report", stacks.write_perf_report, MILLION),
    Input("cprofile-table", arcs.write_cprofile_table, 100_000),
    Input("massif", trees.write_massif, 500_000),
    Input("svg", trees.write_svg, 250_000),
    Input("jfr", recorded.write_jfr, 100 * MILLION, JFR_PRINT, Target(3, times_faster=20)),
    Input("heaptrack", recorded.write_heaptrack, 20_000, HEAPTRACK_PRINT, Target(times_faster=3)),
    Input("stackprof", recorded.write_stackprof, 10_000, None, Target()),
    *(Input(name, write, size, None, Target(1.5), YAJL) for name, write, size in [
        ("v8", trees.write_v8, MILLION),
        ("speedscope", trees.write_speedscope, MILLION),
        ("trace-event", trees.write_trace_events, 500_000),
        ("firefox", trees.write_firefox, MILLION),
        ("stackprof-json", trees.write_stackprof_json, 250_000),
    ]),
]

SHAPES = [
    Input("deep", shapes.write_deep, 1000, None, Target()),
    Input("functions", shapes.write_many_functions, MILLION, None, Target()),
    Input("callers", shapes.write_many_callers, 100_000, None, Target()),
    Input("long-names", shapes.write_long_names, 10_000, None, Target()),
    Input("mangled", shapes.write_mangled_names, 10_000, None, Target()),
]
