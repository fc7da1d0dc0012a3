#include "core/query/places.h"

#include "core/base/id_map.h"
#include "core/base/sum_map.h"
#include "core/query/samples.h"

struct running_sum {
    struct cost self, total;
    uint32_t stamp;
};

struct scan {
    const struct places *places;
    uint8_t *marks;
    uint32_t *of_frames; /* for all the profile's frames that are marked */
    struct running_sum *sums[MOST_PARTS];
    struct sum_map calls[MOST_PARTS]; /* by place and callee */
};

id_list view_frames_of(const struct view *view, uint32_t function)
{
    id_list frames = {0};
    for (uint32_t i = 0; i < view->profile->frames.count; i++)
        if (view->frame_functions[i] == function)
            array_push(&frames, i);
    return frames;
}

/* The function that the view shows as called from that position, or NO_ID. */
static uint32_t callee_at(const struct places *places, struct stack stack, uint32_t position)
{
    const struct view *view = places->view;
    position++;
    while (places->is_machine_code && position < stack.depth &&
           view->profile->frames.items[stack.frames[position]].flags & FRAME_INLINED)
        position++;
    for (; position < stack.depth; position++)
        if (view->frame_functions[stack.frames[position]] != NO_ID)
            return view->frame_functions[stack.frames[position]];
    return NO_ID;
}

static void add_sample(struct scan *scan, unsigned part, uint32_t sample, struct stack stack)
{
    const struct view *view = scan->places->view;
    uint32_t last_leaf = NO_ID;
    for (uint32_t at = stack_find_marked(stack, scan->marks, 0); at < stack.depth;
         at = stack_find_marked(stack, scan->marks, at + 1)) {
        const uint32_t place = scan->of_frames[stack.frames[at]], callee = callee_at(scan->places, stack, at);
        struct running_sum *sum = &scan->sums[part][place];
        if (sum->stamp != sample + 1)
            view_add_sample(view, sample, &sum->total);
        sum->stamp = sample + 1;
        /* A function that is inlined into itself stands at one instruction twice. */
        if (callee == NO_ID && place != last_leaf)
            view_add_sample(view, sample, &sum->self);
        if (callee == NO_ID)
            last_leaf = place;
        else if (scan->places->is_machine_code)
            sum_map_add(&scan->calls[part], id_pair(place, callee), fabs(view->metric->values.items[sample]));
    }
}

static void add_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    struct scan *scan = context;
    const struct view *view = scan->places->view;
    for (uint32_t sample = samples.begin; sample < samples.end && !task->is_cancelled; sample++) {
        const struct stack stack = profile_stack(view->profile, sample);
        if (view_keeps(view, sample) && task_goes_on(task, stack_steps(stack)))
            add_sample(scan, part, sample, stack);
    }
}

struct callee_choice {
    struct place_sum *sums;
    struct sum_slot current; /* the entries of one key come together */
    double heaviest;         /* of the current place */
};

static void weigh_callee(void *context, struct sum_slot entry)
{
    struct callee_choice *choice = context;
    struct place_sum *sum = &choice->sums[entry.key >> 32];
    if (sum->callee == NO_ID)
        choice->heaviest = -1;
    else
        sum->has_more_callees |= entry.key != choice->current.key;
    entry.sum += entry.key == choice->current.key ? choice->current.sum : 0;
    choice->current = entry;
    if (entry.sum > choice->heaviest) {
        choice->heaviest = entry.sum;
        sum->callee = (uint32_t)entry.key;
    }
}

static void mark_frames(struct scan *scan)
{
    const struct places *places = scan->places;
    scan->marks = alloc_zeroed(places->view->profile->frames.count, 1);
    scan->of_frames = alloc(places->view->profile->frames.count, sizeof *scan->of_frames);
    for (uint32_t i = 0; i < places->frames->count; i++) {
        scan->marks[places->frames->items[i]] = places->of_frames[i] != NO_ID;
        scan->of_frames[places->frames->items[i]] = places->of_frames[i];
    }
}

static struct place_sum *join_parts(const struct scan *scan, unsigned parts)
{
    struct place_sum *sums = alloc(scan->places->count, sizeof *sums);
    for (uint32_t i = 0; i < scan->places->count; i++) {
        sums[i] = (struct place_sum){.callee = NO_ID};
        for (unsigned part = 0; part < parts; part++) {
            sums[i].self = cost_sum(sums[i].self, scan->sums[part][i].self);
            sums[i].total = cost_sum(sums[i].total, scan->sums[part][i].total);
        }
    }
    return sums;
}

struct place_sum *places_add_up(const struct places *places)
{
    const struct profile *profile = places->view->profile;
    struct scan scan = {places};
    mark_frames(&scan);
    struct task task =
        view_task(places->view, places->is_machine_code ? "adding up instructions" : "adding up lines");
    const unsigned parts =
        parallel_parts(&task, profile->stacks.count, places->count * sizeof(struct running_sum));
    for (unsigned part = 0; part < parts; part++) {
        scan.sums[part] = alloc_zeroed(places->count, sizeof(struct running_sum));
        sum_map_init(&scan.calls[part]);
    }
    parallel_run((struct parallel_loop){{0, profile_sample_count(profile)}, parts, add_samples, &scan},
                 &task);
    struct callee_choice choice = {join_parts(&scan, parts), {NO_KEY}};
    sum_maps_drain(scan.calls, parts, weigh_callee, &choice, &task);
    for (unsigned part = 0; part < parts; part++)
        free(scan.sums[part]);
    free(scan.marks);
    free(scan.of_frames);
    if (!task.is_cancelled)
        return choice.sums;
    free(choice.sums);
    return NULL;
}
