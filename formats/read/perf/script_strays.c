/* A holder's module is, on the first of this evidence that there is:
 *   1. that of the one function with its name elsewhere in the text;
 *   2. that of a caller or callee within a page of it;
 *   3. for an address in memory, the one module that has code on both sides of it;
 *   4. the one module that has debug information, without which perf marks nothing, and code around there.
 * Addresses alone would not do, since newer perfs print offsets, and those of all modules overlap. */
#include "formats/read/perf/script_strays.h"

#include "core/base/ids.h"
#include "formats/read/perf/chain.h"
#include "formats/symbols/binary.h"

enum {
    MOST_CANDIDATES = 256, /* each is tried for each holder */
    FARTHEST_BEYOND = 1 << 20,
    WIDEST_MODULE = 1 << 30,
};

/* The lowest and highest address that the text has for a module. */
struct module_extent {
    uint64_t low, high;
    bool has_debug_information;
};

struct module_evidence {
    const struct profile *profile;
    const address_list *addresses;
    struct dictionary modules; /* numbered as `extents` is */
    ARRAY(struct module_extent) extents;
    id_list in_memory, with_debug_information; /* modules */
    struct dictionary namesakes;               /* from a name to a module, or SEVERAL_IDS */
    struct dictionary neighbours;              /* likewise */
};

void strays_add(struct strays *strays, struct stray stray)
{
    stray.spec.function.name = dictionary_keep(&strays->texts, stray.spec.function.name);
    stray.spec.function.file = dictionary_keep(&strays->texts, stray.spec.function.file);
    stray.spec.file = dictionary_keep(&strays->texts, stray.spec.file);
    id_map_set(&strays->positions, stray.frame, strays->list.count);
    array_push(&strays->list, stray);
}

const struct stray *strays_find(const struct strays *strays, uint32_t frame)
{
    const uint32_t position = id_map_get(&strays->positions, frame);
    return position == NO_ID ? NULL : &strays->list.items[position];
}

static void vote(struct dictionary *votes, struct text name, uint32_t module)
{
    id_offer(dictionary_value(votes, name), module);
}

static uint32_t winner(struct dictionary *votes, struct text name)
{
    const uint32_t chosen = *dictionary_value(votes, name);
    return chosen == SEVERAL_IDS ? NO_ID : chosen;
}

/* NO_ID for a stray too. */
static uint32_t module_of_frame(struct module_evidence *evidence, uint32_t frame)
{
    const uint32_t function = frame == NO_ID ? NO_ID : evidence->profile->frames.items[frame].function;
    if (function == NO_ID || !*profile_function(evidence->profile, function)->module)
        return NO_ID;
    const uint32_t module =
        dictionary_add(&evidence->modules, text_of(profile_function(evidence->profile, function)->module));
    if (module == evidence->extents.count)
        array_push(&evidence->extents, (struct module_extent){.low = UINT64_MAX});
    return module;
}

static void survey_frames(struct module_evidence *evidence)
{
    for (uint32_t i = 0; i < evidence->addresses->count; i++) {
        const uint32_t module = module_of_frame(evidence, i);
        if (module == NO_ID)
            continue;
        const struct frame *frame = &evidence->profile->frames.items[i];
        struct module_extent *extent = &evidence->extents.items[module];
        extent->low = MIN_OF(extent->low, evidence->addresses->items[i]);
        extent->high = MAX_OF(extent->high, evidence->addresses->items[i]);
        extent->has_debug_information |= (frame->flags & FRAME_INLINED) != 0;
        vote(&evidence->namesakes, text_of(profile_function(evidence->profile, frame->function)->name),
             module);
    }
}

static void ask_neighbours(struct module_evidence *evidence, const struct stray *holder)
{
    for (size_t i = 0; i < COUNT_OF(holder->neighbours); i++) {
        const uint32_t module = module_of_frame(evidence, holder->neighbours[i]);
        if (module == NO_ID)
            continue;
        const uint64_t theirs = evidence->addresses->items[holder->neighbours[i]],
                       ours = holder->spec.address;
        if (MAX_OF(theirs, ours) - MIN_OF(theirs, ours) < PAGE_BYTES)
            vote(&evidence->neighbours, holder->spec.function.name, module);
    }
}

