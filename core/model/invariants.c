#include "core/model/invariants.h"

#include "core/base/id_map.h"
#include "core/model/capability.h"

/* Sums of the same figures in another order differ by less than this share of all the figures' sizes. */
static const double ROUNDING = 1e-9;

struct check {
    const struct profile *profile;
    const char *broken; /* the first */
};

static bool require(struct check *check, bool holds, const char *invariant)
{
    if (!holds && !check->broken)
        check->broken = invariant;
    return holds;
}

static bool is_function(const struct check *check, uint32_t id)
{
    return id < check->profile->functions.count;
}

static bool stands_for_cycle(const struct check *check, uint32_t id)
{
    return is_function(check, id) && profile_function(check->profile, id)->flags & FUNCTION_CYCLE;
}

static bool has_no_infinity(struct cost cost)
{
    return !isinf(cost.on[AFTER]) && !isinf(cost.on[BEFORE]);
}

/* ---- Every profile ---- */

static void check_functions(struct check *check)
{
    const struct profile *profile = check->profile;
    struct id_map by_index = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile_function(profile, i);
        require(check, function->name && function->module && function->file,
                "a function has all its strings");
        require(check, function->index > 0, "a function has an index");
        if (require(check, function->home < profile->homes.count, "a function has a home"))
            require(check, profile->homes.items[function->home].standing != STANDING_OPEN,
                    "no home is left open");
        require(check, id_map_get(&by_index, function->index) == NO_ID, "no two functions have one index");
        id_map_set(&by_index, function->index, i);
        if (function->cycle != NO_ID) {
            require(check, stands_for_cycle(check, function->cycle), "a member's cycle is flagged as one");
            require(check, !stands_for_cycle(check, i), "no cycle is a member of another");
        }
        if (function->flags & (FUNCTION_NEW | FUNCTION_GONE)) {
            require(check, profile_has(profile, HAS_TWO_SIDES),
                    "only a comparison has new or gone functions");
            require(check, !(function->flags & FUNCTION_NEW && function->flags & FUNCTION_GONE),
                    "no function is both new and gone");
        }
    }
    id_map_free(&by_index);
}

static void check_metrics(struct check *check)
{
    const struct profile *profile = check->profile;
    const uint32_t count = profile->metrics.count;
    const struct sampling sampling = profile->sampling;
    require(check, profile->default_metric < count && profile->preferred_metric < count,
            "the default and the preferred metric exist");
    require(check,
            (sampling.count == NO_ID && sampling.sampled == NO_ID) ||
                (sampling.count < count && sampling.sampled < count),
            "the sampling names two metrics or none");
    for (uint32_t i = 0; i < count; i++) {
        const struct metric *metric = &profile->metrics.items[i];
        require(check, metric->name && metric->unit_word && metric->about && metric->measures,
                "a metric has all its strings");
        require(check, has_no_infinity(metric->total), "no metric's total is infinite");
    }
}

static void check_modules(struct check *check)
{
    const struct profile *profile = check->profile;
    require(check, profile->modules.count > NO_MODULE && !profile->modules.items[NO_MODULE].store,
            "NO_MODULE is a blank");
    for (uint32_t i = 0; i < profile->modules.count; i++) {
        const struct module *module = &profile->modules.items[i];
        require(check, module->path && module->build_id, "a module has all its strings");
        require(check, !module->store == !module->binary, "a module has a store and a binary, or neither");
    }
}

/* ---- A body of stacks ---- */

static void check_frames(struct check *check)
{
    const struct profile *profile = check->profile;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        require(check, is_function(check, frame->function), "a frame's function exists");
        require(check, !stands_for_cycle(check, frame->function), "no frame is of a cycle");
        require(check, frame->file != NULL, "a frame has all its strings");
        if (!require(check, frame->module < profile->modules.count, "a frame's module exists"))
            continue;
        require(check, !(frame->flags & FRAME_LINE_PENDING) || profile->modules.items[frame->module].store,
                "a line is pending only where a store can find it");
    }
}

