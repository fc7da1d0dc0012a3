/* All of the browser's state that can be taken back. A snapshot of it is cheap, since whatever is large is
 * shared with the snapshot and is replaced, never changed. Going back to one runs no query. That is how work
 * is cancelled, how a search returns to where it began, and how an Esc that was no Esc is undone. */
#ifndef NCPROF_TUI_BROWSER_SCENE_H
#define NCPROF_TUI_BROWSER_SCENE_H

#include "core/present/needs.h"
#include "core/present/verdict.h"
#include "tui/browser/history.h"

/* See tui/browser/layout.h. */
enum place { PLACE_LIST, PLACE_CALLS, PLACE_SIDE, PLACE_BOTTOM, PLACES };

/* What the user has asked of the layout. */
struct arrangement {
    uint32_t shown_at[PANES]; /* by `clock`: of those that share a place, the latest has it */
    uint32_t clock;
    int growth[PLACES]; /* in rows, or for the side in columns; the list has what the others leave */
    bool is_closed[PLACES];
    bool is_zoomed;
};

struct scene {
    const struct view *view;
    struct counted *held_view;
    struct counted
        *held_profile;      /* NULL unless it is a later edition than the one that the browser was given */
    struct scaling scaling; /* the view's, which snapshots that share it may differ in */
    struct verdict verdict;
    struct counted *heading;
    struct counted *overview; /* NULL unless the view has times */
    struct needs needs;
    struct counted *undone; /* what can be redone, or NULL: see tui/actions/undoing.c */

    uint32_t selected; /* what links the panes; NO_ID if nothing is listed */
    struct trail trail;
    struct shared_tree tree;
    struct history history;
    struct counted *search; /* matches */
    bool searches_backward, shows_matches;

    struct pane *panes[PANES];
    enum pane_id focus;
    enum pane_id covered; /* what had the focus before a pane took the whole screen */
    struct arrangement arrangement;
};

/* Takes over the view. */
void scene_init(struct scene *scene, struct view *view);
void scene_free(struct scene *scene);

/* Each throws away all that was made from the view as it was. The first takes over the view. If that is
 * grouped differently, it replaces the panes, so pointers to them lapse. */
void scene_set_view(struct scene *scene, struct view *view);
void scene_set_scaling(struct scene *scene, struct scaling scaling);

/* Takes over both. All that the user has done is kept, as far as the edition is in one series with the last.
 */
void scene_set_edition(struct scene *scene, struct profile *edition, struct view *view);

/* The snapshot's thing is a struct scene. Going back to one replaces the panes, so pointers to them lapse. */
struct counted *scene_snapshot(const struct scene *scene);
void scene_go_back(struct scene *scene, const struct counted *snapshot);

/* Gives the pane its turn in its place, from the next layout on. */
static inline void scene_show(struct scene *scene, enum pane_id pane)
{
    scene->arrangement.shown_at[pane] = ++scene->arrangement.clock;
}

/* Where the user is. The pane with the focus must be up to date. */
struct bookmark scene_bookmark(const struct scene *scene);

static inline const struct pane *scene_pane(const struct scene *scene)
{
    return scene->panes[scene->focus];
}

static inline const struct search *scene_search(const struct scene *scene)
{
    return matches_search(scene->search);
}

#endif
