/* The cost of each thread, process or other label. */
#ifndef NCPROF_CORE_QUERY_LABELS_H
#define NCPROF_CORE_QUERY_LABELS_H

#include "core/query/view.h"

struct label_totals {
    struct label label;
    struct cost total;
    double rank;
    uint32_t members; /* if it stands for a pool of threads, how many; otherwise 0 */
    bool is_in_pool;
};

typedef ARRAY(struct label_totals) label_list;

/* The labels on the view's samples, and the pools of threads among them; none if cancelled. They go by key
 * and then heaviest first, with the members of pools last. The pools' names are kept in `pools`. The caller
 * frees both. */
label_list view_labels(const struct view *view, struct dictionary *pools);

#endif
