/* What each action does, where the pane with the focus has no use for it. */
#ifndef NCPROF_TUI_ACTIONS_HANDLERS_H
#define NCPROF_TUI_ACTIONS_HANDLERS_H

#include "tui/browser/browser.h"

typedef void handler(struct browser *browser, struct request request);

/* walking.c */
handler do_follow, do_go_to, do_hop, do_travel;

/* searching.c */
handler do_search, do_repeat_search, do_narrow;

/* filtering.c */
handler do_filter, do_no_inline, do_labels, do_metric, do_per_call, do_shares;

/* timing.c */
handler do_timeline, do_recent;

/* undoing.c */
handler do_undo, do_redo;

/* arranging.c */
handler do_next_pane, do_show_pane, do_zoom_pane, do_pane_beside, do_close_pane, do_reset_panes,
    do_resize_pane, do_page_other;

/* owning.c */
handler do_my_code, do_own;

/* grouping.c */
handler do_group_by;

/* exporting.c */
handler do_edit, do_copy;

/* writing.c */
handler do_write, do_report;

/* command.c */
handler do_command;

/* Filters by the subject, with the action's verb. */
void filter_by(struct browser *browser, enum action action, struct filter filter);

/* Each returns whether the view has changed, and otherwise says why not. The first leaves out the filters
 * that `omits` is true of, and then adds one, unless that is NULL. The second only adds, and shows the
 * result. The third replaces them all. */
typedef bool filter_test(const struct filter *filter, const struct filter *added);
bool edit_filters(struct browser *browser, filter_test *omits, const struct filter *added);
bool add_filter(struct browser *browser, struct filter filter);
bool set_filters(struct browser *browser, const struct filter *filters, uint32_t count);

/* The same, with the metric too. `added` is the number of a filter that is pointless if it matches nothing,
 * or NO_ID. */
bool change_view(struct browser *browser, uint32_t metric, const struct filter *filters, uint32_t count,
                 uint32_t added);

/* Keeps the range, drops it or compares it with the rest, as the action says. `function` may be NO_ID. */
void shift_view(struct browser *browser, enum action action, struct shift shift, uint32_t function);

/* Sets the range against the rest of the run, or stops doing so. */
void compare_with_rest(struct browser *browser);

/* Lists the functions of a group. */
void open_group(struct browser *browser, uint32_t group);

/* If the last thing done to the view was to open a group, goes back to the groups and returns true. */
bool close_group(struct browser *browser);

/* Returns whether the pane was narrowed. */
bool clear_narrowing(struct browser *browser, enum pane_id id);

/* Returns to the pane that one which takes the whole screen has covered. */
void uncover(struct browser *browser);

/* Whether a request with a count takes this step, of those from 0. The user can cancel between any two. */
static inline bool takes_step(const struct browser *browser, struct request request, uint32_t step,
                              const char *doing)
{
    return step == 0 || (step < request.count && view_goes_on(browser->scene.view, doing, NAN));
}

#endif