static uint32_t module_of_name(struct module_evidence *evidence, struct text name)
{
    const uint32_t module = winner(&evidence->namesakes, name);
    return module != NO_ID ? module : winner(&evidence->neighbours, name);
}

static void list_candidates(struct module_evidence *evidence, const struct strays *strays)
{
    for (uint32_t i = 0; i < strays->list.count; i++) {
        const struct stray *stray = &strays->list.items[i];
        const uint32_t module = module_of_name(evidence, stray->spec.function.name);
        if (stray->holder == stray->frame && module != NO_ID)
            evidence->extents.items[module].has_debug_information = true;
    }
    for (uint32_t i = 0; i < evidence->extents.count; i++) {
        const struct module_extent *extent = &evidence->extents.items[i];
        /* One that is any wider was at different addresses in several processes. */
        if (extent->high - extent->low > WIDEST_MODULE)
            continue;
        if (!perf_may_be_offset(extent->low))
            array_push(&evidence->in_memory, i);
        if (extent->has_debug_information)
            array_push(&evidence->with_debug_information, i);
    }
}

/* A module may go on past what was sampled of it, by as much again. */
static bool may_hold(const struct module_extent *extent, uint64_t address, uint64_t widest_margin)
{
    const uint64_t margin = MIN_OF(extent->high - extent->low, widest_margin);
    if (address < extent->low)
        return extent->low - address <= margin;
    return address <= extent->high || address - extent->high <= margin;
}

static uint32_t only_module_at(const struct module_evidence *evidence, const id_list *candidates,
                               uint64_t address, uint64_t widest_margin)
{
    if (candidates->count > MOST_CANDIDATES)
        return NO_ID;
    uint32_t module = NO_ID;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (!may_hold(&evidence->extents.items[candidates->items[i]], address, widest_margin))
            continue;
        if (module != NO_ID)
            return NO_ID;
        module = candidates->items[i];
    }
    return module;
}

static uint32_t module_of_holder(struct module_evidence *evidence, const struct stray *holder)
{
    uint32_t module = module_of_name(evidence, holder->spec.function.name);
    if (module == NO_ID)
        module = only_module_at(evidence, &evidence->in_memory, holder->spec.address, 0);
    if (module == NO_ID)
        module = only_module_at(evidence, &evidence->with_debug_information, holder->spec.address,
                                FARTHEST_BEYOND);
    return module;
}

void strays_define(const struct strays *strays, struct builder *builder, const address_list *addresses)
{
    if (strays->list.count == 0)
        return;
    struct module_evidence evidence = {builder_profile(builder), addresses};
    survey_frames(&evidence);
    for (uint32_t i = 0; i < strays->list.count; i++)
        if (strays->list.items[i].holder == strays->list.items[i].frame)
            ask_neighbours(&evidence, &strays->list.items[i]);
    list_candidates(&evidence, strays);
    for (uint32_t i = 0; i < strays->list.count; i++) {
        const struct stray *stray = &strays->list.items[i];
        struct frame_spec spec = stray->spec;
        uint32_t module = module_of_holder(&evidence, strays_find(strays, stray->holder));
        if (module == NO_ID)
            module = winner(&evidence.namesakes, spec.function.name);
        if (module != NO_ID)
            spec.function.module = dictionary_key(&evidence.modules, module);
        builder_define_frame(builder, stray->frame, &spec, 1);
    }
    dictionary_free(&evidence.modules);
    free(evidence.extents.items);
    free(evidence.in_memory.items);
    free(evidence.with_debug_information.items);
    dictionary_free(&evidence.namesakes);
    dictionary_free(&evidence.neighbours);
}

void strays_free(struct strays *strays)
{
    free(strays->list.items);
    id_map_free(&strays->positions);
    dictionary_free(&strays->texts);
}
