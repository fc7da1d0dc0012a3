/* The user's own patterns: POSIX extended regular expressions. The C library can take very long over one, so
 * a pattern from a file must never come here. */
#ifndef NCPROF_CORE_TEXT_PATTERN_H
#define NCPROF_CORE_TEXT_PATTERN_H

#include "core/base/error.h"
#include "core/base/text.h"

struct pattern;

/* It may match any part of a name. Returns NULL on error. */
struct pattern *pattern_new(const char *expression, struct error *error);

/* The same for pattern_find, with NULL for any error. */
struct pattern *pattern_to_find(const char *expression, bool ignores_case);

/* `found` gets the first match, unless it is NULL. */
bool pattern_find(const struct pattern *pattern, struct text text, struct text *found);

bool pattern_matches(const struct pattern *pattern, const char *name);
void pattern_free(struct pattern *pattern);

#endif
