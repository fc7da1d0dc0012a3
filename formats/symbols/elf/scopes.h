/* An outline of DWARF's units: their functions, inlined calls, classes and namespaces, and what holds each.
 * libdw leads only from an entry to its children. */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_SCOPES_H
#define NCPROF_FORMATS_SYMBOLS_ELF_SCOPES_H

#include <elfutils/libdw.h>

#include "core/base/id_map.h"
#include "core/base/progress.h"

struct scope {
    uint64_t offset;
    void *entry;     /* for dwarf_die_addr_die */
    uint32_t parent; /* NO_ID at the top. Blocks of statements are passed over. */
    uint32_t tag;
};

struct outline {
    Dwarf *dwarf;
    ARRAY(struct scope) scopes; /* in the order of the file, so each is followed by all that it holds */
    struct id_map copies;       /* from a function's origin to a scope that has its code, out of line */
    bool has_types;             /* false if only lines were asked for, as with -g1 */
};

/* Set `progress` and zero the rest. */
struct outlines {
    const struct progress *progress;
    ARRAY(struct outline *) list;
    struct id_map by_unit;
    uint32_t steps;
    bool is_cancelled;
};

/* Counts a step of work, and reports progress now and then. */
bool outlines_go_on(struct outlines *outlines);

/* The outline of the entry's unit, which is made when it is first asked for. */
const struct outline *outline_of(struct outlines *outlines, Dwarf_Die *entry);
void outlines_drop(struct outlines *outlines, Dwarf_Die *entry);
void outlines_free(struct outlines *outlines);

Dwarf_Die outline_entry(const struct outline *outline, uint32_t scope);

/* The entry's position in `scopes`, or NO_ID. */
uint32_t outline_find(const struct outline *outline, Dwarf_Die *entry);

/* Each returns false if there is none. */
bool entry_parent(struct outlines *outlines, Dwarf_Die *entry, Dwarf_Die *parent);
bool entry_refers_to(Dwarf_Die *entry, unsigned attribute, Dwarf_Die *target);

/* The entry that first declares what this one defines, copies or inlines. It may be the entry itself. */
Dwarf_Die entry_origin(Dwarf_Die *entry);

/* The entry that an inlined call or a copy was made from, or else the entry itself. */
Dwarf_Die entry_definition(Dwarf_Die *entry);

/* Attributes of the entry or of its origins: NULL, 0 or false if there is none. */
const char *entry_string(Dwarf_Die *entry, unsigned attribute);
uint64_t entry_number(Dwarf_Die *entry, unsigned attribute);
bool entry_flag(Dwarf_Die *entry, unsigned attribute);

#endif
