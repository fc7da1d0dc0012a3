#include "core/query/trail_stacks.h"

#include "core/query/samples.h"

/* How far one stack has been read, and how much of the course it was following there. */
struct follower {
    const struct course *course;
    struct stack stack;
    struct turn_off at;
    uint32_t followed;
};

static inline uint32_t read_frame(struct follower *follower)
{
    const uint32_t nth = follower->at.frames_read++;
    return follower->stack.frames[follower->course->way == CALLEES ? nth : follower->stack.depth - 1 - nth];
}

/* Reads on until the stack leaves the course, ends, or is about to begin the course anew. Returns whether it
 * left at the course's end. */
static bool follow(struct follower *follower)
{
    const struct course *course = follower->course;
    while (follower->at.frames_read < follower->stack.depth) {
        follower->at.function = course->view->frame_functions[read_frame(follower)];
        if (follower->at.function == NO_ID)
            continue;
        const uint32_t position = course->positions[follower->at.function];
        if (position == OFF_TRAIL)
            return follower->followed == course->length;
        if (position == 1) {
            follower->at.frames_read--;
            return false;
        }
        if (position > follower->followed + 1)
            return false;
        follower->at.has_looped |= position <= follower->followed;
        follower->followed = position;
    }
    return false;
}

struct turn_off_scan {
    const struct course *course;
    uint8_t *is_first, *is_last; /* for each frame: whether its function is that end of the course */
    turn_off_list found[MOST_PARTS];
};

static void scan_sample(const struct turn_off_scan *scan, uint32_t sample, turn_off_list *found)
{
    struct follower follower = {scan->course, profile_stack(scan->course->view->profile, sample), {sample}};
    /* Most stacks do not hold that function at all, which is quick to see. */
    if (stack_find_marked(follower.stack, scan->is_last, 0) == follower.stack.depth)
        return;
    while (follower.at.frames_read < follower.stack.depth) {
        if (!scan->is_first[read_frame(&follower)])
            continue;
        follower.followed = 1;
        follower.at.has_looped = false;
        if (follow(&follower))
            array_push(found, follower.at);
    }
}

static void scan_part(void *context, unsigned part, struct range samples, struct task *task)
{
    struct turn_off_scan *scan = context;
    const struct view *view = scan->course->view;
    turn_off_list found = scan->found[part];
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if (view_keeps(view, i) && task_goes_on(task, stack_steps(profile_stack(view->profile, i))))
            scan_sample(scan, i, &found);
    scan->found[part] = found;
}

turn_off_list turn_offs_find(const struct course *course, struct task *task)
{
    const struct profile *profile = course->view->profile;
    struct turn_off_scan scan = {course, alloc(profile->frames.count, 1), alloc(profile->frames.count, 1)};
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const uint32_t function = course->view->frame_functions[i];
        const uint32_t position = function == NO_ID ? OFF_TRAIL : course->positions[function];
        scan.is_first[i] = position == 1;
        scan.is_last[i] = position == course->length;
    }
    scan_samples(profile, scan_part, &scan, task);
    turn_off_list all = scan.found[0];
    for (unsigned part = 1; part < MOST_PARTS; part++) {
        for (uint32_t i = 0; i < scan.found[part].count && task_goes_on(task, 1); i++)
            array_push(&all, scan.found[part].items[i]);
        free(scan.found[part].items);
    }
    free(scan.is_first);
    free(scan.is_last);
    return all;
}

void turn_offs_advance(turn_off_list *turn_offs, const struct course *course, struct task *task)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < turn_offs->count && task_goes_on(task, 1); i++) {
        const struct turn_off from = turn_offs->items[i];
        if (course->positions[from.function] != course->length)
            continue;
        struct follower follower = {course, profile_stack(course->view->profile, from.sample), from,
                                    course->length};
        if (follow(&follower))
            turn_offs->items[kept++] = follower.at;
        task_goes_on(task, follower.at.frames_read - from.frames_read);
    }
    turn_offs->count = kept;
}
