/* Which functions one of the user's patterns matches. It is held against the name without its return type or,
 * after "module:", "file:" or "package:", against that. A module matches by its path or by its base name. */
#ifndef NCPROF_CORE_QUERY_MATCHING_H
#define NCPROF_CORE_QUERY_MATCHING_H

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/query/fields.h"

bool matching_is_valid(const char *pattern, struct error *error);

/* For each function, for the caller to free; or NULL on error. */
bool *matching_functions(const struct profile *profile, const char *pattern, struct task *task,
                         struct error *error);

/* Makes just the functions that any of the patterns matches the user's. Call it before any view is made. If
 * they `must_match`, each that does not gets a note; otherwise, if none does, nothing changes. */
bool matching_make_mine(struct profile *profile, const char *const *patterns, uint32_t count, bool must_match,
                        struct task *task, struct error *error);

/* Adds a sentence on a pattern that matches nothing. */
void matching_describe_none(struct buffer *to, const char *pattern);

#endif
