#include "tui/browser/pane_list.h"

const struct pane_ops *const pane_kinds[PANES] = {
    [PANE_FLAT] = &flat_pane,       [PANE_CALLS] = &calls_pane,       [PANE_STACKS] = &stacks_pane,
    [PANE_FLAME] = &flame_pane,     [PANE_SOURCE] = &source_pane,     [PANE_ASSEMBLY] = &assembly_pane,
    [PANE_SUMMARY] = &summary_pane, [PANE_LABELS] = &labels_pane,     [PANE_ABOUT] = &about_pane,
    [PANE_HELP] = &help_pane,       [PANE_TIMELINE] = &timeline_pane,
};

const enum pane_id pane_tabs[TABS] = {PANE_FLAT,   PANE_CALLS,    PANE_STACKS,  PANE_FLAME,
                                      PANE_SOURCE, PANE_ASSEMBLY, PANE_TIMELINE};

unsigned pane_tab(enum pane_id pane)
{
    unsigned tab = 0;
    while (tab < TABS && pane_tabs[tab] != pane)
        tab++;
    return tab;
}

bool pane_is_offered(enum pane_id pane, const struct view *view)
{
    if (pane == PANE_TIMELINE)
        return view_has_times(view);
    return pane != PANE_ASSEMBLY || profile_has(view->profile, HAS_CODE);
}

enum pane_id pane_shown_by(enum action action)
{
    for (enum pane_id pane = 0; pane < PANES; pane++)
        if (pane_kinds[pane]->shown_by == action)
            return pane;
    return PANES;
}
