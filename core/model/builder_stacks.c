/* The part of the builder that takes frames, labels and samples. */
#include "core/model/builder_parts.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/base/id_map.h"
#include "core/base/limits.h"

static struct frame_memo look_up_texts(struct builder *builder, struct frame_spec spec)
{
    const struct text file = spec.file.length ? spec.file : spec.function.file;
    struct buffer name = {0};
    if (spec.function.name.length == 0) {
        if (file.length && spec.line)
            buffer_printf(&name, "%.*s:%" PRIu32, TEXT_ARGS(file), spec.line);
        else
            buffer_printf(&name, "0x%" PRIx64, spec.address);
        spec.function.name = buffer_text(&name);
    }
    const uint32_t function = builder_function(builder, spec.function);
    buffer_free(&name);
    return (struct frame_memo){builder_string(builder, file), function};
}

static struct frame make_frame(struct builder *builder, struct frame_spec spec)
{
    const struct frame_memo found = spec.memo && spec.memo->file ? *spec.memo : look_up_texts(builder, spec);
    if (spec.memo && spec.function.name.length)
        *spec.memo = found;
    if (spec.flags & FRAME_KERNEL)
        builder_flag_function(builder, found.function, FUNCTION_KERNEL);
    struct frame frame = {
        .file = found.file, .function = found.function, .line = spec.line, .flags = spec.flags};
    assert(spec.module < builder->profile->modules.count);
    if (spec.module != NO_MODULE) {
        frame.module = spec.module;
        frame.offset = spec.offset;
    } else if (!spec.address_is_vague) {
        frame.address = spec.address;
    }
    return frame;
}

struct frame_lookup {
    const struct profile *profile;
    struct frame frame;
};

static bool is_frame(const void *key, uint32_t id)
{
    const struct frame_lookup *lookup = key;
    const struct frame *a = &lookup->frame, *b = &lookup->profile->frames.items[id];
    return a->function == b->function && a->line == b->line && a->file == b->file && a->flags == b->flags &&
           a->module == b->module && a->offset == b->offset;
}

static uint32_t append_frame(struct builder *builder, struct frame frame)
{
    array_push(&builder->profile->frames, frame);
    return builder->profile->frames.count - 1;
}

static uint32_t hash_frame(const void *key)
{
    const struct frame *frame = &((const struct frame_lookup *)key)->frame;
    const uint64_t parts[] = {id_pair(frame->function, frame->line), frame->offset,
                              (uintptr_t)frame->file ^ frame->module};
    return hash_bytes(parts, sizeof parts);
}

uint32_t builder_intern_frame(struct builder *builder, struct frame frame)
{
    const struct frame_lookup lookup = {builder->profile, frame};
    const struct owned_kind kind = {1, hash_frame, is_frame};
    uint32_t id = owned_index_find(&builder->frames, kind, frame.function, &lookup);
    if (id == NO_ID) {
        id = append_frame(builder, frame);
        owned_index_add(&builder->frames, kind, frame.function, &lookup, id);
    }
    return id;
}

uint32_t builder_frame(struct builder *builder, struct frame_spec spec)
{
    return builder_intern_frame(builder, make_frame(builder, spec));
}

uint32_t builder_reserve_frame(struct builder *builder)
{
    return append_frame(builder, (struct frame){.file = "", .function = NO_ID});
}

void builder_define_frame(struct builder *builder, uint32_t frame, const struct frame_spec *specs,
                          uint32_t count)
{
    struct profile *profile = builder->profile;
    assert(count >= 1 && frame < profile->frames.count);
    const struct frame outer = make_frame(builder, specs[count - 1]);
    profile->frames.items[frame] = outer;
    if (count == 1)
        return;
    while (builder->inlined.count <= frame)
        array_push(&builder->inlined, (struct range){0, 0});
    builder->inlined.items[frame] = (struct range){profile->frames.count, profile->frames.count + count - 1};
    for (uint32_t i = count - 1; i-- > 0;) {
        struct frame inner = make_frame(builder, specs[i]);
        inner.flags |= FRAME_INLINED;
        inner.module = outer.module;
        inner.offset = outer.offset;
        array_push(&profile->frames, inner);
    }
}

void builder_prune_function(struct builder *builder, uint32_t function)
{
    array_push(&builder->pruned, function);
}

void builder_prune_only(struct builder *builder, uint32_t sample)
{
    array_push(&builder->prunable, sample);
}

void builder_forget_callers(struct builder *builder, uint32_t frame)
{
    array_push(&builder->orphans, frame);
}

uint32_t builder_reserve_labels(struct builder *builder)
{
    array_push(&builder->profile->label_sets, (struct range){0, 0});
    return builder->profile->label_sets.count - 1;
}

