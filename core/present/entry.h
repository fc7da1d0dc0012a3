/* gprof's entry for one function, for any format: its callers above it, and its callees below. For a
 * cycle as a whole, what calls into it is above, and its members are below. */
#ifndef NCPROF_CORE_PRESENT_ENTRY_H
#define NCPROF_CORE_PRESENT_ENTRY_H

#include "core/present/table.h"
#include "core/query/cycles.h"

/* One entry serves function after function. It must not move. */
struct entry {
    struct table table; /* the heaviest of each side are next to the function */
    uint32_t function;
    uint32_t own_row;
    const bool *only;
    struct cycle_members *cycles;
    ARRAY(struct arc_totals) arcs; /* what the table's items number */
    struct cost *outer_calls;      /* for each function: from others than itself */
};

void entry_init(struct entry *entry, const struct view *view);
/* `only` marks the neighbours to list, or is NULL for all. If cancelled, it returns false and leaves no rows.
 */
bool entry_show(struct entry *entry, uint32_t function, const bool *only);
void entry_free(struct entry *entry);

#endif