static void check_stacks(struct check *check)
{
    const struct profile *profile = check->profile;
    const uint32_t samples = profile_sample_count(profile), *starts = profile->stack_starts.items;
    if (!require(check, profile->stack_starts.count == samples + 1,
                 "each stack has a start, and the last an end"))
        return;
    require(check, starts[0] == 0 && starts[samples] == profile->stacks.count, "the stacks fill their array");
    for (uint32_t i = 0; i < samples; i++)
        require(check, starts[i] <= starts[i + 1], "the starts of the stacks ascend");
    for (uint32_t i = 0; i < profile->stacks.count; i++)
        require(check, profile->stacks.items[i] < profile->frames.count, "a stack's frames exist");
}

static void check_sides(struct check *check)
{
    const struct range after = check->profile->sides[AFTER], before = check->profile->sides[BEFORE];
    require(check,
            after.begin == 0 && after.end == before.begin && before.begin <= before.end &&
                before.end == profile_sample_count(check->profile),
            "the samples are those of AFTER and then those of BEFORE");
    require(check, before.begin == before.end || profile_has(check->profile, HAS_TWO_SIDES),
            "only a comparison has samples BEFORE");
}

static void check_labels(struct check *check)
{
    const struct profile *profile = check->profile;
    require(check, profile->label_sets.count > 0 && range_length(profile->label_sets.items[0]) == 0,
            "label set 0 is empty");
    for (uint32_t i = 0; i < profile->label_sets.count; i++) {
        const struct range set = profile->label_sets.items[i];
        require(check, set.begin <= set.end && set.end <= profile->labels.count,
                "a label set is a run of labels");
    }
    for (uint32_t i = 0; i < profile->labels.count; i++) {
        const struct label label = profile->labels.items[i];
        require(check, label.key && label.value && *label.value, "a label has a key and a value");
    }
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        require(check, profile->sample_labels.items[i] < profile->label_sets.count,
                "a sample's label set exists");
}

static void check_values(struct check *check, const struct metric *metric)
{
    require(check, metric->values.count == profile_sample_count(check->profile),
            "a metric has a value for each sample");
    for (uint32_t i = 0; i < metric->values.count; i++)
        require(check, isfinite(metric->values.items[i]), "a sample's value is known and finite");
}

static void check_times(struct check *check, uint32_t id)
{
    const struct profile *profile = check->profile;
    const struct metric *metric = &profile->metrics.items[id];
    double *sums = alloc_zeroed(profile_sample_count(profile), sizeof *sums), slack = 0;
    struct event_walk walk = walk_events(profile, id, ALL_TIME);
    for (struct timed_piece piece;
         event_walk_next(&walk, &piece) &&
         require(check, piece.sample < profile_sample_count(profile), "an event's sample exists");) {
        require(check, piece.span.begin >= 0 && piece.span.end <= profile->times.end,
                "an event lies in the run");
        sums[piece.sample] += piece.weight;
        slack += 1 + 1e-9 * (piece.weight + piece.span.end);
    }
    for (uint32_t nth = 0; nth < profile->times.sharers.count; nth++) {
        const struct range run = profile->times.sharers.items[nth];
        for (uint32_t i = run.begin + 1; i < run.end; i++) {
            sums[run.begin] -= metric->values.items[i];
            sums[i] += metric->values.items[i];
        }
    }
    for (uint32_t i = 0; i < metric->values.count && metric->tracks.count; i++)
        require(check, fabs(sums[i] - metric->values.items[i]) <= slack,
                "a sample's events add up to its value");
    free(sums);
}

static void check_body_of_stacks(struct check *check)
{
    const struct profile *profile = check->profile;
    require(check, profile->arcs.count == 0 && profile->lines.count == 0,
            "a body of stacks has no arcs or lines");
    check_frames(check);
    check_stacks(check);
    check_sides(check);
    check_labels(check);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        check_values(check, &profile->metrics.items[i]);
    for (uint32_t i = 0; i < profile->metrics.count && !check->broken; i++)
        check_times(check, i);
}

