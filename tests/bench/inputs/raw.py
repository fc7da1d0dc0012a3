"""Benchmark inputs that hold addresses: real perf recordings, and made-up ones."""

import math
import mmap
import os
import random
import struct
import subprocess
import time
from enum import IntEnum
from pathlib import Path

from .common import AREAS, program_beside

SOURCE = Path(__file__).with_name("deep.c")
FASTEST_RATE = 20_000
USUAL_RATE = 4000
ROUTES = 20_000
STALL_ADDRESSES = 32
SAMPLES_IN_ROUND = 2000


class Record(IntEnum):
    MAPPING = 1
    COMMAND = 3
    SAMPLE = 9
    ATTRIBUTE = 64
    ROUND = 68


def build_program(path: Path, *flags: str) -> Path:
    """Builds deep.c beside the profile."""
    program = program_beside(path)
    command = ["cc", "-O1", "-g", "-fno-omit-frame-pointer", *flags, "-o", str(program), str(SOURCE)]
    subprocess.run(command, check=True)
    return program


def record(path: Path, rate: int, stacks: str, command: list[str]) -> list[str]:
    path.unlink(missing_ok=True)
    options = ["--quiet", "--no-buildid-cache", "-e", "cpu-clock", "-F", str(rate), f"--call-graph={stacks}"]
    subprocess.run(["perf", "record", *options, "-o", str(path), *command], check=True)
    return [str(path)]


def write_perf_data(path: Path, size: int) -> list[str]:
    """Records about `size` samples of deep.c."""
    rate = min(FASTEST_RATE, int(Path("/proc/sys/kernel/perf_event_max_sample_rate").read_text()))
    return record(path, rate, "fp", [str(build_program(path)), str(size / rate)])


def write_dwarf(path: Path, size: int) -> list[str]:
    """The same without frame pointers, and with a copy of the stack in each sample."""
    program = build_program(path, "-O2", "-fomit-frame-pointer")
    return record(path, USUAL_RATE, "dwarf", [str(program), str(size / USUAL_RATE)])


def write_compiler(path: Path, size: int) -> list[str]:
    """Records about `size` samples of g++, a large program that has no symbols."""
    source = path.with_suffix(".cc")
    source.write_text('#include <regex>\nbool f(char *s) { return std::regex_match(s, std::regex("a+")); }\n')
    command = ["g++", "-O2", "-S", "-o", os.devnull, str(source)]
    start = time.monotonic()
    subprocess.run(command, check=True)
    return record(path, math.ceil(size / (time.monotonic() - start)), "dwarf", command)


def function_addresses(program: Path) -> list[int]:
    """Every address inside the program's step functions."""
    listing = subprocess.run(["nm", "-S", str(program)], check=True, capture_output=True, text=True).stdout
    rows = [line.split() for line in listing.splitlines() if " step_" in line]
    return [int(start, 16) + offset for start, size, _, _ in rows for offset in range(1, int(size, 16), 8)]


def write_gperftools_cpu(path: Path, size: int) -> list[str]:
    """Writes `size` records of deep stacks. With no memory map, the program must be no PIE."""
    program = build_program(path, "-no-pie", "-fno-PIE")
    addresses = function_addresses(program)
    generator = random.Random(size)
    routes = [generator.choices(addresses, k=generator.randint(20, 63)) for _ in range(min(size, ROUTES))]
    with path.open("wb") as file:
        file.write(struct.pack("<5Q", 0, 3, 0, 10_000, 0))
        for _ in range(size):
            stack = [generator.choice(addresses), *generator.choice(routes)]
            file.write(struct.pack(f"<{len(stack) + 2}Q", generator.randint(1, 5), len(stack), *stack))
        file.write(struct.pack("<3Q", 0, 1, 0))
    return [f"--exe={program}", str(path)]


def code_mapping(program: Path) -> tuple[int, int, int]:
    """Its address, length and offset."""
    headers = subprocess.check_output(["readelf", "-lW", str(program)], text=True)
    _, offset, address, _, length, *_ = next(line for line in headers.splitlines() if " R E " in line).split()
    return int(address, 16), math.ceil(int(length, 16) / mmap.PAGESIZE) * mmap.PAGESIZE, int(offset, 16)


def perf_record(kind: Record, body: bytes) -> bytes:
    user_mode = 2
    return struct.pack("<IHH", kind, user_mode, 8 + len(body)) + body


def write_threads(path: Path, size: int, has_times: bool = True) -> list[str]:
    """Makes up `size` samples in perf's pipe layout, a hundred a thread. A tenth of the run differs."""
    program = build_program(path, "-no-pie", "-fno-PIE")
    addresses = function_addresses(program)
    generator = random.Random(size)
    usual = addresses[:-STALL_ADDRESSES]
    routes = [generator.choices(usual, k=generator.randint(8, 32)) for _ in range(ROUTES)]
    threads, period = max(size // 100, 1), 250_000
    # The address, the thread, perhaps the time, the stack and the period.
    fields = 0x123 | (4 if has_times else 0)
    name = bytes(program) + bytes(8 - len(bytes(program)) % 8)
    with path.open("wb") as file:
        file.write(struct.pack("<8sQ", b"PERFILE2", 16))
        clock = struct.pack("<II8Q", 1, 64, 0, period, fields, 0, 0, 0, 0, 1)
        file.write(perf_record(Record.ATTRIBUTE, clock))
        file.write(perf_record(Record.MAPPING, struct.pack("<IIQQQ", 1, 1, *code_mapping(program)) + name))
        for thread in range(1, threads + 1):
            command = f"{AREAS[thread % len(AREAS)]}-{thread}".encode()
            file.write(perf_record(Record.COMMAND, struct.pack("<II16s", 1, thread, command)))
        for number in range(size):
            thread = generator.randint(1, threads)
            stall = [addresses[-1]] if 0.5 < number / size < 0.6 else []
            stack = [*stall, *routes[(thread * 7 + generator.randrange(10)) % ROUTES]]
            moment = struct.pack("<Q", number * period // 8) if has_times else b""
            head = struct.pack("<QII", stack[0], 1, thread) + moment
            tail = struct.pack(f"<{len(stack) + 2}Q", period, len(stack), *stack)
            if number % SAMPLES_IN_ROUND == 0:
                file.write(perf_record(Record.ROUND, b""))
            file.write(perf_record(Record.SAMPLE, head + tail))
    return [f"--exe={program}", str(path)]
