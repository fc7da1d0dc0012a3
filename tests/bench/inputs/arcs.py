"""Seeded profiles in the formats that hold arcs. `size` is about the number of arcs written."""

import marshal
import random
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .common import AREAS, function_name, program_beside, save

ARCS_PER_FUNCTION = 10
FUNCTIONS_PER_FILE = 25
FUNCTION_BYTES = 64

Calls = list[tuple[int, int]]


def file_stem(number: int) -> str:
    return f"/srv/app/{AREAS[number % 8]}/part{number}"


def function_count(size: int) -> int:
    return max(2, size // ARCS_PER_FUNCTION)


def call_graph(size: int, rng: random.Random) -> Iterator[tuple[int, Calls]]:
    """Each function with its callees and their counts. A few calls lead back, and make cycles."""
    count = function_count(size)
    for caller in range(count):
        later = range(caller + 1, count)
        callees = rng.sample(later, min(ARCS_PER_FUNCTION, len(later)))
        if caller % 100 == 99:
            callees.append(caller - 1)
        elif caller % 100 == 98 and caller + 1 in later and caller + 1 not in callees:
            callees.append(caller + 1)
        yield caller, [(callee, int(rng.paretovariate(1.2))) for callee in callees]


def write_callgrind(path: Path, size: int) -> list[str]:
    rng = random.Random(1)
    defined: set[tuple[str, int]] = set()

    def compressed(kind: str, number: int) -> str:
        if (kind, number) in defined:
            return f"({number + 1})"
        defined.add((kind, number))
        return f"({number + 1}) " + (function_name(number) if kind == "fn" else file_stem(number) + ".c")

    total = 0
    with path.open("w") as out:
        out.write("# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\npositions: line\nevents: Ir\n")
        for caller, calls in call_graph(size, rng):
            out.write(f"\nfl={compressed('fl', caller // FUNCTIONS_PER_FILE)}\n"
                      f"fn={compressed('fn', caller)}\n")
            out.write(f"{caller % FUNCTIONS_PER_FILE * 40 + 1} 5\n")
            total += 5
            for callee, count in calls:
                cost = rng.randrange(1, 5000)
                total += cost
                out.write(
                    f"+2 {cost}\ncfi={compressed('fl', callee // FUNCTIONS_PER_FILE)}\n"
                    f"cfn={compressed('fn', callee)}\ncalls={count} 1\n* {count * cost}\n"
                )
        out.write(f"\ntotals: {total}\n")
    return [str(path)]


def write_pstats(path: Path, size: int) -> list[str]:
    rng = random.Random(2)
    keys = [
        (file_stem(i // FUNCTIONS_PER_FILE) + ".py", i % FUNCTIONS_PER_FILE * 40 + 1, function_name(i))
        for i in range(function_count(size))
    ]
    callers: list[dict[tuple[str, int, str], tuple[int, int, float, float]]] = [{} for _ in keys]
    for caller, calls in call_graph(size, rng):
        for callee, count in calls:
            seconds = count * rng.random() / 1e4
            callers[callee][keys[caller]] = (count, count, seconds, 3 * seconds)
    stats = {
        key: (*(sum(arc[item] for arc in arcs.values()) for item in range(4)), arcs)
        for key, arcs in zip(keys, callers)
    }
    path.write_bytes(marshal.dumps(stats))
    return [str(path)]


def link_program(path: Path, count: int) -> dict[str, int]:
    """Links `count` empty functions, one after another, and returns the addresses of its symbols."""
    lines = ['.section .note.GNU-stack,"",%progbits', ".text", ".balign 16", ".globl main"]
    for name in ["main", *map(function_name, range(count))]:
        lines.append(f".type {name},%function\n{name}: .skip {FUNCTION_BYTES}\n.size {name},{FUNCTION_BYTES}")
    source = "\n".join(lines) + "\n"
    subprocess.run(["cc", "-pg", "-x", "assembler", "-o", str(path), "-"],
                   input=source, text=True, check=True)
    listing = subprocess.run(["nm", "--defined-only", str(path)], capture_output=True, text=True, check=True)
    return {name: int(address, 16) for address, _, name in map(str.split, listing.stdout.splitlines())}


def write_gmon(path: Path, size: int) -> list[str]:
    """Also writes the executable, beside `path`, with cc and nm."""
    rng = random.Random(3)
    program = program_beside(path)
    symbols = link_program(program, function_count(size))
    first = symbols[function_name(0)]
    low, high = symbols["__executable_start"], (symbols["etext"] + 3) // 4 * 4
    bins = [0] * ((high - low) // 4)
    for _ in range(size // 4):
        bins[(first - low + rng.randrange(function_count(size) * FUNCTION_BYTES)) // 4] += 1
    with path.open("wb") as out:
        out.write(struct.pack("=4sI12x", b"gmon", 1))
        out.write(struct.pack(f"=BQQII15sc{len(bins)}H", 0, low, high, len(bins), 100,
                              b"seconds", b"s", *bins))
        for caller, calls in call_graph(size, rng):
            for callee, count in calls:
                site, entry = first + caller * FUNCTION_BYTES + 32, first + callee * FUNCTION_BYTES + 10
                out.write(struct.pack("=BQQI", 1, site, entry, count))
    return [str(program), str(path)]


def write_cprofile_table(path: Path, size: int) -> list[str]:
    rng = random.Random(size)
    rows = (f"{rng.randrange(1, 10**6):9} {own:8.3f}    0.000 {own * 3:8.3f}    0.000 "
            f"/srv/app/part{number % 900}.py:{number // 900 + 1}({function_name(number)})\n"
            for number, own in enumerate(rng.expovariate(10) for _ in range(size)))
    return save(path, "   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n", rows, "")
