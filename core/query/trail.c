#include "core/query/trail.h"

#include "core/query/samples.h"

/* A mark is a frame's place on the trail, counted from 1 in the direction of the walk. */
enum { OFF_TRAIL = 0 };
#define HIDDEN NO_ID

/* A stack may loop back along the trail before it goes on. Such stacks decide only where no stack holds
 * the trail as it is, so that recursion is no dead end. */
enum fit { FIT_EXACT, FIT_LOOPED, FITS };

struct candidate {
    struct cost cost;
    uint32_t stamp;
};

struct search {
    const struct view *view;
    enum direction way;
    uint32_t length, *marks;
    uint8_t *is_end; /* for each frame; most stacks do not hold that function at all, which is quick to see */
    struct candidate *candidates[PARALLEL_PARTS][FITS];
};

struct best {
    uint32_t function, index;
    double weight, calls;
};

static void consider(struct best *best, const struct view *view, uint32_t function, struct cost cost,
                     struct cost calls)
{
    const struct best rival = {function, profile_function(view->profile, function)->index,
                               known_or(view_rank(view, cost), -1), cost_weight(calls)};
    if (best->function == NO_ID || (rival.weight != best->weight ? rival.weight > best->weight
                                    : rival.calls != best->calls ? rival.calls > best->calls
                                                                 : rival.index < best->index))
        *best = rival;
}

static uint32_t *mark_functions(const struct trail *trail, const struct view *view, enum direction way)
{
    uint32_t *marks = alloc_zeroed(view->profile->functions.count, sizeof *marks);
    for (uint32_t i = 0; i < trail->functions.count; i++)
        marks[trail->functions.items[i]] = way == CALLEES ? i + 1 : trail->functions.count - i;
    return marks;
}

static uint32_t heaviest_arc(const struct trail *trail, const struct view *view, enum direction way)
{
    const uint32_t from = trail->functions.items[trail->at];
    uint32_t *marks = mark_functions(trail, view, way);
    struct best best = {NO_ID};
    for (uint32_t i = 0; i < totals_arc_count(view->totals, from, way); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, from, way, i);
        if (marks[arc_far_end(arc, way)] == OFF_TRAIL)
            consider(&best, view, arc_far_end(arc, way), arc->total, arc->calls);
    }
    free(marks);
    return best.function;
}

static void search_sample(const struct search *search, unsigned part, uint32_t sample)
{
    const struct stack stack = profile_stack(search->view->profile, sample);
    if (stack_find_marked(stack, search->is_end, 0) == stack.depth)
        return;
    uint32_t matched = 0;
    enum fit fit = FIT_EXACT;
    for (uint32_t i = 0; i < stack.depth; i++) {
        const uint32_t frame = stack.frames[search->way == CALLEES ? i : stack.depth - 1 - i];
        const uint32_t mark = search->marks[frame];
        if ((mark | matched) == 0 || mark == HIDDEN)
            continue;
        if (mark == OFF_TRAIL && matched == search->length) {
            struct candidate *candidate =
                &search->candidates[part][fit][search->view->frame_functions[frame]];
            if (candidate->stamp != sample + 1)
                view_add_sample(search->view, sample, &candidate->cost);
            candidate->stamp = sample + 1;
        }
        if (mark <= 1 || mark <= matched)
            fit = mark == 1 ? FIT_EXACT : FIT_LOOPED;
        matched = mark <= matched + 1 ? mark : 0;
    }
}

static void search_samples(void *context, unsigned part, struct range samples)
{
    const struct search *search = context;
    for (uint32_t i = samples.begin; i < samples.end; i++)
        if (view_keeps(search->view, i))
            search_sample(search, part, i);
}

static uint32_t heaviest_candidate(const struct search *search, enum fit fit)
{
    struct best best = {NO_ID};
    for (uint32_t i = 0; i < search->view->profile->functions.count; i++) {
        const struct candidate *a = &search->candidates[0][fit][i], *b = &search->candidates[1][fit][i];
        if (a->stamp || b->stamp)
            consider(&best, search->view, i, cost_sum(a->cost, b->cost), COST_UNKNOWN);
    }
    return best.function;
}

static uint32_t heaviest_in_stacks(const struct trail *trail, const struct view *view, enum direction way)
{
    const struct profile *profile = view->profile;
    struct search search = {view, way, trail->functions.count, alloc_ids(profile->frames.count),
                            alloc(profile->frames.count, 1)};
    uint32_t *by_function = mark_functions(trail, view, way);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        if (view->frame_functions[i] != NO_ID)
            search.marks[i] = by_function[view->frame_functions[i]];
        search.is_end[i] = search.marks[i] == search.length;
    }
    for (int i = 0; i < PARALLEL_PARTS * FITS; i++)
        search.candidates[i / FITS][i % FITS] =
            alloc_zeroed(profile->functions.count, sizeof(struct candidate));
    parallel_for((struct range){0, profile_sample_count(profile)}, search_samples, &search, NULL);
    uint32_t best = heaviest_candidate(&search, FIT_EXACT);
    if (best == NO_ID)
        best = heaviest_candidate(&search, FIT_LOOPED);
    for (int i = 0; i < PARALLEL_PARTS * FITS; i++)
        free(search.candidates[i / FITS][i % FITS]);
    free(by_function);
    free(search.marks);
    free(search.is_end);
    return best;
}

void trail_start(struct trail *trail, uint32_t function)
{
    *trail = (struct trail){.functions = {trail->functions.items, 0, trail->functions.capacity}};
    if (function != NO_ID)
        array_push(&trail->functions, function);
}

static bool at_end(const struct trail *trail, enum direction way)
{
    return trail->at == (way == CALLEES ? trail->functions.count - 1 : 0);
}

uint32_t trail_next(struct trail *trail, const struct view *view, enum direction way)
{
    if (trail->functions.count == 0)
        return NO_ID;
    if (!at_end(trail, way))
        return trail->functions.items[way == CALLEES ? trail->at + 1 : trail->at - 1];
    if (!trail->knows_beyond[way]) {
        /* For a trail of one function, the arcs are the same answer, ready made. */
        const bool needs_stacks = view->profile->body == BODY_STACKS && trail->functions.count > 1;
        trail->beyond[way] =
            needs_stacks ? heaviest_in_stacks(trail, view, way) : heaviest_arc(trail, view, way);
        trail->knows_beyond[way] = true;
    }
    return trail->beyond[way];
}

uint32_t trail_step(struct trail *trail, const struct view *view, enum direction way)
{
    const uint32_t next = trail_next(trail, view, way);
    if (next == NO_ID)
        return NO_ID;
    if (at_end(trail, way)) {
        array_push(&trail->functions, next);
        trail->knows_beyond[CALLEES] = trail->knows_beyond[CALLERS] = false;
        if (way == CALLERS) {
            memmove(trail->functions.items + 1, trail->functions.items,
                    (trail->functions.count - 1) * sizeof next);
            trail->functions.items[0] = next;
            trail->at++;
        }
    }
    trail->at = way == CALLEES ? trail->at + 1 : trail->at - 1;
    return next;
}

void trail_free(struct trail *trail)
{
    free(trail->functions.items);
}
