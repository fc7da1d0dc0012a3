"""The keys to press, in the vi map, and how long each may take."""

from collections.abc import Sequence
from typing import NamedTuple

ENTER, BACK, PAGE_DOWN = "\r", "\x0f", "\x06"
CLEAR = ":cancel\r"
# The floor divided by these is the target.
MOVE, STEP, REBUILD = 25, 10, 4
CURSOR_MOVE = "cursor move, with its linked pane"
SUMMARY = "summary"


class Action(NamedTuple):
    """Each of `keys` is timed alone. What comes before and after is not timed."""

    name: str
    keys: Sequence[str]
    divisor: int | None = None
    before: str = ""
    after: str = ""
    # The odd shapes get only the main actions, so those must not rely on the others.
    is_main: bool = False


def main_action(name: str, keys: Sequence[str], divisor: int | None, before: str = "",
                after: str = "") -> Action:
    return Action(name, keys, divisor, before, after, is_main=True)


# Every input has names that hold the start of the first. None has the second, which must try them all.
FOUND, NOT_FOUND = "parse12", "qzx"

TOUR = [
    main_action(CURSOR_MOVE, "j" * 40, MOVE),
    main_action("page", PAGE_DOWN * 8, MOVE),
    main_action("hop to a caller", "<" * 8, STEP, before="gg"),
    main_action("hop to a callee", ">" * 8, STEP, before="3\r"),
    Action("back", BACK * 8, STEP),
    Action("go to an index", [ENTER], STEP, before="[333"),
    main_action("search key", FOUND, STEP, before="P/", after=ENTER),
    Action("next match", "n" * 4, STEP),
    Action("search key, no match", NOT_FOUND, STEP, before=CLEAR + "/", after=ENTER),
    Action("narrowing key", FOUND, STEP, before=CLEAR + "&", after=ENTER),
    main_action("sort", "sss", None, before=CLEAR, after=":sort self\rgg"),
    main_action("stacks pane", "T", STEP),
    main_action("open a node", "l" * 12, STEP, before="C"),
    main_action("hottest path", "E", STEP, before="Cgg"),
    main_action("search key in the tree", FOUND, STEP, before="Cgg/", after=ENTER + CLEAR),
    main_action("invert", "ii", REBUILD),
    Action("reroot", "rr", REBUILD, before="P5\rT"),
    main_action("flame graph", "v", REBUILD, before="P1\r"),
    main_action("move in the flame graph", "jjjjllhhkk", STEP),
    Action("zoom in the flame graph", "+-", REBUILD, before="jjl"),
    main_action("source pane", "L", None, before="Pgg", after="cP"),
    main_action("focus", "f", REBUILD, before="5\r"),
    main_action("undo", "u", REBUILD),
    Action("drop", "d", REBUILD, before="gg", after="u"),
    Action("hide", "x", REBUILD, before="gg", after="u"),
    Action("focus by a pattern", [ENTER], REBUILD, before="Fparse.*12", after="u"),
    Action("my code", "MM", REBUILD),
    Action("list of labels", "t", REBUILD),
    Action("pick a label", [ENTER], REBUILD, after="uP"),
    Action("metric", "mm", REBUILD),
    Action("per call", "=", REBUILD, before="1000", after="u"),
    main_action(SUMMARY, "S", None, after="SP"),
    Action("write the flat pane", [ENTER], None, before="wflat.txt"),
    Action("copy", "y"),
]

TIME_TOUR = [
    Action(CURSOR_MOVE, "j" * 10, after="gg"),
    Action("focus", "f", before="5\r", after="u"),
    Action("timeline", "W"),
    Action("move along it", "l" * 20 + "h" * 5),
    Action("move through the threads", "j" * 40),
    Action("page through them", PAGE_DOWN * 10),
    Action("search key among them", "-9999", before="/", after=ENTER + CLEAR + "gg"),
    Action("zoom", "+++---"),
    Action("find the stretch", "."),
    Action("apply the range", "f"),
    Action("compare it with the rest", "%", after="U"),
    Action("pick a thread", "f", before="G", after="u"),
    Action("cursor move, with the timeline", "j" * 10, before="P"),
    Action(SUMMARY, "S"),
]
