#include "formats/read/flamegraph/folded_samples.h"

#include "core/base/limits.h"
#include "core/base/scan.h"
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
        const struct text frame = scan_item(&stack, ';');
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

static uint32_t base_labels(struct folded_samples *samples, uint32_t labels)
{
    struct builder *builder = samples->reader->builder;
    uint32_t set = id_map_get(&samples->base_labels, labels);
    if (set == NO_ID) {
        set = builder_reserve_labels(builder);
        builder_define_labels_as(builder, set, labels, (struct label_spec){0});
        builder_mark_base(builder, set, 1);
        id_map_set(&samples->base_labels, labels, set);
    }
    return set;
}

/* An export has no threads, so a part has no other label. */
static uint32_t labels_of_part(const struct folded_samples *samples, const struct stack_part *part,
                               uint32_t labels)
{
    if (part->category == CATEGORY_COUNT)
        return labels;
    const struct label_spec label = {text_of(LABEL_CATEGORY), text_of(category_name(part->category))};
    return builder_labels(samples->reader->builder, &label, 1);
}

/* `part` is one of the comments', or NO_ID for the whole stack. */
static void add_part(struct folded_samples *samples, uint32_t part, uint32_t labels, struct cost weight)
{
    struct reader *reader = samples->reader;
    const uint32_t sets[SIDES] = {
        [AFTER] = labels, [BEFORE] = samples->is_comparison ? base_labels(samples, labels) : NO_ID};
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
    struct thread_spec thread;
    comments_match_parts(comments, stack, weight);
    const uint32_t labels =
        folded_scan_thread(&stack, &thread) ? builder_thread(samples->reader->builder, thread) : NO_LABELS;
    split_frames(samples, stack);
    if (comments->parts.count == 0)
        add_part(samples, NO_ID, labels, weight);
    for (uint32_t i = 0; i < comments->parts.count && reader_ok(samples->reader); i++) {
        const struct stack_part *part = &comments->parts.items[i];
        add_part(samples, i, labels_of_part(samples, part, labels), part->weight);
    }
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
