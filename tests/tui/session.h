/* Drives the browser's state with keys, and no terminal. */
#ifndef NCPROF_TESTS_TUI_SESSION_H
#define NCPROF_TESTS_TUI_SESSION_H

#include "tests/support/process.h"
#include "tests/support/views.h"
#include "tui/browser/layout.h"

#define ESC "\x1b"

/* At 80 by 24. The second has one folder to look for source under. */
struct browser *open_browser(const struct profile *profile, const char *map);
struct browser *open_browser_with_source(const struct profile *profile, const char *folder);

/* Types the keys, and returns "pane:function" for where that leaves the cursor. */
const char *type_keys(struct browser *browser, const char *keys);

#define expect_at(browser, keys, place) \
    expect_holds(format_string("<%s>", type_keys(browser, keys)), "<" place ">")

const char *message_after(struct browser *browser, const char *keys);

/* All the rows of the pane with the focus. */
const char *pane_text(struct browser *browser);

#endif