/* ---- A body of arcs ---- */

static void check_arcs(struct check *check)
{
    struct id_map by_ends = {0};
    for (uint32_t i = 0; i < check->profile->arcs.count; i++) {
        const struct arc *arc = &check->profile->arcs.items[i];
        const uint64_t ends = id_pair(arc->caller, arc->callee);
        require(check, is_function(check, arc->caller) && is_function(check, arc->callee),
                "an arc's ends exist");
        require(check, !stands_for_cycle(check, arc->caller) && !stands_for_cycle(check, arc->callee),
                "a cycle's arcs belong to its members");
        require(check, id_map_get(&by_ends, ends) == NO_ID, "no two arcs have the same ends");
        id_map_set(&by_ends, ends, i);
    }
    id_map_free(&by_ends);
}

static void check_columns(struct check *check, const struct metric *metric)
{
    const struct profile *profile = check->profile;
    const uint32_t lengths[FIGURE_COUNT] = {
        [FUNCTION_SELF] = profile->functions.count, [FUNCTION_TOTAL] = profile->functions.count,
        [ARC_SELF] = profile->arcs.count,           [ARC_TOTAL] = profile->arcs.count,
        [LINE_SELF] = profile->lines.count,         [LINE_TOTAL] = profile->lines.count,
    };
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const cost_column *column = &metric->columns[figure];
        require(check, column->count <= lengths[figure],
                "no column is longer than the list that it describes");
        for (uint32_t i = 0; i < column->count; i++)
            require(check, has_no_infinity(column->items[i]), "no figure is infinite");
    }
}

static void check_body_of_arcs(struct check *check)
{
    const struct profile *profile = check->profile;
    require(check, profile_sample_count(profile) == 0, "a body of arcs has no samples");
    check_arcs(check);
    for (uint32_t i = 0; i < profile->lines.count; i++)
        require(check, profile->lines.items[i].module < profile->modules.count, "a line's module exists");
    for (uint32_t i = 0; i < profile->lines.count; i++)
        require(check, is_function(check, profile->lines.items[i].function) && profile->lines.items[i].file,
                "a line has a function and a file");
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        check_columns(check, &profile->metrics.items[i]);
}

const char *profile_broken_invariant(const struct profile *profile)
{
    struct check check = {profile};
    require(&check, profile->title && profile->format && profile->caveat && profile->base,
            "a profile has all its strings");
    if (!require(&check, profile->totals != NULL, "a profile has totals") || check.broken)
        return check.broken;
    check_functions(&check);
    check_metrics(&check);
    check_modules(&check);
    if (profile->body == BODY_STACKS)
        check_body_of_stacks(&check);
    else
        check_body_of_arcs(&check);
    if (check.broken)
        return check.broken;
    return totals_broken_invariant(profile->totals, profile, &(struct selection){profile->default_metric});
}

/* ---- Totals ---- */

static void check_groups(struct check *check, const struct totals *totals, enum direction way)
{
    const uint32_t count = check->profile->functions.count, *starts = totals->group_starts[way];
    require(check, starts[0] == 0 && starts[count] == totals->arcs.count,
            "the groups hold as many as there are arcs");
    for (uint32_t i = 0; i < count; i++)
        require(check, starts[i] <= starts[i + 1], "the starts of the groups ascend");
    for (uint32_t function = 0; function < count && !check->broken; function++) {
        for (uint32_t i = starts[function]; i < starts[function + 1]; i++) {
            const uint32_t arc = totals->grouped[way][i];
            require(check,
                    arc < totals->arcs.count &&
                        arc_far_end(&totals->arcs.items[arc], direction_reversed(way)) == function,
                    "a function's group holds its own arcs");
            require(check, i == starts[function] || totals->grouped[way][i - 1] < arc,
                    "a group's arcs ascend");
        }
    }
}

