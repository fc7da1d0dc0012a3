/* The user's own patterns: POSIX extended regular expressions. The C library can take very long over one, so
 * a pattern from a file must never come here. */
#ifndef NCPROF_CORE_TEXT_PATTERN_H
#define NCPROF_CORE_TEXT_PATTERN_H

#include "core/base/error.h"
#include "core/base/text.h"

struct pattern;

/* It may match any part of a name. Returns NULL on error. */
struct pattern *pattern_new(const char *expression, struct error *error);

bool pattern_matches(const struct pattern *pattern, const char *name);
void pattern_free(struct pattern *pattern);

#endif
