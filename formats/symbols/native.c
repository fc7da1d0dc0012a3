/* Names a module's frames from its binary: the symbol, and the functions inlined into it. */
#include "formats/symbols/symbolizer_parts.h"

#include "core/base/sort.h"
#include "formats/symbols/declared.h"
#include "formats/symbols/names.h"

struct inlined {
    uint32_t function; /* in `declared` */
    struct file_line call;
    uint32_t outer; /* the one that it is inlined into, or NO_ID */
};

struct naming {
    struct symbolizer *symbolizer;
    struct recorded_module *module;
    struct symbol_table *table; /* the module's */
    bool has_source;

    /* The lookups that lie in a symbol, in the order of their addresses in the binary. */
    keyed_list lookups;
    uint32_t *innermost; /* for each of those, a position in `inlined`, or NO_ID */
    uint32_t *outermost; /* and one in `declared`, or NO_ID */
    ARRAY(struct inlined) inlined;
    struct declared_functions declared;
    struct dictionary files;
    uint32_t *ranks; /* of the symbols among their namesakes */
    ARRAY(struct frame_spec) specs;
};

static void gather_lookups(struct naming *naming)
{
    for (uint32_t i = 0; i < naming->module->lookups.count; i++) {
        uint64_t address;
        if (module_address(naming->module, &naming->module->lookups.items[i], &address) &&
            symbol_table_find(naming->table, address))
            array_push(&naming->lookups, (struct keyed){address, i});
    }
    sort_keyed(naming->lookups.items, naming->lookups.count);
}

/* Code without a symbol goes by the address at which its entry in the unwind table starts. */
static void group_nameless(struct recorded_module *module, const struct symbol_table *symbols)
{
    struct symbol_table *entries = &module->symbols.unwind_entries;
    if (!module->symbols.has_unwind_entries) {
        binary_read_unwind_entries(module->binary, entries);
        symbol_table_prepare(entries);
        module->symbols.has_unwind_entries = true;
    }
    for (uint32_t i = 0; i < module->lookups.count; i++) {
        struct address_lookup *lookup = &module->lookups.items[i];
        uint64_t address;
        if (!module_address(module, lookup, &address) || symbol_table_find(symbols, address))
            continue;
        const struct symbol *entry = symbol_table_find(entries, address);
        if (entry)
            lookup->address = entry->address;
    }
}

static uint32_t meet_function(void *context, const struct source_function *function)
{
    struct naming *naming = context;
    return declared_add(&naming->declared, function, naming->table);
}

static void keep_function(void *context, uint32_t which, uint32_t function, const struct file_line *call)
{
    struct naming *naming = context;
    if (!call) {
        naming->outermost[which] = function;
        return;
    }
    const struct file_line at_line = {dictionary_keep(&naming->files, call->file), call->line};
    array_push(&naming->inlined, (struct inlined){function, at_line, naming->innermost[which]});
    naming->innermost[which] = naming->inlined.count - 1;
}

static bool find_inlined(struct naming *naming, struct binary *binary)
{
    uint64_t *addresses = alloc(naming->lookups.count, sizeof *addresses);
    for (uint32_t i = 0; i < naming->lookups.count; i++)
        addresses[i] = naming->lookups.items[i].key;
    naming->innermost = alloc_ids(naming->lookups.count);
    naming->outermost = alloc_ids(naming->lookups.count);
    const struct address_query query = {addresses, naming->lookups.count, NULL, naming,
                                        naming->symbolizer->options.progress};
    const bool done =
        binary_find_functions(binary, &query, &(struct function_visitor){meet_function, keep_function});
    free(addresses);
    return done || error_cancel(naming->symbolizer->error);
}

/* Without debug information, static functions of one name are told apart by their order in the binary,
 * which is the same whichever of them a recording samples. A name that is alone has the rank 0. */
