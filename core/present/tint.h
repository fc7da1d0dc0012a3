/* What a function's colour stands for. */
#ifndef NCPROF_CORE_PRESENT_TINT_H
#define NCPROF_CORE_PRESENT_TINT_H

#include "core/query/view.h"

/* The category that the function itself shows. A library's that shows none has that of the callers which
 * account for most of its cost, as the collector's helpers do. */
enum category function_tint(const struct view *view, uint32_t function);

#endif
