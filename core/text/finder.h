/* Finds what the user typed in a text, as it stands or as a pattern. It ignores case unless that holds a
 * capital. */
#ifndef NCPROF_CORE_TEXT_FINDER_H
#define NCPROF_CORE_TEXT_FINDER_H

#include "core/base/buffer.h"
#include "core/text/pattern.h"

/* A zeroed one finds nothing. */
struct finder {
    struct buffer literal; /* all that is wanted or, with a pattern, a part that every match holds */
    bool ignores_case;
    struct pattern *pattern; /* or NULL */
};

struct finder finder_of_literal(struct text wanted);

/* If it is no valid pattern, this finds nothing. */
struct finder finder_of_pattern(struct text wanted);
void finder_free(struct finder *finder);

/* Whether the text would mean anything else as a pattern. */
bool could_be_pattern(struct text wanted);

/* `found` gets the first match, unless it is NULL. */
bool finder_find(const struct finder *finder, struct text text, struct text *found);

#endif
