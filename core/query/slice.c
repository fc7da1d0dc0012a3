#include "core/query/slice.h"

#include "core/model/capability.h"
#include "core/query/ranges.h"

typedef ARRAY(struct span) span_list;

/* The part of the run on one side. */
struct part {
    span_list spans;
    double **values; /* for each metric, and each sample of the whole */
    double *events;  /* how many each metric has */
    bool *is_seen;   /* for each sample */
};

struct time_choice time_choice_of(const struct profile *profile, const struct filter *filters, uint32_t count)
{
    struct time_choice choice = {NO_ID, NO_ID, ALL_TIME};
    for (uint32_t i = 0; i < count; i++) {
        if (filters[i].subject != SUBJECT_TIME)
            continue;
        if (filters[i].verb == FILTER_COMPARE) {
            choice.is_against_rest = true;
            continue;
        }
        choice.last = i;
        if (filters[i].verb == FILTER_FOCUS || filters[i].verb == FILTER_RECENT) {
            choice.is_recent = filters[i].verb == FILTER_RECENT;
            choice.range = choice.is_recent ? range_recent(&profile->times)
                                            : range_parse(filters[i].text, profile->times.base);
            choice.range_filter = i;
        }
    }
    choice.is_against_rest &= choice.range_filter != NO_ID;
    return choice;
}

static void subtract(span_list *spans, struct span gap)
{
    span_list left = {0};
    for (uint32_t i = 0; i < spans->count; i++) {
        const struct span span = spans->items[i];
        if (span.begin < gap.begin)
            array_push(&left, (struct span){span.begin, fmin(span.end, gap.begin)});
        if (span.end > gap.end)
            array_push(&left, (struct span){fmax(span.begin, gap.end), span.end});
    }
    free(spans->items);
    *spans = left;
}

static span_list spans_of(const struct filtering *filtering, struct span range, enum side side)
{
    span_list spans = {0};
    array_push(&spans, side == AFTER ? range : ALL_TIME);
    if (side == BEFORE)
        subtract(&spans, range);
    for (uint32_t i = 0; i < filtering->count; i++)
        if (filtering->filters[i].subject == SUBJECT_TIME && filtering->filters[i].verb == FILTER_DROP)
            subtract(&spans, range_parse(filtering->filters[i].text, filtering->profile->times.base));
    return spans;
}

/* In the proportions of the whole run, and in whole numbers with the same sum. */
static void share_out(const struct metric *metric, struct range run, double *values, bool *is_seen)
{
    const double amount = values[run.begin];
    double whole = 0, passed = 0, given = 0;
    for (uint32_t i = run.begin; i < run.end; i++)
        whole += metric->values.items[i];
    for (uint32_t i = run.begin; i < run.end && whole > 0; i++) {
        passed += metric->values.items[i];
        values[i] = round(amount * (passed / whole)) - given;
        given += values[i];
        is_seen[i] |= values[i] > 0;
    }
}

static void weigh(struct part *part, const struct profile *whole, uint32_t metric, struct task *task)
{
    double *values = part->values[metric] = alloc_zeroed(profile_sample_count(whole), sizeof *values);
    for (uint32_t i = 0; i < part->spans.count; i++) {
        struct event_walk walk = walk_events(whole, metric, part->spans.items[i]);
        for (struct timed_piece piece; event_walk_next(&walk, &piece) && task_goes_on(task, 1);) {
            values[piece.sample] += piece.weight;
            part->is_seen[piece.sample] = true;
            part->events[metric]++;
        }
    }
    for (uint32_t i = 0; i < whole->times.sharers.count; i++)
        share_out(&whole->metrics.items[metric], whole->times.sharers.items[i], values, part->is_seen);
}

static struct part part_new(const struct filtering *filtering, struct span range, enum side side)
{
    const struct profile *whole = filtering->profile;
    struct part part = {spans_of(filtering, range, side), alloc(whole->metrics.count, sizeof *part.values),
                        alloc_zeroed(whole->metrics.count, sizeof *part.events),
                        alloc_zeroed(profile_sample_count(whole), sizeof *part.is_seen)};
    for (uint32_t i = 0; i < whole->metrics.count; i++)
        weigh(&part, whole, i, filtering->task);
    return part;
}

static void part_free(struct part *part, uint32_t metrics)
{
    for (uint32_t i = 0; i < metrics; i++)
        free(part->values[i]);
    free(part->spans.items);
    free(part->values);
    free(part->events);
    free(part->is_seen);
}

/* Its metrics have no values yet. */
static struct profile *borrow(const struct profile *whole)
{
    struct profile *slice = alloc(1, sizeof *slice);
    *slice = *whole;
    slice->totals = NULL;
    slice->metrics.items = alloc(whole->metrics.count, sizeof *slice->metrics.items);
    for (uint32_t i = 0; i < whole->metrics.count; i++) {
        struct metric *metric = &slice->metrics.items[i];
        *metric = whole->metrics.items[i];
        metric->values.items = NULL;
        metric->values.count = metric->values.capacity = 0;
        for (uint32_t use = 0; use < metric->tracks.count; use++)
            metric->is_estimate |= whole->times.tracks.items[metric->tracks.items[use].track].is_rough;
        metric->tracks = (track_uses){0};
    }
    return slice;
}

