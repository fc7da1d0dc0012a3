/* The part of the builder that takes over the samples of a finished profile. They move a piece at a time, so
 * that memory never holds them twice. */
#include "core/model/builder_parts.h"

enum { PIECE_FRAMES = 1 << 20 };

struct renumbering {
    const uint32_t *frames, *from;
    uint32_t *to;
};

static void renumber(void *context, unsigned part, struct range positions, struct task *task)
{
    (void)part;
    (void)task;
    const struct renumbering all = *(const struct renumbering *)context;
    for (uint32_t i = positions.begin; i < positions.end; i++)
        all.to[i] = all.frames[all.from[i]];
}

static void move_frames(struct renumbering renumbering, struct range positions)
{
    struct task task = {0};
    const unsigned parts = parallel_parts(&task, range_length(positions), 0);
    parallel_run((struct parallel_loop){positions, parts, renumber, &renumbering, .is_in_order = true},
                 &task);
}

static void take_stacks(id_list *to, id_list *from, const uint32_t *frames)
{
    if (to->count == 0) {
        free(to->items);
        *to = *from;
        move_frames((struct renumbering){frames, to->items, to->items}, (struct range){0, to->count});
    } else {
        const uint32_t first = to->count;
        to->count += from->count;
        array_reserve(to, to->count);
        for (uint32_t end = from->count, begin; end > 0; end = begin) {
            begin = end - MIN_OF(end, PIECE_FRAMES);
            move_frames((struct renumbering){frames, from->items, to->items + first},
                        (struct range){begin, end});
            from->items = alloc_resize(from->items, begin, sizeof *from->items);
        }
        free(from->items);
    }
    *from = (id_list){0};
}

static void take_values(struct metric *to, const struct metric *from)
{
    array_reserve(&to->values, (uint64_t)to->values.count + from->values.count);
    for (uint32_t i = 0; i < from->values.count; i++)
        to->values.items[to->values.count++] = from->values.items[i];
}

static void forget_samples(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        array_free(&profile->metrics.items[i].values);
    array_free(&profile->stack_starts);
    array_free(&profile->sample_labels);
}

void builder_take_samples(struct builder *builder, const struct lent_samples *lent)
{
    struct profile *to = builder->profile, *from = lent->from;
    if (!builder_stacks_fit(builder, (uint64_t)to->stacks.count + from->stacks.count))
        return;
    for (uint32_t i = 0; i < profile_sample_count(from); i++) {
        array_push(&to->stack_starts, to->stacks.count + from->stack_starts.items[i + 1]);
        array_push(&to->sample_labels, lent->label_sets[from->sample_labels.items[i]]);
    }
    for (uint32_t i = 0; i < to->metrics.count; i++)
        take_values(&to->metrics.items[i], &from->metrics.items[lent->metrics[i]]);
    forget_samples(from);
    take_stacks(&to->stacks, &from->stacks, lent->frames);
}
