/* A stack on one line. */
#ifndef NCPROF_CORE_PRESENT_STACK_LINE_H
#define NCPROF_CORE_PRESENT_STACK_LINE_H

#include "core/query/view.h"

/* Adds the functions, which are from the root down, escaped and in at most so many columns. Libraries give
 * way first, and then the outer callers. */
void add_stack_line(struct buffer *to, const struct view *view, const id_list *functions, size_t columns,
                    bool ascii);

/* The innermost that is the user's or, if none is, the last. NO_ID if there are none. */
uint32_t stack_line_subject(const struct view *view, const id_list *functions);

#endif
