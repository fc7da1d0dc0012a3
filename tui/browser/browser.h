/* The browser: a scene, the prompt, and the keys typed so far. There is no curses in it, so tests can drive
 * it. Its owner gives it any number of keys, updates it, and draws it as a const browser. If the progress
 * cancels a key or an update, the browser goes back to the last update, with no prompt open.
 * The profile and settings must outlast it. */
#ifndef NCPROF_TUI_BROWSER_BROWSER_H
#define NCPROF_TUI_BROWSER_BROWSER_H

#include "tui/browser/consent.h"
#include "tui/browser/prompt.h"
#include "tui/browser/scene.h"
#include "tui/browser/trial.h"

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

/* Of a profile that comes in editions. The owner sets the first two, and watches the second. */
struct liveness {
    bool has_more;     /* there is an edition to come */
    bool is_recording; /* it goes false when the user stops that */
    bool is_frozen;
};

struct browser {
    const struct settings *settings;
    struct scene scene;
    struct prompt prompt;
    line_history answers[ACTIONS]; /* given at each action's prompt */
    struct key_parser parser;
    struct trial trial;
    struct consent consent;
    struct liveness live;

    /* The owner's, or NULL. It has a last say on each key and update, with NULL for what is being done, so
     * that a C-c which comes as slow work ends still cancels it, and does not quit. */
    const struct progress *progress;
    struct progress query_progress; /* the views': asks the owner's, and keeps to a no */
    bool is_cancelled;              /* so queries give nothing, and the scene is about to be given up */
    struct counted *fallback;       /* the snapshot that cancelling goes back to */

    struct rect screen;
    bool ascii;
    enum colours colours;

    struct buffer message;
    bool message_is_complaint;
    bool has_had_input; /* so the message is no longer the greeting */
    enum effect effect;
    struct buffer effect_text; /* what to copy, or the file to edit */
    uint32_t effect_line;
};

/* For the owner. */

/* Takes over the view. It runs no query yet. */
struct browser *browser_new(struct view *view, const struct settings *settings);
void browser_free(struct browser *browser);

void browser_press(struct browser *browser, uint32_t key);

/* Text that must not act as keys. It goes to the prompt, or else starts a search. */
void browser_paste(struct browser *browser, struct text text);

/* Moves the focus to a point of the screen, and perhaps the cursor, and then acts on the request unless that
 * is for ACTION_NONE. Returns false, and does not act, if there is no pane or no such row there. */
bool browser_point(struct browser *browser, int x, int y, bool moves_cursor, struct request request);

/* Scrolls the pane at that point or, over a chart, zooms it. Returns as browser_point does. */
bool browser_turn_wheel(struct browser *browser, int x, int y, bool is_up);

/* The mouse has been dragged from where it last pointed to that column. */
void browser_drag(struct browser *browser, int x);

/* Does all that drawing needs. Returns false if the first update was cancelled, which leaves nothing to
 * draw. */
bool browser_update(struct browser *browser);

/* Whether an edition may come now. Nothing moves under a prompt, or in a frozen view. */
bool browser_wants_edition(const struct browser *browser);

/* Takes it over, and shows it in place of the profile so far. If that is cancelled, the view is frozen and
 * the edition stays the caller's. Returns whether it was taken. */
bool browser_take_edition(struct browser *browser, struct profile *edition);

/* Where the next key is looked up. */
enum context browser_context(const struct browser *browser);

struct pane_context browser_pane_context(const struct browser *browser, enum pane_id pane);

/* For actions. Once the work is cancelled these give empty panes and NO_ID, so an action can run to its
 * end without asking, unless it does something outside the browser. */

void browser_act(struct browser *browser, struct request request);

/* Takes over the view. The selection, the cursors and the history stay with their
 * functions. */
void browser_set_view(struct browser *browser, struct view *view);
void browser_set_scaling(struct browser *browser, struct scaling scaling);

/* Selects the function, and starts a new trail from it. */
void browser_select(struct browser *browser, uint32_t function);

/* After the view has changed. A selection that is no longer listed gives way to the flat pane's cursor. */
void browser_settle_selection(struct browser *browser);

/* Moves the shared tree's cursor, and the selection with it. Returns false if the node is NO_ID. */
bool browser_move_in_tree(struct browser *browser, uint32_t node);

/* After a pane's cursor has moved. */
void browser_follow_cursor(struct browser *browser, enum pane_id id);

void browser_focus(struct browser *browser, enum pane_id id);

/* Each returns a pane that is up to date: that one, or the one with the focus. */
struct pane *browser_ready(struct browser *browser, enum pane_id id);
struct pane *browser_pane(struct browser *browser);

/* The function under the cursor, or NO_ID. */
uint32_t browser_function(struct browser *browser);

/* Call before a jump. */
void browser_remember(struct browser *browser);

/* Ends what a key began: gives the progress its last say, and goes back if it has cancelled. */
void browser_finish(struct browser *browser);

/* An update that cannot be cancelled, so there is no going back to before it. */
void browser_update_whole(struct browser *browser);

/* Brings all that is in view up to date, and returns a snapshot of it. */
struct counted *browser_snapshot(struct browser *browser);
void browser_go_back(struct browser *browser, const struct counted *snapshot);

/* Each stays on the last row until the next key. */
void browser_tell(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_complain(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_complain_of_unmatched(struct browser *browser, const struct view *view);
void browser_tell_mine(struct browser *browser);

/* Says what the user should know first of the view, if anything. */
void browser_greet(struct browser *browser);

#endif