void builder_define_labels(struct builder *builder, uint32_t set, const struct label_spec *labels,
                           uint32_t count)
{
    struct profile *profile = builder->profile;
    if (count > LIMIT_LABELS) {
        error_set(&builder->problem, "a sample with more than the limit of %d labels", LIMIT_LABELS);
        return;
    }
    const uint32_t first = profile->labels.count;
    for (uint32_t i = 0; i < count; i++) {
        const struct label label = {builder_string(builder, labels[i].key),
                                    builder_string(builder, labels[i].value)};
        if (*label.value)
            array_push(&profile->labels, label);
    }
    profile->label_sets.items[set] = (struct range){first, profile->labels.count};
}

void builder_define_labels_as(struct builder *builder, uint32_t set, uint32_t other, struct label_spec more)
{
    const struct profile *profile = builder->profile;
    const struct range labels = profile->label_sets.items[other];
    ARRAY(struct label_spec) specs = {0};
    for (uint32_t i = labels.begin; i < labels.end; i++)
        array_push(&specs, (struct label_spec){text_of(profile->labels.items[i].key),
                                               text_of(profile->labels.items[i].value)});
    array_push(&specs, more);
    builder_define_labels(builder, set, specs.items, specs.count);
    free(specs.items);
}

uint32_t builder_labels(struct builder *builder, const struct label_spec *labels, uint32_t count)
{
    struct buffer *key = &builder->scratch;
    buffer_cut(key, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (labels[i].value.length == 0)
            continue;
        const size_t lengths[] = {labels[i].key.length, labels[i].value.length};
        buffer_add(key, (struct text){(const char *)lengths, sizeof lengths});
        buffer_add(key, labels[i].key);
        buffer_add(key, labels[i].value);
    }
    uint32_t *set = memo_id(&builder->label_sets, buffer_text(key));
    if (*set == NO_ID) {
        *set = builder_reserve_labels(builder);
        builder_define_labels(builder, *set, labels, count);
    }
    return *set;
}

bool builder_stacks_fit(struct builder *builder, uint64_t length)
{
    if (length <= builder->stacks_limit)
        return true;
    return error_set(&builder->problem, "the stacks pass the limit of %" PRIu32 " frames that memory allows",
                     builder->stacks_limit);
}

/* Copies the frames to just past the end of the stacks, where they stay only if the sample is new. */
static struct stack stage(struct builder *builder, const id_list *frames, enum stack_order order)
{
    id_list *stacks = &builder->profile->stacks;
    uint32_t depth = frames->count;
    if (depth > LIMIT_STACK_DEPTH)
        error_set(&builder->problem, "a stack deeper than the limit of %d frames", LIMIT_STACK_DEPTH);
    if (builder_problem(builder) || !builder_stacks_fit(builder, (uint64_t)stacks->count + depth))
        depth = 0;
    array_reserve(stacks, (uint64_t)stacks->count + depth + 1);
    uint32_t *to = stacks->items + stacks->count;
    const uint32_t *from = frames->items;
    for (uint32_t i = 0; i < depth; i++)
        to[i] = from[order == ROOT_FIRST ? i : depth - 1 - i];
    return (struct stack){to, depth};
}

uint32_t builder_sample(struct builder *builder, const id_list *frames, enum stack_order order,
                        uint32_t labels)
{
    struct profile *profile = builder->profile;
    const struct stack stack = stage(builder, frames, order);
    const uint32_t sample = profile_sample_count(profile);
    if (!builder->distinct_samples) {
        /* The label set goes after the frames for a moment, so that one fingerprint covers both. */
        profile->stacks.items[profile->stacks.count + stack.depth] = labels;
        uint32_t *equal = memo_id(
            &builder->samples, (struct text){(const char *)stack.frames, (stack.depth + 1) * sizeof labels});
        if (*equal != NO_ID)
            return *equal;
        *equal = sample;
    }
    profile->stacks.count += stack.depth;
    array_push(&profile->stack_starts, profile->stacks.count);
    array_push(&profile->sample_labels, labels);
    return sample;
}

uint32_t builder_sample_as(struct builder *builder, uint32_t other, uint32_t labels)
{
    const struct stack stack = profile_stack(builder->profile, other);
    /* Adding a sample can move the stacks. */
    id_list frames = {0};
    for (uint32_t i = 0; i < stack.depth; i++)
        array_push(&frames, stack.frames[i]);
    const uint32_t sample = builder_sample(builder, &frames, ROOT_FIRST, labels);
    free(frames.items);
    return sample;
}

void builder_add_value(struct builder *builder, uint32_t sample, uint32_t metric, double value)
{
    struct metric *to = &builder->profile->metrics.items[metric];
    while (to->values.count <= sample)
        array_push(&to->values, 0);
    to->values.items[sample] += value;
}

void builder_expect_distinct_samples(struct builder *builder)
{
    builder->distinct_samples = true;
}
