/* Names a module's frames from its binary: the symbol, and the functions inlined into it. */
#include "formats/symbols/modules.h"

#include "core/base/sort.h"
#include "formats/symbols/declared.h"
#include "formats/symbols/lines.h"
#include "formats/symbols/names.h"

struct inlined {
    uint32_t function; /* in `declared` */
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
    uint32_t *outermost; /* and one in `declared`, or NO_ID */
    ARRAY(struct inlined) inlined;
    struct declared_functions declared;
    struct dictionary files;
    uint32_t *ranks; /* of the symbols among their namesakes */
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
        const struct site *site = &naming->module->sites.items[i];
        const bool is_offset = naming->module->kind == MODULE_FILE && !site->symbol;
        uint64_t address = site->position - shift;
        if ((!is_offset || address_of_offset(binary, address, &address)) &&
            symbol_table_find(&naming->table, address))
            array_push(&naming->sites, (struct keyed){address, i});
    }
    sort_keyed(naming->sites.items, naming->sites.count);
}

static uint32_t meet_function(void *context, const struct source_function *function)
{
    struct naming *naming = context;
    return declared_add(&naming->declared, function, &naming->table);
}

static void keep_function(void *context, uint32_t which, uint32_t function, const struct source_place *call)
{
    struct naming *naming = context;
    if (!call) {
        naming->outermost[which] = function;
        return;
    }
    const uint32_t file = dictionary_add(&naming->files, call->file);
    const struct source_place place = {dictionary_key(&naming->files, file), call->line};
    array_push(&naming->inlined, (struct inlined){function, place, naming->innermost[which]});
    naming->innermost[which] = naming->inlined.count - 1;
}

static bool find_inlined(struct naming *naming, struct binary *binary)
{
    const struct reader *reader = naming->symbolizer->reader;
    uint64_t *addresses = alloc(naming->sites.count, sizeof *addresses);
    for (uint32_t i = 0; i < naming->sites.count; i++)
        addresses[i] = naming->sites.items[i].key;
    naming->innermost = alloc_ids(naming->sites.count);
    naming->outermost = alloc_ids(naming->sites.count);
    const struct address_query query = {addresses, naming->sites.count, NULL, naming,
                                        reader->options->progress};
    const bool done =
        binary_find_functions(binary, &query, &(struct function_visitor){meet_function, keep_function});
    free(addresses);
    return done || error_cancel(reader->error);
}

/* Without debug information, static functions of one name are told apart by their order in the binary,
 * which is the same whichever of them a recording samples. A name that is alone has the rank 0. */
static void rank_namesakes(struct naming *naming)
{
    const struct symbol *symbols = naming->table.symbols.items;
    struct dictionary sampled = {0}; /* to the latest symbol of each name */
    const struct symbol *last = NULL;
    for (uint32_t i = 0; i < naming->sites.count; i++) {
        const struct symbol *symbol = symbol_table_find(&naming->table, naming->sites.items[i].key);
        if (symbol != last && symbol->binding == SYMBOL_LOCAL)
            dictionary_add(&sampled, text_of(symbol->name));
        last = symbol;
    }
    naming->ranks = alloc_zeroed(naming->table.symbols.count, sizeof *naming->ranks);
    for (uint32_t i = 0; i < naming->table.symbols.count && sampled.entries.count; i++) {
        const uint32_t name = dictionary_find(&sampled, text_of(symbols[i].name));
        if (name == NO_ID)
            continue;
        uint32_t *before = &sampled.entries.items[name].value;
        if (*before != NO_ID) {
            naming->ranks[*before] = MAX_OF(naming->ranks[*before], 1);
            naming->ranks[i] = naming->ranks[*before] + 1;
        }
        *before = i;
    }
    dictionary_free(&sampled);
}

static struct function_spec function_of_symbol(struct naming *naming, uint32_t which)
{
    const struct symbol *symbol = symbol_table_find(&naming->table, naming->sites.items[which].key);
    uint32_t declared = naming->outermost[which];
    if (declared == NO_ID)
        declared = declared_find(&naming->declared, symbol);
    struct function_spec function =
        declared == NO_ID ? (struct function_spec){0} : naming->declared.list.items[declared];
    function.name = text_of(symbol->name);
    if (function.tag == 0 && function.file.length == 0 && symbol->binding == SYMBOL_LOCAL)
        function.tag = naming->ranks[symbol - naming->table.symbols.items];
    return function;
}

static void add_spec(struct naming *naming, const struct site *site, struct function_spec function,
                     struct source_place place)
{
    struct frame_spec spec = module_frame(naming->module, site, function.name);
    function.module = spec.function.module;
    spec.function = function;
    spec.file = place.file;
    spec.line = place.line;
    names_split_jit_label(&spec);
    array_push(&naming->specs, spec);
}

static void define_site(struct naming *naming, uint32_t which)
{
    const uint64_t address = naming->sites.items[which].key;
    struct site *site = &naming->module->sites.items[naming->sites.items[which].id];
    struct source_place place = {0};
    naming->specs.count = 0;
    for (uint32_t at = naming->innermost[which]; at != NO_ID; at = naming->inlined.items[at].outer) {
        add_spec(naming, site, naming->declared.list.items[naming->inlined.items[at].function], place);
        place = naming->inlined.items[at].call;
    }
    add_spec(naming, site, function_of_symbol(naming, which), place);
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
    module_place_named_sites(naming->module, &naming->table);
    symbol_table_prepare(&naming->table);
    gather_sites(naming, binary, shift);
    if (naming->sites.count == 0 || !find_inlined(naming, binary))
        return true;
    naming->has_source = binary_has_source(binary);
    if (naming->has_source && !symbolizer->lines)
        symbolizer->lines = line_index_new(symbolizer->reader->builder);
    if (naming->has_source)
        line_index_add_binary(symbolizer->lines, path, binary);
    rank_namesakes(naming);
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
    free(naming.outermost);
    declared_free(&naming.declared);
    free(naming.inlined.items);
    free(naming.specs.items);
    dictionary_free(&naming.files);
    free(naming.ranks);
    buffer_free(&path);
    return found;
}
