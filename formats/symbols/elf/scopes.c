#include "formats/symbols/elf/scopes.h"

#include <dwarf.h>
#include <math.h>

#include "core/base/sort.h"

enum {
    DEEPEST_ENTRY = 512, /* anything nested deeper is passed over */
    MOST_ORIGINS = 16,   /* a damaged file can make them a ring */
    STEPS_PER_REPORT = 4096,
};

bool outlines_go_on(struct outlines *outlines)
{
    if (outlines->steps++ % STEPS_PER_REPORT == 0 && !outlines->is_cancelled)
        outlines->is_cancelled = !progress_report(outlines->progress, "reading debug information", NAN);
    return !outlines->is_cancelled;
}

const char *entry_string(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    return dwarf_formstring(dwarf_attr_integrate(entry, attribute, &value));
}

uint64_t entry_number(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(entry, attribute, &value), &number) == 0 ? number : 0;
}

bool entry_flag(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    bool flag;
    return dwarf_formflag(dwarf_attr_integrate(entry, attribute, &value), &flag) == 0 && flag;
}

bool entry_refers_to(Dwarf_Die *entry, unsigned attribute, Dwarf_Die *target)
{
    Dwarf_Attribute value;
    return dwarf_formref_die(dwarf_attr_integrate(entry, attribute, &value), target) != NULL;
}

Dwarf_Die entry_origin(Dwarf_Die *entry)
{
    Dwarf_Die origin = *entry, next;
    for (int i = 0; i < MOST_ORIGINS; i++) {
        Dwarf_Attribute value;
        if (!dwarf_attr(&origin, DW_AT_abstract_origin, &value) &&
            !dwarf_attr(&origin, DW_AT_specification, &value) &&
            !dwarf_attr(&origin, DW_AT_signature, &value))
            break;
        if (!dwarf_formref_die(&value, &next))
            break;
        origin = next;
    }
    return origin;
}

Dwarf_Die entry_definition(Dwarf_Die *entry)
{
    Dwarf_Die definition;
    return entry_refers_to(entry, DW_AT_abstract_origin, &definition) ? definition : *entry;
}

static bool is_scope(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_namespace ||
           tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

/* Returns the scope that holds the entry's children. */
static uint32_t add_entry(struct outline *outline, Dwarf_Die *entry, uint32_t parent)
{
    const int tag = dwarf_tag(entry);
    outline->has_types |= tag == DW_TAG_base_type || tag == DW_TAG_formal_parameter;
    if (!is_scope(tag))
        return parent;
    if (tag == DW_TAG_subprogram &&
        (dwarf_hasattr(entry, DW_AT_low_pc) || dwarf_hasattr(entry, DW_AT_ranges)))
        id_map_set(&outline->copies, (uintptr_t)entry_origin(entry).addr, outline->scopes.count);
    array_push(&outline->scopes, (struct scope){dwarf_dieoffset(entry), entry->addr, parent, (uint32_t)tag});
    return outline->scopes.count - 1;
}

static void read_unit(struct outlines *outlines, struct outline *outline, Dwarf_Die *unit)
{
    struct level {
        Dwarf_Die entry;
        uint32_t parent;
    } *levels = alloc(DEEPEST_ENTRY, sizeof *levels);
    levels[0].parent = NO_ID;
    uint32_t depth = dwarf_child(unit, &levels[0].entry) == 0;
    while (depth > 0 && outlines_go_on(outlines)) {
        Dwarf_Die *entry = &levels[depth - 1].entry;
        const uint32_t scope = add_entry(outline, entry, levels[depth - 1].parent);
        if (depth < DEEPEST_ENTRY && dwarf_child(entry, &levels[depth].entry) == 0) {
            levels[depth++].parent = scope;
            continue;
        }
        while (depth > 0 && dwarf_siblingof(&levels[depth - 1].entry, &levels[depth - 1].entry) != 0)
            depth--;
    }
    free(levels);
}

const struct outline *outline_of(struct outlines *outlines, Dwarf_Die *entry)
{
    const uint32_t number = id_map_number(&outlines->by_unit, (uintptr_t)entry->cu);
    if (number == outlines->list.count)
        array_push(&outlines->list, alloc_zeroed(1, sizeof(struct outline)));
    struct outline *outline = outlines->list.items[number];
    Dwarf_Die unit;
    if (!outline->dwarf && dwarf_diecu(entry, &unit, NULL, NULL)) {
        outline->dwarf = dwarf_cu_getdwarf(entry->cu);
        read_unit(outlines, outline, &unit);
    }
    return outline;
}

static void empty(struct outline *outline)
{
    free(outline->scopes.items);
    id_map_free(&outline->copies);
    *outline = (struct outline){0};
}

void outlines_drop(struct outlines *outlines, Dwarf_Die *entry)
{
    const uint32_t number = id_map_get(&outlines->by_unit, (uintptr_t)entry->cu);
    if (number != NO_ID)
        empty(outlines->list.items[number]);
}

void outlines_free(struct outlines *outlines)
{
    for (uint32_t i = 0; i < outlines->list.count; i++) {
        empty(outlines->list.items[i]);
        free(outlines->list.items[i]);
    }
    free(outlines->list.items);
    id_map_free(&outlines->by_unit);
}

Dwarf_Die outline_entry(const struct outline *outline, uint32_t scope)
{
    Dwarf_Die entry = {0};
    dwarf_die_addr_die(outline->dwarf, outline->scopes.items[scope].entry, &entry);
    return entry;
}

uint32_t outline_find(const struct outline *outline, Dwarf_Die *entry)
{
    const struct scope *scopes = outline->scopes.items;
    const uint32_t at = count_below(scopes, outline->scopes.count, sizeof *scopes, dwarf_dieoffset(entry));
    return at < outline->scopes.count && scopes[at].entry == entry->addr ? at : NO_ID;
}

bool entry_parent(struct outlines *outlines, Dwarf_Die *entry, Dwarf_Die *parent)
{
    const struct outline *outline = outline_of(outlines, entry);
    const uint32_t scope = outline_find(outline, entry);
    if (scope == NO_ID || outline->scopes.items[scope].parent == NO_ID)
        return false;
    *parent = outline_entry(outline, outline->scopes.items[scope].parent);
    return parent->addr != NULL;
}
