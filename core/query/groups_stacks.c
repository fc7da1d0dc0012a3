/* Groups a body of stacks. A group has one frame, so frames and functions are numbered alike. */
#include "core/query/groups.h"

#include <assert.h>

#include "core/base/id_map.h"
#include "core/base/limits.h"
#include "core/model/builder_parts.h"
#include "core/query/samples.h"
#include "core/runtimes/clues.h"

/* The groups have no roles, so a sample's category goes with its labels. The sides must not share a sample.
 */
static uint32_t label_set_for(struct grouping *grouping, struct id_map *sets, uint32_t sample,
                              enum category category)
{
    const struct profile *from = grouping->view->profile;
    const uint32_t old = from->sample_labels.items[sample];
    const uint64_t key = ((uint64_t)old * CATEGORY_COUNT + category) * SIDES + profile_side(from, sample);
    uint32_t set = id_map_get(sets, key);
    if (set != NO_ID)
        return set;
    const struct range labels = from->label_sets.items[old];
    ARRAY(struct label_spec) specs = {0};
    for (uint32_t i = labels.begin; i < labels.end; i++)
        if (strcmp(from->labels.items[i].key, LABEL_CATEGORY) != 0)
            array_push(&specs, (struct label_spec){text_of(from->labels.items[i].key),
                                                   text_of(from->labels.items[i].value)});
    if (category != CATEGORY_PROGRAM && specs.count < LIMIT_LABELS)
        array_push(&specs, (struct label_spec){text_of(LABEL_CATEGORY), text_of(category_name(category))});
    set = builder_reserve_labels(grouping->builder);
    builder_define_labels(grouping->builder, set, specs.items, specs.count);
    free(specs.items);
    assert(grouping->label_clues.count == set);
    array_push(&grouping->label_clues, category != CATEGORY_PROGRAM ? CLUE_BIT(CLUE_STATED + category) : 0);
    id_map_set(sets, key, set);
    return set;
}

/* For each of the view's frames, that of its group, or NO_ID if it is hidden. */
static uint32_t *add_frames(const struct grouping *grouping)
{
    const struct view *view = grouping->view;
    struct builder *builder = grouping->builder;
    for (uint32_t i = 0; i < builder->profile->functions.count; i++) {
        const struct frame frame = {.file = profile_function(builder->profile, i)->file, .function = i};
        const uint32_t id = builder_intern_frame(builder, frame);
        assert(id == i);
    }
    uint32_t *frames = alloc_ids(view->profile->frames.count);
    for (uint32_t i = 0; i < view->profile->frames.count; i++)
        if (view->frame_functions[i] != NO_ID)
            frames[i] = grouping->of_functions[view->frame_functions[i]];
    return frames;
}

static void group_stack(id_list *to, struct stack stack, const uint32_t *frames)
{
    array_reserve(to, stack.depth);
    uint32_t last = NO_ID, count = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        const uint32_t frame = frames[stack.frames[i]];
        if (frame != NO_ID && frame != last)
            to->items[count++] = last = frame;
    }
    to->count = count;
}

void groups_add_stacks(struct grouping *grouping)
{
    const struct view *view = grouping->view;
    const struct profile *from = view->profile;
    struct builder *builder = grouping->builder;
    struct clues clues = clues_find(from, view->selection.metric);
    uint8_t *frame_clues = marks_by_frame(from, clues.of_functions);
    uint32_t *frames = add_frames(grouping);
    struct id_map sets = {0};
    id_list stack = {0};
    array_push(&grouping->label_clues, 0); /* of NO_LABELS */
    for (uint32_t i = 0; i < profile_sample_count(from); i++) {
        if (!task_goes_on(grouping->task, stack_steps(profile_stack(from, i))))
            break;
        if (!view_keeps(view, i))
            continue;
        group_stack(&stack, profile_stack(from, i), frames);
        const enum category category = sample_category(from, i, frame_clues, clues.of_label_sets);
        const uint32_t sample =
            builder_sample(builder, &stack, ROOT_FIRST, label_set_for(grouping, &sets, i, category));
        for (uint32_t metric = 0; metric < from->metrics.count; metric++)
            builder_add_value(builder, sample, metric, from->metrics.items[metric].values.items[i]);
        if (profile_side(from, i) == AFTER)
            builder->profile->sides[AFTER].end = profile_sample_count(builder->profile);
    }
    free(stack.items);
    id_map_free(&sets);
    free(frames);
    free(frame_clues);
    clues_free(&clues);
}
