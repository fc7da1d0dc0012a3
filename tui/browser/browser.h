/* The browser's state: the view, the selected function, the history, the search and the trail. There is no
 * curses in it, so tests can drive it with keys and requests. The profile and settings must outlast it. */
#ifndef NCPROF_TUI_BROWSER_BROWSER_H
#define NCPROF_TUI_BROWSER_BROWSER_H

#include "core/query/trail.h"
#include "tui/browser/consent.h"
#include "tui/browser/drill.h"
#include "tui/browser/history.h"
#include "tui/browser/prompt.h"
#include "tui/browser/trial.h"

struct settings {
    const struct keymap *keymap;
    const char *const *source_folders; /* ends in NULL */
    const char *const *inputs;         /* likewise; never written over */
    bool mouse;
};

/* What the browser wants done that only the terminal can do. */
enum effect {
    EFFECT_NONE,
    EFFECT_QUIT,
    EFFECT_SUSPEND,
    EFFECT_REPAINT,
    EFFECT_MOUSE,
    EFFECT_COPY,
    EFFECT_EDIT
};

struct browser {
    const struct settings *settings;
    const struct progress *progress;
    struct view *view;
    uint32_t selected; /* what links the panes; NO_ID if nothing is listed */
    struct trail trail;
    struct drill drill;
    struct history history;
    struct search search;
    bool searches_backward, shows_matches;
    struct prompt prompt;
    struct typist typist;
    struct trial trial;
    struct consent consent;

    struct pane *panes[PANES];
    enum pane_id focus;
    enum pane_id lower;   /* shown under the flat pane, where there is room for just one more */
    enum pane_id third;   /* shown beside flat and calls, where there is room for three */
    enum pane_id covered; /* what had the focus before a pane took the whole screen */
    bool is_zoomed;
    struct rect screen;
    bool ascii, has_colour;

    struct buffer message;
    bool message_is_complaint;
    enum effect effect;
    struct buffer effect_text; /* what to copy, or the file to edit */
    uint32_t effect_line;
};

/* Takes over the view. */
struct browser *browser_new(struct view *view, const struct settings *settings);
void browser_free(struct browser *browser);

void browser_press(struct browser *browser, uint32_t key);
void browser_act(struct browser *browser, struct request request);

/* Text that must not act as keys. It goes to the prompt, or else starts a search. */
void browser_paste(struct browser *browser, struct text text);

/* Where the next key is looked up. */
enum context browser_context(const struct browser *browser);

/* Selects the function, and starts a new trail from it. */
void browser_select(struct browser *browser, uint32_t function);

void browser_focus(struct browser *browser, enum pane_id pane);

/* The pane with the focus, ready for use. */
struct pane *browser_pane(struct browser *browser);

/* The function under the cursor, or NO_ID. */
uint32_t browser_function(struct browser *browser);

/* Each stays on the last row until the next key. */
void browser_tell(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_complain(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool pane_covers_screen(enum pane_id pane)
{
    return pane >= PANE_SUMMARY;
}

#endif
