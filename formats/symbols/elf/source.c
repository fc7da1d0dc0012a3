/* Asks DWARF for inlined functions and lines. Only the compilation units that hold one of the
 * addresses are read, each of them once. */
#include "formats/symbols/elf/elf_file.h"

#include <dwarf.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "formats/symbols/elf/functions.h"

struct unit_search {
    struct binary *binary;
    const struct address_query *query;
    const struct function_visitor *visitor; /* NULL if lines are wanted */
    Dwarf_Die unit;
    struct outlines outlines;
    struct id_map functions; /* from their origins to the visitor's numbers */
    void **owners;           /* for each address, the innermost entry so far */
    struct buffer name, path;
};

static bool goes_on(struct unit_search *search)
{
    return outlines_go_on(&search->outlines);
}

/* Gives the next run of the query's addresses that lies in the entry. `cursor` starts as 0. */
static bool next_run(struct unit_search *search, Dwarf_Die *entry, ptrdiff_t *cursor, Dwarf_Addr *base,
                     struct range *run)
{
    const struct address_query *query = search->query;
    for (Dwarf_Addr start, end;
         goes_on(search) && (*cursor = dwarf_ranges(entry, *cursor, base, &start, &end)) > 0;) {
        /* Code that the linker threw away is left at 0, where it can overlap real code. */
        if (start == 0 || start < search->binary->code_start)
            continue;
        run->begin = count_below(query->addresses, query->count, sizeof start, start);
        run->end = count_below(query->addresses, query->count, sizeof end, end);
        if (run->begin < run->end)
            return true;
    }
    return false;
}

static struct file_line file_line_of(struct text file, uint64_t line)
{
    return file.length && line <= UINT32_MAX ? (struct file_line){file, (uint32_t)line}
                                             : (struct file_line){0};
}

static struct file_line call_site(struct unit_search *search, Dwarf_Die *entry)
{
    Dwarf_Attribute file;
    return file_line_of(path_of_attribute(dwarf_attr(entry, DW_AT_call_file, &file), &search->path),
                        entry_number(entry, DW_AT_call_line));
}

/* NO_ID if it has no name. */
static uint32_t function_of(struct unit_search *search, Dwarf_Die *entry)
{
    const uintptr_t origin = (uintptr_t)entry_origin(entry).addr;
    uint32_t number = id_map_get(&search->functions, origin);
    if (number != NO_ID)
        return number;
    const struct source_function function =
        describe_function(&search->outlines, entry, &search->name, &search->path);
    if (function.name.length == 0)
        return NO_ID;
    number = search->visitor->meet(search->query->context, &function);
    id_map_set(&search->functions, origin, number);
    return number;
}

/* An address passes from an entry only to one that it holds, and `holder` is NULL for a whole function.
 * So where functions with equal code are folded into one, the first keeps the address, and their inlined
 * functions are not piled on each other. */
static void take_addresses(struct unit_search *search, Dwarf_Die *entry, const void *holder)
{
    ptrdiff_t cursor = 0;
    Dwarf_Addr base;
    for (struct range run; next_run(search, entry, &cursor, &base, &run);) {
        const uint32_t function = function_of(search, entry);
        const struct file_line call = holder ? call_site(search, entry) : (struct file_line){0};
        for (uint32_t i = run.begin; i < run.end && goes_on(search); i++) {
            if (search->owners[i] != holder)
                continue;
            search->owners[i] = entry->addr;
            if (function != NO_ID)
                search->visitor->find(search->query->context, i, function, holder ? &call : NULL);
        }
    }
}

static void find_functions_in_unit(struct unit_search *search)
{
    Dwarf_Die unit;
    if (!binary_whole_unit(search->binary, &search->unit, &unit))
        return;
    const struct outline *outline = outline_of(&search->outlines, &unit);
    for (uint32_t i = 0; i < outline->scopes.count && goes_on(search); i++) {
        const struct scope *scope = &outline->scopes.items[i];
        const bool is_inlined = scope->tag == DW_TAG_inlined_subroutine && scope->parent != NO_ID;
        if (!is_inlined && scope->tag != DW_TAG_subprogram)
            continue;
        Dwarf_Die entry = outline_entry(outline, i);
        take_addresses(search, &entry, is_inlined ? outline->scopes.items[scope->parent].entry : NULL);
    }
    outlines_drop(&search->outlines, &unit);
}

static void find_lines_in_run(struct unit_search *search, struct range run)
{
    for (uint32_t i = run.begin; i < run.end && goes_on(search); i++) {
        Dwarf_Line *line = dwarf_getsrc_die(&search->unit, search->query->addresses[i]);
        int number;
        if (!line || dwarf_lineno(line, &number) != 0 || number <= 0)
            continue;
        const struct text file = path_in_unit(&search->unit, dwarf_linesrc(line, NULL, NULL), &search->path);
        search->query->answer(search->query->context, i, file_line_of(file, (uint64_t)number));
    }
}

static bool search_units(struct binary *binary, const struct address_query *query,
                         const struct function_visitor *visitor)
{
    Dwarf *dwarf = binary_dwarf(binary);
    struct unit_search search = {binary, query, visitor, .outlines.progress = query->progress,
                                 .owners = alloc_zeroed(query->count, sizeof *search.owners)};
    /* Asking for a unit's second entry would make libdw open its .dwo file unchecked. */
    for (Dwarf_CU *unit = NULL; dwarf && goes_on(&search) &&
                                dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &search.unit, NULL) == 0;) {
        ptrdiff_t cursor = 0;
        Dwarf_Addr base;
        struct range run;
        if (!search.unit.addr)
            continue;
        while (!visitor && next_run(&search, &search.unit, &cursor, &base, &run))
            find_lines_in_run(&search, run);
        if (visitor && next_run(&search, &search.unit, &cursor, &base, &run))
            find_functions_in_unit(&search);
    }
    outlines_free(&search.outlines);
    id_map_free(&search.functions);
    free(search.owners);
    buffer_free(&search.name);
    buffer_free(&search.path);
    return !search.outlines.is_cancelled;
}

bool binary_find_functions(struct binary *binary, const struct address_query *query,
                           const struct function_visitor *visitor)
{
    return search_units(binary, query, visitor);
}

bool binary_find_lines(struct binary *binary, const struct address_query *query)
{
    return search_units(binary, query, NULL);
}
