#include "formats/symbols/symbol_table.h"

#include "core/base/sort.h"

const char *symbol_table_keep_name(struct symbol_table *table, struct text name)
{
    return dictionary_keep(&table->names, name).start;
}

/* Among aliases the choice is perf's, so that both tools show one name for a function. */
static int compare_symbols(const void *first, const void *second)
{
    const struct symbol *a = first, *b = second;
    if (a->address != b->address)
        return ORDER_OF(a->address, b->address);
    if ((a->size == 0) != (b->size == 0))
        return a->size ? -1 : 1;
    if (a->binding != b->binding)
        return ORDER_OF(a->binding, b->binding);
    int order = ORDER_OF(strspn(a->name, "_"), strspn(b->name, "_"));
    if (order == 0)
        order = ORDER_OF(strlen(b->name), strlen(a->name));
    return order ? order : strcmp(a->name, b->name);
}

void symbol_table_prepare(struct symbol_table *table)
{
    struct symbol *symbols = table->symbols.items;
    sort_items(symbols, table->symbols.count, sizeof *symbols, compare_symbols);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->symbols.count; i++) {
        const uint64_t distance = kept ? symbols[i].address - symbols[kept - 1].address : UINT64_MAX;
        const bool is_inner_label = kept && symbols[i].size == 0 && distance < symbols[kept - 1].size;
        if (distance > 0 && !is_inner_label)
            symbols[kept++] = symbols[i];
    }
    table->symbols.count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        const uint64_t end = MIN_OF(symbols[i].limit, i + 1 < kept ? symbols[i + 1].address : UINT64_MAX);
        if (symbols[i].size == 0 && end > symbols[i].address)
            symbols[i].size = end - symbols[i].address;
    }
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    const uint32_t after =
        count_below(table->symbols.items, table->symbols.count, sizeof(struct symbol), address + 1);
    const struct symbol *symbol = after ? &table->symbols.items[after - 1] : NULL;
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

const struct symbol *symbol_table_named(const struct symbol_table *table, const char *name)
{
    for (uint32_t i = 0; i < table->symbols.count; i++)
        if (strcmp(table->symbols.items[i].name, name) == 0)
            return &table->symbols.items[i];
    return NULL;
}

void symbol_table_free(struct symbol_table *table)
{
    free(table->symbols.items);
    dictionary_free(&table->names);
    *table = (struct symbol_table){0};
}
