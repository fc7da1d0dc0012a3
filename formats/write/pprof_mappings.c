#include "formats/write/pprof_mappings.h"

#include <assert.h>

#include "core/base/sort.h"
#include "formats/symbols/binary.h"

/* One build that ran from two paths is laid once, so that its costs meet on each instruction. */
static uint32_t lay_module(struct module_layout *layout, const struct module *module)
{
    if (*module->build_id) {
        uint32_t *position = dictionary_value(&layout->build_ids, text_of(module->build_id));
        if (*position != NO_ID)
            return *position;
        *position = layout->laid.count;
    }
    array_push(&layout->laid, (struct laid_module){module, module->mapping});
    return layout->laid.count - 1;
}

/* A module knows one of its mappings, and its code may have had several. */
static void widen(struct code_mapping *mapping, uint64_t offset)
{
    const uint64_t page = offset - offset % PAGE_BYTES;
    if (offset < mapping->offset) {
        const uint64_t before = mapping->offset - page;
        *mapping = (struct code_mapping){mapping->address - MIN_OF(before, mapping->address), page,
                                         mapping->size + before};
    }
    if (offset - mapping->offset >= mapping->size)
        mapping->size = page + PAGE_BYTES - mapping->offset;
}

void layout_add_frame(struct module_layout *layout, const struct frame *frame)
{
    const struct profile *profile = layout->profile;
    if (frame->module == NO_MODULE)
        return;
    if (!layout->positions)
        layout->positions = alloc_ids(profile->modules.count);
    if (layout->positions[frame->module] == NO_ID)
        layout->positions[frame->module] = lay_module(layout, &profile->modules.items[frame->module]);
    struct laid_module *laid = layout_module(layout, frame);
    widen(&laid->mapping, frame->offset);
    laid->has_names |= !(profile_function(profile, frame->function)->flags & FUNCTION_UNNAMED);
}

/* None may start at 0, which readers take for a mapping that was made up. */
void layout_arrange(struct module_layout *layout)
{
    struct keyed *order = alloc(layout->laid.count, sizeof *order);
    for (uint32_t i = 0; i < layout->laid.count; i++)
        order[i] = (struct keyed){layout->laid.items[i].mapping.address, i};
    sort_keyed(order, layout->laid.count);
    uint64_t free_from = PAGE_BYTES;
    for (uint32_t i = 0; i < layout->laid.count; i++) {
        struct code_mapping *mapping = &layout->laid.items[order[i].id].mapping;
        if (mapping->address < free_from)
            mapping->address = free_from - free_from % PAGE_BYTES + PAGE_BYTES;
        free_from = mapping->address + mapping->size;
    }
    free(order);
}

struct laid_module *layout_module(const struct module_layout *layout, const struct frame *frame)
{
    if (frame->module == NO_MODULE)
        return NULL;
    assert(layout->positions[frame->module] != NO_ID);
    return &layout->laid.items[layout->positions[frame->module]];
}

uint64_t layout_address(const struct module_layout *layout, const struct frame *frame)
{
    const struct laid_module *laid = layout_module(layout, frame);
    return laid ? laid->mapping.address + (frame->offset - laid->mapping.offset) : frame->address;
}

void layout_free(struct module_layout *layout)
{
    free(layout->laid.items);
    free(layout->positions);
    dictionary_free(&layout->build_ids);
}
