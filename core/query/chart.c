#include "core/query/chart.h"

#include <assert.h>

#include "core/query/samples.h"
#include "core/runtimes/clues.h"

static_assert((int)CATEGORY_COUNT <= (int)SAMPLE_CATEGORY, "a category fits in a sample's byte");

enum { WHOLE_ROW, OTHER_ROW, FIRST_LANE_ROW };

struct sorting {
    const struct profile *profile;
    const uint8_t *frame_clues;
    const uint32_t *set_clues;
    bool is_of_running; /* all its samples are. In other metrics, an empty stack is a time in which nothing
                           ran. */
    uint8_t *samples;
};

static void sort_some(void *context, unsigned part, struct range samples, struct task *task)
{
    (void)part;
    const struct sorting *all = context;
    for (uint32_t i = samples.begin; i < samples.end; i++) {
        const struct stack stack = profile_stack(all->profile, i);
        if (!task_goes_on(task, stack_steps(stack)))
            return;
        all->samples[i] = (uint8_t)(sample_category(all->profile, i, all->frame_clues, all->set_clues) |
                                    (stack.depth || all->is_of_running ? 0 : SAMPLE_IS_LEFT_OUT));
    }
}

uint8_t *chart_sort_samples(const struct profile *profile, uint32_t metric, struct task *task)
{
    struct clues clues = clues_find(profile, metric);
    uint8_t *frame_clues = marks_by_frame(profile, clues.of_functions);
    const enum metric_kind kind = effective_kind(profile, metric);
    struct sorting all = {profile, frame_clues, clues.of_label_sets,
                          kind == METRIC_CPU || kind == METRIC_DELAY,
                          alloc_zeroed(profile_sample_count(profile), 1)};
    scan_samples(profile, sort_some, &all, task);
    free(frame_clues);
    clues_free(&clues);
    return all.samples;
}

/* NO_ID if it has none. */
static uint32_t row_of(const struct chart *chart, uint32_t lane)
{
    if (lane == WHOLE_RUN || lane == NO_ID)
        return lane == WHOLE_RUN ? WHOLE_ROW : NO_ID;
    if (lane == chart->other_lane)
        return OTHER_ROW;
    return lane >= chart->lanes.begin && lane < chart->lanes.end ? FIRST_LANE_ROW + lane - chart->lanes.begin
                                                                 : NO_ID;
}

static inline void add_piece(struct chart *chart, uint32_t row, struct timed_piece piece, uint8_t sort)
{
    struct chart_cell *cells = chart->cells + (size_t)row * chart->axis.count;
    const enum chart_part part = sort & SAMPLE_IS_SELECTED ? SELECTED_PART : OTHER_PART;
    const uint32_t last = axis_column_at(chart->axis, piece.span.end);
    for (uint32_t column = axis_column_at(chart->axis, piece.span.begin); column <= last; column++)
        cells[column].of[part][sort & SAMPLE_CATEGORY] += axis_part(chart->axis, piece, column);
}

void chart_fill(struct chart *chart, const struct charting *from, struct task *task)
{
    const size_t rows = FIRST_LANE_ROW + (size_t)range_length(chart->lanes);
    chart->cells = alloc_zeroed(rows * chart->axis.count, sizeof *chart->cells);
    const bool has_lanes = from->lanes && from->lanes->list.count > 1;
    struct event_walk walk = walk_events(from->profile, from->metric, axis_whole(chart->axis));
    for (struct timed_piece piece; event_walk_next(&walk, &piece) && task_goes_on(task, 2);) {
        const uint8_t sort = from->samples[piece.sample];
        if (sort & SAMPLE_IS_LEFT_OUT)
            continue;
        add_piece(chart, WHOLE_ROW, piece, sort);
        for (int level = 0; level < LANE_LEVELS && has_lanes; level++) {
            const uint32_t row = row_of(
                chart, from->lanes->of_sets[from->profile->sample_labels.items[piece.sample]].at[level]);
            if (row != NO_ID)
                add_piece(chart, row, piece, sort);
        }
    }
}

const struct chart_cell *chart_row(const struct chart *chart, uint32_t lane)
{
    assert(row_of(chart, lane) != NO_ID);
    return chart->cells + (size_t)row_of(chart, lane) * chart->axis.count;
}

double chart_part_total(const struct chart_cell *cell, enum chart_part part)
{
    double total = 0;
    for (int category = 0; category < CATEGORY_COUNT; category++)
        total += cell->of[part][category];
    return total;
}
