#include "tui/browser/scene.h"

#include "core/present/heading.h"

static void release_view(void *view)
{
    view_free(view);
}

static void release_heading(void *parts)
{
    heading_free(parts);
    free(parts);
}

static void apply_scaling(struct scene *scene)
{
    struct view *view = counted_changeable(scene->held_view);
    view->scaling = scene->scaling;
}

static void invalidate(struct scene *scene)
{
    for (int i = 0; i < PANES; i++)
        pane_invalidate(scene->panes[i]);
    shared_tree_invalidate(&scene->tree);
}

void scene_set_scaling(struct scene *scene, struct scaling scaling)
{
    invalidate(scene);
    counted_replace(&scene->undone, NULL);
    scene->scaling = scaling;
    /* A range and the rest differ in length, so their amounts cannot be compared. */
    if (!profile_has(scene->view->given, HAS_TWO_SIDES))
        scene->scaling.by_share = profile_has(scene->view->profile, HAS_TWO_SIDES) && !scaling.divides;
    apply_scaling(scene);
    scene->verdict = verdict_of(scene->view);
    heading *parts = alloc(1, sizeof *parts);
    *parts = heading_new(scene->view);
    counted_replace(&scene->heading, counted_new(parts, release_heading));
}

/* For when the ids of functions come to mean something else. */
static void forget_functions(struct scene *scene)
{
    for (int i = 0; i < PANES; i++) {
        pane_free(scene->panes[i]);
        scene->panes[i] = pane_new(pane_kinds[i]);
    }
    history_free(&scene->history);
    scene->history = (struct history){0};
    shared_tree_forget(&scene->tree);
    scene->selected = NO_ID;
    trail_start(&scene->trail, NO_ID);
    scene->scaling.per = NO_ID;
}

static void release_overview(void *overview)
{
    overview_free(overview);
}

static void renew_overview(struct scene *scene)
{
    const struct view *view = scene->view;
    const struct overview *overview = counted_thing(scene->overview);
    struct task task = view_task(view, "charting");
    if (!view_has_times(view))
        counted_replace(&scene->overview, NULL);
    else if (!overview || overview->metric != view->selection.metric)
        counted_replace(
            &scene->overview,
            counted_new(overview_new(view->given, view->selection.metric, &task), release_overview));
}

void scene_set_view(struct scene *scene, struct view *view)
{
    const bool is_regrouped = scene->view && scene->view->grouped_by != view->grouped_by;
    if (is_regrouped)
        forget_functions(scene);
    if (is_regrouped || !scene->view ||
        profile_side_count(scene->view->profile) != profile_side_count(view->profile))
        scene->needs = needs_of(view);
    invalidate(scene);
    counted_replace(&scene->held_view, counted_new(view, release_view));
    scene->view = view;
    scene_set_scaling(scene, scene->scaling);
    renew_overview(scene);
    matches_renew(&scene->search, view);
}

static void release_profile(void *profile)
{
    profile_free(profile);
}

void scene_set_edition(struct scene *scene, struct profile *edition, struct view *view)
{
    struct counted *undone = NULL;
    if (edition->is_in_series) {
        undone = counted_hold(scene->undone);
        for (int i = 0; i < PANES; i++)
            pane_carry_over(scene->panes[i]);
    } else {
        forget_functions(scene);
    }
    counted_replace(&scene->overview, NULL);
    scene_set_view(scene, view);
    scene->needs = needs_join(scene->needs, needs_of(view));
    scene->undone = undone;
    counted_replace(&scene->held_profile, counted_new(edition, release_profile));
}

void scene_init(struct scene *scene, struct view *view)
{
    *scene = (struct scene){
        .scaling = view->scaling,
        .selected = NO_ID,
        .focus = PANE_FLAT,
        .covered = PANE_FLAT,
    };
    for (int i = 0; i < PANES; i++)
        scene->panes[i] = pane_new(pane_kinds[i]);
    scene_set_view(scene, view);
}

static struct scene scene_copy(const struct scene *scene)
{
    struct scene copy = *scene;
    counted_hold(copy.held_view);
    counted_hold(copy.held_profile);
    counted_hold(copy.heading);
    counted_hold(copy.overview);
    counted_hold(copy.undone);
    copy.trail = trail_copy(&scene->trail);
    copy.tree = shared_tree_copy(&scene->tree);
    copy.history = history_copy(&scene->history);
    counted_hold(copy.search);
    for (int i = 0; i < PANES; i++)
        copy.panes[i] = pane_copy(scene->panes[i]);
    return copy;
}

void scene_free(struct scene *scene)
{
    for (int i = 0; i < PANES; i++)
        pane_free(scene->panes[i]);
    counted_drop(scene->search);
    history_free(&scene->history);
    shared_tree_free(&scene->tree);
    trail_free(&scene->trail);
    counted_drop(scene->heading);
    counted_drop(scene->overview);
    counted_drop(scene->undone);
    counted_drop(scene->held_view);
    counted_drop(scene->held_profile);
}

static void release_snapshot(void *scene)
{
    scene_free(scene);
    free(scene);
}

struct counted *scene_snapshot(const struct scene *scene)
{
    struct scene *copy = alloc(1, sizeof *copy);
    *copy = scene_copy(scene);
    return counted_new(copy, release_snapshot);
}

void scene_go_back(struct scene *scene, const struct counted *snapshot)
{
    scene_free(scene);
    *scene = scene_copy(counted_thing(snapshot));
    apply_scaling(scene);
}

struct bookmark scene_bookmark(const struct scene *scene)
{
    struct bookmark bookmark = {scene->focus, scene->selected, pane_save(scene_pane(scene))};
    if (scene_pane(scene)->ops->shows_tree)
        bookmark.tree = shared_tree_save(&scene->tree);
    return bookmark;
}
