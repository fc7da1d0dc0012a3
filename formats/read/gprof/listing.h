/* The functions that a gprof report lists, each put together from all the rows that mention it. In the
 * call graph the index is the identity, but GNU's flat table has only names, which need not differ. */
#ifndef NCPROF_FORMATS_READ_GPROF_LISTING_H
#define NCPROF_FORMATS_READ_GPROF_LISTING_H

#include "core/base/id_map.h"
#include "formats/read/gprof/rows.h"

struct listed {
    uint32_t namesake; /* the first function of its name */
    double calls;      /* from other functions, as its entry gives them */
    double children;   /* by its entry, or else at least what an arc to it has */
    bool has_flat_row;
};

struct flat_row {
    uint32_t namesake, function;
    double self, calls;
};

/* All but the builder and the metric start zeroed. */
struct listing {
    struct builder *builder;
    uint32_t metric;
    struct id_map by_index;
    ARRAY(struct listed) functions;
    ARRAY(struct flat_row) flat_rows;
};

/* The function or whole cycle that a row with an index names. */
uint32_t listing_function(struct listing *listing, const struct gprof_row *row);

void listing_add_flat_row(struct listing *listing, const struct gprof_row *row);

/* Takes the figures of an entry, or of a cycle's member. */
void listing_add_entry(struct listing *listing, uint32_t function, const struct gprof_row *row);

/* Whether an earlier entry of that index has other figures, so that this one is of another run. */
bool listing_contradicts(const struct listing *listing, const struct gprof_row *entry);

/* The same for a flat row: whether there are entries of that name, and none has its self. It takes time in
 * proportion to the listing. */
bool listing_contradicts_flat_row(const struct listing *listing, const struct gprof_row *row);

void listing_add_arc(struct listing *listing, uint32_t caller, uint32_t callee, const struct gprof_row *row);

/* Gives the flat rows to their functions, and releases the listing. `last_digit` is what the last digit of
 * a time is worth. */
void listing_finish(struct listing *listing, double last_digit);

#endif
