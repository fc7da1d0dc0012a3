/* Asks DWARF for inlined functions and lines. Only the compilation units that hold one of the
 * addresses are read, each of them once. */
#include "formats/symbols/elf/elf_file.h"

#include <dwarf.h>
#include <math.h>

#include "core/util/parallel.h"

enum {
    DEEPEST_ENTRY = 512, /* anything nested deeper is passed over */
    STEPS_PER_REPORT = 4096,
};

/* Which entry has the last word on an address so far. */
struct owner {
    Dwarf_Off function;
    uint32_t depth;
};

struct search {
    const struct binary *binary;
    const struct address_query *query;
    Dwarf_Die unit;
    struct owner *owners;
    struct buffer path;
    uint32_t steps;
    bool is_cancelled;
};

static bool goes_on(struct search *search)
{
    if (search->steps++ % STEPS_PER_REPORT == 0 && !search->is_cancelled)
        search->is_cancelled = !progress_report(search->query->progress, "reading debug information", NAN);
    return !search->is_cancelled;
}

/* Gives the next run of the query's addresses that lies in the entry. `cursor` starts as 0. */
static bool next_run(struct search *search, Dwarf_Die *entry, ptrdiff_t *cursor, Dwarf_Addr *base,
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

static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static struct source_place place_of(struct search *search, const char *file, Dwarf_Word line)
{
    if (!file || line > UINT32_MAX)
        return (struct source_place){0};
    const char *folder = string_of(&search->unit, DW_AT_comp_dir);
    buffer_cut(&search->path, 0);
    if (folder && file[0] != '/' && !text_starts(text_of(file), folder))
        buffer_printf(&search->path, "%s/", folder);
    buffer_add_string(&search->path, file);
    return (struct source_place){buffer_text(&search->path), (uint32_t)line};
}

static struct source_place call_site(struct search *search, Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(entry, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(entry, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&search->unit, &files, NULL) != 0)
        return (struct source_place){0};
    return place_of(search, dwarf_filesrc(files, file, NULL, NULL), line);
}

static const char *function_name(Dwarf_Die *entry)
{
    const char *name = string_of(entry, DW_AT_linkage_name);
    if (!name)
        name = string_of(entry, DW_AT_MIPS_linkage_name);
    return name ? name : string_of(entry, DW_AT_name);
}

/* Functions with equal code can be folded into one. The first then keeps the address, so that their
 * inlined functions are not piled on each other. */
static void claim_addresses(struct search *search, Dwarf_Die *entry, struct owner claimant, bool is_inlined)
{
    ptrdiff_t cursor = 0;
    Dwarf_Addr base;
    for (struct range run; next_run(search, entry, &cursor, &base, &run);) {
        const char *name = is_inlined ? function_name(entry) : NULL;
        const struct source_place call = name ? call_site(search, entry) : (struct source_place){0};
        for (uint32_t i = run.begin; i < run.end && goes_on(search); i++) {
            struct owner *owner = &search->owners[i];
            if (owner->function != (is_inlined ? claimant.function : 0) || owner->depth >= claimant.depth)
                continue;
            *owner = claimant;
            if (name)
                search->query->answer(search->query->context, i, name, call);
        }
    }
}

static void find_inlined_in_unit(struct search *search)
{
    struct level {
        Dwarf_Die entry;
        Dwarf_Off function; /* the nearest that holds the entry */
    } *levels = alloc(DEEPEST_ENTRY, sizeof *levels);
    levels[0].function = 0;
    uint32_t depth = dwarf_child(&search->unit, &levels[0].entry) == 0;
    while (depth > 0 && goes_on(search)) {
        Dwarf_Die *entry = &levels[depth - 1].entry;
        const int tag = dwarf_tag(entry);
        const Dwarf_Off function =
            tag == DW_TAG_subprogram ? dwarf_dieoffset(entry) : levels[depth - 1].function;
        if (tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && function))
            claim_addresses(search, entry, (struct owner){function, depth}, tag != DW_TAG_subprogram);
        if (depth < DEEPEST_ENTRY && dwarf_child(entry, &levels[depth].entry) == 0) {
            levels[depth++].function = function;
            continue;
        }
        while (depth > 0 && dwarf_siblingof(&levels[depth - 1].entry, &levels[depth - 1].entry) != 0)
            depth--;
    }
    free(levels);
}

static void find_lines_in_run(struct search *search, struct range run)
{
    for (uint32_t i = run.begin; i < run.end && goes_on(search); i++) {
        Dwarf_Line *line = dwarf_getsrc_die(&search->unit, search->query->addresses[i]);
        int number;
        if (line && dwarf_lineno(line, &number) == 0 && number > 0)
            search->query->answer(search->query->context, i, NULL,
                                  place_of(search, dwarf_linesrc(line, NULL, NULL), (Dwarf_Word)number));
    }
}

static bool search_units(struct binary *binary, const struct address_query *query, bool wants_lines)
{
    Dwarf *dwarf = binary_dwarf(binary);
    struct search search = {binary, query, .owners = alloc_zeroed(query->count, sizeof *search.owners)};
    /* Asking for a unit's second entry would make libdw open the .dwo file that the unit names. */
    for (Dwarf_CU *unit = NULL; dwarf && goes_on(&search) &&
                                dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &search.unit, NULL) == 0;) {
        ptrdiff_t cursor = 0;
        Dwarf_Addr base;
        struct range run;
        if (!search.unit.addr)
            continue;
        while (wants_lines && next_run(&search, &search.unit, &cursor, &base, &run))
            find_lines_in_run(&search, run);
        if (!wants_lines && next_run(&search, &search.unit, &cursor, &base, &run))
            find_inlined_in_unit(&search);
    }
    free(search.owners);
    buffer_free(&search.path);
    return !search.is_cancelled;
}

bool binary_find_inlined(struct binary *binary, const struct address_query *query)
{
    return search_units(binary, query, false);
}

bool binary_find_lines(struct binary *binary, const struct address_query *query)
{
    return search_units(binary, query, true);
}
