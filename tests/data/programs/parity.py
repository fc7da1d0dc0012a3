"""Wrote ../pstats/parity.pstats: python3 -m cProfile -o parity.pstats parity.py"""


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


class Even:
    def __init__(self, n: int) -> None:
        self.rest = Odd(n - 1) if n else None


class Odd:
    def __init__(self, n: int) -> None:
        self.rest = Even(n - 1) if n else None


sorted([fib(10), id(Even(4))])
