/* Everything that a key can do. Panes receive actions, never keys. This one list gives the enum, the names
 * in the config file and at the command prompt, and the help. */
#ifndef NCPROF_KEYMAPS_ACTIONS_H
#define NCPROF_KEYMAPS_ACTIONS_H

#include "core/base/text.h"

/* GROUP(title), and ACTION(id, name, what it takes at the command prompt, help). */
/* clang-format off */
#define FOR_EACH_BROWSING_ACTION(GROUP, ACTION) \
    GROUP("Moving") \
    ACTION(DOWN, "down", "", "next row") \
    ACTION(UP, "up", "", "previous row") \
    ACTION(PAGE_DOWN, "page-down", "", "a page down") \
    ACTION(PAGE_UP, "page-up", "", "a page up") \
    ACTION(HALF_PAGE_DOWN, "half-page-down", "", "half a page down") \
    ACTION(HALF_PAGE_UP, "half-page-up", "", "half a page up") \
    ACTION(FIRST, "first", "", "first row, or the row counted") \
    ACTION(LAST, "last", "", "last row, or the row counted") \
    ACTION(SCROLL_DOWN, "scroll-down", "", "scroll a row down") \
    ACTION(SCROLL_UP, "scroll-up", "", "scroll a row up") \
    ACTION(SCROLL_LEFT, "scroll-left", "", "scroll names or text to the left") \
    ACTION(SCROLL_RIGHT, "scroll-right", "", "to the right; names are then whole") \
    ACTION(SCROLL_HOME, "scroll-home", "", "back to their start") \
    ACTION(SCROLL_END, "scroll-end", "", "to their end") \
    ACTION(NEXT_SECTION, "next-section", "", "the next section, or line with a cost") \
    ACTION(PREVIOUS_SECTION, "previous-section", "", "the one before") \
    ACTION(NEXT_HOTTEST, "next-hottest", "", "the next hottest line; the odd stretch") \
    ACTION(CENTRE, "centre", "", "put the row in the middle, and repaint") \
    ACTION(ROW_TO_TOP, "row-to-top", "", "put the row at the top") \
    ACTION(ROW_TO_BOTTOM, "row-to-bottom", "", "put it at the bottom") \
    ACTION(COUNT, "count", "", "repeat the next key 4 times, or as typed") \
    GROUP("Walking") \
    ACTION(FOLLOW, "follow", "", "follow the row; after 33, go to [33]") \
    ACTION(GO_TO, "go-to", "INDEX", "go to an [index]") \
    ACTION(CALLER, "caller", "", "go to the heaviest caller") \
    ACTION(CALLEE, "callee", "", "go to the heaviest callee") \
    ACTION(BACK, "back", "", "go back") \
    ACTION(FORWARD, "forward", "", "go forward again") \
    GROUP("Searching") \
    ACTION(SEARCH, "search", "TEXT", "search forward as you type") \
    ACTION(SEARCH_BACK, "search-back", "TEXT", "search backward as you type") \
    ACTION(SEARCH_PATTERN, "search-pattern", "PATTERN", "search for a pattern") \
    ACTION(NEXT_MATCH, "next-match", "", "repeat the search") \
    ACTION(PREVIOUS_MATCH, "previous-match", "", "repeat it the other way") \
    ACTION(SEARCH_NAME, "search-name", "", "search for this function's name") \
    ACTION(SEARCH_NAME_BACK, "search-name-back", "", "the same, backward") \
    ACTION(CLEAR_MATCHES, "clear-matches", "", "stop showing the matches") \
    ACTION(NARROW, "narrow", "TEXT", "narrow the list as you type") \
    ACTION(CANCEL, "cancel", "", "cancel; clear the search and the narrowing") \
    GROUP("Stacks and the flame graph") \
    ACTION(FOLD, "fold", "", "fold, or go to the parent") \
    ACTION(UNFOLD, "unfold", "", "unfold, or go to the first child") \
    ACTION(TOGGLE_FOLD, "toggle-fold", "", "fold or unfold") \
    ACTION(HOTTEST_PATH, "hottest-path", "", "open the hottest path") \
    ACTION(FOLD_ALL, "fold-all", "", "fold everything") \
    ACTION(UNFOLD_ALL, "unfold-all", "", "unfold everything") \
    ACTION(UNFOLD_BELOW, "unfold-below", "", "unfold all below this row") \
    ACTION(INVERT, "invert", "", "top-down or bottom-up") \
    ACTION(REROOT, "reroot", "", "from this function or from the roots") \
    ACTION(LEFT, "left", "", "the box or the moment to the left") \
    ACTION(RIGHT, "right", "", "or to the right") \
    ACTION(ZOOM_IN, "zoom-in", "", "widen this box, or this moment") \
    ACTION(ZOOM_OUT, "zoom-out", "", "zoom out again") \
    GROUP("The timeline") \
    ACTION(TIMELINE, "timeline", "FROM-TO", "when each thread ran, and what") \
    ACTION(MARK, "mark", "", "start marking a range, or stop") \
    GROUP("While recording") \
    ACTION(FREEZE, "freeze", "", "hold the view still, or let it go on") \
    ACTION(RECENT, "recent", "", "only the last 5 seconds, or all again") \
    GROUP("Figures") \
    ACTION(SORT, "sort", "COLUMN", "sort by the next column") \
    ACTION(REVERSE, "reverse", "", "reverse the order") \
    ACTION(METRIC, "metric", "NAME", "the next metric") \
    ACTION(PER_CALL, "per-call", "NUMBER", "divide by its calls, or by a number") \
    ACTION(SHARES, "shares", "", "compare shares; a range with the rest") \
    GROUP("Filters") \
    ACTION(FOCUS, "focus", "PATTERN", "keep only the samples with this") \
    ACTION(DROP, "drop", "PATTERN", "drop the samples with this") \
    ACTION(HIDE, "hide", "PATTERN", "hide this; its caller gets its own cost") \
    ACTION(FOCUS_PATTERN, "focus-pattern", "PATTERN", "focus, by a pattern") \
    ACTION(DROP_PATTERN, "drop-pattern", "PATTERN", "drop, by a pattern") \
    ACTION(HIDE_PATTERN, "hide-pattern", "PATTERN", "hide, by a pattern") \
    ACTION(MY_CODE, "my-code", "", "only my code, or everything again") \
    ACTION(NO_INLINE, "no-inline", "", "fold inlined functions away, or show them") \
    ACTION(OWN, "own", "PATTERN", "count this package as mine, or not") \
    ACTION(GROUP_BY, "group-by", "FIELD", "by package, file, module or function") \
    ACTION(LABELS, "labels", "KEY=VALUE", "pick a thread, process or label") \
    ACTION(UNDO, "undo", "", "undo the last filter") \
    ACTION(UNDO_ALL, "undo-all", "", "undo all filters") \
    ACTION(REDO, "redo", "", "put back what was undone") \
    GROUP("Panes") \
    ACTION(NEXT_PANE, "next-pane", "", "the next pane") \
    ACTION(PREVIOUS_PANE, "previous-pane", "", "the previous pane") \
    ACTION(PANE_LEFT, "pane-left", "", "the pane to the left") \
    ACTION(PANE_BELOW, "pane-below", "", "the pane below") \
    ACTION(PANE_ABOVE, "pane-above", "", "the pane above") \
    ACTION(PANE_RIGHT, "pane-right", "", "the pane to the right") \
    ACTION(ZOOM_PANE, "zoom-pane", "", "this pane alone, or all again") \
    ACTION(PANE_TALLER, "pane-taller", "", "make this pane taller") \
    ACTION(PANE_SHORTER, "pane-shorter", "", "or shorter") \
    ACTION(PANE_WIDER, "pane-wider", "", "or wider") \
    ACTION(PANE_NARROWER, "pane-narrower", "", "or narrower") \
    ACTION(PANE_CLOSE, "pane-close", "", "close it") \
    ACTION(PANE_RESET, "pane-reset", "", "all panes, at their usual sizes") \
    ACTION(OTHER_PAGE_DOWN, "other-page-down", "", "a page down in the next pane") \
    ACTION(OTHER_PAGE_UP, "other-page-up", "", "a page up in it") \
    ACTION(FLAT, "flat", "", "the flat profile") \
    ACTION(CALLS, "calls", "", "callers and callees") \
    ACTION(STACKS, "stacks", "", "the tree of stacks") \
    ACTION(FLAME, "flame", "", "the flame graph") \
    ACTION(SOURCE, "source", "", "the source, with costs per line") \
    ACTION(ASSEMBLY, "assembly", "", "the instructions, with their costs") \
    ACTION(SYNTAX, "syntax", "NAME", "the same in the other syntax: att or intel") \
    ACTION(SUMMARY, "summary", "", "the summary and notes") \
    ACTION(ABOUT, "about", "", "the whole name, and where it is from") \
    GROUP("Other") \
    ACTION(EDIT, "edit", "", "open the source in $VISUAL or $EDITOR") \
    ACTION(COPY, "copy", "", "copy the function's name") \
    ACTION(WRITE, "write", "FILE", "write this pane to a file") \
    ACTION(REPORT, "report", "KIND FILE", "write a report or an export to a file") \
    ACTION(COMMAND, "command", "", "run an action by name") \
    ACTION(MOUSE, "mouse", "", "switch the mouse on or off") \
    ACTION(HELP, "help", "", "this list of keys") \
    ACTION(SUSPEND, "suspend", "", "suspend to the shell") \
    ACTION(INTERRUPT, "interrupt", "", "stop what is going on, or else quit") \
    ACTION(HALT, "halt", "", "stop what is going on, and never quit") \
    ACTION(QUIT, "quit", "", "quit")

