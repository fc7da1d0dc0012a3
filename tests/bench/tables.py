"""Figures in words, verdicts on targets, and Markdown tables."""

from collections.abc import Iterable
from typing import NamedTuple

TIME_GROWTH = 12
MEMORY_GROWTH = 10


class Check(NamedTuple):
    target: str
    # None where it was not measured.
    is_met: bool | None

    def __str__(self) -> str:
        return f"{self.target} **missed**" if self.is_met is False else self.target


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{number(seconds * 1000)} ms"


def memory(megabytes: float) -> str:
    return f"{number(megabytes)} MB"


def times(ratio: float) -> str:
    """Targets lie near 1, so a ratio there needs one more digit."""
    return f"{ratio:.2f}×" if ratio < 2 else f"{number(ratio)}×"


def growth(by_size: dict[str, float], limit: float) -> str:
    if "large" not in by_size or "huge" not in by_size:
        return "-"
    ratio = by_size["huge"] / by_size["large"]
    return str(Check(times(ratio), ratio <= limit))


def verdicts(checks: Iterable[Check], judges: bool) -> str:
    return ", ".join(str(check) if judges else check.target for check in checks)


def print_table(title: str, about: str, heads: list[str], rows: list[list[str]]) -> None:
    """Short rows are filled up. A table with no rows is left out."""
    if not rows:
        return
    print(f"\n### {title}\n\n{about}\n")
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(row + [""] * (len(heads) - len(row))) + " |", flush=True)
