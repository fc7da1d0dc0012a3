/* Copies a builder. Every string is made anew, since equal strings of one profile have equal pointers. */
#include "core/model/builder_parts.h"

#include <assert.h>

#include "core/base/ids.h"

static void own_string(struct builder *copy, const char **string)
{
    *string = builder_string(copy, text_of(*string));
}

static void copy_functions(struct builder *copy, const struct profile *from)
{
    /* Their names are clean already. */
    assert(!copy->cleaner);
    for (uint32_t i = 0; i < from->functions.count; i++) {
        const struct function *function = profile_function(from, i);
        const uint32_t id = builder_function(
            copy, (struct function_spec){text_of(function->name), text_of(function->module),
                                         text_of(function->file), function->tag, function->line});
        assert(id == i);
        copy->profile->functions.items[id].flags = function->flags;
    }
}

static void copy_frames(struct builder *copy, const struct profile *from)
{
    struct profile *to = copy->profile;
    to->frames = from->frames;
    array_unshare(&to->frames);
    for (uint32_t i = 0; i < to->frames.count; i++)
        own_string(copy, &to->frames.items[i].file);
    for (uint32_t i = NO_MODULE + 1; i < from->modules.count; i++) {
        struct module module = from->modules.items[i];
        own_string(copy, &module.path);
        own_string(copy, &module.build_id);
        own_string(copy, &module.trouble);
        code_store_hold(module.store);
        array_push(&to->modules, module);
    }
}

static void copy_ids(id_list *to, const id_list *from)
{
    free(to->items);
    *to = ids_copy(from);
}

static void copy_samples(struct builder *copy, const struct profile *from)
{
    struct profile *to = copy->profile;
    copy_ids(&to->stacks, &from->stacks);
    copy_ids(&to->stack_starts, &from->stack_starts);
    copy_ids(&to->sample_labels, &from->sample_labels);
    for (uint32_t i = NO_LABELS + 1; i < from->label_sets.count; i++)
        array_push(&to->label_sets, from->label_sets.items[i]);
    for (uint32_t i = 0; i < from->labels.count; i++)
        array_push(&to->labels, (struct label){builder_string(copy, text_of(from->labels.items[i].key)),
                                               builder_string(copy, text_of(from->labels.items[i].value))});
    for (uint32_t i = 0; i < from->metrics.count; i++) {
        struct metric metric = from->metrics.items[i];
        own_string(copy, &metric.name);
        own_string(copy, &metric.unit_word);
        own_string(copy, &metric.about);
        own_string(copy, &metric.measures);
        array_unshare(&metric.values);
        array_push(&to->metrics, metric);
    }
}

struct builder *builder_copy(const struct builder *builder)
{
    const struct profile *from = builder->profile;
    assert(from->body == BODY_STACKS && from->times.tracks.count == 0 && builder->base_scales.count == 0);
    struct builder *copy = builder_new(NULL);
    copy_functions(copy, from);
    copy_frames(copy, from);
    copy_samples(copy, from);
    for (uint32_t i = 0; i < from->notes.count; i++)
        builder_note_as(copy, from->notes.items[i].kind, "%s", from->notes.items[i].text);
    copy->cleaner = builder->cleaner;
    copy->problem = builder->problem;
    copy->inlined = builder->inlined;
    array_unshare(&copy->inlined);
    copy_ids(&copy->pruned, &builder->pruned);
    copy_ids(&copy->prunable, &builder->prunable);
    copy_ids(&copy->orphans, &builder->orphans);
    return copy;
}
