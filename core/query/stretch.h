/* Finds the stretch of a run that differs most clearly from the rest, if any does. */
#ifndef NCPROF_CORE_QUERY_STRETCH_H
#define NCPROF_CORE_QUERY_STRETCH_H

#include "core/query/view.h"

struct stretch {
    enum { STRETCH_NONE, STRETCH_OF_FUNCTION, STRETCH_QUIET } kind;
    struct span span;
    uint32_t function;      /* of the profile that the view was given, or NO_ID */
    double inside, outside; /* the function's share of the stretch, and of the rest */
};

/* Of the whole run, less the samples in `dropped`, which may be NULL. The view must have times. */
struct stretch stretch_find(const struct view *view, const bool *dropped, struct task *task);

#endif
