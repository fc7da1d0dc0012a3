/* Names a module's frames from its binary: the symbol, and the functions inlined into it. */
#include "formats/symbols/modules.h"

#include "core/util/sort.h"
#include "formats/symbols/lines.h"

struct inlined {
    const char *name;
    struct source_place call;
    uint32_t outer; /* the one that it is inlined into, or NO_ID */
};

struct naming {
    struct symbolizer *symbolizer;
    struct module *module;
    struct symbol_table table;
    bool has_source;

    /* The sites that lie in a symbol, in the order of their addresses in the binary. */
    ARRAY(struct keyed) sites;
    uint32_t *innermost; /* for each of those, a position in `inlined`, or NO_ID */
    ARRAY(struct inlined) inlined;
    struct dictionary files;
    struct dictionary namesakes; /* to the first symbol of each name */
    ARRAY(struct frame_spec) specs;
};

static bool address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    for (uint32_t i = 0; i < binary->segments.count; i++) {
        const struct segment *segment = &binary->segments.items[i];
        if (segment->is_code && offset - segment->offset < segment->file_size) {
            *address = segment->address + (offset - segment->offset);
            return true;
        }
    }
    return false;
}

static void gather_sites(struct naming *naming, const struct binary *binary, uint64_t shift)
{
    for (uint32_t i = 0; i < naming->module->sites.count; i++) {
        uint64_t address = naming->module->sites.items[i].position - shift;
        if ((naming->module->kind != MODULE_FILE || address_of_offset(binary, address, &address)) &&
            symbol_table_find(&naming->table, address))
            array_push(&naming->sites, (struct keyed){address, i});
    }
    sort_keyed(naming->sites.items, naming->sites.count);
}

static void keep_inlined(void *context, uint32_t which, const char *name, struct source_place call)
{
    struct naming *naming = context;
    const uint32_t file = dictionary_add(&naming->files, call.file);
    call.file = dictionary_key(&naming->files, file);
    array_push(&naming->inlined, (struct inlined){name, call, naming->innermost[which]});
    naming->innermost[which] = naming->inlined.count - 1;
}

static bool find_inlined(struct naming *naming, struct binary *binary)
{
    const struct reader *reader = naming->symbolizer->reader;
    uint64_t *addresses = alloc(naming->sites.count, sizeof *addresses);
    for (uint32_t i = 0; i < naming->sites.count; i++)
        addresses[i] = naming->sites.items[i].key;
    naming->innermost = alloc_ids(naming->sites.count);
    const struct address_query query = {addresses, naming->sites.count, keep_inlined, naming,
                                        reader->options->progress};
    const bool done = binary_find_inlined(binary, &query);
    free(addresses);
    return done || error_set(reader->error, "cancelled");
}

/* Static functions of different source files can share a name. */
static uint32_t tag_of(struct naming *naming, const struct symbol *symbol)
{
    const uint32_t number = (uint32_t)(symbol - naming->table.symbols.items);
    uint32_t *first = dictionary_value(&naming->namesakes, text_of(symbol->name));
    if (*first == NO_ID)
        *first = number;
    return number - *first;
}

static void define_site(struct naming *naming, uint32_t which)
{
    const uint64_t address = naming->sites.items[which].key;
    struct site *site = &naming->module->sites.items[naming->sites.items[which].id];
    const struct symbol *symbol = symbol_table_find(&naming->table, address);
    struct source_place place = {0};
    naming->specs.count = 0;
    for (uint32_t at = naming->innermost[which];; at = naming->inlined.items[at].outer) {
        const char *name = at == NO_ID ? symbol->name : naming->inlined.items[at].name;
        struct frame_spec spec = module_frame(naming->module, site, text_of(name));
        spec.file = place.file;
        spec.line = place.line;
        array_push(&naming->specs, spec);
        if (at == NO_ID)
            break;
        place = naming->inlined.items[at].call;
    }
    array_last(&naming->specs).function.tag = tag_of(naming, symbol);
    if (naming->has_source && line_index_add(naming->symbolizer->lines, naming->specs.items, address))
        naming->specs.items[0].flags |= FRAME_LINE_PENDING;
    module_define(naming->symbolizer, site, naming->specs.items, naming->specs.count);
}

/* The kernel runs at a random distance from the addresses in its file. */
static bool find_shift(const struct naming *naming, uint64_t *shift)
{
    *shift = 0;
    if (naming->module->kind != MODULE_KERNEL)
        return true;
    const struct symbol *anchor =
        symbol_table_named(&naming->table, buffer_string(&naming->symbolizer->kernel_anchor));
    *shift = anchor ? naming->module->identity.start - anchor->address : 0;
    return anchor && naming->module->identity.start;
}

static bool name_sites(struct naming *naming, struct binary *binary, const char *path)
{
    struct symbolizer *symbolizer = naming->symbolizer;
    const bool is_whole = binary_read_symbols(binary, &naming->table);
    uint64_t shift;
    if (!find_shift(naming, &shift))
        return false;
    naming->module->is_refused = false;
    buffer_cut(&naming->module->problem, 0);
    if (is_whole)
        module_explain(naming->module, "No symbol covers those addresses.");
    else
        module_explain(naming->module, "It is stripped: install its debug symbols, or give an unstripped "
                                       "copy with --exe.");
    symbol_table_prepare(&naming->table);
    gather_sites(naming, binary, shift);
    if (naming->sites.count == 0 || !find_inlined(naming, binary))
        return true;
    naming->has_source = binary_has_source(binary);
    if (naming->has_source && !symbolizer->lines)
        symbolizer->lines = line_index_new(symbolizer->reader->builder);
    if (naming->has_source)
        line_index_add_binary(symbolizer->lines, path, binary);
    for (uint32_t i = 0; i < naming->sites.count; i++)
        define_site(naming, i);
    return true;
}

bool name_from_binary(struct symbolizer *symbolizer, struct module *module)
{
    struct buffer path = {0};
    struct naming naming = {symbolizer, module};
    struct binary *binary = module_locate(symbolizer, module, &path);
    const bool found = binary && name_sites(&naming, binary, buffer_string(&path));
    if (binary != symbolizer->executable)
        binary_close(binary);
    symbol_table_free(&naming.table);
    free(naming.sites.items);
    free(naming.innermost);
    free(naming.inlined.items);
    free(naming.specs.items);
    dictionary_free(&naming.files);
    dictionary_free(&naming.namesakes);
    buffer_free(&path);
    return found;
}
