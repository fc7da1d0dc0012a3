/* A function's cost for each line of source. */
#ifndef NCPROF_CORE_QUERY_LINES_H
#define NCPROF_CORE_QUERY_LINES_H

#include "core/query/view.h"

struct line_totals {
    const char *file;
    uint32_t line;
    struct cost self, total;
};

typedef ARRAY(struct line_totals) line_list;

/* The lines that the profile knows of, by file and then line. The caller frees the items. It can take long,
 * and gives none if it is cancelled. */
line_list view_lines(const struct view *view, uint32_t function);

/* NO_ID if there are none. */
uint32_t hottest_line(const struct view *view, const line_list *lines);

#endif
