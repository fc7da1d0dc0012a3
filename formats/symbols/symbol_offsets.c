/* Finds code that the profiler gave as a symbol and an offset. Its addresses would not do: by version,
 * perf prints offsets in the file or addresses in memory. They agree with the symbol's within a page,
 * though, which tells static functions of one name apart. */
#include "formats/symbols/symbolizer_parts.h"

/* Returns NO_POSITION unless exactly one address fits. */
static uint64_t find_address(const struct address_lookup *lookup, const struct symbol_table *table,
                             uint32_t first, const uint32_t *next)
{
    uint64_t found = NO_POSITION;
    for (uint32_t at = first; at != NO_ID; at = next[at]) {
        const uint64_t address = table->symbols.items[at].address + lookup->position;
        if ((address - lookup->address) % PAGE_BYTES != 0 || address == found)
            continue;
        if (found != NO_POSITION)
            return NO_POSITION;
        found = address;
    }
    return found;
}

void resolve_symbol_offsets(struct recorded_module *module, const struct symbol_table *table)
{
    struct dictionary wanted = {0}; /* to the first symbol of each name */
    for (uint32_t i = 0; i < module->lookups.count; i++)
        if (module->lookups.items[i].symbol)
            dictionary_add(&wanted, text_of(module->lookups.items[i].symbol));
    if (wanted.entries.count == 0)
        return;
    uint32_t *next = alloc_ids(table->symbols.count);
    for (uint32_t i = 0; i < table->symbols.count; i++) {
        const uint32_t name = dictionary_find(&wanted, text_of(table->symbols.items[i].name));
        if (name != NO_ID) {
            next[i] = wanted.entries.items[name].value;
            wanted.entries.items[name].value = i;
        }
    }
    for (uint32_t i = 0; i < module->lookups.count; i++) {
        struct address_lookup *lookup = &module->lookups.items[i];
        if (lookup->symbol)
            lookup->position =
                find_address(lookup, table, *dictionary_value(&wanted, text_of(lookup->symbol)), next);
    }
    free(next);
    dictionary_free(&wanted);
}
