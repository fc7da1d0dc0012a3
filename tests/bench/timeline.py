"""The table of times: what they add to a load, and the keys of the timeline."""

from bench import Bench
from browsing import FIRST_SCREEN, ROUNDS, record_tours, time_growth
from catalogue import TIMED, UNTIMED
from tables import Check, number, print_table, times, verdicts
from tour import TIME_TOUR

MOST_ADDED, EVENT_BYTES = 1.1, 24


def print_cost(bench: Bench) -> None:
    size = bench.sizes[-1]
    timed, untimed = bench.stopwatch.best(*([bench.ncprof, "--report=flat", *bench.arguments(source, size)]
                                            for source in (TIMED, UNTIMED)))
    ratio = timed.seconds / untimed.seconds
    added = (timed.megabytes - untimed.megabytes) * 1e6 / TIMED.count(size)
    checks = [Check(times(MOST_ADDED), ratio <= MOST_ADDED),
              Check(f"{EVENT_BYTES} bytes", added <= EVENT_BYTES)]
    print(f"\nAgainst the same samples without times, the load takes {times(ratio)} as long, and "
          f"{number(added)} bytes more for each (targets {verdicts(checks, bench.judges)}).")


def timeline(bench: Bench) -> None:
    if not (bench.starts("keys/timeline") and bench.can_make(TIMED) and bench.can_make(UNTIMED)):
        return
    records = {size: record_tours(bench, TIMED, size, TIME_TOUR, ROUNDS) for size in bench.sizes}
    rows = [[name, *(record.spread(name) for record in records.values()), time_growth(records, name)]
            for name in [FIRST_SCREEN, *(action.name for action in TIME_TOUR)]]
    print_table("The timeline", "The median / 95th percentile in ms. At the huge size, a made-up perf.data "
                "has a million samples of ten thousand threads.", ["action", *bench.sizes, "growth"], rows)
    with bench.attempt("keys/timeline"):
        print_cost(bench)
