"""Runs a program in a pseudo-terminal, and times each paint up to its last byte."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from timing import TIME_LIMIT, limit_memory

COLUMNS, ROWS = 100, 30
QUIET_SECONDS = 0.001


class Paint(NamedTuple):
    seconds: float
    length: int


class Terminal:
    def __init__(self, pid: int, descriptor: int) -> None:
        self.process = Path(f"/proc/{pid}")
        self.descriptor = descriptor
        self.last_sleep: list[str] | None = None

    def press(self, keys: str) -> Paint:
        start = time.perf_counter()
        os.write(self.descriptor, keys.encode())
        return self.await_paint(start)

    def await_paint(self, start: float) -> Paint:
        """A pause in the output proves nothing, since long work may show progress or be silent. A paint is
        over when the program has woken, and then stays asleep across a pause. The pause is not counted."""
        length, end, sleep = 0, start, None
        while time.perf_counter() - start < TIME_LIMIT:
            if received := self.receive(QUIET_SECONDS):
                length, end, sleep = length + received, time.perf_counter(), None
            elif sleep and sleep != self.last_sleep and sleep == self.current_sleep():
                self.last_sleep = sleep
                return Paint(end - start, length)
            else:
                sleep = self.current_sleep()
        raise TimeoutError(f"over {TIME_LIMIT} s")

    def receive(self, seconds: float) -> int:
        """Waits that long for output, and returns how many bytes came."""
        if not select.select([self.descriptor], [], [], seconds)[0]:
            return 0
        try:
            return len(os.read(self.descriptor, 1 << 16))
        except OSError:
            raise ChildProcessError("the program ended") from None

    def current_sleep(self) -> list[str] | None:
        """The threads' counts of context switches, which tell one sleep from the next. None if awake."""
        try:
            statuses = [(task / "status").read_text() for task in (self.process / "task").iterdir()]
        except OSError:  # A thread has just ended.
            return None
        if not all("\nState:\tS" in status for status in statuses):
            return None
        return re.findall(r"ctxt_switches:\s*(\d+)", "".join(statuses))

    def peak_megabytes(self) -> float:
        return int((self.process / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    limit_memory()


@contextmanager
def launch(command: list[str], awaits_paint: bool = True) -> Iterator[tuple[Terminal, Paint]]:
    """Gives the first paint too. An empty home keeps out the user's settings, and takes written files."""
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    with TemporaryDirectory() as home:
        environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": home, "PATH": os.defpath}
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=home,
                                   env=environment, start_new_session=True, preexec_fn=take_terminal)
        # Popen returns at the exec, so the time to fork Python is left out.
        start = time.perf_counter()
        os.close(theirs)
        try:
            terminal = Terminal(process.pid, ours)
            yield terminal, terminal.await_paint(start) if awaits_paint else Paint(0, 0)
        finally:
            process.kill()
            process.wait()
            os.close(ours)
