"""Folded stacks that are extreme in one way each."""

import random
from collections.abc import Callable, Iterable
from pathlib import Path

from .common import AREAS, KINDS, VERBS, function_name, save

DEPTH = 10_000
RECURSIVE_FUNCTIONS = 2000
NAME_BYTES = 4096
FAN_OUT = 30


def save_stacks(path: Path, stacks: Iterable[list[str]]) -> list[str]:
    rng = random.Random(1)
    return save(path, "", (f"main;{';'.join(stack)} {int(rng.paretovariate(1.2))}\n" for stack in stacks), "")


def ancestry(number: int) -> list[int]:
    """The path to a node, in a tree whose nodes are numbered level by level."""
    return [number] if number < FAN_OUT else [*ancestry(number // FAN_OUT - 1), number]


def write_deep(path: Path, size: int) -> list[str]:
    """`size` stacks, which each leave a common trunk at some depth."""
    rng = random.Random(size)
    names = [function_name(number) for number in range(RECURSIVE_FUNCTIONS)]
    trunk = rng.choices(names, k=DEPTH)
    forks = (rng.randrange(DEPTH) for _ in range(size))
    return save_stacks(path, (trunk[:fork] + rng.choices(names, k=DEPTH - fork) for fork in forks))


def write_tree(path: Path, size: int, name: Callable[[int], str]) -> list[str]:
    """One stack for each of `size` functions."""
    names = [name(number) for number in range(size)]
    return save_stacks(path, ([names[step] for step in ancestry(number)] for number in range(size)))


def write_many_functions(path: Path, size: int) -> list[str]:
    return write_tree(path, size, function_name)


def write_many_callers(path: Path, size: int) -> list[str]:
    """`size` functions call one, which is the hottest and so is under the cursor at the start."""
    return save_stacks(path, ([*map(function_name, ancestry(number)), "malloc"] for number in range(size)))


def type_names(number: int, each_bytes: int) -> list[str]:
    rng = random.Random(number)
    return [f"{rng.choice(AREAS)}_{rng.choice(VERBS)}_{rng.choice(KINDS)}".ljust(20, "s")
            for _ in range(NAME_BYTES // each_bytes)]


def long_name(number: int) -> str:
    types = ", ".join(f"std::vector<acme::{name}>" for name in type_names(number, 41))
    return f"acme::Pipeline<{types} >::{function_name(number)}(int)"


def mangled_name(number: int) -> str:
    types = "".join(f"St6vectorIN4acme{len(name)}{name}EE" for name in type_names(number, 40))
    method = function_name(number)
    return f"_ZN4acme8PipelineI{types}E{len(method)}{method}Ei"


def write_long_names(path: Path, size: int) -> list[str]:
    return write_tree(path, size, long_name)


def write_mangled_names(path: Path, size: int) -> list[str]:
    return write_tree(path, size, mangled_name)
