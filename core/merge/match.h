/* Finds which functions of several profiles are the same. */
#ifndef NCPROF_CORE_MERGE_MATCH_H
#define NCPROF_CORE_MERGE_MATCH_H

#include "core/merge/combination.h"

/* The functions of all parts are numbered through, part after part. */
struct matches {
    uint32_t *starts;  /* for each part, the number of its first function; and then the count of all */
    uint32_t *leaders; /* for each function, the one that stands for all that are the same, perhaps itself */
    const struct function **functions;
};

/* Functions are the same if they share a name and core/merge/namesakes.h groups them. Returns false if the
 * user cancelled; the caller frees the matches either way. */
bool match_functions(const struct combination *all, struct matches *matches);
void matches_free(struct matches *matches);

#endif
