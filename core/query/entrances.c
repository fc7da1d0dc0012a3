#include "core/query/entrances.h"

#include "core/query/samples.h"

struct entrances entrances_new(const struct view *view)
{
    struct entrances entrances = {view->profile, clues_find(view->profile, view->selection.metric)};
    entrances.frame_clues = marks_by_frame(view->profile, entrances.clues.of_functions);
    return entrances;
}

void entrances_free(struct entrances *entrances)
{
    clues_free(&entrances->clues);
    free(entrances->frame_clues);
}

static uint32_t function_at(const struct profile *profile, struct stack stack, uint32_t at)
{
    return profile->frames.items[stack.frames[at]].function;
}

static bool has_trait(const struct profile *profile, struct stack stack, uint32_t at, enum trait trait)
{
    return function_role(profile_function(profile, function_at(profile, stack, at)))->traits & trait;
}

static uint32_t most_telling(const struct profile *profile, struct stack stack, uint32_t entry)
{
    if (has_trait(profile, stack, entry, TRAIT_INNER_LOCK)) {
        for (uint32_t at = entry; at-- > 0;)
            if (has_trait(profile, stack, at, TRAIT_OPERATION))
                return at;
        return entry;
    }
    uint32_t at = entry;
    while (at < stack.depth && has_trait(profile, stack, at, TRAIT_GLUE))
        at++;
    /* If the stack ends there, what came before says more. */
    return at < stack.depth ? at : MAX_OF(entry, 1) - 1;
}

struct entrance entrance_of(const struct entrances *entrances, uint32_t sample)
{
    const struct profile *profile = entrances->profile;
    struct entrance entrance = {
        sample_category(profile, sample, entrances->frame_clues, entrances->clues.of_label_sets), NO_ID};
    if (entrance.category == CATEGORY_PROGRAM)
        return entrance;
    const struct stack stack = profile_stack(profile, sample);
    entrance.is_in_kernel = entrance.category == CATEGORY_KERNEL;
    for (uint32_t at = 0; at < stack.depth; at++) {
        const enum category category = clue_category(entrances->frame_clues[stack.frames[at]]);
        entrance.is_in_kernel |= category == CATEGORY_KERNEL;
        if (category == entrance.category && entrance.function == NO_ID)
            entrance.function = function_at(profile, stack, most_telling(profile, stack, at));
    }
    return entrance;
}
