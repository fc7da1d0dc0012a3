/* Asks whether a source file that others may not read is to be opened. The question takes the whole screen,
 * and as many pages as the path needs. A yes counts only once all of the path has been in view, with no key
 * pressed for a while, so that keys which were already on their way cannot give it. */
#ifndef NCPROF_TUI_BROWSER_CONSENT_H
#define NCPROF_TUI_BROWSER_CONSENT_H

#include "core/base/dictionary.h"
#include "tui/browser/prompt.h"
#include "tui/widgets/pen.h"

struct consent {
    struct dictionary agreed; /* paths, for as long as the browser runs */
    struct buffer path;       /* being asked about */
    struct buffer escaped;    /* as it is shown */
    size_t page_start, seen;  /* offsets in `escaped` */
    enum action wanted;       /* what to do after a yes, or ACTION_NONE */
};

void consent_ask(struct browser *browser, const char *path, enum action wanted);
bool consent_is_asking(const struct browser *browser);

/* Where the path goes on the screen, and the part of it on a row. `offset` starts at `page_start`, and each
 * call moves it on by a row. */
struct rect consent_path_rect(const struct browser *browser);
struct text consent_next_row(const struct browser *browser, size_t *offset);

/* Whether the screen has a page that is yet to be seen, and the news that there has been time to see it. */
bool consent_awaits_reading(const struct browser *browser);
void consent_note_read(struct browser *browser);

/* What the user can do next, for the last row. */
const char *consent_choices(const struct browser *browser);

void consent_free(struct consent *consent);

#endif
