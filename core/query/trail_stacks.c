/* Walking to callers from `leaf`, with these stacks:
 *
 *     x;shared;other                9
 *     y;shared;leaf                 2
 *     w;shared;again;shared;leaf    5
 *
 * 1. The trail is `leaf`. Its arcs say that `shared` is its heaviest caller.
 * 2. The trail is `shared;leaf`. The arcs of `shared` would say `x`, which never leads to `leaf`. So the
 * steps are taken again in each stack, from its `leaf`, to see where it turns off: into `y` or `again`.
 * 3. The trail is `again;shared;leaf`. Only a stack that turned off into `again` can follow that, and it is
 * read on from there, so a long walk reads no frame twice. It passes over `shared`, which is on the trail,
 * and turns off into `w`.
 * 4. That stack has ended, and so does the walk. Had it ended in `shared`, a last step would go there. */
#include "core/query/trail_course.h"

#include <assert.h>

#include "core/query/samples.h"

/* Where a stack that follows the whole course leaves it, or ends. */
struct turn_off {
    uint32_t sample;
    struct range run;  /* the frames that are on the course, or hidden */
    uint32_t function; /* the one after the run or, if there is none, the last in it */
};

struct follower {
    const struct course *course;
    struct stack stack;
    struct range run;
};

static inline uint32_t function_at(const struct follower *follower, uint32_t at)
{
    return follower->course->view->frame_functions[follower->stack.frames[at]];
}

static inline bool is_passed_over(const struct follower *follower, uint32_t at, uint32_t highest_rank)
{
    const uint32_t function = function_at(follower, at);
    if (function == NO_ID)
        return true;
    return follower->course->ranks[function] != OFF_TRAIL &&
           follower->course->ranks[function] <= highest_rank;
}

static inline void widen(struct follower *follower, uint32_t highest_rank)
{
    struct range *run = &follower->run;
    while (run->begin > 0 && is_passed_over(follower, run->begin - 1, highest_rank))
        run->begin--;
    while (run->end < follower->stack.depth && is_passed_over(follower, run->end, highest_rank))
        run->end++;
}

/* NO_ID where the stack ends. */
static inline uint32_t beside_run(const struct follower *follower, enum direction side)
{
    if (side == CALLERS)
        return follower->run.begin > 0 ? function_at(follower, follower->run.begin - 1) : NO_ID;
    return follower->run.end < follower->stack.depth ? function_at(follower, follower->run.end) : NO_ID;
}

/* Takes the course's steps from a run of its first function, and returns whether the stack allows them all.
 */
static bool follow(struct follower *follower)
{
    const struct course *course = follower->course;
    widen(follower, 1);
    for (uint32_t rank = 2; rank <= course->length; rank++) {
        const uint32_t next = beside_run(follower, course->sides[rank]);
        if (next == NO_ID || course->ranks[next] != rank)
            return false;
        widen(follower, rank);
    }
    return true;
}

static struct turn_off turn_off_of(const struct follower *follower, uint32_t sample)
{
    const enum direction way = follower->course->way;
    struct turn_off turn_off = {sample, follower->run, beside_run(follower, way)};
    for (uint32_t nth = 0; turn_off.function == NO_ID; nth++) {
        assert(nth < range_length(follower->run));
        turn_off.function = function_at(follower, way == CALLERS ? nth : follower->stack.depth - 1 - nth);
    }
    return turn_off;
}

struct scan {
    const struct course *course;
    uint8_t *is_first, *is_latest; /* for each frame: whether its function has that rank */
    struct stack_walk found[MOST_PARTS];
};

static void scan_sample(const struct scan *scan, uint32_t sample, struct stack_walk *found)
{
    const struct stack stack = profile_stack(scan->course->view->profile, sample);
    /* Most stacks do not hold that function at all, which is quick to see. */
    if (stack_find_marked(stack, scan->is_latest, 0) == stack.depth)
        return;
    for (uint32_t at = stack_find_marked(stack, scan->is_first, 0); at < stack.depth;) {
        struct follower follower = {scan->course, stack, {at, at + 1}};
        if (follow(&follower))
            array_push(&found->turn_offs, turn_off_of(&follower, sample));
        at = stack_find_marked(stack, scan->is_first, follower.run.end);
    }
}

static void scan_part(void *context, unsigned part, struct range samples, struct task *task)
{
    struct scan *scan = context;
    const struct view *view = scan->course->view;
    struct stack_walk found = scan->found[part];
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if (view_keeps(view, i) && task_goes_on(task, stack_steps(profile_stack(view->profile, i))))
            scan_sample(scan, i, &found);
    scan->found[part] = found;
}

