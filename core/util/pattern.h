/* POSIX extended regular expressions. */
#ifndef NCPROF_PATTERN_H
#define NCPROF_PATTERN_H

#include "core/util/error.h"
#include "core/util/text.h"

struct pattern;

/* The user's own pattern, which may match any part of a name. Each returns NULL on error. */
struct pattern *pattern_new(const char *expression, struct error *error);

/* A pattern from a file, which must match a whole name. Whatever could make the C library take
 * exponential time or memory is refused. */
struct pattern *pattern_new_foreign(struct text expression, struct error *error);

bool pattern_matches(const struct pattern *pattern, const char *name);
void pattern_free(struct pattern *pattern);

#endif