static void take_values(struct profile *slice, struct part *part, struct selection *selection)
{
    const uint32_t count = profile_sample_count(slice);
    for (uint32_t i = 0; i < slice->metrics.count; i++) {
        slice->metrics.items[i].values.items = part->values[i];
        slice->metrics.items[i].values.count = count;
        part->values[i] = NULL;
    }
    selection->dropped = alloc(count, sizeof *selection->dropped);
    for (uint32_t i = 0; i < count; i++)
        selection->dropped[i] = !part->is_seen[i];
}

static void stand_alone(struct profile *slice, const struct part *part, struct span range)
{
    slice->duration = slice->times.base == BY_CLOCK ? slice->times.end - range.begin : UNKNOWN;
    slice->busy = UNKNOWN;
    for (uint32_t id = 0; id < slice->metrics.count; id++) {
        struct metric *metric = &slice->metrics.items[id];
        metric->total.on[AFTER] = 0;
        for (uint32_t i = 0; i < metric->values.count; i++)
            metric->total.on[AFTER] += metric->values.items[i];
        metric->samples.on[AFTER] = is_known(metric->samples.on[AFTER]) ? part->events[id] : UNKNOWN;
    }
}

static void start_comparison(struct profile *slice)
{
    slice->base = "the rest";
    slice->stacks = slice->stack_starts = slice->sample_labels = (id_list){0};
    array_reserve(&slice->stacks, 1);
    array_push(&slice->stack_starts, 0);
}

static void copy_sample(struct profile *slice, const struct profile *whole, uint32_t sample)
{
    const struct stack stack = profile_stack(whole, sample);
    array_reserve(&slice->stacks, (uint64_t)slice->stacks.count + stack.depth);
    memcpy(slice->stacks.items + slice->stacks.count, stack.frames, stack.depth * sizeof *stack.frames);
    slice->stacks.count += stack.depth;
    array_push(&slice->stack_starts, slice->stacks.count);
    array_push(&slice->sample_labels, whole->sample_labels.items[sample]);
}

static void add_side(struct profile *slice, const struct filtering *filtering, const struct part *part,
                     enum side side)
{
    const struct profile *whole = filtering->profile;
    slice->sides[side].begin = profile_sample_count(slice);
    for (uint32_t i = 0; i < profile_sample_count(whole) && task_goes_on(filtering->task, 8); i++)
        if (part->is_seen[i])
            copy_sample(slice, whole, i);
    slice->sides[side].end = profile_sample_count(slice);
    for (uint32_t id = 0; id < slice->metrics.count; id++) {
        struct metric *metric = &slice->metrics.items[id];
        metric->total.on[side] = 0;
        metric->samples.on[side] =
            is_known(whole->metrics.items[id].samples.on[AFTER]) ? part->events[id] : UNKNOWN;
        for (uint32_t i = 0; i < profile_sample_count(whole); i++) {
            if (part->is_seen[i]) {
                array_push(&metric->values, part->values[id][i]);
                metric->total.on[side] += part->values[id][i];
            }
        }
    }
}

struct profile *slice_new(const struct filtering *filtering)
{
    const struct profile *whole = filtering->profile;
    if (!range_is_possible(whole, filtering->selection->metric, filtering->error))
        return NULL;
    const struct time_choice choice = time_choice_of(whole, filtering->filters, filtering->count);
    struct profile *slice = borrow(whole);
    if (choice.is_against_rest)
        start_comparison(slice);
    for (int side = AFTER; side < profile_side_count(slice); side++) {
        struct part part = part_new(filtering, choice.range, (enum side)side);
        if (side == AFTER && !choice.is_recent && part.events[filtering->selection->metric] == 0)
            *filtering->unmatched = choice.last;
        if (choice.is_against_rest)
            add_side(slice, filtering, &part, (enum side)side);
        else
            take_values(slice, &part, filtering->selection);
        if (choice.is_recent && !choice.is_against_rest)
            stand_alone(slice, &part, choice.range);
        part_free(&part, whole->metrics.count);
    }
    if (!filtering->task->is_cancelled)
        return slice;
    slice_free(slice);
    return NULL;
}

void slice_free(struct profile *slice)
{
    if (!slice)
        return;
    for (uint32_t i = 0; i < slice->metrics.count; i++)
        free(slice->metrics.items[i].values.items);
    free(slice->metrics.items);
    if (profile_has(slice, HAS_TWO_SIDES)) {
        free(slice->stacks.items);
        free(slice->stack_starts.items);
        free(slice->sample_labels.items);
    }
    free(slice);
}
