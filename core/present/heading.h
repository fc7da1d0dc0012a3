/* The lines that say what a view is, above a screen or a report. Their text is not yet escaped. */
#ifndef NCPROF_CORE_PRESENT_HEADING_H
#define NCPROF_CORE_PRESENT_HEADING_H

#include "core/query/view.h"

/* The parts of the heading, each with a priority for when they do not all fit. */
struct heading_part {
    struct buffer text;
    int priority;
    bool is_filter;
};

typedef ARRAY(struct heading_part) heading;

/* What is open, what the shares are of, and which filters are on. */
heading heading_new(const struct view *view);
void heading_free(heading *parts);

/* Adds all the parts, escaped, as a line. */
void heading_write(struct buffer *to, const struct view *view);

#endif
