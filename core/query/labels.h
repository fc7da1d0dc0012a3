/* The cost of each thread, process or other label. */
#ifndef NCPROF_CORE_QUERY_LABELS_H
#define NCPROF_CORE_QUERY_LABELS_H

#include "core/query/view.h"

struct label_totals {
    struct label label;
    struct cost total;
    double rank;
};

typedef ARRAY(struct label_totals) label_list;

/* The labels on the view's samples, by key and then heaviest first; none if cancelled. The caller frees the
 * items. */
label_list view_labels(const struct view *view);

#endif