static void rank_namesakes(struct naming *naming)
{
    const struct symbol *symbols = naming->table->symbols.items;
    struct dictionary sampled = {0}; /* to the latest symbol of each name */
    const struct symbol *last = NULL;
    for (uint32_t i = 0; i < naming->lookups.count; i++) {
        const struct symbol *symbol = symbol_table_find(naming->table, naming->lookups.items[i].key);
        if (symbol != last && symbol->binding == SYMBOL_LOCAL)
            dictionary_add(&sampled, text_of(symbol->name));
        last = symbol;
    }
    naming->ranks = alloc_zeroed(naming->table->symbols.count, sizeof *naming->ranks);
    for (uint32_t i = 0; i < naming->table->symbols.count && sampled.entries.count; i++) {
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
    const struct symbol *symbol = symbol_table_find(naming->table, naming->lookups.items[which].key);
    uint32_t declared = naming->outermost[which];
    if (declared == NO_ID)
        declared = declared_find(&naming->declared, symbol);
    struct function_spec function =
        declared == NO_ID ? (struct function_spec){0} : naming->declared.list.items[declared];
    function.name = text_of(symbol->name);
    if (function.tag == 0 && function.file.length == 0 && symbol->binding == SYMBOL_LOCAL)
        function.tag = naming->ranks[symbol - naming->table->symbols.items];
    return function;
}

static void add_spec(struct naming *naming, const struct address_lookup *lookup,
                     struct function_spec function, struct file_line at_line)
{
    struct frame_spec spec = module_frame(naming->symbolizer, naming->module, lookup, function.name);
    function.module = spec.function.module;
    spec.function = function;
    spec.file = at_line.file;
    spec.line = at_line.line;
    names_split_jit_label(&spec);
    array_push(&naming->specs, spec);
}

static void define_lookup(struct naming *naming, uint32_t which)
{
    struct address_lookup *lookup = &naming->module->lookups.items[naming->lookups.items[which].id];
    struct file_line at_line = {0};
    naming->specs.count = 0;
    for (uint32_t at = naming->innermost[which]; at != NO_ID; at = naming->inlined.items[at].outer) {
        add_spec(naming, lookup, naming->declared.list.items[naming->inlined.items[at].function], at_line);
        at_line = naming->inlined.items[at].call;
    }
    add_spec(naming, lookup, function_of_symbol(naming, which), at_line);
    if (naming->has_source && naming->specs.items[0].module != NO_MODULE)
        naming->specs.items[0].flags |= FRAME_LINE_PENDING;
    module_define(naming->symbolizer, lookup, naming->specs.items, naming->specs.count);
}

/* The kernel runs at a random distance from the addresses in its file. */
static bool find_shift(const struct naming *naming, uint64_t *shift)
{
    *shift = 0;
    if (naming->module->kind != MODULE_KERNEL)
        return true;
    const struct symbol *anchor =
        symbol_table_named(naming->table, buffer_string(&naming->symbolizer->kernel_anchor));
    *shift = anchor ? naming->module->identity.start - anchor->address : 0;
    return anchor && naming->module->identity.start;
}

static bool take_binary(struct naming *naming, struct binary *binary)
{
    const bool is_whole = binary_read_symbols(binary, naming->table);
    if (!find_shift(naming, &naming->module->shift))
        return false;
    naming->module->binary = binary;
    naming->module->is_refused = false;
    buffer_cut(&naming->module->problem, 0);
    if (is_whole || module_is_vdso(naming->module))
        module_explain(naming->module, "No symbol covers those addresses.");
    else
        module_explain(naming->module, "It is stripped: install its debug symbols, or give an unstripped "
                                       "copy with --exe.");
    symbol_table_prepare(naming->table);
    return true;
}

static void name_lookups(struct naming *naming, struct binary *binary)
{
    gather_lookups(naming);
    if (naming->lookups.count < naming->module->lookups.count)
        group_nameless(naming->module, naming->table);
    if (naming->lookups.count == 0 || !find_inlined(naming, binary))
        return;
    naming->has_source = binary_has_source(binary);
    if (*binary_debug_problem(binary))
        builder_note(naming->symbolizer->builder, "%s %s",
                     *naming->module->path ? naming->module->path : "The program",
                     binary_debug_problem(binary));
    rank_namesakes(naming);
    for (uint32_t i = 0; i < naming->lookups.count; i++)
        define_lookup(naming, i);
}

/* A file that has since been removed, or has gone with its container, may be open for its unwind tables. */
static struct binary *find_binary(struct symbolizer *symbolizer, struct recorded_module *module)
{
    struct binary *binary = module_locate(symbolizer, module);
    const bool unwinder_fits = module->unwinder && binary_is_intact(module->unwinder) &&
                               build_id_same(&module->identity.build_id, &module->unwinder->build_id);
    return !binary && unwinder_fits ? module->unwinder : binary;
}

void module_symbols_free(struct module_symbols *symbols)
{
    symbol_table_free(&symbols->named);
    symbol_table_free(&symbols->unwind_entries);
    *symbols = (struct module_symbols){0};
}

bool name_from_binary(struct symbolizer *symbolizer, struct recorded_module *module)
{
    struct naming naming = {symbolizer, module, &module->symbols.named};
    if (!module->binary) {
        struct binary *binary = find_binary(symbolizer, module);
        if (!binary || !take_binary(&naming, binary)) {
            module_symbols_free(&module->symbols);
            return false;
        }
    }
    if (binary_is_intact(module->binary))
        name_lookups(&naming, module->binary);
    free(naming.lookups.items);
    free(naming.innermost);
    free(naming.outermost);
    declared_free(&naming.declared);
    free(naming.inlined.items);
    free(naming.specs.items);
    dictionary_free(&naming.files);
    free(naming.ranks);
    return true;
}