static void find_turn_offs(struct stack_walk *walk, const struct course *course, struct task *task)
{
    const struct profile *profile = course->view->profile;
    struct scan scan = {course, alloc(profile->frames.count, 1), alloc(profile->frames.count, 1)};
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const uint32_t function = course->view->frame_functions[i];
        const uint32_t rank = function == NO_ID ? OFF_TRAIL : course->ranks[function];
        scan.is_first[i] = rank == 1;
        scan.is_latest[i] = rank == course->length;
    }
    scan_samples(profile, scan_part, &scan, task);
    walk->turn_offs = scan.found[0].turn_offs;
    for (unsigned part = 1; part < MOST_PARTS; part++) {
        for (uint32_t i = 0; i < scan.found[part].turn_offs.count && task_goes_on(task, 1); i++)
            array_push(&walk->turn_offs, scan.found[part].turn_offs.items[i]);
        free(scan.found[part].turn_offs.items);
    }
    free(scan.is_first);
    free(scan.is_latest);
}

/* Once the course has grown by one function. */
static void advance_turn_offs(struct stack_walk *walk, const struct course *course, struct task *task)
{
    struct turn_off *all = walk->turn_offs.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < walk->turn_offs.count && task_goes_on(task, 1); i++) {
        const struct turn_off from = all[i];
        const bool is_absorbed =
            kept > 0 && all[kept - 1].sample == from.sample && all[kept - 1].run.end >= from.run.end;
        if (from.function != course->last || is_absorbed)
            continue;
        struct follower follower = {course, profile_stack(course->view->profile, from.sample), from.run};
        widen(&follower, course->length);
        all[kept++] = turn_off_of(&follower, from.sample);
        task_goes_on(task, range_length(follower.run) - range_length(from.run));
    }
    walk->turn_offs.count = kept;
}

struct candidate {
    struct choice choice;
    uint32_t last_sample; /* that was added to its cost, since a stack counts once */
};

typedef ARRAY(struct candidate) candidate_list;

static candidate_list add_up_candidates(struct stack_walk *walk, const struct view *view, struct task *task)
{
    candidate_list candidates = {0};
    for (uint32_t i = 0; i < walk->turn_offs.count && task_goes_on(task, 1); i++) {
        const struct turn_off turn_off = walk->turn_offs.items[i];
        uint32_t *number = &walk->candidate_of[turn_off.function];
        if (*number == NO_ID) {
            *number = candidates.count;
            array_push(&candidates, (struct candidate){{turn_off.function, .calls = COST_UNKNOWN}, NO_ID});
        }
        assert(*number < candidates.count);
        struct candidate *candidate = &candidates.items[*number];
        if (candidate->last_sample != turn_off.sample)
            view_add_sample(view, turn_off.sample, &candidate->choice.cost);
        candidate->last_sample = turn_off.sample;
    }
    for (uint32_t i = 0; i < candidates.count; i++)
        walk->candidate_of[candidates.items[i].choice.function] = NO_ID;
    return candidates;
}

/* Stacks that cost nothing in this metric are followed only if all do, or a walk could end where no cost is.
 */
static uint32_t choose(const candidate_list *candidates, const struct course *course, struct task *task)
{
    struct choice onward = {NO_ID}, ending = {NO_ID};
    bool may_stay = false;
    for (uint32_t i = 0; i < candidates->count && task_goes_on(task, 1); i++) {
        const struct choice rival = candidates->items[i].choice;
        choice_consider(course->ranks[rival.function] == OFF_TRAIL ? &onward : &ending, course->view, rival);
        may_stay |= rival.function == course->last && cost_weight(rival.cost) > 0;
    }
    if (onward.function != NO_ID && (cost_weight(onward.cost) > 0 || cost_weight(ending.cost) == 0))
        return onward.function;
    return may_stay || ending.function == course->last ? NO_ID : ending.function;
}

uint32_t step_by_stacks(struct stack_walk *walk, const struct course *course, struct task *task)
{
    if (walk->candidate_of) {
        advance_turn_offs(walk, course, task);
    } else {
        walk->candidate_of = alloc_ids(course->view->profile->functions.count);
        find_turn_offs(walk, course, task);
    }
    const candidate_list candidates = add_up_candidates(walk, course->view, task);
    const uint32_t step = choose(&candidates, course, task);
    free(candidates.items);
    return step;
}

void stack_walk_free(struct stack_walk *walk)
{
    free(walk->turn_offs.items);
    free(walk->candidate_of);
}
