/* Several profiles on their way to becoming one, shared by the files that core/merge/combine.c calls on. */
#ifndef NCPROF_CORE_MERGE_COMBINATION_H
#define NCPROF_CORE_MERGE_COMBINATION_H

#include "core/model/builder.h"

struct part {
    const struct profile *profile;
    enum side side;
    id_list metrics; /* the part's own, for each of the builder's */

    /* Where its functions, arcs and lines go. */
    uint32_t *functions, *arcs, *lines;
};

/* A comparison has two parts, of which the first is the side AFTER. In a merge, all are of that side. */
struct combination {
    struct builder *builder;
    struct part *parts;
    uint32_t count;
    bool is_comparison;
    const struct progress *progress;
};

static inline const char *combination_verb(const struct combination *all)
{
    return all->is_comparison ? "compare" : "merge";
}

/* Whether the user wants it to go on. */
static inline bool combination_goes_on(const struct combination *all, double fraction)
{
    return progress_report(all->progress, all->is_comparison ? "comparing with" : "merging", fraction);
}

#endif