#define FOR_EACH_PROMPT_ACTION(GROUP, ACTION) \
    GROUP("At the prompt") \
    ACTION(ACCEPT, "accept", "", "accept") \
    ACTION(COMPLETE, "complete", "", "complete a command") \
    ACTION(OLDER, "older", "", "the entry before, from the history") \
    ACTION(NEWER, "newer", "", "the entry after") \
    ACTION(CHAR_LEFT, "char-left", "", "a character left") \
    ACTION(CHAR_RIGHT, "char-right", "", "a character right") \
    ACTION(WORD_LEFT, "word-left", "", "a word left") \
    ACTION(WORD_RIGHT, "word-right", "", "a word right") \
    ACTION(LINE_START, "line-start", "", "the start of the line") \
    ACTION(LINE_END, "line-end", "", "the end of the line") \
    ACTION(DELETE_LEFT, "delete-left", "", "delete the character before") \
    ACTION(DELETE_RIGHT, "delete-right", "", "delete the character after") \
    ACTION(KILL_WORD_LEFT, "kill-word-left", "", "cut the word before") \
    ACTION(KILL_WORD_RIGHT, "kill-word-right", "", "cut the word after") \
    ACTION(KILL_TO_START, "kill-to-start", "", "cut to the start") \
    ACTION(KILL_TO_END, "kill-to-end", "", "cut to the end") \
    ACTION(TAKE_WORD, "take-word", "", "add a word of this function's name") \
    ACTION(YANK, "yank", "", "put back what was cut")

#define FOR_EACH_ACTION(GROUP, ACTION) \
    FOR_EACH_BROWSING_ACTION(GROUP, ACTION) FOR_EACH_PROMPT_ACTION(GROUP, ACTION)
/* clang-format on */

#define IGNORE_GROUP(title)
#define ACTION_ENUMERATOR(id, name, argument, help) ACTION_##id,

enum action { ACTION_NONE, FOR_EACH_ACTION(IGNORE_GROUP, ACTION_ENUMERATOR) ACTIONS };

struct action_info {
    const char *name, *argument, *help;
};

extern const struct action_info action_table[ACTIONS];

/* The title of the group that this action is the first of, or NULL. */
const char *action_group(enum action action);

/* ACTION_NONE if there is none. */
enum action action_named(struct text name);

bool action_is_for_prompt(enum action action);

#endif
