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

/* What a comparison shows of whether a line's number means the same on both of its sides. */
enum sameness {
    SAME_BUILD,
    SAME_AS_FAR_AS_KNOWN,
    OTHER_BUILD,
    FUNCTIONS_MOVED, /* in that file */
};

enum sameness view_sameness(const struct view *view, uint32_t function, const char *file);

/* Makes the base's costs of the file's lines unknown, and leaves out the lines that have no other. */
void lines_forget_base(line_list *lines, const char *file);

/* How much a line or an instruction matters: its total or its change, or failing that whatever is known. */
double place_heat(const struct view *view, struct cost self, struct cost total);

#endif
