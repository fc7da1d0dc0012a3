#include "core/query/lines.h"

#include "core/model/frame_lines.h"
#include "core/query/samples.h"

struct line_sum {
    struct cost self, total;
    uint32_t stamp;
};

struct line_sums {
    const struct view *view;
    uint8_t *marks;
    uint32_t *frame_lines;
    struct line_sum *sums[MOST_PARTS];
};

static int by_position(const void *left, const void *right)
{
    const struct line_totals *a = left, *b = right;
    const int order = strcmp(a->file, b->file);
    return order ? order : ORDER_OF(a->line, b->line);
}

static bool is_leaf(const struct view *view, struct stack stack, uint32_t position)
{
    while (++position < stack.depth)
        if (view->frame_functions[stack.frames[position]] != NO_ID)
            return false;
    return true;
}

static void add_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    const struct line_sums *tally = context;
    for (uint32_t sample = samples.begin; sample < samples.end; sample++) {
        if (!view_keeps(tally->view, sample))
            continue;
        const struct stack stack = profile_stack(tally->view->profile, sample);
        if (!task_goes_on(task, 1 + stack.depth))
            return;
        for (uint32_t at = stack_find_marked(stack, tally->marks, 0); at < stack.depth;
             at = stack_find_marked(stack, tally->marks, at + 1)) {
            struct line_sum *sum = &tally->sums[part][tally->frame_lines[stack.frames[at]]];
            if (sum->stamp != sample + 1)
                view_add_sample(tally->view, sample, &sum->total);
            sum->stamp = sample + 1;
            if (is_leaf(tally->view, stack, at))
                view_add_sample(tally->view, sample, &sum->self);
        }
    }
}

/* Lists each line that the function's frames have, and marks those frames. Returns false if cancelled. */
static bool list_lines(struct line_sums *tally, uint32_t function, line_list *lines)
{
    const struct view *view = tally->view;
    id_list frames = {0};
    for (uint32_t i = 0; i < view->profile->frames.count; i++)
        if (view->frame_functions[i] == function)
            array_push(&frames, i);
    struct frame_line *found = lines_of_frames(view->profile, &frames, view->progress);
    const bool is_done = found != NULL;
    struct dictionary numbers = {0};
    struct buffer key = {0};
    for (uint32_t i = 0; is_done && i < frames.count; i++) {
        if (!*found[i].file || found[i].line == 0)
            continue;
        buffer_set(&key, (struct text){(const char *)&found[i].line, sizeof found[i].line});
        buffer_add_string(&key, found[i].file);
        const uint32_t number = dictionary_add(&numbers, buffer_text(&key));
        if (number == lines->count)
            array_push(lines, (struct line_totals){found[i].file, found[i].line});
        tally->marks[frames.items[i]] = true;
        tally->frame_lines[frames.items[i]] = number;
    }
    buffer_free(&key);
    dictionary_free(&numbers);
    free(found);
    free(frames.items);
    return is_done;
}

static bool sum_lines(struct line_sums *tally, line_list *lines)
{
    const struct profile *profile = tally->view->profile;
    struct task task = view_task(tally->view, "adding up lines");
    const unsigned parts =
        parallel_parts(&task, profile->stacks.count, lines->count * sizeof(struct line_sum));
    for (unsigned part = 0; part < parts; part++)
        tally->sums[part] = alloc_zeroed(lines->count, sizeof(struct line_sum));
    const struct parallel_loop loop = {{0, profile_sample_count(profile)}, parts, add_samples, tally};
    const bool is_done = parallel_run(loop, &task);
    for (unsigned part = 0; part < parts; part++) {
        for (uint32_t i = 0; i < lines->count; i++) {
            lines->items[i].self = cost_sum(lines->items[i].self, tally->sums[part][i].self);
            lines->items[i].total = cost_sum(lines->items[i].total, tally->sums[part][i].total);
        }
        free(tally->sums[part]);
    }
    return is_done;
}

static bool add_up_stacks(const struct view *view, uint32_t function, line_list *lines)
{
    const uint32_t frame_count = view->profile->frames.count;
    struct line_sums tally = {view, alloc_zeroed(frame_count, 1), alloc(frame_count, sizeof(uint32_t))};
    bool is_done = list_lines(&tally, function, lines);
    if (is_done && lines->count)
        is_done = sum_lines(&tally, lines);
    free(tally.marks);
    free(tally.frame_lines);
    return is_done;
}

line_list view_lines(const struct view *view, uint32_t function)
{
    line_list lines = {0};
    if (profile_has(view->profile, HAS_STACKS) && !add_up_stacks(view, function, &lines)) {
        free(lines.items);
        return (line_list){0};
    }
    for (uint32_t i = 0; i < view->profile->lines.count; i++) {
        const struct source_line *line = &view->profile->lines.items[i];
        if (line->function == function && line->line && *line->file)
            array_push(&lines, (struct line_totals){line->file, line->line,
                                                    column_get(&view->metric->columns[LINE_SELF], i),
                                                    column_get(&view->metric->columns[LINE_TOTAL], i)});
    }
    sort_items(lines.items, lines.count, sizeof *lines.items, by_position);
    return lines;
}

static double heat(const struct view *view, const struct line_totals *line)
{
    return known_or(view_rank(view, line->total), known_or(view_rank(view, line->self), 0));
}

uint32_t hottest_line(const struct view *view, const line_list *lines)
{
    uint32_t hottest = NO_ID;
    for (uint32_t i = 0; i < lines->count; i++)
        if (hottest == NO_ID || heat(view, &lines->items[i]) > heat(view, &lines->items[hottest]))
            hottest = i;
    return hottest;
}
