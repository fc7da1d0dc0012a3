#include "formats/read/flamegraph/folded_samples.h"

#include "core/base/limits.h"
#include "formats/read/flamegraph/folded_frame.h"
#include "formats/read/flamegraph/folded_line.h"

void folded_samples_start(struct folded_samples *samples, struct reader *reader)
{
    *samples = (struct folded_samples){.reader = reader,
                                       .metric = builder_reserve_metric(reader->builder),
                                       .comments = {reader->builder, &samples->frames}};
}

static void split_frames(struct folded_samples *samples, struct text stack)
{
    samples->pending.count = 0;
    while (stack.length && samples->pending.count <= LIMIT_STACK_DEPTH) {
        const struct text frame = scan_frame(&stack);
        if (frame.length)
            array_push(&samples->pending,
                       (struct pending_frame){frame, memo_fingerprint(&samples->frames, frame)});
    }
}

static void push_frames(struct folded_samples *samples, uint32_t part)
{
    for (uint32_t i = 0; i < samples->pending.count; i++) {
        const struct pending_frame *pending = &samples->pending.items[i];
        uint32_t *frame = memo_id_of(&samples->frames, pending->fingerprint);
        if (*frame == NO_ID)
            *frame = builder_frame(samples->reader->builder, folded_frame(pending->text));
        reader_push(samples->reader, *frame);
    }
    if (part != NO_ID)
        comments_place_frames(&samples->comments, part, &samples->reader->stack);
}

/* Takes the labels off the stack, and gives their set for each side. */
static void scan_label_sets(struct folded_samples *samples, struct text *stack, uint32_t sets[SIDES])
{
    struct builder *builder = samples->reader->builder;
    struct thread_spec thread;
    sets[AFTER] = folded_scan_thread(stack, &thread) ? builder_thread(builder, thread) : NO_LABELS;
    sets[BEFORE] = id_map_get(&samples->base_labels, sets[AFTER]);
    if (samples->is_comparison && sets[BEFORE] == NO_ID) {
        sets[BEFORE] = builder_reserve_labels(builder);
        builder_define_thread(builder, sets[BEFORE], thread);
        builder_mark_base(builder, sets[BEFORE], 1);
        id_map_set(&samples->base_labels, sets[AFTER], sets[BEFORE]);
    }
}

/* `part` is one of the comments', or NO_ID for the whole stack. */
static void add_part(struct folded_samples *samples, uint32_t part, const uint32_t sets[SIDES],
                     struct cost weight)
{
    struct reader *reader = samples->reader;
    for (int side = 0; side < SIDES; side++) {
        /* A stack that one side never saw is not among its samples, so that its functions are new or gone. */
        if (weight.on[side] == 0 && (side == BEFORE || weight.on[BEFORE] != 0))
            continue;
        push_frames(samples, part);
        builder_add_value(reader->builder, reader_sample(reader, ROOT_FIRST, sets[side]), samples->metric,
                          weight.on[side]);
        samples->has_fractions |= weight.on[side] != floor(weight.on[side]);
    }
    samples->sum = cost_sum(samples->sum, weight);
}

void folded_samples_add(struct folded_samples *samples, struct text stack, struct cost weight)
{
    struct folded_comments *comments = &samples->comments;
    uint32_t sets[SIDES];
    comments_match_parts(comments, stack, weight);
    scan_label_sets(samples, &stack, sets);
    split_frames(samples, stack);
    if (comments->parts.count == 0)
        add_part(samples, NO_ID, sets, weight);
    for (uint32_t i = 0; i < comments->parts.count && reader_ok(samples->reader); i++)
        add_part(samples, i, sets, comments->parts.items[i].weight);
    comments->parts.count = 0;
}

static void define_plain_metric(const struct folded_samples *samples)
{
    struct builder *builder = samples->reader->builder;
    const struct metric_spec spec = {
        text_of("samples"), UNIT_PLAIN, METRIC_OTHER,
        "The number at the end of each line. The file does not say what it counts."};
    builder_define_metric(builder, samples->metric, spec, 1);
    if (samples->has_fractions)
        return;
    builder_metric_samples(builder, samples->metric, samples->sum.on[AFTER]);
    if (samples->is_comparison)
        builder_metric_base_samples(builder, samples->metric, samples->sum.on[BEFORE]);
}

void folded_samples_finish(struct folded_samples *samples)
{
    if (samples->comments.has_metric)
        comments_define_metric(&samples->comments, samples->metric, samples->sum);
    else
        define_plain_metric(samples);
    comments_free(&samples->comments);
    memo_free(&samples->frames);
    free(samples->pending.items);
    id_map_free(&samples->base_labels);
}
