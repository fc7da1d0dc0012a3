/* A profile cut down to a range of time. It borrows all but its metrics from the whole, and has the same
 * functions and frames, so that no query has to know of time. Set against the rest of the run, it is a
 * comparison, and has samples of its own. */
#ifndef NCPROF_CORE_QUERY_SLICE_H
#define NCPROF_CORE_QUERY_SLICE_H

#include "core/query/filter.h"

/* What some filters ask for. The last range counts, less all those that are dropped. */
struct time_choice {
    uint32_t last;         /* the number of the last filter about time, or NO_ID if there is none */
    uint32_t range_filter; /* likewise, of the one that gives the range */
    struct span range;
    bool is_recent, is_against_rest;
};

struct time_choice time_choice_of(const struct profile *profile, const struct filter *filters,
                                  uint32_t count);

/* For filters that are about time. `filtering` is about the whole, and its selection gets the samples that
 * have nothing in the range. Returns NULL on error. */
struct profile *slice_new(const struct filtering *filtering);
void slice_free(struct profile *slice);

#endif