static void check_listing(struct check *check, const struct totals *totals, const struct selection *selection)
{
    for (uint32_t i = 0; i < check->profile->functions.count; i++)
        if (totals->functions[i].listed)
            require(check, !stands_for_cycle(check, i) && !selection_hides(selection, i),
                    "no cycle or hidden function is listed");
    for (uint32_t i = 0; i < totals->arcs.count; i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        require(check,
                is_function(check, arc->caller) && totals->functions[arc->caller].listed &&
                    is_function(check, arc->callee) && totals->functions[arc->callee].listed,
                "an arc joins listed functions");
    }
}

/* The samples of one side that are not dropped. */
struct sample_sums {
    double all;
    double with_leaf; /* those that have a frame that is not hidden */
    double slack;     /* for rounding */
    bool has_negative;
};

static bool has_leaf(const struct profile *profile, const struct selection *selection, uint32_t sample)
{
    const struct stack stack = profile_stack(profile, sample);
    for (uint32_t i = 0; i < stack.depth; i++)
        if (!selection_hides_frame(selection, &profile->frames.items[stack.frames[i]]))
            return true;
    return false;
}

static struct sample_sums add_up_samples(const struct profile *profile, const struct selection *selection,
                                         int side)
{
    struct sample_sums sums = {0};
    for (uint32_t i = profile->sides[side].begin; i < profile->sides[side].end; i++) {
        const double value = profile->metrics.items[selection->metric].values.items[i];
        if (selection->dropped && selection->dropped[i])
            continue;
        sums.all += value;
        sums.with_leaf += has_leaf(profile, selection, i) ? value : 0;
        sums.slack += fabs(value) * ROUNDING;
        sums.has_negative |= value < 0;
    }
    return sums;
}

/* A stack counts once for a function or an arc, so without negative values no part exceeds its whole. */
static void check_parts_and_wholes(struct check *check, const struct totals *totals, struct sample_sums sums,
                                   int side)
{
    for (uint32_t i = 0; i < check->profile->functions.count; i++) {
        const double self = totals->functions[i].self.on[side], total = totals->functions[i].total.on[side];
        require(check, self >= 0 && self <= total + sums.slack, "a function's self is a part of its total");
        require(check, total <= sums.with_leaf + sums.slack, "a function's total is a part of the run");
    }
    for (uint32_t i = 0; i < totals->arcs.count; i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        const struct function_totals *caller = &totals->functions[arc->caller],
                                     *callee = &totals->functions[arc->callee];
        require(check, arc->self.on[side] <= fmin(arc->total.on[side], callee->self.on[side]) + sums.slack,
                "an arc's self is a part of its total, and of its callee's self");
        require(check,
                arc->total.on[side] <= fmin(caller->total.on[side], callee->total.on[side]) + sums.slack,
                "an arc's total is a part of its caller's and of its callee's");
    }
}

/* Only stacks must add up. A body of arcs has the file's own figures, which may be rounded, cut or wrong. */
static void check_sums(struct check *check, const struct totals *totals, const struct selection *selection,
                       int side)
{
    const struct sample_sums sums = add_up_samples(check->profile, selection, side);
    double selves = 0, categories = 0;
    for (uint32_t i = 0; i < check->profile->functions.count; i++)
        selves += totals->functions[i].self.on[side];
    for (int category = 0; category < CATEGORY_COUNT; category++)
        categories += totals->categories[category].on[side];
    require(check, fabs(totals->selected.on[side] - sums.all) <= sums.slack, "the selected samples add up");
    require(check, fabs(categories - sums.all) <= sums.slack, "each sample is in one category");
    require(check, fabs(selves - sums.with_leaf) <= sums.slack, "each sample with a leaf is in one self");
    if (!sums.has_negative)
        check_parts_and_wholes(check, totals, sums, side);
}

const char *totals_broken_invariant(const struct totals *totals, const struct profile *profile,
                                    const struct selection *selection)
{
    struct check check = {profile};
    check_listing(&check, totals, selection);
    check_groups(&check, totals, CALLEES);
    check_groups(&check, totals, CALLERS);
    for (int side = 0; side < SIDES && profile->body == BODY_STACKS && !check.broken; side++)
        check_sums(&check, totals, selection, side);
    return check.broken;
}
