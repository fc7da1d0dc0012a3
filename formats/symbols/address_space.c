#include "formats/symbols/address_space.h"

#include "core/base/sort.h"

static uint32_t starting_below(const struct address_space *space, uint64_t address)
{
    return count_below(space->mappings.items, space->mappings.count, sizeof(struct mapping), address);
}

bool address_space_map(struct address_space *space, struct mapping mapping)
{
    if (mapping.end <= mapping.start)
        return true;
    array_reserve(&space->mappings, space->mappings.count + 2);
    struct mapping *all = space->mappings.items;
    const uint32_t first = starting_below(space, mapping.start), after = starting_below(space, mapping.end);
    struct mapping added[2] = {mapping};
    uint32_t count = 1;
    if (after > 0 && all[after - 1].end > mapping.end) {
        const struct mapping *cut = &all[after - 1];
        added[count++] =
            (struct mapping){mapping.end, cut->end, mapping_position(cut, mapping.end), cut->module};
    }
    if (first > 0)
        all[first - 1].end = MIN_OF(all[first - 1].end, mapping.start);
    memmove(all + first + count, all + after, (space->mappings.count - after) * sizeof *all);
    memcpy(all + first, added, count * sizeof *all);
    space->mappings.count = space->mappings.count - (after - first) + count;
    return space->mappings.count <= MOST_MAPPINGS;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
    const uint32_t after = starting_below(space, address + 1);
    return after && address < space->mappings.items[after - 1].end ? &space->mappings.items[after - 1] : NULL;
}

struct address_space address_space_copy(const struct address_space *space)
{
    struct address_space copy = {0};
    for (uint32_t i = 0; i < space->mappings.count; i++)
        array_push(&copy.mappings, space->mappings.items[i]);
    return copy;
}

void address_space_free(struct address_space *space)
{
    free(space->mappings.items);
    *space = (struct address_space){0};
}
